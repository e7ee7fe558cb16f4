import re
from fractions import Fraction
from pathlib import Path

import pytest

import verify

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_every_public_name_is_documented():
    code = " ".join(re.findall(r"`([^`]+)`", PAGE))
    names = set(re.findall(r"(?<![.\w])\w+", code))
    assert set(verify.__all__) - names == set()


def test_every_call_on_the_page_exists():
    for owner, cls in {"p": verify.Derivation, "my_result": verify.Result}.items():
        methods = set(re.findall(rf"\b{owner}\.(\w+)", PAGE))
        assert methods and methods <= set(dir(cls))


def test_a_fraction_to_the_power_of_a_term():
    verify.function(verify.REAL, lambda x: verify.number(Fraction(1, 2)) ** x)
    with pytest.raises(TypeError, match="number"):
        verify.function(verify.REAL, lambda x: Fraction(1, 2) ** x)
