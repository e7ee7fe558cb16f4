"""Independent standard normal variables ε_1, ε_2, ..., and the processes that they generate.

One measure serves for every n: the expectation under N(0, 1)^n is that of a function of the first
n coordinates.
"""

import random
from fractions import Fraction
from functools import cache
from typing import Annotated

from theorems.facts.probability import combination
from verify import ANY, INT, REAL, Argument, Kind, Operand, Symbol, Term, arrow, exp, pi, sqrt
from verify.formulas import all_of, forall, function
from verify.language import Claim, Count, Fact, NonNegative, Real, Vector
from verify.numeric import Draw, Entries, MonteCarlo, Table
from verify.proof import routine
from verify.theory.integrals import (
    Sequence,
    Sum,
    integrable,
    integral,
    measure_on,
    probability,
    space,
)
from verify.theory.sets import Set, nonempty, span
from verify.theory.suprema import bounded_above, sup

NOISE = arrow(INT, REAL)


class Noise:
    """One draw of the whole sequence, rounded to multiples of 1/256 and made as it is read."""

    STEPS = 256

    def __init__(self, seed: int) -> None:
        self.generator = random.Random(seed)
        self.drawn: list[int] = []

    def in_steps(self, i: int) -> int:
        while len(self.drawn) <= (place := 2 * i if i >= 0 else -2 * i - 1):
            self.drawn.append(round(self.STEPS * self.generator.gauss()))
        return self.drawn[place]

    def __call__(self, i: int) -> Fraction:
        return _fraction(self.in_steps(i), self.STEPS)


_noise, _fraction = cache(Noise), cache(Fraction)


def draw_noise(generator: random.Random) -> Noise:
    return _noise(generator.getrandbits(12))


gaussian = Symbol(
    "gaussian",
    (),
    measure_on(NOISE),
    lambda: MonteCarlo(draw_noise, lambda _: True),
    as_domain=("E_#var #body", r"\mathbb{E}_{#var} #body"),
)()

MEAN_MODULUS = sqrt(2 / pi)


def expect(f: Argument) -> Term:
    return integral(gaussian, f)


def means(**moments: tuple[Argument, Operand]) -> dict[str, Term]:
    """Integrability is a part of its own, since sampling can test only the values."""
    values = {name: expect(f) == value for name, (f, value) in moments.items()}
    return values | {"integrable": all_of(*(integrable(gaussian, f) for f, _ in moments.values()))}


normal = Fact("gaussian-moments", "Moments of independent standard normal variables")


@routine.rule
@normal.clause
def is_a_probability() -> Claim:
    return Claim(holds=probability(gaussian))


@normal.automatic
def takes_every_value(eps: Sequence) -> Claim:
    return Claim(holds=space(gaussian)(eps), trigger=space(gaussian)(eps))


@normal.clause
def combination_moments(n: Count, a: Vector) -> Claim:
    """A linear combination is normal, with variance Σ a_i²."""
    variance = Sum(lambda i: a[i] ** 2, 1, n)
    return Claim(
        holds=means(
            mean=(lambda eps: combination(n, a, eps), 0),
            modulus=(lambda eps: abs(combination(n, a, eps)), MEAN_MODULUS * sqrt(variance)),
            variance=(lambda eps: combination(n, a, eps) ** 2, variance),
        )
    )


def _tame_vector(draw: Draw, n: int) -> Entries:
    """Small, since a few draws cannot estimate the mean of a heavy-tailed exponential."""
    return Entries(tuple(draw.between(-1, 1) / n for _ in range(n)))


# A Gaussian process on a set T: at t it is Σ ε_i a(t)_i.
Coefficients = Annotated[
    Term,
    Kind(
        "a vector for each index",
        arrow(ANY, INT, REAL),
        build=lambda draw, n: Table(tuple(_tame_vector(draw, n) for _ in range(3))),
    ),
]


def supremum(T: Term, n: Operand, a: Term) -> Term:
    """The supremum of the process, as a function of the noise."""
    return function(NOISE, lambda eps: sup(T, lambda t: combination(n, a(t), eps)))


def within(T: Term, n: Operand, a: Term, bound: Term) -> Term:
    return forall([T, span(1, n)], lambda t, i: abs(a(t, i)) <= bound)


width = Fact("gaussian-width", "A non-empty bounded subset of ℝ^n has a finite Gaussian width")


@width.clause
def finite_width(T: Set, n: Count, a: Coefficients, bound: Real) -> Claim:
    return Claim(
        given={"non-empty": nonempty(T), "bounded": within(T, n, a, bound)},
        holds=integrable(gaussian, supremum(T, n, a))
        & forall(NOISE, lambda eps: bounded_above(T, lambda t: combination(n, a(t), eps))),
    )


comparison = Fact("sudakov-fernique", "The Sudakov-Fernique inequality")


@comparison.clause
def sudakov_fernique(
    T: Set, n: Count, a: Coefficients, m: Count, b: Coefficients, bound: Real
) -> Claim:
    """The process with the larger increments has the larger expected supremum."""

    def variance(k: Term, c: Term, s: Term, t: Term) -> Term:
        return Sum(lambda i: (c(s, i) - c(t, i)) ** 2, 1, k)

    return Claim(
        given={
            "non-empty": nonempty(T),
            "bounded": within(T, n, a, bound) & within(T, m, b, bound),
            "increments": forall(T, lambda s, t: variance(n, a, s, t) <= variance(m, b, s, t)),
        },
        holds=expect(supremum(T, n, a)) <= expect(supremum(T, m, b)),
    )


concentration = Fact("borell-tis", "Borell-TIS: the supremum of a Gaussian process is sub-Gaussian")


@concentration.clause
def borell_tis(T: Set, n: Count, a: Coefficients, sigma: NonNegative, c: Real) -> Claim:
    S = supremum(T, n, a)
    tilted = function(NOISE, lambda eps: exp(c * S(eps)))
    return Claim(
        given={
            "non-empty": nonempty(T),
            "variances": forall(T, lambda t: Sum(lambda i: a(t, i) ** 2, 1, n) <= sigma**2),
        },
        holds={
            "integrable": integrable(gaussian, tilted),
            "bound": expect(tilted) <= exp(c * expect(S) + c**2 * sigma**2 / 2),
        },
    )
