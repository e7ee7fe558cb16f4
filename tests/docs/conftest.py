import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def bkl_verify():
    """Runs the command line in a folder, and gives the finished process."""
    if not hasattr(os, "fork"):
        pytest.skip("the launcher needs fork")
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("launcher.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"COLUMNS": "100", "PYTHONUTF8": "1", "OMP_NUM_THREADS": "1"},
        text=True,
    ) as launcher:

        def run(folder, *arguments):
            print(json.dumps([folder, arguments], default=str), file=launcher.stdin, flush=True)
            status = int(launcher.stdout.readline())
            printed = ((folder / name).read_text("utf-8") for name in (".stdout", ".stderr"))
            return subprocess.CompletedProcess(arguments, status, *printed)

        yield run
