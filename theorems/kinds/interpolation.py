"""Piecewise-linear interpolation on the uniform grid of [-A, A]."""

from typing import Any

from verify import (
    REAL,
    Count,
    Integer,
    Max,
    Min,
    Positive,
    Real,
    RealFunction,
    Term,
    definition,
    floor,
    function,
    ladders,
)


@definition("Knot i of the uniform grid with m cells", text="t[#2]", latex="t_{#2}")
def knot(A: Positive, m: Count, i: Integer) -> Term:
    return -A + i * (2 * A / m)


@definition(
    "The cell of the grid that holds s", text="cell(#2)", latex=r"\mathrm{cell}\left(#2\right)"
)
def cell(A: Positive, m: Count, s: Real) -> Term:
    return Min(floor((s + A) / (2 * A / m)), m - 1)


def _interpolant(g: Any, A: Any, m: int) -> Any:
    return ladders.interpolate(g, A, m) if A > 0 and m >= 1 else NotImplemented


def chord(g: Term, left: Term, right: Term, s: Term) -> Term:
    return (right - s) / (right - left) * g(left) + (s - left) / (right - left) * g(right)


@definition(
    "The interpolant of g at the knots, constant outside [-A, A]",
    evaluate=_interpolant,
    text="Π[#2]#(0)",
    latex=r"\Pi_{#2}#(0)",
)
def interpolate(g: RealFunction, A: Positive, m: Count) -> Term:
    def value(t: Term) -> Term:
        s = Max(-A, Min(t, A))
        return chord(g, knot(A, m, cell(A, m, s)), knot(A, m, cell(A, m, s) + 1), s)

    return function(REAL, value)
