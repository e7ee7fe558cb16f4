"""Reading users' numbers: exact input stays exact, and floats stay floats."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verify import reals
from verify.reals import Ball, Number

ZERO, ONE = Fraction(0), Fraction(1)
FLOAT_SLACK = 1e-9  # granted to floats alone, whose constraints hold only up to rounding


def number(x: Any) -> Number:
    """An integer as a Fraction, a NumPy float as a float; other kinds of real pass through."""
    if type(x) is Fraction:
        return x
    if type(x) is float and math.isfinite(x):
        return x
    if isinstance(x, int | numbers.Integral):
        return Fraction(int(x))
    if isinstance(x, numbers.Real) and not isinstance(x, Fraction):
        if not math.isfinite(x):
            raise ValueError(f"expected a finite number, not {x}")
        return float(x)
    if not hasattr(x, "__abs__") or hasattr(x, "__len__") or isinstance(x, complex):
        raise ValueError(f"expected a real number, not {x!r}")
    return x


def vector(values: Iterable[Any]) -> tuple[Number, ...]:
    if not isinstance(values, Iterable):
        raise ValueError(f"expected a sequence of numbers, not {values!r}")
    return tuple(map(number, values))


def matrix(rows: Iterable[Iterable[Any]]) -> tuple[tuple[Number, ...], ...]:
    return tuple(map(vector, rows))


def whole(x: Any, name: str, least: int = 0) -> int:
    """x as an int, which must be at least `least`."""
    if isinstance(x, Fraction) and x.denominator == 1:
        x = x.numerator
    if not isinstance(x, numbers.Integral) or operator.index(x) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {x!r}")
    return operator.index(x)


def positive(x: Any, name: str) -> Number:
    x = number(x)
    if not x > 0:
        raise ValueError(f"{name} must be positive, not {x}")
    return x


def require_same_length(**sequences: Sequence[Any]) -> None:
    if len({len(sequence) for sequence in sequences.values()}) > 1:
        sizes = " and ".join(f"{len(sequence)} {name}" for name, sequence in sequences.items())
        raise ValueError(f"lengths must agree, but there are {sizes}")


def require_increasing(values: Sequence[Number], name: str) -> None:
    if not values or not all(a < b for a, b in pairwise(values)):
        raise ValueError(f"{name} must be non-empty and strictly increasing")


def at_most_one(x: Number) -> bool:
    return bool(x <= (1 + FLOAT_SLACK if isinstance(x, float) else 1))


def vanishes(x: Number) -> bool:
    return bool(abs(x) <= FLOAT_SLACK if isinstance(x, float) else x == 0)


def probabilities(weights: Iterable[Any]) -> tuple[Number, ...]:
    read = vector(weights)
    if any(weight < 0 for weight in read) or not vanishes(reals.total(read) - 1):
        raise ValueError("the weights must be non-negative and sum to 1")
    return read


def has_float(values: Iterable[Number]) -> bool:
    return any(isinstance(value, float) for value in values)


def like(result: Number, *inputs: Number) -> Number:
    """The result, as a float if any input was one."""
    return float(result) if has_float(inputs) else result


def rational_below(x: Number, bits: int = 40) -> Number:
    """x itself unless it is a Ball, and then a short rational just under it."""
    return x.bounds(bits)[0] if isinstance(x, Ball) else x


def store(instance: object, **fields: Any) -> None:
    """Set fields of a frozen dataclass, from its `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
