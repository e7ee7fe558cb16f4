"""Hoeffding's inequality, from his lemma by Chernoff's method."""

from typing import Annotated

from hoeffding_lemma import hoeffding_lemma, mgf
from independence import Chance, Few, Independent, moments_multiply

from theorems.facts.probability import chance, markov
from verify import (
    INT,
    REAL,
    Claim,
    Entries,
    Kind,
    Positive,
    Real,
    Sum,
    Term,
    arrow,
    between,
    exp,
    forall,
    function,
    integrable,
    integral,
    lift,
    log,
    result,
    space,
    span,
)


def ends(pick):
    """Any sequence of numbers. Samples take the least or the greatest value of each X[i]."""

    def build(draw, n, P, X):
        return Entries(tuple(pick(map(X(i), P.points)) for i in range(1, n + 1)))

    return Kind("n real numbers", arrow(INT, REAL), build=build)


Lows = Annotated[Term, ends(min)]
Highs = Annotated[Term, ends(max)]


def deviation(n, P, X):
    return lambda w: Sum(lambda i: X(i, w) - integral(P, X[i]), 1, n)


def spread(n, a, b):
    return Sum(lambda i: (b[i] - a[i]) ** 2, 1, n)


@result("hoeffding.inequality", "Hoeffding's inequality")
def inequality(n: Few, P: Chance, X: Independent, a: Lows, b: Highs, t: Positive) -> Claim:
    S, V = deviation(n, P, X), spread(n, a, b)
    return Claim(
        given={
            "bounded": forall([span(1, n), space(P)], lambda i, w: between(a[i], X(i, w), b[i])),
            "spread": V > 0,
        },
        holds=chance(P, lambda w: S(w) >= t) <= exp(-2 * t**2 / V),
    )


@inequality.derivation
def _(p, n, P, X, a, b, t):
    S, V = deviation(n, P, X), p.let("V", spread(n, a, b))
    with p.scope():
        s = p.fix("s", Positive)

        def raised(w):
            return exp(s * S(w))

        with p.scope():
            i = p.fix("i", span(1, n))
            moment, it_exists = mgf(P, X[i], s)
            bound = moment <= exp(s**2 * (b[i] - a[i]) ** 2 / 8)
            each = p.have(it_exists & bound, hoeffding_lemma(P, X[i], a[i], b[i], s))

        cumulant = Sum(lambda i: log(mgf(P, X[i], s)[0]), 1, n)
        factored = p.have(
            integrable(P, raised)
            & forall(span(1, n), lambda i: mgf(P, X[i], s)[0] > 0)
            & (integral(P, raised) == exp(cumulant)),
            moments_multiply(n, P, X, function(INT, lambda i: integral(P, X[i])), s),
            each,
        )
        summed = p.have(cumulant <= s**2 / 8 * V, lift, each, factored)

        tail = chance(P, lambda w: S(w) >= t)
        same = p.have(tail == chance(P, lambda w: raised(w) >= exp(s * t)), lift)
        by_markov = p.have(
            tail <= integral(P, raised) / exp(s * t), markov(P, raised, exp(s * t)), same, factored
        )
        with p.scope():
            x, y = p.fix("x", Real), p.fix("y", Real)
            quotient = p.have(exp(x) / exp(y) == exp(x - y))
        chernoff = p.have(
            tail <= exp(s**2 / 8 * V - s * t),
            by_markov,
            factored,
            summed,
            quotient(cumulant, s * t),
        )

    best = 4 * t / V
    p.conclude(chernoff(best), p.have((best > 0) & (best**2 / 8 * V - best * t == -2 * t**2 / V)))
