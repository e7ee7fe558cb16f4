"""The concrete measures that integrals are evaluated against."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, ClassVar

from verify import reals
from verify.numeric import piecewise
from verify.numeric.ranges import Range, infinite, lower, upper
from verify.numeric.values import Explorable, FiniteSet, Interval
from verify.reals import Number


@dataclass(frozen=True)
class FiniteMeasure:
    points: tuple[Any, ...]
    weights: tuple[Number, ...]

    def __post_init__(self) -> None:
        if len(self.points) != len(self.weights) or any(weight < 0 for weight in self.weights):
            raise ValueError("a measure has one non-negative weight for each point")

    @property
    def space(self) -> FiniteSet:
        return FiniteSet(self.points)

    def integrate(self, f: Callable[[Any], Number]) -> Number:
        return reals.sum_of_products(zip(map(f, self.points), self.weights, strict=True))


@dataclass(frozen=True)
class Lebesgue:
    space: Interval

    def integrate(self, f: Callable[[Any], Number]) -> Number:
        return piecewise.integrate(f, self.space.low, self.space.high)


@dataclass(frozen=True)
class MonteCarlo:
    """A probability measure known by a sampler. Its integrals are evidence, and never refute."""

    sample: Callable[[random.Random], Any]
    contains: Callable[[Any], bool]
    draws: int = 24

    STANDARD_ERRORS: ClassVar[int] = 6
    estimates_made: ClassVar[int] = 0

    @cached_property
    def points_drawn(self) -> list[Any]:
        generator = random.Random(0)
        return [self.sample(generator) for _ in range(self.draws)]

    @property
    def space(self) -> Explorable:
        return Explorable(self.contains, self.points_drawn[:4])

    def integrate(self, f: Callable[[Any], Number]) -> Range:
        MonteCarlo.estimates_made += 1
        values = [f(x) for x in self.points_drawn]
        return Range(
            -self._ceiling([-lower(v) for v in values]), self._ceiling([*map(upper, values)])
        )

    def _ceiling(self, values: list[Number]) -> Number:
        if any(map(infinite, values)):
            return inf
        count = len(values)
        mean = reals.total(values) / count
        deviations = [abs(v - mean) for v in values]
        variance = reals.sum_of_products((d, d) for d in deviations) / (count - 1)
        return mean + self.STANDARD_ERRORS * reals.sqrt(abs(variance) * Fraction(1, count))
