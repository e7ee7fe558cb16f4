"""Hoeffding's lemma: a bounded random variable is sub-Gaussian."""

from typing import Annotated

from theorems.facts.probability import Law
from verify import (
    REAL,
    Claim,
    Function,
    Kind,
    Real,
    Term,
    analysis,
    between,
    dominated,
    exp,
    forall,
    if_else,
    integrable,
    integral,
    lemma,
    lift,
    log,
    measurable,
    result,
    space,
)

# A kind's `member` is its hypothesis. Its `build` only proposes values: here, mostly tight ones.
Below = Annotated[
    Term,
    Kind(
        "a lower bound of X",
        REAL,
        lambda a, P, X: forall(space(P), lambda w: a <= X(w)),
        lambda draw, P, X: min(map(X, P.points)) - draw.choice((0, 0, 1)),
    ),
]
Above = Annotated[
    Term,
    Kind(
        "an upper bound of X",
        REAL,
        lambda b, P, X: forall(space(P), lambda w: X(w) <= b),
        lambda draw, P, X: max(map(X, P.points)) + draw.choice((0, 0, 1)),
    ),
]


def mgf(P, X, s):
    """The moment generating function of X - E X at s, and the formula that says it exists."""

    def raised(w):
        return exp(s * (X(w) - integral(P, X)))

    return integral(P, raised), integrable(P, raised)


@lemma("coin", "The cumulant of a coin is at most t²/8")
def coin(q: Real, t: Real) -> Claim:
    return Claim(
        given={"a probability": between(0, q, 1)},
        holds=(1 - q + q * exp(t) > 0) & (log(1 - q + q * exp(t)) - q * t <= t**2 / 8),
    )


@coin.derivation
def _(p, q, t):
    positive = p.have(1 - q + q * exp(t) > 0)
    p.conclude(positive, p.have(log(1 - q + q * exp(t)) - q * t <= t**2 / 8, analysis))


@lemma("unit-interval", "Hoeffding's lemma for a variable in [0, 1]")
def unit_interval(P: Law, U: Function, t: Real) -> Claim:
    moment, it_exists = mgf(P, U, t)
    return Claim(
        given={
            "measurable": measurable(P, U),
            "bounded": forall(space(P), lambda w: between(0, U(w), 1)),
        },
        holds=integrable(P, U) & it_exists & (moment <= exp(t**2 / 8)),
    )


@unit_interval.derivation
def _(p, P, U, t):
    q = p.let("q", integral(P, U))
    moment, it_exists = mgf(P, U, t)
    mean = p.have(integrable(P, U), dominated(P, U, lambda _: 1))
    low, high = p.have(q >= 0, lift, mean), p.have(q <= 1, lift, mean)

    def chord(u, c):
        return exp(-c * t) * (1 - u + u * exp(t))

    with p.scope():
        u, c = p.fix("u", Real), p.fix("c", Real)
        p.assume(between(0, u, 1))
        convex = p.have(exp(t * u) <= 1 - u + u * exp(t), analysis)
        split = p.have(exp(t * (u - c)) == exp(-c * t) * exp(t * u))
        below = p.have(exp(t * (u - c)) <= chord(u, c), convex, split)
        at_the_mean = p.have(chord(u, u) <= exp(t**2 / 8), coin(u, t))
    with p.scope():
        w = p.fix("w", space(P))
        pointwise = p.have(exp(t * (U(w) - q)) <= chord(U(w), q), below(U(w), q))

    raised, line = (lambda w: exp(t * (U(w) - q))), (lambda w: chord(U(w), q))
    linear = p.have(integrable(P, line) & (integral(P, line) == chord(q, q)), mean)
    finite = p.have(it_exists, dominated(P, raised, line), pointwise, linear)
    compared = p.have(moment <= integral(P, line), lift, pointwise, finite, linear)
    p.conclude(mean, finite, compared, linear, at_the_mean(q), low, high)


@result("hoeffding.lemma", "Hoeffding's lemma")
def hoeffding_lemma(P: Law, X: Function, a: Below, b: Above, s: Real) -> Claim:
    moment, it_exists = mgf(P, X, s)
    return Claim(
        given={"measurable": measurable(P, X)},
        holds={"exists": it_exists, "bound": moment <= exp(s**2 * (b - a) ** 2 / 8)},
    )


@hoeffding_lemma.derivation
def _(p, P, X, a, b, s):
    scale = p.let("c", if_else(a < b, 1 / (b - a), 0))
    U, t = p.let("U", (X - a) * scale), s * (b - a)
    with p.scope():
        w = p.fix("w", space(P))
        inside = p.have(between(0, U(w), 1))
        back = p.have(X(w) == a + (b - a) * U(w))
    moment, it_exists = mgf(P, U, t)
    unit = p.have(
        integrable(P, U) & it_exists & (moment <= exp(t**2 / 8)), unit_interval(P, U, t), inside
    )
    mean = p.have(integral(P, X) == a + (b - a) * integral(P, U), lift, back, unit)
    with p.scope():
        w = p.fix("w", space(P))
        same = p.have(s * (X(w) - integral(P, X)) == t * (U(w) - integral(P, U)), back(w), mean)
    wanted, wanted_exists = mgf(P, X, s)
    moved = p.have((wanted == moment) & wanted_exists, lift, same, unit)
    p.conclude(moved, unit, p.have(t**2 / 8 == s**2 * (b - a) ** 2 / 8))


# The planted error: 9 for 8. No counterexample is given; the tool has to find one.
@result("hoeffding.wrong-constant", "Hoeffding's lemma, with a wrong constant")
def wrong_constant(P: Law, X: Function, a: Below, b: Above, s: Real) -> Claim:
    moment, _ = mgf(P, X, s)
    return Claim(
        given={"measurable": measurable(P, X)}, holds=moment <= exp(s**2 * (b - a) ** 2 / 9)
    )
