"""Piecewise-linear interpolation and its exact error."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from verify import reals
from verify.ladders.polylines import Polyline
from verify.ladders.scalars import ONE, ZERO, number, positive, vector, whole
from verify.reals import Number


def uniform_knots(A: Number, m: int) -> tuple[Number, ...]:
    """The m + 1 ends of m equal cells of [-A, A]."""
    A, m = positive(A, "A"), whole(m, "m", 1)
    return tuple(A * Fraction(2 * k - m, m) for k in range(m + 1))


def hat(A: Number, m: int, k: int) -> Polyline:
    """1 at knot k of the uniform grid and 0 at the others."""
    knots, k = uniform_knots(A, m), whole(k, "k")
    if k > m:
        raise ValueError(f"the knots are numbered from 0 to {m}, so there is no knot {k}")
    return Polyline(knots, tuple(ONE if i == k else ZERO for i in range(len(knots))))


def interpolate_on(g: Callable[[Number], Number], knots: Sequence[Number]) -> Polyline:
    """The polyline that agrees with g at the knots. It need not vanish at 0."""
    knots = vector(knots)
    return Polyline(knots, tuple(map(g, knots)))


def interpolate(g: Callable[[Number], Number], A: Number, m: int) -> Polyline:
    return interpolate_on(g, uniform_knots(A, m))


def interpolation_error(g: Polyline, A: Number, m: int) -> Number:
    """The supremum over [-A, A] of |g - interpolate(g, A, m)|, which a knot of g attains."""
    coarse = interpolate(g, A, m)
    inside = [t for t in g.knots if -A < t < A]
    return reals.maximum(*(abs(g(t) - coarse(t)) for t in (A, *inside)))


def quadratic_interpolation_error(coefficient: Number, A: Number, m: int) -> Number:
    """The same supremum for coefficient * t^2, whose error peaks at the middle of each cell."""
    coarse = interpolate(lambda t: t * t, A, m)
    middles = [(a + b) / 2 for a, b in pairwise(coarse.knots)]
    return abs(number(coefficient)) * reals.maximum(*(coarse(t) - t * t for t in middles))
