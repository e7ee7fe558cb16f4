"""Explicit atoms that correlate with noise, and so bound the Gaussian complexity from below.

They rest on one step: if a 1_S has norm at most 1, then a ramp makes sqrt(a) 1_S of norm at most 1
one level up. Irrational roots are rounded down, so every atom is valid and rational.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from verify import reals
from verify.ladders.atoms import Atom
from verify.ladders.profiles import least_energy_interpolant, ramp
from verify.ladders.scalars import ONE, ZERO, rational_below, require_same_length, vector, whole
from verify.reals import Number

ROOT_BITS = 40


def _root_below(x: Fraction) -> Number:
    with reals.precision(2 * ROOT_BITS):
        return rational_below(reals.sqrt(x), ROOT_BITS)


def _raised(atom: Atom, height: Fraction, depth: int) -> Atom:
    """Ramps that take a square root of the height at each further level."""
    while atom.depth < depth:
        root = _root_below(height)
        atom, height = atom.then(ramp(height, root)), root
    return atom


def indicator_atom(subset: Collection[int], depth: int) -> Atom:
    """|S|^-(2^-depth) at the basis vectors e_i with i in S, and 0 at the others."""
    members = {whole(i, "an index") for i in subset}
    height = _root_below(Fraction(1, len(members) or 1))
    direction = tuple(height if i in members else ZERO for i in range(max(members, default=0) + 1))
    return _raised(Atom(direction), height, whole(depth, "the depth", 1))


def bin_atom(bins: Collection[int], n: int, depth: int) -> Atom:
    """On [0, 1] cut into n bins: non-negative, and 0 outside the chosen bins.

    On the middle half of each chosen bin it is at least (4n)^-(2^-(depth-2)).
    """
    n, chosen = whole(n, "n", 1), {whole(b, "a bin") for b in bins}
    if any(b >= n for b in chosen):
        raise ValueError(f"the bins are numbered from 0 to {n - 1}")
    nodes = [Fraction(2 * b + step, 2 * n) for b in chosen for step in range(3)]
    tents = least_energy_interpolant(nodes, (ZERO, Fraction(1, 2 * n), ZERO) * len(chosen))
    return _raised(Atom((ONE,), (tents,)), Fraction(1, 4 * n), whole(depth, "the depth", 2))


def _positive_groups(groups: Sequence[int], terms: Sequence[Number]) -> list[int]:
    sums: dict[int, Number] = {}
    for group, term in zip(groups, terms, strict=True):
        sums[group] = sums.get(group, 0) + term
    return [group for group, total in sums.items() if total > 0]


def indicator_atom_for(indices: Sequence[int], noise: Sequence[Number], depth: int) -> Atom:
    """For the sample of the basis vectors with these indices: S is where the noise sums above 0."""
    require_same_length(indices=indices, noise=noise)
    return indicator_atom(_positive_groups(indices, vector(noise)), depth)


def bin_atom_for(sample: Sequence[Number], noise: Sequence[Number], depth: int) -> Atom:
    """For n points of [0, 1]: the `bin_atom` on n bins that correlates best with the noise."""
    sample, noise, n = vector(sample), vector(noise), len(sample)
    require_same_length(points=sample, noise=noise)
    if not all(0 <= t <= 1 for t in sample):
        raise ValueError("the sample must lie in [0, 1]")
    everywhere = bin_atom(range(n), n, depth)
    terms = [g * everywhere((t,)) for t, g in zip(sample, noise, strict=True)]
    bins = [min(math.floor(t * n), n - 1) for t in sample]
    return bin_atom(_positive_groups(bins, terms), n, depth)
