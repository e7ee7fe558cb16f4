"""Wall time, CPU time and peak memory of the commands. With --whole, of whole runs too."""

import argparse
import os
import shlex
import subprocess
import sys
import time

SHORT = [
    "list",
    "check 'x^2 + 1 >= 2*x'",
    "run vbkl.lemma-30",
    "run vbkl.lemma-26",
    "run bkl.theorem-3.3",
    *(f"search {id} --scale 0.999999" for id in ("vbkl.lemma-30", "vbkl.lemma-26", "bkl.lemma-13")),
]
WHOLE = ["run --profile quick", "run"]


def measure(command: str) -> str:
    arguments = [sys.executable, "-m", "verify", *shlex.split(command)]
    start = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    cells = [f"`{command}`", f"{wall:.1f} s", f"{cpu:.1f} s", f"{usage.ru_maxrss / 1024:.0f} MB"]
    return f"| {' | '.join(cells)} | {os.waitstatus_to_exitcode(status)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true")
    print("| Command | Wall | CPU | Largest process | Exit status |\n|---|---|---|---|---|")
    for command in SHORT + WHOLE * parser.parse_args().whole:
        print(measure(command), flush=True)
