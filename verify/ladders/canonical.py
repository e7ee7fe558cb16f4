"""Canonical ladders, whose level functions all have norm exactly 1 on a finite domain.

Dividing by a norm takes a square root, so there are two exact ways to get one.
`CanonicalLadder` normalises any rational ladder, and its kernels are Balls.
`rational_canonical_ladder` moves its data slightly so that every root is rational.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, count

from verify import reals
from verify.ladders.atoms import Atom
from verify.ladders.kernel import Kernel, rkhs_norm_squared
from verify.ladders.ladders import Expansion, Ladder, Level, Linear, Scaled
from verify.ladders.linalg import Matrix, independent_columns, rank
from verify.ladders.memory import Memory
from verify.ladders.points import Function, Point, add, basis_vector, dot, scale, subtract
from verify.ladders.scalars import (
    ONE,
    has_float,
    matrix,
    probabilities,
    require_same_length,
    store,
    vanishes,
    vector,
)
from verify.reals import Number

LARGEST_NUDGE = Fraction(1, 8)


def dirac_ladder(atom: Atom) -> Ladder:
    """One function a level, the atom's successive supports. The atom lies in its top RKHS."""
    supports = (Atom(atom.direction, atom.profiles[:l]) for l in range(atom.depth - 1))
    return Ladder(tuple(Level((ONE,), (support,)) for support in supports))


def mixture(ladders: Sequence[Ladder], weights: Sequence[Number]) -> Ladder:
    """Mix the measures level by level, so that each kernel is the same mixture of kernels.

    Norms change with the kernel: wrap the result in `CanonicalLadder` to normalise it again.
    """
    weights = probabilities(weights)
    require_same_length(ladders=ladders, weights=weights)
    if len({ladder.depth for ladder in ladders}) > 1:
        raise ValueError("only ladders of one depth can be mixed")
    shares = [(w, ladder) for w, ladder in zip(weights, ladders, strict=True) if w != 0]
    return Ladder(
        tuple(
            Level(
                tuple(w * p for w, ladder in shares for p in ladder.levels[l].weights),
                tuple(u for _, ladder in shares for u in ladder.levels[l].functions),
            )
            for l in range(ladders[0].depth - 1)
        )
    )


def level_norms(ladder: Ladder, l: int, domain: Sequence[Point]) -> tuple[Number, ...]:
    squares = ladder.level_norms_squared(l, domain)
    if any(square is None for square in squares):
        raise ValueError(f"a function of level {l} is not in the RKHS of kernel {l}")
    return tuple(map(reals.sqrt, squares))


def first_moment(ladder: Ladder, l: int, domain: Sequence[Point]) -> Number:
    """The mean norm of the functions of level l."""
    return dot(ladder.levels[l].weights, level_norms(ladder, l, domain))


def move_to_sphere(ladder: Ladder, domain: Sequence[Point]) -> Ladder:
    """Replace weight w on u by weight w|u| on u/|u|, which keeps every kernel.

    Each first moment must be 1. For a rational ladder that makes the norms rational too, since a
    positive combination of square roots is rational only if each of them is.
    """
    levels = []
    for l, level in enumerate(ladder.levels):
        norms = level_norms(ladder, l, domain)
        if not vanishes((moment := dot(level.weights, norms)) - 1):
            raise ValueError(f"the first moment of level {l} is {moment}, not 1")
        terms = zip(level.weights, norms, level.functions, strict=True)
        moved = [(w * r, Scaled(1 / r, u)) for w, r, u in terms if w * r != 0]
        levels.append(Level(tuple(w for w, _ in moved), tuple(u for _, u in moved)))
    return Ladder(tuple(levels))


@dataclass(frozen=True)
class CanonicalLadder:
    """`ladder` with each function divided by its norm on the domain, from the bottom up.

    Rescaling a function keeps every RKHS as a set. So ranks and membership are decided exactly on
    the given ladder, and Arb only ever solves a system that is known to be regular.
    """

    ladder: Ladder
    domain: tuple[tuple[Number, ...], ...]

    def __post_init__(self) -> None:
        store(self, domain=matrix(self.domain))
        if not isinstance(self.ladder, Ladder):
            raise ValueError("only a Ladder can be made canonical")
        for l in range(len(self.ladder.levels)):
            if any(norm == 0 for norm in level_norms(self.ladder, l, self.domain)):
                raise ValueError(f"a function of level {l} vanishes on the domain")

    @property
    def depth(self) -> int:
        return self.ladder.depth

    @cached_property
    def _remembered(self) -> Memory:
        return Memory()

    @property
    def normalised(self) -> Ladder:
        """The normalised levels themselves, enclosed at the working precision."""
        return self._remembered.recall("levels", self._normalise)

    def _normalise(self) -> Ladder:
        built = Ladder()
        for level in self.ladder.levels:
            norms = (reals.sqrt(self._norm_squared(built, u)) for u in level.functions)
            units = tuple(Scaled(1 / r, u) for r, u in zip(norms, level.functions, strict=True))
            built = built.then(Level(level.weights, units))
        return built

    def kernel(self, l: int | None = None) -> Kernel:
        return self.normalised.kernel(l)

    def gram(self, l: int | None = None) -> Matrix:
        return self.normalised.gram(self.domain, l)

    def norm_squared(self, f: Function, l: int | None = None) -> Number | None:
        """In the RKHS of `kernel(l)` on the domain; None if f is not in that space."""
        if self.ladder.norm_squared(f, self.domain, l) is None:
            return None
        return self._norm_squared(self.normalised if l is None else self.normalised.below(l), f)

    def _norm_squared(self, built: Ladder, f: Function) -> Number:
        given = self.ladder.gram(self.domain, len(built.levels))
        basis = self.domain
        if not has_float(chain(*given)):
            basis = tuple(self.domain[i] for i in independent_columns(given))
        return rkhs_norm_squared(built.gram(basis), [f(x) for x in basis])


def rational_canonical_ladder(
    domain: Sequence[Point], levels: Sequence[tuple[Sequence[Number], Matrix]]
) -> Ladder:
    """A canonical ladder that is rational throughout, close to the one described.

    Each level is given as weights and, for each weight, the coefficients of an `Expansion` over
    the domain. The domain must hold a point of length 1, the anchor. While the kernel at the
    anchor is a perfect square, its section there is one rational unit function, and reflections
    give one near any other. Up to an eighth of each lower level's mass is moved, perhaps to an
    added function, to make the next kernel a perfect square there too.
    """
    domain = matrix(domain)
    if not all(map(reals.is_exact, chain(*domain))):
        raise ValueError("a rational ladder needs a rational domain")
    anchor = next((i for i, x in enumerate(domain) if dot(x, x) == 1), None)
    if anchor is None:
        raise ValueError("the domain must contain a point of length 1, such as (1,)")
    ladder = Ladder()
    for weights, rows in levels:
        sphere = _Sphere(ladder, domain, anchor)
        level = Level(vector(weights), tuple(sphere.near(row) for row in rows))
        ladder = ladder.then(level if ladder.depth == len(levels) else sphere.squared_up(level))
    return ladder


class _Sphere:
    """The rational points on the unit sphere of a ladder's top RKHS, as coefficient vectors."""

    def __init__(self, ladder: Ladder, domain: Matrix, anchor: int) -> None:
        self.ladder, self.domain, self.anchor = ladder, matrix(domain), anchor
        self.gram = ladder.gram(domain)
        root = reals.sqrt(self.gram[anchor][anchor])
        self.pole = scale(1 / root, basis_vector(anchor, len(domain)))

    def inner(self, a: Point, b: Point) -> Number:
        return dot(a, [dot(row, b) for row in self.gram])

    def function(self, coefficients: Point) -> Function:
        if self.ladder.levels:
            return Expansion(self.ladder, self.domain, tuple(coefficients))
        direction: Point = ()
        for c, x in zip(coefficients, self.domain, strict=True):
            direction = add(direction, scale(c, x))
        return Linear(tuple(direction))

    def reflected(self, chord: Point) -> Point:
        """The other end of the chord that leaves the pole in this direction."""
        square = self.inner(chord, chord)
        step = 2 * self.inner(self.pole, chord) / square if square else 0
        return subtract(self.pole, scale(step, chord))

    def near(self, coefficients: Point) -> Function:
        """A unit function close to a positive multiple of this one; the pole if it is zero."""
        target = tuple(map(Fraction, vector(coefficients)))
        require_same_length(coefficients=target, points=self.domain)
        square = self.inner(target, target)
        if square == 0:
            return self.function(self.pole)
        factor = reals.sqrt(1 / square)
        if reals.is_exact(factor):
            return self.function(scale(factor, target))
        # A short chord has an uncertain direction, so start from the farther of the two poles.
        sign = -1 if self.inner(self.pole, target) > 0 else 1
        chord = subtract(self.pole, scale(sign * factor.bounds(8)[0], target))
        return self.function(scale(sign, self.reflected(chord)))

    def spares(self) -> Iterator[Function]:
        """Unit functions, not all of one size at the anchor unless the space is a line."""
        yield self.function(self.pole)
        for i in range(len(self.domain)):
            yield self.function(self.reflected(basis_vector(i)))
            yield self.function(self.reflected(add(basis_vector(i), self.pole)))

    def squared_up(self, level: Level) -> Level:
        """A nearby level whose kernel at the anchor is a perfect square."""
        x = self.domain[self.anchor]
        mean = level.kernel(x, x)
        square = mean > 0 and reals.is_exact(reals.sqrt(mean))
        # A space that is a line has no spares, so it must have the one value that stays a square.
        if mean == 1 or (square and rank(Ladder((level,)).gram(self.domain)) > 1):
            return level
        u = next(u for u in chain(level.functions, self.spares()) if abs(u(x)) != mean)
        share = _share_to_square(mean, abs(u(x)))
        functions = level.functions if u in level.functions else (*level.functions, u)
        weights = add(
            scale(1 - share, level.weights), scale(share, basis_vector(functions.index(u)))
        )
        return Level(weights, functions)


def _share_to_square(start: Fraction, end: Fraction) -> Fraction:
    """A small t > 0 for which start + t (end - start) is the square of a positive rational."""
    for bits in count(1):
        whole_root = math.isqrt(math.floor(start * 4**bits))
        for root in (whole_root - 1, whole_root, whole_root + 1):
            share = (Fraction(root * root, 4**bits) - start) / (end - start)
            if root > 0 and 0 < share <= LARGEST_NUDGE:
                return share
    raise AssertionError("squares are dense")
