"""The two stages of VBKL Theorem 10, in floats: sample M atoms, then interpolate on m cells.

The domain is a finite set of points and errors are root mean squares over it. The total variation
of the given measure stands in for the complexity, which is at most that.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.ladders.atoms import Atom, AtomicMeasure
from verify.ladders.points import Point
from verify.ladders.scalars import whole

Array = NDArray[np.float64]
MOST_NODES = 10**8  # in an approximant's table, which is 800 MB


@dataclass(frozen=True, eq=False)
class Approximant:
    """A weighted sum of outer profiles, tabulated on a uniform grid, over exact supports."""

    weights: Array
    supports: tuple[Atom, ...]
    nodes: Array  # one row for each support: its outer profile at the m + 1 knots
    half_width: float

    def active_hats(self, points: Any) -> tuple[NDArray[np.intp], Array]:
        """The indices and heights of the hats in use, each of shape (points, supports, 2)."""
        rows, cells = _points(points), self.nodes.shape[1] - 1
        inputs = np.array([support.evaluate(rows) for support in self.supports])
        inputs = inputs.reshape(-1, len(rows)).T
        position = np.clip((inputs / self.half_width + 1) * cells / 2, 0, cells)
        left = np.minimum(position.astype(np.intp), cells - 1)
        share = position - left
        return np.stack([left, left + 1], axis=-1), np.stack([1 - share, share], axis=-1)

    def evaluate(self, points: Any) -> Array:
        """Values on the rows of an (n, d) array. The work does not depend on m."""
        indices, heights = self.active_hats(points)
        touched = self.nodes[np.arange(len(self.supports))[:, None], indices]
        return np.asarray((touched * heights).sum(axis=-1) @ self.weights)

    def __call__(self, x: Point) -> float:
        return float(self.evaluate([x])[0])


@dataclass(frozen=True)
class Compression:
    approximant: Approximant
    error: float
    sampling_bound: float
    interpolation_bound: float

    @property
    def bound(self) -> float:
        """The right side of (69)."""
        return self.sampling_bound + self.interpolation_bound


def sample_atoms(measure: AtomicMeasure, M: int, seed: Any = 0) -> AtomicMeasure:
    """An unbiased copy made of M signed draws from |measure|. Repeated draws share one atom."""
    M, masses = whole(M, "M", 1), _net_masses(measure)
    weights = np.array(list(masses.values()))
    if not weights.any():
        return AtomicMeasure((), ())
    variation = np.abs(weights).sum()
    counts = np.random.default_rng(seed).multinomial(M, np.abs(weights) / variation)
    drawn = np.sign(weights) * counts * variation / M
    atoms = tuple(atom for atom, count in zip(masses, counts, strict=True) if count)
    return AtomicMeasure(tuple(drawn[counts > 0]), atoms)


def interpolate_outer_profiles(measure: AtomicMeasure, half_width: float, m: int) -> Approximant:
    """Replace each outer profile by its interpolant on m equal cells of the given interval."""
    m = whole(m, "m", 1)
    if not 0 < half_width < math.inf:
        raise ValueError(f"the half-width must be positive and finite, not {half_width}")
    if (m + 1) * max(len(measure.atoms), 1) > MOST_NODES:
        raise ValueError(f"m = {m} needs a table of more than {MOST_NODES:,} values")
    supports = tuple(atom.support for atom in measure.atoms)
    knots = np.linspace(-half_width, half_width, m + 1)
    nodes = np.array([atom.profiles[-1].evaluate(knots) for atom in measure.atoms])
    weights = np.array(measure.weights, dtype=float)
    return Approximant(weights, supports, nodes.reshape(-1, m + 1), half_width)


def compress(
    measure: AtomicMeasure, points: Any, M: int, m: int, *, draws: int = 8, seed: Any = 0
) -> Compression:
    """The best of `draws` two-stage approximants on the points, with its error and the bound.

    The bound holds for the root mean square over all draws, so a single one may exceed it.
    """
    rows, M, m = _points(points), whole(M, "M", 1), whole(m, "m", 1)
    variation = sum(map(abs, _net_masses(measure).values()))
    if measure.depth < 2:
        raise ValueError("linear atoms have no outer profile: the depth must be at least 2")
    if (dimension := max(len(atom.direction) for atom in measure.atoms)) > rows.shape[1]:
        raise ValueError(f"the atoms need {dimension} coordinates, not {rows.shape[1]}")
    reach = np.linalg.norm(rows, axis=1) ** 2.0 ** (2 - measure.depth)
    half_width = float(reach.max())
    if half_width == 0:
        raise ValueError("every point is the origin, where all atoms vanish")

    random, target = np.random.default_rng(seed), measure.evaluate(rows)
    best: tuple[float, Approximant] | None = None
    for _ in range(whole(draws, "draws", 1)):
        candidate = interpolate_outer_profiles(sample_atoms(measure, M, random), half_width, m)
        error = math.sqrt(np.mean((candidate.evaluate(rows) - target) ** 2))
        if best is None or error < best[0]:
            best = error, candidate
    assert best is not None
    return Compression(
        approximant=best[1],
        error=best[0],
        sampling_bound=variation * math.sqrt(reach.mean() / M),
        interpolation_bound=variation * math.sqrt(half_width / (2 * m)),
    )


def _net_masses(measure: AtomicMeasure) -> dict[Atom, float]:
    if not isinstance(measure, AtomicMeasure):
        raise ValueError(f"expected an AtomicMeasure, not a {type(measure).__name__}")
    masses: dict[Atom, float] = {}
    for weight, atom in zip(measure.weights, measure.atoms, strict=True):
        masses[atom] = masses.get(atom, 0.0) + float(weight)
    return masses


def _points(points: Any) -> Array:
    rows = np.asarray(points, dtype=float)
    if rows.ndim != 2 or not rows.size:
        raise ValueError(f"expected a non-empty (n, d) array of points, not shape {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError("the points contain NaN or infinite values")
    return rows
