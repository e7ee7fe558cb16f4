"""Exact Rademacher and Gaussian complexities, and the Brownian quadratic chaos.

A finite class is a matrix with one row of values for each function. A union of pullback balls is
a matrix with one row for each support. All are normalised by 1/n, with no absolute value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from verify import reals
from verify.ladders.arrangements import list_regions
from verify.ladders.kernel import quadratic_form
from verify.ladders.linalg import Matrix, independent_columns, rank
from verify.ladders.points import Point, add, distance, dot, scale, subtract
from verify.ladders.scalars import ZERO, like, matrix, number
from verify.ladders.traces import sign_vectors
from verify.reals import Number

# The largest sample for a supremum over all directions, by the rank of the sample.
MOST_POINTS_BY_RANK = {0: 12, 1: 12, 2: 7, 3: 5, 4: 4}


def read_class(rows: Matrix) -> tuple[tuple[Number, ...], ...]:
    read = matrix(rows)
    if len(set(map(len, read))) != 1 or not read[0]:
        raise ValueError("expected at least one row of values, all of one positive length")
    return read


def read_radius(radius: Number) -> Number:
    if (radius := number(radius)) < 0:
        raise ValueError(f"the radius must not be negative, not {radius}")
    return radius


def _even_mean(statistic: Callable[[Sequence[int]], Number], n: int) -> Number:
    """The mean over sign vectors of a statistic that ignores a change of all signs."""
    halves = (signs for signs in sign_vectors(n) if signs[0] == 1)
    return reals.total(map(statistic, halves)) / 2 ** (n - 1)


def rademacher_complexity(rows: Matrix) -> Number:
    """E max_f sum e_i f(x_i) / n over a finite class."""
    rows = read_class(rows)

    def width(signs: Sequence[int]) -> Number:
        sums = [dot(signs, row) for row in rows]
        return reals.maximum(*sums) - reals.minimum(*sums)

    return _even_mean(width, len(rows[0])) / (2 * len(rows[0]))


def union_rademacher_complexity(supports: Matrix, radius: Number = 1) -> Number:
    """The same over the union of the pullback balls of this radius, (286)."""
    rows, radius = read_class(supports), read_radius(radius)

    def best(signs: Sequence[int]) -> Number:
        return reals.sqrt(abs(reals.maximum(*(quadratic_form(row, signs) for row in rows))))

    return _scaled(radius, _even_mean(best, len(rows[0])) / len(rows[0]))


def _scaled(radius: Number, value: Number) -> Number:
    return radius * like(value, radius)


def quadratic_chaos(supports: Matrix) -> Number:
    """E sup_a |sum over i < j of e_i e_j k(a_i, a_j)| / n, (284)."""
    rows = read_class(supports)
    traced = [(row, reals.total(map(abs, row))) for row in rows]

    def best(signs: Sequence[int]) -> Number:
        return reals.maximum(*(abs(quadratic_form(row, signs) - trace) for row, trace in traced))

    return _even_mean(best, len(rows[0])) / (2 * len(rows[0]))


def gaussian_complexity(rows: Matrix) -> Number:
    """E max_f sum g_i f(x_i) / n, for a class that lies in a plane (as any three functions do).

    It is the perimeter of the convex hull over 2 sqrt(2 pi) n, by Cauchy's formula.
    """
    given = read_class(rows)
    exact = [tuple(map(Fraction, row)) for row in given]
    axes = independent_columns([subtract(row, exact[0]) for row in exact])
    if len(axes) > 2:
        raise ValueError("no closed form beyond a plane: use estimate_complexity")
    chart = {add([row[j] for j in axes], (ZERO, ZERO)): row for row in exact}
    corners = sorted(chart)
    sides = (side for half in (corners, corners[::-1]) for side in pairwise(_hull_chain(half)))
    perimeter = reals.total(distance(chart[a], chart[b]) for a, b in sides)
    value = perimeter / (2 * reals.sqrt(2 * reals.pi()) * len(exact[0]))
    return like(value, *(x for row in given for x in row))


def _hull_chain(corners: Sequence[tuple[Number, ...]]) -> list[tuple[Number, ...]]:
    """One half of the convex hull of sorted points, by Andrew's monotone chain."""
    hull: list[tuple[Number, ...]] = []
    for corner in corners:
        while len(hull) > 1:
            (a, b), (c, d) = subtract(hull[-1], hull[-2]), subtract(corner, hull[-2])
            if a * d > b * c:
                break
            hull.pop()
        hull.append(corner)
    return hull


def all_directions_rademacher(points: Sequence[Point], radius: Number = 1) -> Number:
    """`union_rademacher_complexity` at depth 2, over the supports w . x for every unit w."""
    radius, sample = read_radius(radius), _Sample(points)
    mean = _even_mean(lambda signs: reals.sqrt(sample.largest_form(signs, diagonal=True)), sample.n)
    return _scaled(radius, like(mean / sample.n, *sample.given))


def all_directions_chaos(points: Sequence[Point]) -> Number:
    """`quadratic_chaos` over the same supports."""
    sample = _Sample(points)
    mean = _even_mean(lambda signs: sample.largest_form(signs, diagonal=False), sample.n)
    return like(mean / (2 * sample.n), *sample.given)


class _Sample:
    """Maximises e'K(w)e over unit w, exactly.

    The form is a combination of the |v . w| for v among the points and their differences, so it is
    linear on each face of the arrangement of those v. On the sphere its modulus peaks where w is
    parallel to the gradient within some face.
    """

    def __init__(self, points: Sequence[Point]) -> None:
        rows = read_class(points)
        self.given, self.n = [x for row in rows for x in row], len(rows)
        exact = [tuple(map(Fraction, row)) for row in rows]
        if self.n > MOST_POINTS_BY_RANK.get(dimension := rank(exact), 0):
            raise ValueError(f"{self.n} points of rank {dimension} are too many for all directions")
        self.vectors = (*exact, *(subtract(x, y) for x, y in combinations(exact, 2)))
        # For each face, coordinate by coordinate, the gradient of every |v . w| within it.
        self.faces = [
            list(
                zip(*(v if j in region else scale(-1, v) for j, v in enumerate(flat)), strict=True)
            )
            for flat in self._flats()
            for region in list_regions(flat)
            if next(j for j, v in enumerate(flat) if any(v)) in region  # the form is even
        ]

    def _flats(self) -> set[tuple[tuple[Number, ...], ...]]:
        """The vectors projected onto each intersection of their hyperplanes, if any survive."""
        flats, pending = set(), [self.vectors]
        while pending:
            flat = pending.pop()
            if flat not in flats and any(map(any, flat)):
                flats.add(flat)
                for wall in filter(any, flat if rank(flat) > 1 else ()):
                    unit = scale(1 / dot(wall, wall), wall)
                    pending.append(tuple(subtract(v, scale(dot(v, wall), unit)) for v in flat))
        return flats

    def largest_form(self, signs: Sequence[int], diagonal: bool) -> Number:
        """The supremum of |e'K(w)e|, with or without the diagonal of K."""
        weights = [sum(signs) * sign - (0 if diagonal else 1) for sign in signs]
        weights += [-a * b for a, b in combinations(signs, 2)]
        best = ZERO
        for w in {tuple(dot(weights, column) for column in face) for face in self.faces}:
            if any(w):
                form = dot(weights, [abs(dot(v, w)) for v in self.vectors])
                best = max(best, form * form / dot(w, w))
        return reals.sqrt(best)
