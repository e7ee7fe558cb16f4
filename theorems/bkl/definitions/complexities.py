"""Gaussian complexities, Definition 7 of the first paper, and the balls that they are taken of.

On a ball they are estimated by Monte Carlo: from below by atoms chosen to suit each draw of the
noise, and from above by the pointwise bound (17). For a sample of one point the mean over the
noise is known, so the same two bounds are certain.
"""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import accumulate, combinations, islice
from typing import Annotated, Any, ClassVar

from theorems.bkl.definitions.ladders import bkl_ball
from theorems.facts.euclid import FUNCTION, POINT, PointSet, compact, length, origin
from theorems.facts.gaussian import draw_noise, expect, supremum
from theorems.facts.probability import iid
from theorems.facts.topology import PointMeasure
from theorems.library.domains import unit_vector
from verify import INT, Kind, Operand, Term, Undecided, arrow, ladders, reals, set_of
from verify.formulas import exists, function
from verify.language import Count, Integer, Real, Vector, definition
from verify.numeric import Draw, FiniteMeasure, FiniteSet, MonteCarlo, Range, elements
from verify.theory import Sum, integral, nonempty, span, subset, sup

SAMPLE = arrow(INT, POINT)
MOST_DIMENSIONS = 2048
MOST_DRAWN = 20_000  # points of one sample
DRAWS = 40


@dataclass(frozen=True)
class Simulated(ABC):
    """A class of functions on a finite domain. Points go by their places in it."""

    points: tuple[Any, ...]

    @abstractmethod
    def correlation(self, sums: Mapping[int, Fraction | int]) -> Any:
        """The supremum of Σ ε_i f(x_i), or a Range around it, from the noise at each point."""

    def estimate(self, places: Callable[[random.Random], list[int]]) -> Range:
        def one_draw(generator: random.Random) -> Any:
            drawn, noise = places(generator), draw_noise(generator)
            sums: dict[int, int] = defaultdict(int)  # the supremum is homogeneous in the noise
            for i, place in enumerate(drawn, 1):
                sums[place] += noise.in_steps(i)
            return self.correlation(sums) * Fraction(1, noise.STEPS * len(drawn))

        return MonteCarlo(one_draw, lambda _: True, DRAWS).integrate(lambda value: value)

    @cached_property
    def _on_samples(self) -> Callable[[tuple[int, ...], int], Range]:
        return cache(lambda places, _multiple: self.estimate(lambda _: list(places)))

    def empirical(self, places: list[int]) -> Range:
        """The order of the sample does not matter, so a mean over samples repeats few estimates."""
        MonteCarlo.estimates_made += 1  # a remembered estimate must not refute either
        return self._on_samples(tuple(sorted(places)), MonteCarlo.multiple)


@lru_cache(maxsize=256)
def _extremal(build: Callable[..., ladders.Atom], x: Any, y: Any, depth: int) -> ladders.Atom:
    """Balls of many radii share their atoms."""
    return build(x, y, depth, bits=16)


@lru_cache(maxsize=4096)
def _height(k: int, depth: int) -> Any:
    """The value of the indicator atom on k basis vectors, whichever they are."""
    return ladders.indicator_atom(range(k), depth)((1,))


@dataclass(frozen=True)
class AtomBall(Simulated):
    """A ball, explored through r times its atoms."""

    depth: int
    radius: Any
    is_star_shaped: ClassVar[bool] = True

    def __call__(self, f: Any) -> bool:
        scaled = isinstance(f, ladders.Scaled) and abs(f.factor) <= self.radius
        if scaled and isinstance(f.function, ladders.Atom) and f.function.depth == self.depth:
            return True
        raise Undecided("only a multiple of an atom shows that it is in the ball")

    @cached_property
    def atoms(self) -> list[ladders.Atom]:
        """Those that are largest at one point, or differ most between two."""
        pairs = islice(combinations(dict.fromkeys([(), *self.points]), 2), 4)
        return [_extremal(ladders.holder_extremal, y, x, self.depth) for x, y in pairs]

    @property
    def candidates(self) -> list[ladders.Scaled]:
        return [
            ladders.Scaled(self.radius, self.atoms[0]),
            ladders.Scaled(-self.radius, self.atoms[-1]),
        ]

    @cached_property
    def is_orthonormal(self) -> bool:
        return all(x == ladders.basis_vector(len(x) - 1) for x in self.points if x) and all(
            self.points
        )

    @cached_property
    def _values(self) -> list[list[Any]]:
        return [[atom(x) for x in self.points] for atom in self.atoms]

    @cached_property
    def envelope(self) -> list[Any]:
        """At each point, the bound (17) on the unit ball."""
        if self.is_orthonormal:
            return [1] * len(self.points)
        return [reals.power(ladders.dot(x, x), Fraction(1, 2**self.depth)) for x in self.points]

    def _best_indicator(self, sums: Mapping[int, Fraction | int]) -> Any:
        """The indicator of the points where the noise is positive, or minus that of the others."""
        sides = [z for z in sums.values() if z > 0], [-z for z in sums.values() if z < 0]
        return max(_height(len(side), self.depth) * sum(side) for side in sides)

    def correlation(self, sums: Mapping[int, Fraction | int]) -> Range:
        if self.is_orthonormal:
            low = self._best_indicator(sums)
        else:
            pairings = (
                reals.sum_of_products((row[k], z) for k, z in sums.items()) for row in self._values
            )
            low = reals.maximum(*map(abs, pairings))
        high = reals.sum_of_products((self.envelope[k], abs(z)) for k, z in sums.items())
        return Range(self.radius * low, self.radius * high)

    def at_one_point(self, place: int) -> Any:
        """The ball is symmetric, so E sup ε f(x) = E|ε| · sup f(x). Nothing is estimated."""
        return self.correlation({place: Fraction(1)}) * reals.sqrt(2 / reals.pi())


def _ball(X: Any, L: int, r: Any) -> Any:
    if not (reals.is_exact(r) or isinstance(r, reals.Ball)):
        raise Undecided("the radius is not one number")
    points = tuple(elements(X))
    return AtomBall(points, L, r) if L >= 1 and r > 0 and any(points) else NotImplemented


@definition(
    "The ball (18) once more, with atoms to try in it",
    evaluate=_ball,
    text="B[#1, #2]",
    latex=r"\mathcal{B}^{(#1)}_{#2}",
    automatic=True,
)
def ball(X: PointSet, L: Integer, r: Real) -> Term:
    return bkl_ball(X, L, r)


def values_at(x: Term) -> Term:
    """Each function's vector of values on the sample."""
    return function(FUNCTION, lambda f: function(INT, lambda i: f(x[i])))


def correlation(F: Term, n: Operand, x: Term) -> Term:
    """As a function of the noise, the supremum over F of Σ ε_i f(x_i)."""
    return supremum(F, n, values_at(x))


def _empirical(F: Any, n: int, x: Any) -> Any:
    if not isinstance(F, Simulated) or any(x(i) not in F.points for i in range(1, n + 1)):
        return NotImplemented
    places = [F.points.index(x(i)) for i in range(1, n + 1)]
    if n == 1 and isinstance(F, AtomBall):
        return F.at_one_point(places[0])
    return F.empirical(places)


def _expected(F: Any, nu: Any, n: int) -> Any:
    if not (isinstance(F, Simulated) and isinstance(nu, FiniteMeasure) and nu.points == F.points):
        return NotImplemented
    if n == 1 and isinstance(F, AtomBall):
        return nu.integrate(lambda x: F.at_one_point(F.points.index(x)))
    if n > MOST_DRAWN:
        raise Undecided("the sample is too large to simulate")
    shares = list(accumulate(map(float, nu.weights)))
    return F.estimate(lambda g: g.choices(range(len(shares)), cum_weights=shares, k=n))


Class = Annotated[Term, set_of(FUNCTION)]
AnySample = Annotated[Term, SAMPLE]


@definition(
    "The empirical Gaussian complexity, (26)",
    evaluate=_empirical,
    text="Ĝ[#1](#0; #2)",
    latex=r"\widehat{\mathcal{G}}_{#1}\left(#0; #2\right)",
)
def empirical_gaussian(F: Class, n: Count, x: AnySample) -> Term:
    return expect(correlation(F, n, x)) / n


@definition(
    "The Gaussian complexity, (27)",
    evaluate=_expected,
    text="G[#2](#0)",
    latex=r"\mathcal{G}_{#2}\left(#0\right)",
)
def gaussian_complexity(F: Class, nu: PointMeasure, n: Count) -> Term:
    return integral(iid(nu, n), lambda x: empirical_gaussian(F, n, x))


def _largest_modulus(F: Any, n: int, x: Any, weights: Any) -> Any:
    if not isinstance(F, AtomBall) or any(x(i) not in F.points for i in range(1, n + 1)):
        return NotImplemented
    sums: dict[int, Fraction] = defaultdict(Fraction)
    for i in range(1, n + 1):
        sums[F.points.index(x(i))] += weights(i)
    return F.correlation(sums)


@definition(
    "The supremum over a class of |Σ a_i f(x_i)|",
    evaluate=_largest_modulus,
    text="sup_{#{f} ∈ #0} |Σ_{#{i} ≤ #1} #(3)[#{i}]·#{f}(#(2)[#{i}])|",
    latex=r"\sup_{#{f} \in #0} \left|\sum_{#{i} \le #1} #(3)_{#{i}} #{f}(#(2)_{#{i}})\right|",
)
def largest_pairing(F: Class, n: Count, x: AnySample, a: Vector) -> Term:
    return sup(F, lambda f: abs(Sum(lambda i: a[i] * f(x[i]), 1, n)))


def sample_radius(n: Operand, x: Term) -> Term:
    """R_X, the largest length in the sample."""
    return sup(span(1, n), lambda i: length(x[i]))


def _largest_square(nu: Any, n: int) -> Any:
    """From the distribution function of a maximum, which is a power."""
    if not (isinstance(nu, FiniteMeasure) and sum(nu.weights) == 1 and 1 <= n <= MOST_DRAWN):
        return NotImplemented
    masses: dict[Any, Fraction] = defaultdict(Fraction)
    for x, weight in zip(nu.points, nu.weights, strict=True):
        masses[sum(c * c for c in x if c)] += weight
    mean, below = Fraction(0), Fraction(0)
    for square in sorted(masses):
        mean += square * ((below + masses[square]) ** n - below**n)
        below += masses[square]
    return mean


@definition(
    "The mean of the largest squared length in a sample",
    evaluate=_largest_square,
    text="(E_{#{x} ∼ #(0)^#(1)} max_{#{i} ≤ #1} ‖#{x}[#{i}]‖²)",
    latex=r"\left(\mathbb{E}_{#{x} \sim #(0)^{\otimes #1}}"
    r" \max_{#{i} \le #1}\|{#{x}}_{#{i}}\|^2\right)",
)
def mean_largest_square(nu: PointMeasure, n: Count) -> Term:
    return integral(iid(nu, n), lambda x: sample_radius(n, x) ** 2)


def squared_radius(X: Term) -> Term:
    """B, (29)."""
    return sup(X, lambda x: length(x) ** 2)


def not_only_zero(X: Term) -> Term:
    return exists(X, lambda x: x != origin)


def first_basis_vectors(m: int) -> FiniteSet:
    if m > MOST_DIMENSIONS:
        raise Undecided("too many dimensions")
    return FiniteSet(tuple(ladders.basis_vector(k) for k in range(max(m, 0))))


def _input_domain(draw: Draw, n: int | None = None) -> FiniteSet:
    """Orthonormal, in as many dimensions as there are draws or in any number; or a few points."""
    if draw.boolean():
        return first_basis_vectors(n if n and draw.boolean() else draw.size(1, 5))
    d = draw.size(1, 2)
    lengths = [draw.positive() for _ in range(draw.size(1, 2))]
    return FiniteSet.of(ladders.scale(c, unit_vector(draw, d)) for c in lengths)


# Assumption 3.1 asks for a function of norm 1 in the first layer, and so for a point other than 0.
Inputs = Annotated[
    Term,
    Kind(
        "a compact subset of ℝ^d with a point other than 0",
        set_of(POINT),
        lambda X: compact(X) & not_only_zero(X),
        _input_domain,
    ),
]


def _scaled_atom(draw: Draw, X: Any, L: int, r: Any) -> ladders.Scaled:
    atom = draw.choice(AtomBall(tuple(elements(X)), L, r).atoms)
    return ladders.Scaled(draw.choice((r, -r)), atom)


InBall = Annotated[
    Term,
    Kind("a function in the ball", FUNCTION, lambda f, X, L, r: ball(X, L, r)(f), _scaled_atom),
]


def _some_atoms(draw: Draw, X: Any, L: int, r: Any) -> FiniteSet:
    return FiniteSet.of(_scaled_atom(draw, X, L, r) for _ in range(2))


PartOfBall = Annotated[
    Term,
    Kind(
        "a non-empty subset of the ball",
        set_of(FUNCTION),
        lambda F, X, L, r: nonempty(F) & subset(F, ball(X, L, r)),
        _some_atoms,
    ),
]
