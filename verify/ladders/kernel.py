"""The Brownian kernel, its pullbacks, and RKHS norms on a finite set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any, TypeAlias

from verify import reals
from verify.ladders.linalg import Matrix, solve
from verify.ladders.points import Function, Point, dot
from verify.ladders.scalars import (
    ZERO,
    has_float,
    like,
    matrix,
    number,
    require_same_length,
    vector,
)
from verify.reals import Number, Undecided

Kernel: TypeAlias = Callable[[Point, Point], Number]


def brownian_kernel(s: Any, t: Any) -> Any:
    """k(s, t) for numbers, symbolic terms, and (entry by entry) arrays or lists."""
    if reals.is_exact(s) and reals.is_exact(t):  # k is homogeneous, and integers are quick
        (a, p), (b, q) = s.as_integer_ratio(), t.as_integer_ratio()
        return Fraction(_twice_the_kernel(a * q, b * p), 2 * p * q)
    if _is_array(s) or _is_array(t):
        s, t = _arrays(s, t)
    return _twice_the_kernel(s, t) / 2


def _twice_the_kernel(s: Any, t: Any) -> Any:
    return abs(s) + abs(t) - abs(s - t)


def _is_array(x: Any) -> bool:
    return isinstance(x, list | tuple | range) or type(x).__module__ == "numpy"


def _arrays(s: Any, t: Any) -> tuple[Any, Any]:
    """Arrays of exact numbers if Fractions or Balls are given and no floats; else of floats."""
    import numpy as np

    s, t = np.asarray(s), np.asarray(t)
    kinds = {s.dtype.kind, t.dtype.kind}
    if "f" not in kinds and ("O" in kinds or s.ndim == t.ndim == 0):
        exact = np.frompyfunc(number, 1, 1)
        return exact(s), exact(t)
    return s.astype(float), t.astype(float)  # machine integers would wrap around in s - t


def pullback(u: Function) -> Kernel:
    """k_u(x, y) = k(u(x), u(y))."""
    return lambda x, y: brownian_kernel(u(x), u(y))


def gram(kernel: Callable[[Any, Any], Number], points: Sequence[Any]) -> Matrix:
    return matrix([kernel(x, y) for y in points] for x in points)


def quadratic_form(values: Any, weights: Any) -> Number:
    """w'Kw for the Brownian Gram matrix K of the values, in O(n log n) time and O(n) memory.

    It is the integral over t > 0 of the squared weight of the values above t, plus the same
    below -t.
    """
    require_same_length(values=values, weights=weights)
    if not (_is_float_array(values) or _is_float_array(weights)):
        values, weights = vector(values), vector(weights)
        if not has_float(chain(values, weights)):
            return _exact_quadratic_form(values, weights)
    return _float_quadratic_form(values, weights)


def _is_float_array(x: Any) -> bool:
    return hasattr(x, "dtype") and x.dtype.kind == "f"


def _exact_quadratic_form(values: Sequence[Number], weights: Sequence[Number]) -> Number:
    pairs = list(zip(map(_plain, values), map(_plain, weights), strict=True))
    try:
        above = [(value, weight) for value, weight in pairs if value > 0]
        below = [(-value, weight) for value, weight in pairs if value < 0]
        return ZERO + _squared_tails(above) + _squared_tails(below)
    except Undecided:  # overlapping balls have no order
        return reals.total(v * w * brownian_kernel(s, t) for s, v in pairs for t, w in pairs)


def _plain(x: Number) -> Number:
    """A whole Fraction as an int, which sorts and adds many times faster."""
    return x.numerator if type(x) is Fraction and x.denominator == 1 else x


def _squared_tails(pairs: list[tuple[Number, Number]]) -> Number:
    result = tail = previous = 0
    for value, weight in [*sorted(pairs, key=lambda pair: pair[0], reverse=True), (0, 0)]:
        result += (previous - value) * tail * tail
        tail, previous = tail + weight, value
    return result


def _float_quadratic_form(values: Any, weights: Any) -> float:
    import numpy as np

    values, weights = np.asarray(values, dtype=float), np.asarray(weights, dtype=float)
    if values.ndim != 1 or weights.ndim != 1:
        raise ValueError("values and weights must be one-dimensional")
    if not (np.isfinite(values).all() and np.isfinite(weights).all()):
        raise ValueError("values and weights must be finite")
    order = np.argsort(values)
    values, weights = values.take(order), weights.take(order)
    split = int(np.searchsorted(values, 0.0))
    result = 0.0
    # Each side runs from its far end towards 0, so no tail is a difference of large sums.
    for side, mass in (
        (values[:split], weights[:split]),
        (values[split:][::-1], weights[split:][::-1]),
    ):
        if len(side):
            tails = np.square(np.cumsum(mass, out=mass), out=mass)
            result += abs(np.einsum("i,i", np.diff(side), tails[:-1]) - side[-1] * tails[-1])
    return float(result)


def rkhs_inner(gram_matrix: Matrix, f: Sequence[Number], g: Sequence[Number]) -> Number | None:
    """The inner product of two functions given by their values; None if one is not in the RKHS."""
    rows, f, g = matrix(gram_matrix), vector(f), vector(g)
    coefficients = solve(rows, f)
    if coefficients is None or solve(rows, g) is None:
        return None
    return dot(coefficients, g)


def rkhs_norm_squared(gram_matrix: Matrix, values: Sequence[Number]) -> Number | None:
    """None if the values lie outside the range of the Gram matrix."""
    values = vector(values)
    coefficients = solve(matrix(gram_matrix), values)
    return None if coefficients is None else dot(coefficients, values)


def pullback_norm_squared(
    support_values: Sequence[Number], values: Sequence[Number]
) -> Number | None:
    """The least energy of a profile g with g(u) = f at each point; None if there is no such g."""
    nodes, heights = vector(support_values), vector(values)
    require_same_length(support_values=nodes, values=heights)
    pairs = sorted([(ZERO, ZERO), *zip(nodes, heights, strict=True)], key=lambda pair: pair[0])
    energy = ZERO
    for (s, a), (t, b) in pairwise(pairs):
        if s != t:
            energy += (b - a) * (b - a) / (t - s)
        elif a != b:
            return None
    return like(energy, *nodes, *heights)
