"""The two stages of approximation: sample atoms from a measure, then interpolate their profiles."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from verify import reals
from verify.ladders.atoms import Atom, AtomicMeasure, project
from verify.ladders.interpolation import hat, interpolate
from verify.ladders.points import Function, Point, dot
from verify.ladders.polylines import Polyline
from verify.ladders.scalars import ONE, positive, probabilities, require_same_length, store, whole
from verify.reals import Number


def mean_square(
    f: Function, points: Sequence[Point], weights: Sequence[Number] | None = None
) -> Number:
    """The squared L^2 norm of f under a probability on the points, uniform by default."""
    chances = probabilities([ONE / len(points) for _ in points] if weights is None else weights)
    require_same_length(points=points, weights=chances)
    return dot(chances, [value * value for value in map(f, points)])


def empirical_measure(measure: AtomicMeasure, draws: Sequence[int]) -> AtomicMeasure:
    """The drawn atoms, each with its sign and an equal share of the sum of the |weights|."""
    if len(draws) == 0 or not all(0 <= i < len(measure.atoms) for i in draws):
        raise ValueError(f"draw at least one index, each below {len(measure.atoms)}")
    share = reals.total(map(abs, measure.weights)) / len(draws)
    weights = tuple(share if measure.weights[i] >= 0 else -share for i in draws)
    return AtomicMeasure(weights, tuple(measure.atoms[i] for i in draws))


def sample_atoms(measure: AtomicMeasure, count: int, seed: int = 0) -> AtomicMeasure:
    """`count` independent draws in proportion to |weight|: an unbiased estimate of the function."""
    count = whole(count, "the number of draws", 1)
    if not any(measure.weights):
        return AtomicMeasure((), ())
    top = max(map(abs, measure.weights))
    odds = [float(abs(weight) / top) for weight in measure.weights]
    return empirical_measure(measure, random.Random(seed).choices(range(len(odds)), odds, k=count))


def expected_sampling_error(
    measure: AtomicMeasure,
    count: int,
    points: Sequence[Point],
    weights: Sequence[Number] | None = None,
) -> Number:
    """The exact expectation of the squared L^2 distance from a measure to its `sample_atoms`."""
    masses = [abs(weight) for weight in measure.weights]
    squares = [mean_square(atom, points, weights) for atom in measure.atoms]
    variance = reals.total(masses) * dot(masses, squares) - mean_square(measure, points, weights)
    return variance / whole(count, "the number of draws", 1)


@dataclass(frozen=True)
class TwoStage:
    """A measure with the outer profile of each atom interpolated on m equal cells of [-A, A]."""

    measure: AtomicMeasure
    A: Number
    m: int

    def __post_init__(self) -> None:
        store(self, A=positive(self.A, "A"), m=whole(self.m, "m", 1))
        if not isinstance(self.measure, AtomicMeasure):
            raise ValueError("the two-stage approximant needs an AtomicMeasure")
        if any(atom.depth < 2 for atom in self.measure.atoms):
            raise ValueError("a linear atom has no outer profile to interpolate")

    @cached_property
    def paths(self) -> tuple[tuple[Atom, Polyline], ...]:
        """Each atom's support and interpolated outer profile."""
        atoms = self.measure.atoms
        return tuple((u.support, interpolate(u.profiles[-1], self.A, self.m)) for u in atoms)

    def __call__(self, x: Point) -> Number:
        return dot(self.measure.weights, [outer(support(x)) for support, outer in self.paths])

    def evaluate(self, points: Any) -> Any:
        """Float values on the rows of an (n, d) array."""
        values = project(points, ())
        for weight, (support, outer) in zip(self.measure.weights, self.paths, strict=True):
            values += float(weight) * outer.evaluate(support.evaluate(points))
        return values

    def active_hats(self, x: Point) -> int:
        """How many hat functions are non-zero at x, over all the atoms."""
        hats = [hat(self.A, self.m, k) for k in range(self.m + 1)]
        inputs = [support(x) for support, _ in self.paths]
        return sum(psi(t) != 0 for t in inputs for psi in hats)
