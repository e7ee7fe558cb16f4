"""pytest's way in to `verify.plugin`.

pytest loads this in every project of the environment, so it imports nothing of `verify` until it
meets a file of results.
"""

import re
from collections.abc import Generator
from pathlib import Path

import pytest

_IMPORTS_VERIFY = re.compile(rb"^(from|import) +verify\b", re.MULTILINE)
_DECLARES = re.compile(rb"""\b(result|lemma)\(\s*f?["']""")


def _holds_results(path: Path) -> bool:
    if path.suffix != ".py" or any(map(path.match, ("test_*.py", "*_test.py", "conftest.py"))):
        return False
    source = path.read_bytes()
    return bool(_IMPORTS_VERIFY.search(source) and _DECLARES.search(source))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if not _holds_results(file_path):
        return collectors
    from verify import plugin

    # Not also as a test module: pytest would import it a second time, under another name.
    return [plugin.ResultFile.from_parent(parent, path=file_path)]
