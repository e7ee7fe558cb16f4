"""How the time of a run grows with the number of results, on copies of one small result."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADER = "from verify import Claim, NonNegative, result, sqrt\n"
RESULT = """

@result("scaling.mean-{k}", "A weighted mean")
def mean_{k}(a: NonNegative, b: NonNegative) -> Claim:
    return Claim(holds=2 * {k} * sqrt(a * b) <= {k} * (a + b))
"""


def seconds(count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        results = (RESULT.format(k=k) for k in range(1, count + 1))
        Path(folder, "means.py").write_text(HEADER + "".join(results))
        start = time.perf_counter()
        command = [sys.executable, "-m", "verify", "run", folder]
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    few, many = seconds(30), seconds(300)
    print(f"30 results: {few:.1f} s. 300 results: {many:.1f} s, which is {many / few:.1f} times.")
