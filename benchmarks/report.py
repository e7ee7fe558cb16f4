"""How long a finished run takes to render, and how large its page is.

bkl-verify run --json > run.json
python benchmarks/report.py run.json
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_SECONDS, MOST_MEGABYTES = 15, 5


def main(stored: str) -> int:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "verify", "report", "--from", stored, "--out", out]
        start = time.perf_counter()
        finished = subprocess.run(command, capture_output=True, text=True)
        elapsed = time.perf_counter() - start
        page = Path(out, "index.html")
        if not page.exists():
            sys.exit(finished.stderr)
        megabytes = page.stat().st_size / 1e6
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = usage.ru_utime + usage.ru_stime
    print(f"{processor:.1f} s of processor time (target {MOST_SECONDS} s), {elapsed:.1f} s elapsed")
    print(f"{megabytes:.2f} MB of HTML (target {MOST_MEGABYTES} MB)")
    return int(processor >= MOST_SECONDS or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
