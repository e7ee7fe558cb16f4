"""The float64 side of the scalar search: screening many points, and climbing from many starts."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from verify.kernel.formulas import all_of
from verify.kernel.sorts import INT
from verify.kernel.terms import Term, Var
from verify.numeric.floats import Array, Batch, Scale
from verify.proof.inequalities.chart import Axis, Chart, Limit
from verify.search.optimiser import OUTSIDE


class Landscape:
    """How badly a claim fails, as a function of a chart's coordinates: one point a row."""

    def __init__(self, chart: Chart, claim: Term) -> None:
        self.chart, self.claim = chart, claim
        self.screened = 0

    def place(self, coordinates: Array, *, whole: bool) -> tuple[Batch, Any]:
        """The points, and which of them have room between their bounds."""
        batch, room = Batch({}), np.ones(len(coordinates), dtype=bool)
        for axis, u in zip(self.chart.axes, np.ascontiguousarray(coordinates.T), strict=True):
            low, high = _end(batch, axis, axis.lows, 1), _end(batch, axis, axis.highs, -1)
            if axis.roots:
                value = np.where(u < 0, batch(axis.roots[0]), batch(axis.roots[-1]))
            elif low is not None and high is not None:
                step = (high - low) / (1 + np.exp(np.abs(u)))
                value = np.where(u > 0, high - step, low + step)
                room &= low <= high
            elif low is not None or high is not None:
                value = low + np.exp(u) if high is None else high - np.exp(u)
            else:
                value = np.sinh(u)
            room &= np.isfinite(value)
            rounds = whole and axis.var.sort is INT and not axis.roots
            batch.known[axis.var] = np.round(value) if rounds else value
        return batch, room

    def height(self, coordinates: Array, scale: Scale, doubt: int, whole: bool = True) -> Array:
        """NaN where the claim cannot be evaluated; very low, but still sloping, outside."""
        self.screened += len(coordinates)
        with np.errstate(all="ignore"):
            batch, room = self.place(coordinates, whole=whole)
            height = batch.violation(self.claim, scale, doubt)
            if self.chart.others:
                others = all_of(*self.chart.others)
                height = np.where(batch(others), height, OUTSIDE - 1e3 * batch.violation(others))
            return np.where(room, height, 2 * OUTSIDE)

    def on_grid(self, columns: dict[Var, Array], hypotheses: Term) -> tuple[Array, Array]:
        """The least and the most violation, at given values of the variables that are free."""
        batch = Batch(columns)
        count = max(map(len, columns.values()), default=1)
        self.screened += count
        with np.errstate(all="ignore"):
            inside = np.ones(count, dtype=bool)
            for axis in (axis for axis in self.chart.axes if axis.roots):
                value = batch.known[axis.var] = batch(axis.roots[-1])
                if axis.var.sort is INT:
                    inside &= np.abs(value - np.round(value)) <= 1e-14 * np.abs(value)
            inside &= batch(hypotheses)
            least, most = (batch.violation(self.claim, "sides", doubt) for doubt in (-1, 1))
        return np.where(inside, least, OUTSIDE), np.where(inside, most, OUTSIDE)


def _end(batch: Batch, axis: Axis, limits: list[Limit], side: int) -> Any:
    ends = [side * batch(limit.term) for limit in limits]
    if axis.var.sort is INT:
        ends = [
            np.floor(end) + 1 if limit.strict else np.ceil(end)
            for end, limit in zip(ends, limits, strict=True)
        ]
    return side * functools.reduce(np.maximum, ends) if ends else None


def scatter(generator: np.random.Generator, count: int, size: int, wildest: float) -> Array:
    """Coordinates at many scales; some are tied, near each other, periodic or near a bound."""
    spread = np.exp(generator.uniform(np.log(0.3), np.log(wildest), (count, 1)))
    points = generator.normal(size=(count, size)) * spread
    style = generator.integers(0, 8, (count, 1))
    period = generator.integers(1, 4, (count, 1))
    repeated = np.take_along_axis(points, np.arange(size) % period, axis=1)
    jitter = generator.normal(size=points.shape) * generator.choice([0, 0.01, 0.3, 1], (count, 1))
    points = np.where(style < 2, repeated + jitter, points)
    tame = generator.normal(size=points.shape)
    points = np.where((style >= 6) & (generator.random(points.shape) < 0.6), tame, points)
    return np.clip(points, -690, 690)
