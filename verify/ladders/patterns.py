"""Sign patterns of architectures: their threshold traces, and their degrees in the parameters."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from verify.ladders.architecture import Architecture, random_architecture, read_grid
from verify.ladders.points import Point, basis_vector, dot
from verify.ladders.polylines import Polyline
from verify.ladders.scalars import matrix, vector, whole
from verify.ladders.traces import Family, halfspace_traces, threshold_traces
from verify.reals import Number


def architecture_traces(
    depth: int,
    width: int,
    knots: Sequence[Number],
    points: Sequence[Point],
    directions: Sequence[Point] | None = None,
) -> Family:
    """Exactly the signed threshold traces of the whole class, over all unit directions by default.

    Available at depth 2, and at depth 3 on a line or for a finite list of directions. There the
    output is linear in the nodal values, and scaling down meets the constraints and keeps the
    traces, so they are the half-space traces of the hat features.
    """
    depth, width = whole(depth, "the depth", 2), whole(width, "the width", 1)
    grid = tuple(map(Fraction, read_grid(knots)))
    rows = [tuple(map(Fraction, x)) for x in matrix(points)]
    if directions is None:
        if depth == 2:
            return halfspace_traces(rows)
        if all(len(x) <= 1 for x in rows):
            directions = ((1,), (-1,))
    if directions is None or depth > 3:
        raise ValueError("no exact count for this architecture: use traces_lower_bound")
    projections = [[dot(tuple(map(Fraction, w)), x) for x in rows] for w in matrix(directions)]
    if depth == 2:
        return threshold_traces(projections)
    hats = [Polyline(grid, basis_vector(k, len(grid))) for k, t in enumerate(grid) if t != 0]
    families = (
        halfspace_traces([[psi(t) for t in ts for psi in hats] for ts in zip(*units, strict=True)])
        for units in combinations(projections, min(width, len(projections)))
    )
    return frozenset(chain.from_iterable(families))


def traces_lower_bound(
    depth: int,
    width: int,
    knots: Sequence[Number],
    points: Sequence[Point],
    samples: int = 200,
    seed: int = 0,
) -> Family:
    """The traces of sampled architectures. Each is real, but some may be missing."""
    rows, samples = matrix(points), whole(samples, "samples", 1)
    dimension = max([1, *map(len, rows)])
    seeds = range(seed * samples, (seed + 1) * samples)
    sampled = (random_architecture(depth, width, knots, dimension, each) for each in seeds)
    return threshold_traces([[a(x) for x in rows] for a in sampled])


class Degrees(NamedTuple):
    """The largest total degree of each layer's inputs and outputs, and that of the readout."""

    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    readout: int


def _rational(x: Number) -> Any:
    return fmpq(*x.as_integer_ratio())


def _expand(architecture: Architecture, x: Point) -> tuple[list[Any], list[Any], Any]:
    """Run the architecture on polynomials, each profile held to the cell that it uses at x."""
    x, width, knots = vector(x), architecture.width, architecture.knots
    ring = fmpq_mpoly_ctx.get(("p", architecture.parameter_count), "lex")
    unknowns = iter(ring.gens())

    def take(rows: int, columns: int) -> list[list[Any]]:
        return [[next(unknowns) for _ in range(columns)] for _ in range(rows)]

    def combine(row: Sequence[Any], signal: Sequence[Any]) -> Any:
        return sum((w * z for w, z in zip(row, signal, strict=False)), ring.constant(0))

    def branch(nodal: Sequence[Any], v: Any, at: Number) -> Any:
        cell = bisect_right(knots, at) - 1
        if not 0 <= cell < len(knots) - 1:
            return nodal[max(cell, 0)]
        start, end = _rational(knots[cell]), _rational(knots[cell + 1])
        return nodal[cell] + (nodal[cell + 1] - nodal[cell]) * (v - start) / (end - start)

    directions = take(width, len(architecture.directions[0]))
    profiles = [take(width, len(knots)) for _ in architecture.profiles]
    mixing = [take(width, width) for _ in architecture.mixing]
    signal, inputs, outputs = [_rational(t) for t in x], [], []
    for rows, layer, (at, _) in zip(
        (directions, *mixing), profiles, architecture.layers(x), strict=False
    ):
        inputs.append([combine(row, signal) for row in rows])
        signal = list(map(branch, layer, inputs[-1], at))
        outputs.append(signal)
    return inputs, outputs, combine(list(unknowns) if profiles else directions[0], signal)


def output_polynomial(architecture: Architecture, x: Point) -> Any:
    """The output at x as a FLINT polynomial in `architecture.parameters`, on their region."""
    return _expand(architecture, x)[2]


def polynomial_degrees(architecture: Architecture, x: Point) -> Degrees:
    """Degrees in the parameters on their region, with 0 for a polynomial that vanishes."""
    inputs, outputs, readout = _expand(architecture, x)

    def degree(polynomials: Sequence[Any]) -> int:
        return max(0, *(int(p.total_degree()) for p in polynomials))

    return Degrees(tuple(map(degree, inputs)), tuple(map(degree, outputs)), degree([readout]))
