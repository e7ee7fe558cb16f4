"""Which subsets of a sample thresholds cut out, and the quadratic chaos of such a family."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from verify.ladders.arrangements import count_regions, list_regions
from verify.ladders.linalg import Matrix
from verify.ladders.points import Point, add
from verify.ladders.scalars import ONE, ZERO, matrix, whole

Family: TypeAlias = frozenset[frozenset[int]]

MOST_SIGNS = 20


def sign_vectors(n: int) -> Iterator[tuple[int, ...]]:
    """All 2^n of them."""
    if whole(n, "n") > MOST_SIGNS:
        raise ValueError(f"sign vectors are enumerated up to n = {MOST_SIGNS}, not {n}")
    return product((1, -1), repeat=n)


def threshold_traces(rows: Matrix, signed: bool = True) -> Family:
    """The sets {i: a_i >= t} over all rows a and real t; if signed, also those of -a."""
    traces = set()
    for row in matrix(rows):
        traces.add(frozenset[int]())
        for t in row:
            traces.add(frozenset(i for i, value in enumerate(row) if value >= t))
            if signed:
                traces.add(frozenset(i for i, value in enumerate(row) if value <= t))
    return frozenset(traces)


def _lifted(points: Sequence[Point]) -> Matrix:
    """(1, x) for each x. On a finite set, a closed half-space can be moved off every point."""
    rows = matrix(points)
    origin = (ZERO,) * max(map(len, rows), default=0)
    return [(ONE, *add(x, origin)) for x in rows]


def count_halfspace_traces(points: Sequence[Point]) -> int:
    """How many subsets of the rows closed half-spaces cut out. A float means its exact value."""
    return count_regions(_lifted(points))


def halfspace_traces(points: Sequence[Point]) -> Family:
    """Those subsets themselves."""
    return frozenset(list_regions(_lifted(points)))


def shatters(family: Iterable[Collection[int]], indices: Collection[int]) -> bool:
    chosen = frozenset(indices)
    return len({chosen.intersection(member) for member in family}) == 1 << len(chosen)


def vc_dimension(family: Iterable[Collection[int]]) -> int:
    """The size of the largest shattered set; -1 for the empty family."""
    members = {frozenset(member) for member in family}
    ground = sorted(frozenset[int]().union(*members))
    shattered: list[tuple[int, ...]] = [()] if members else []
    dimension = -1
    while shattered:  # every subset of a shattered set is shattered, so grow them one by one
        dimension += 1
        grown = ((*old, i) for old in shattered for i in ground if not old or i > old[-1])
        shattered = [indices for indices in grown if shatters(members, indices)]
    return dimension


def _members(subset: Iterable[int], n: int) -> frozenset[int]:
    members = frozenset(subset)
    if n < 1 or not members <= frozenset(range(n)):
        raise ValueError(f"expected n >= 1 and indices below n, not n = {n} and {sorted(members)}")
    return members


def threshold_chaos(subset: Collection[int], signs: Sequence[int]) -> Fraction:
    """Q_T: the sum of e_i e_j over pairs i < j in the subset, divided by n."""
    if any(sign not in (1, -1) for sign in signs):
        raise ValueError("each sign must be 1 or -1")
    members = _members(subset, len(signs))
    return Fraction(sum(int(signs[i]) for i in members) ** 2 - len(members), 2 * len(signs))


def expected_threshold_chaos(family: Iterable[Collection[int]], n: int) -> Fraction:
    """E max |Q_T| over the family, by enumerating the signs."""
    vectors = sign_vectors(n)
    members = {_members(subset, n) for subset in family}
    if not members:
        raise ValueError("the family must not be empty")
    doubled = sum(
        max(abs(sum(signs[i] for i in subset) ** 2 - len(subset)) for subset in members)
        for signs in vectors
    )
    return Fraction(doubled, 2 * n * 2**n)
