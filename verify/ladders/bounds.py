"""Two-sided bounds on the BKL and variation complexities of a function on a finite sample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, count, pairwise
from typing import NamedTuple

from verify import reals
from verify.ladders.atoms import Atom, AtomicMeasure
from verify.ladders.canonical import CanonicalLadder
from verify.ladders.ladders import Ladder
from verify.ladders.linalg import rank
from verify.ladders.points import Function, Point, add, distance, dot, norm, scale, subtract
from verify.ladders.scalars import ZERO, has_float, like, matrix, number, whole
from verify.ladders.witnesses import holder_exponent
from verify.reals import Number

MOST_POINTS_FOR_CHORDS = 12  # beyond this, directions between pairs of points are not tried


class Bounds(NamedTuple):
    lower: Number
    upper: Number


def _graph(f: Function, points: Sequence[Point]) -> dict[Point, Number] | None:
    """The values of f and 0 at the origin; None if f is not 0 there."""
    rows = matrix(points)
    origin = (ZERO,) * max(map(len, rows), default=0)
    graph: dict[Point, Number] = {add(x, origin): number(f(x)) for x in rows}
    return graph if graph.setdefault(origin, ZERO) == 0 else None


def path_complexity(
    f: Function, points: Sequence[Point], direction: Point, depth: int
) -> Number | None:
    """The least c with f = c u on the points, for one atom u along this direction (normalised).

    None if there is no such atom. Each profile's increments are optimised by Hölder's inequality,
    which leaves (sum |df|^p / dt^(p-1))^(1/p) with 1/p = 1 - 2^-(depth-1).
    """
    theta = holder_exponent(whole(depth, "the depth", 2))
    heights = {ZERO: ZERO}
    for x in points:
        t, value = dot(direction, x), number(f(x))
        if t in heights and heights[t] != value:
            return None
        heights[t] = value
    p = 1 / (1 - theta)
    cost = reals.total(
        reals.power(abs(heights[t] - heights[s]), p) / reals.power(t - s, p - 1)
        for s, t in pairwise(sorted(heights))
    )
    return reals.power(abs(cost), 1 / p) * reals.power(norm(direction), theta)


def _directions(graph: dict[Point, Number]) -> Iterator[Point]:
    """Likely directions, and last one that tells all the points apart."""
    yield from graph
    if len(graph) <= MOST_POINTS_FOR_CHORDS + 1:
        yield from (subtract(x, y) for x, y in combinations(graph, 2))
    trend: Point = ()
    for x, value in graph.items():
        trend = add(trend, scale(Fraction(float(value)), x))
    yield trend
    dimension = len(next(iter(graph)))
    exact = [tuple(map(Fraction, x)) for x in graph]
    for base in count(1):
        direction = tuple(Fraction(base) ** k for k in range(dimension))
        if len({dot(direction, x) for x in exact}) == len(graph):
            yield direction
            return


def _path_bounds(f: Function, points: Sequence[Point], depth: int) -> Bounds | None:
    """For both complexities: the Hölder constant from below, and one atom from above."""
    theta = holder_exponent(whole(depth, "the depth", 2))
    graph = _graph(f, points)
    if graph is None:
        return None
    inputs = [*graph.values(), *(t for x in graph for t in x)]
    if has_float(inputs):  # rounded projections could merge distinct points
        graph = {tuple(map(Fraction, x)): Fraction(float(value)) for x, value in graph.items()}
    costs = []
    for direction in _directions(graph):
        # Balls that share a projection may not be comparable; none do in the last direction.
        with suppress(reals.Undecided):
            costs.append(path_complexity(graph.__getitem__, list(graph), direction, depth))
    upper = reals.minimum(*(cost for cost in costs if cost is not None))
    if depth == 2 and rank(list(graph)) <= 1:
        lower = upper  # all directions give one kernel up to scale, and its norm is convex
    else:
        quotients = (
            abs(graph[x] - graph[y]) / reals.power(distance(x, y), theta)
            for x, y in combinations(graph, 2)
        )
        lower = reals.maximum(ZERO, *quotients)
    return Bounds(like(lower, *inputs), like(upper, *inputs))


def bkl_complexity_bounds(
    f: Function, points: Sequence[Point], depth: int, ladders: Sequence[Ladder] = ()
) -> Bounds | None:
    """Bounds on the least norm of f over canonical ladders on the points; None if there is none.

    Each ladder given is normalised, and may lower the upper bound.
    """
    if any(ladder.depth != depth for ladder in ladders):
        raise ValueError(f"every ladder must have depth {depth}")
    bounds = _path_bounds(f, points, depth)
    if bounds is None:
        return None
    squares = (CanonicalLadder(ladder, matrix(points)).norm_squared(f) for ladder in ladders)
    norms = (reals.sqrt(abs(square)) for square in squares if square is not None)
    return Bounds(bounds.lower, reals.minimum(bounds.upper, *norms))


def variation_complexity_bounds(
    f: Function, points: Sequence[Point], depth: int, atoms: Sequence[Atom] = ()
) -> Bounds | None:
    """Bounds on the least total variation that represents f on the points; None if none does.

    A linear program proposes weights on the atoms given, and whatever they leave unexplained is
    paid for exactly. If f is itself an `AtomicMeasure` of this depth, that representation counts.
    """
    if any(atom.depth != depth for atom in atoms):
        raise ValueError(f"every atom must have depth {depth}")
    bounds = _path_bounds(f, points, depth)
    if bounds is None:
        return None
    uppers = [bounds.upper]
    if isinstance(f, AtomicMeasure) and all(atom.depth == depth for atom in f.atoms):
        uppers.append(f.total_variation)
    if atoms and len(points) and (measure := _basis_pursuit(f, points, atoms)) is not None:
        rest = _path_bounds(lambda x: f(x) - measure(x), points, depth)
        if rest is not None:
            uppers.append(measure.total_variation + rest.upper)
    return Bounds(bounds.lower, reals.minimum(*uppers))


def _basis_pursuit(
    f: Function, points: Sequence[Point], atoms: Sequence[Atom]
) -> AtomicMeasure | None:
    import numpy as np
    from scipy.optimize import linprog

    design = np.array([[float(atom(x)) for atom in atoms] for x in points])
    targets = [float(f(x)) for x in points]
    found = linprog(np.ones(2 * len(atoms)), A_eq=np.hstack([design, -design]), b_eq=targets)
    if not found.success:
        return None
    weights = found.x[: len(atoms)] - found.x[len(atoms) :]
    return AtomicMeasure(tuple(Fraction(w).limit_denominator(10**9) for w in weights), tuple(atoms))
