"""Wall time, CPU time and peak memory of the commands. With --whole, of whole runs too."""

import argparse
import compileall
import contextlib
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread

import psutil

SHORT = [
    "list",
    "check 'x^2 + 1 >= 2*x'",
    "run vbkl.lemma-30",
    "run vbkl.lemma-23",
    "run bkl.theorem-3.3",
    *(f"search {id} --scale 0.999999" for id in ("vbkl.lemma-30", "vbkl.lemma-26", "bkl.lemma-13")),
]
WHOLE = ["run --profile quick", "run"]


def watch_memory(process: psutil.Process, totals: list[int]) -> None:
    """The resident memory of all its processes together, which counts shared pages repeatedly."""
    while process.is_running():
        with contextlib.suppress(psutil.Error):
            totals.append(sum(p.memory_info().rss for p in [process, *process.children()]))
        time.sleep(0.4)


def measure(command: str) -> str:
    arguments = [sys.executable, "-m", "verify", *shlex.split(command)]
    start = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    totals = [0]
    Thread(target=watch_memory, args=(psutil.Process(process.pid), totals), daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    megabytes = max(usage.ru_maxrss >> 10, max(totals) >> 20)
    cells = [f"`{command}`", f"{wall:.1f} s", f"{cpu:.1f} s", f"{megabytes} MB"]
    return f"| {' | '.join(cells)} | {os.waitstatus_to_exitcode(status)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whole", action="store_true")
    for package in ("verify", "theorems"):  # as an installer does
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    print("| Command | Wall | CPU | Memory | Exit status |\n|---|---|---|---|---|")
    for command in SHORT + WHOLE * parser.parse_args().whole:
        print(measure(command), flush=True)
