"""Profiles: functions g of one variable with g(0) = 0 and finite energy, the integral of g'^2.

They form the RKHS of the Brownian kernel, and the energy is the squared norm.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

from verify import reals
from verify.ladders.kernel import brownian_kernel
from verify.ladders.polylines import Polyline, clamp, common_knots
from verify.ladders.scalars import (
    FLOAT_SLACK,
    ONE,
    ZERO,
    like,
    number,
    positive,
    rational_below,
    require_same_length,
    store,
    vector,
    whole,
)
from verify.reals import Number


@dataclass(frozen=True)
class PiecewiseLinear(Polyline):
    """A polyline that vanishes at 0, which need not be a knot."""

    def __post_init__(self) -> None:
        super().__post_init__()
        origin = self(ZERO)
        slack = FLOAT_SLACK * max(map(abs, self.values)) if isinstance(origin, float) else 0
        if abs(origin) > slack:
            raise ValueError(f"a profile must vanish at 0, but this one is {origin} there")


@dataclass(frozen=True)
class PowerProfile:
    """coefficient * min(max(t, 0), cap) ** exponent."""

    exponent: Number
    cap: Number = ONE
    coefficient: Number = ONE

    def __post_init__(self) -> None:
        store(self, exponent=number(self.exponent), coefficient=number(self.coefficient))
        store(self, cap=positive(self.cap, "the cap"))
        if not self.exponent > Fraction(1, 2):
            raise ValueError(f"the energy is infinite at exponent {self.exponent}: exceed 1/2")

    def __call__(self, t: Number) -> Number:
        base = abs(clamp(t, ZERO, self.cap))  # abs trims the negative part of a Ball around 0
        return self._power(self.coefficient, like(base, t), self.exponent)

    def _power(self, factor: Number, base: Number, exponent: Number) -> Number:
        return factor * reals.power(like(base, self.cap, self.coefficient), exponent)

    def evaluate(self, t: Any) -> Any:
        """Float values on an array."""
        import numpy as np

        return float(self.coefficient) * np.clip(t, 0.0, float(self.cap)) ** float(self.exponent)

    def derivative(self, t: Number) -> Number:
        """The derivative from the right, which is undefined at 0 for an exponent below 1."""
        if t < 0 or t >= self.cap:
            return like(ZERO, t)
        return self._power(self.coefficient * self.exponent, number(t), self.exponent - 1)

    @property
    def energy(self) -> Number:
        return self.energy_between(ZERO, self.cap)

    def energy_between(self, low: Number, high: Number) -> Number:
        slope, order = self.coefficient * self.exponent, 2 * self.exponent - 1
        start, end = (
            self._power(slope * slope / order, abs(clamp(t, ZERO, self.cap)), order)
            for t in (low, high)
        )
        return end - start

    @property
    def norm(self) -> Number:
        return reals.sqrt(self.energy)

    def __mul__(self, factor: Number) -> PowerProfile:
        return PowerProfile(self.exponent, self.cap, self.coefficient * factor)

    __rmul__ = __mul__


@dataclass(frozen=True)
class UnitProfile:
    """shape / |shape|: its energy is exactly 1, though its values may be irrational."""

    shape: PiecewiseLinear | PowerProfile

    def __post_init__(self) -> None:
        if not isinstance(self.shape, PiecewiseLinear | PowerProfile) or self.shape.energy == 0:
            raise ValueError("only a non-zero piecewise-linear or power profile can be normalised")

    def __call__(self, t: Number) -> Number:
        return self.shape(t) / like(self.shape.norm, t)

    def evaluate(self, t: Any) -> Any:
        """Float values on an array."""
        return self.shape.evaluate(t) / float(self.shape.norm)

    def derivative(self, t: Number) -> Number:
        return self.shape.derivative(t) / like(self.shape.norm, t)

    def energy_between(self, low: Number, high: Number) -> Number:
        return self.shape.energy_between(low, high) / self.shape.energy

    @property
    def energy(self) -> Number:
        return like(ONE, self.shape.energy)

    @property
    def norm(self) -> Number:
        return self.energy


Profile: TypeAlias = PiecewiseLinear | PowerProfile | UnitProfile


def inner(g: Profile, h: Profile) -> Number:
    """The integral of g'h'."""
    if isinstance(g, UnitProfile):
        return inner(g.shape, h) / g.shape.norm
    if isinstance(h, UnitProfile):
        return inner(h, g)
    if isinstance(g, PiecewiseLinear):
        knots = common_knots(g, h) if isinstance(h, PiecewiseLinear) else g.knots
        return reals.total(g.derivative(a) * (h(b) - h(a)) for a, b in pairwise(knots))
    if isinstance(h, PiecewiseLinear):
        return inner(h, g)
    order = g.exponent + h.exponent - 1
    slopes = g.coefficient * g.exponent * h.coefficient * h.exponent
    return slopes / order * reals.power(like(reals.minimum(g.cap, h.cap), slopes), order)


def least_energy_interpolant(nodes: Sequence[Number], values: Sequence[Number]) -> PiecewiseLinear:
    """The profile of least energy through the given points, in any order."""
    nodes, values = vector(nodes), vector(values)
    require_same_length(nodes=nodes, values=values)
    heights = {ZERO: ZERO}
    for node, value in zip(nodes, values, strict=True):
        if heights.setdefault(node, value) != value:
            raise ValueError(f"no profile is both {heights[node]} and {value} at {node}")
    knots = tuple(sorted(heights))
    return PiecewiseLinear(knots, tuple(heights[knot] for knot in knots))


def section_combination(weights: Sequence[Number], points: Sequence[Number]) -> PiecewiseLinear:
    """The sum of w_i k(., s_i)."""
    weights, points = vector(weights), vector(points)
    require_same_length(weights=weights, points=points)
    terms = list(zip(weights, points, strict=True))
    knots = tuple(sorted({ZERO, *points}))
    values = (reals.total(w * brownian_kernel(t, s) for w, s in terms) for t in knots)
    return PiecewiseLinear(knots, tuple(values))


def kernel_section(s: Number) -> PiecewiseLinear:
    """k(., s), of energy |s|."""
    return least_energy_interpolant((s,), (abs(s),))


def ramp(end: Number, height: Number) -> PiecewiseLinear:
    """Linear from 0 to `height` at `end`, and constant elsewhere: energy height^2 / |end|."""
    return least_energy_interpolant((end,), (height,))


def tent(A: Number, m: int, cell: int) -> PiecewiseLinear:
    """Slope 1 and then -1 on one of the m equal cells of [-A, A]; its energy is the cell's width.

    The middle cell of an odd grid has its peak at 0, so there the tent is lowered to vanish at 0.
    """
    A, m, cell = positive(A, "A"), whole(m, "m", 1), whole(cell, "the cell")
    if cell >= m:
        raise ValueError(f"the cells are numbered from 0 to {m - 1}, so there is no cell {cell}")
    knots = tuple(A * (2 * cell + step - m) / m for step in range(3))
    floor = -A / m if 2 * cell + 1 == m else ZERO
    return PiecewiseLinear(knots, (floor, floor + A / m, floor))


def into_unit_ball(g: PiecewiseLinear, bits: int = 40) -> PiecewiseLinear:
    """g / |g|, or if that is irrational a rational multiple of g just inside the unit sphere."""
    if g.energy == 0:
        return g
    with reals.precision(bits + 20):
        unit: PiecewiseLinear = g * rational_below(1 / g.norm, bits)
    return unit
