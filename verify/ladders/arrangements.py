"""The regions into which hyperplanes through the origin cut space, in exact integer arithmetic.

A hyperplane is given by a normal vector. Adding one splits exactly as many regions as the earlier
ones cut out inside it, and both the count and the listing recurse on that.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import fmpz_mat

from verify.ladders.linalg import Matrix, independent_columns

Normal: TypeAlias = tuple[int, ...]

MOST_COUNTING_STEPS = 20_000_000
MOST_LISTING_STEPS = 20_000_000


def _integer_normals(vectors: Matrix) -> list[Normal]:
    """Positive multiples of the vectors, in as few coordinates as their rank."""
    rows = [[Fraction(x) for x in row] for row in vectors]
    columns = independent_columns(rows)
    normals = []
    for row in rows:
        denominator = math.lcm(*(row[j].denominator for j in columns))
        normals.append(tuple(int(row[j] * denominator) for j in columns))
    return normals


def _primitive(normal: Sequence[int]) -> Normal:
    divisor = math.gcd(*normal) or 1
    return tuple([x // divisor for x in normal])


def _line(normal: Normal) -> Normal:
    return max(normal, tuple([-x for x in normal]))


def _distinct(normals: Iterable[Sequence[int]]) -> list[Normal]:
    return list(dict.fromkeys(_line(_primitive(normal)) for normal in normals if any(normal)))


def _restricted(normals: Sequence[Normal], wall: Normal) -> list[Normal]:
    """The same hyperplanes seen inside the wall, with one coordinate fewer."""
    k = next(j for j, x in enumerate(wall) if x)
    others = [j for j in range(len(wall)) if j != k]
    return [_primitive([wall[k] * v[j] - v[k] * wall[j] for j in others]) for v in normals]


def count_regions(vectors: Matrix) -> int:
    normals = _distinct(_integer_normals(vectors))
    if normals and math.comb(len(normals), len(normals[0]) - 1) > MOST_COUNTING_STEPS:
        raise ValueError(f"{len(normals)} vectors of rank {len(normals[0])} are too many to count")
    return _count(normals)


def _count(normals: list[Normal]) -> int:
    if not normals:
        return 1
    if len(normals) <= 2 or len(normals[0]) <= 2:
        return 2 * len(normals)
    if len(normals) < 2 * len(normals[0]):
        # A normal outside the span of the others doubles the count, with no need to recurse.
        reduced, _, pivots = fmpz_mat(normals).transpose().rref()
        shared = [row for row in reduced.tolist()[:pivots] if sum(map(bool, row)) > 1]
        if len(shared) < len(normals[0]):
            rest = _distinct([int(x) for x in column] for column in zip(*shared, strict=True))
            return _count(rest) << (int(pivots) - len(shared))
    walls = enumerate(normals)
    return 1 + sum(_count(_distinct(_restricted(normals[:i], wall))) for i, wall in walls)


def list_regions(vectors: Matrix) -> set[frozenset[int]]:
    """For each region, the indices of the vectors that are positive on it."""
    normals = [_primitive(normal) for normal in _integer_normals(vectors)]
    lines, dimension = len(_distinct(normals)), len(normals[0]) if normals else 0
    nodes = sum(math.comb(lines, k) for k in range(dimension + 1))
    if nodes * len(normals) > MOST_LISTING_STEPS:
        raise ValueError(f"{lines} vectors of rank {dimension} have too many regions to list")
    return _list(normals, len(normals))


def _list(normals: list[Normal], walls: int) -> set[frozenset[int]]:
    """Regions of all the normals: at least one inside each region of the first `walls` of them."""
    origin = (0,) * len(normals[0]) if normals else ()
    regions = {frozenset(j for j, v in enumerate(normals) if v > origin)}  # lexicographic signs
    seen = {origin}
    for i, wall in enumerate(normals[:walls]):
        if (line := _line(wall)) not in seen:
            seen.add(line)
            parallel = [j for j, v in enumerate(normals) if _line(v) == line]
            ahead = frozenset(j for j in parallel if normals[j] == wall)
            behind = frozenset(parallel) - ahead
            for region in _list(_restricted(normals, wall), i):
                regions |= {region | ahead, region | behind}
    return regions
