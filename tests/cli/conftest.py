import json
import subprocess
import sys
import textwrap

import pytest


class Project:
    """A user's folder, and the command line run from it."""

    def __init__(self, root):
        self.root = root

    def write(self, name, *sources):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "from verify import *\n" + "".join(map(textwrap.dedent, sources))
        path.write_text(text, encoding="utf-8")
        return path

    def python(self, *arguments):
        command = [sys.executable, "-B", *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=300)

    def cli(self, *arguments):
        return self.python("-m", "verify", *arguments)

    def run(self, *arguments):
        """The exit status, the JSON, and its results by id."""
        finished = self.cli("run", "--json", "--profile", "quick", *arguments)
        assert finished.stdout, finished.stderr
        content = json.loads(finished.stdout)
        return finished.returncode, content, {r["id"]: r for r in content["results"]}

    @staticmethod
    def square(id, bound=0, derived=True):
        """x² ≥ bound, which is true for a bound of 0 and false above it."""
        statement = f"""
@result("{id}", "A square")
def square(x: Real) -> Claim:
    return Claim(holds=x**2 >= {bound})
"""
        return statement + ("square.derivation(lambda p: p.conclude())\n" if derived else "")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
