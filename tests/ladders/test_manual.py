"""The examples of docs/ladders.md."""

import doctest
from pathlib import Path


def test_examples_run_as_shown():
    page = Path(__file__).parents[2] / "docs" / "ladders.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0 and outcome.failed == 0
