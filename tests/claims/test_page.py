"""The examples in docs/claims.md do what the page says."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "claims.md"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def status(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments), "--budget", "120"])
    return stop.value.code


def test_commands(capsys):
    examples = blocks("console")[0].split("$ bkl-verify ")[1:]
    assert examples
    for line, shown in (example.split("\n", 1) for example in examples):
        status(*shlex.split(line))
        assert capsys.readouterr().out == shown


def test_claim_file(tmp_path):
    (tmp_path / "claims.toml").write_text(blocks("toml")[0], encoding="utf-8")
    assert status("check", "--file", tmp_path / "claims.toml") == 0


def test_result(tmp_path):
    (tmp_path / "coin.py").write_text(blocks("python")[0], encoding="utf-8")
    arguments = ["run", tmp_path / "coin.py", "--require", "proved", "--profile", "quick"]
    command = [sys.executable, "-m", "verify", *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600)
    assert (run.returncode, "demo.hoeffding" in run.stdout) == (0, True)


def test_python_session():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted > failed == 0
