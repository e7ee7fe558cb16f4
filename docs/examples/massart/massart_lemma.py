"""Massart's lemma: the Rademacher average of a finite set of vectors."""

from typing import Annotated

from theorems.facts.probability import VECTOR, jensen_for_exp, rademacher, signs_are_independent
from verify import (
    REAL,
    Claim,
    Entries,
    FiniteSet,
    Kind,
    NonNegative,
    Positive,
    Real,
    Sum,
    Term,
    analysis,
    card,
    exchange,
    exp,
    finite,
    forall,
    function,
    if_else,
    implies,
    indicator,
    integers_from,
    integral,
    lift,
    log,
    maximum_is_attained,
    nonempty,
    one_term,
    result,
    set_of,
    size_of_a_nonempty_set,
    space,
    sqrt,
    sum_over,
    summation,
    sup,
)


def _vectors(draw, n):
    return FiniteSet.of(Entries(draw.reals(n)) for _ in range(draw.size(1, 4)))


def _radius(draw, n, A):
    """The largest sum of absolute values: rational, and tight for a vector along an axis."""
    return max(sum(abs(a(i)) for i in range(1, n + 1)) for a in A.elements)


Length = Annotated[Term, integers_from(1, 3)]
Class = Annotated[
    Term,
    Kind("a finite, non-empty set", set_of(VECTOR), lambda A: finite(A) & nonempty(A), _vectors),
]
Radius = Annotated[Term, Kind("a non-negative number", REAL, lambda r: r >= 0, _radius)]


def dot(n, a, b):
    return Sum(lambda i: a[i] * b[i], 1, n)


def largest(n, A, eps):
    return sup(A, lambda a: dot(n, a, eps))


@result("massart.lemma", "Massart's finite-class lemma")
def massart(n: Length, A: Class, r: Radius) -> Claim:
    return Claim(
        given={"radius": forall(A, lambda a: dot(n, a, a) <= r**2)},
        holds=integral(rademacher(n), lambda eps: largest(n, A, eps)) <= r * sqrt(2 * log(card(A))),
    )


@massart.derivation
def _(p, n, A, r):
    signs = rademacher(n)
    M = p.let("M", integral(signs, lambda eps: largest(n, A, eps)))
    size = p.have((card(A) >= 1) & (log(card(A)) >= 0), size_of_a_nonempty_set(A))
    with p.scope():
        x = p.fix("x", Real)
        one_sign = p.have(log((exp(x) + exp(-x)) / 2) <= x**2 / 2, analysis)

    with p.scope():
        s = p.fix("s", Positive)

        def raised(a, eps):
            return exp(s * dot(n, a, eps))

        # Each vector gives a sub-Gaussian variable.
        with p.scope():
            a = p.fix("a", A)
            moment = integral(signs, lambda eps: raised(a, eps))
            cumulant = Sum(lambda i: log((exp(s * a[i]) + exp(-(s * a[i]))) / 2), 1, n)
            with p.scope():
                eps = p.fix("eps", space(signs))
                inside = p.have(s * dot(n, a, eps) == dot(n, s * a, eps), lift)
            moved = p.have(moment == integral(signs, lambda e: exp(dot(n, s * a, e))), lift, inside)
            factored = p.have(moment == exp(cumulant), moved, signs_are_independent(n, s * a))
            with p.scope():
                i = p.fix("i", space(summation(1, n)))
                term = p.have(
                    log((exp(s * a[i]) + exp(-(s * a[i]))) / 2) <= s**2 / 2 * (a[i] * a[i]),
                    one_sign(s * a[i]),
                )
            summed = p.have(cumulant <= s**2 / 2 * dot(n, a, a), lift, term)
            radius = p.have(s**2 / 2 * dot(n, a, a) <= s**2 * r**2 / 2)
            each = p.have(moment <= exp(s**2 * r**2 / 2), factored, summed, radius, ref="(1)")

        # The largest term is at most the sum.
        with p.scope():
            eps = p.fix("eps", space(signs))
            best, attained = p.obtain("best", maximum_is_attained(A, lambda a: dot(n, a, eps)))
            total = sum_over(A, lambda a: raised(a, eps))
            alone = sum_over(A, lambda a: indicator(a == best) * raised(a, eps))
            by_the_sum = p.have(
                exp(s * largest(n, A, eps)) <= total,
                attained,
                one_term(lambda a: raised(a, eps), A, best),
                p.have(alone <= total, lift),
            )

        scaled = function(VECTOR, lambda eps: s * largest(n, A, eps))
        of_the_largest = integral(signs, lambda eps: exp(scaled(eps)))
        of_the_sum = integral(signs, lambda eps: sum_over(A, lambda a: raised(a, eps)))
        moments = sum_over(A, lambda a: integral(signs, lambda eps: raised(a, eps)))
        bound = exp(s**2 * r**2 / 2)
        chain = [
            p.have(exp(s * M) <= of_the_largest, jensen_for_exp(signs, scaled), ref="(2)"),
            p.have(of_the_largest <= of_the_sum, lift, by_the_sum, ref="(3)"),
            p.have(of_the_sum == moments, exchange, ref="(4)"),
            p.have(moments <= sum_over(A, lambda _: bound), lift, each, ref="(5)"),
        ]
        union = p.have(exp(s * M) <= card(A) * bound, chain)
        for_all_s = p.have(s * M <= log(card(A)) + s**2 * r**2 / 2, union, size, ref="(6)")

        # The planted error: a supremum is taken out of a mean. No counterexample is given, and
        # nothing above uses this step, so the lemma stays proved.
        swapped = sup(A, lambda a: integral(signs, lambda eps: raised(a, eps)))
        p.have(of_the_largest <= swapped, ref="(7)")

    # Optimise s, on plain numbers.
    with p.scope():
        m, L = p.fix("m", Real), p.fix("L", NonNegative)
        s = if_else(r > 0, m / r**2, (L + 1) / m)
        p.assume(implies(s > 0, s * m <= L + s**2 * r**2 / 2))
        optimised = p.have(m <= r * sqrt(2 * L))
    s = if_else(r > 0, M / r**2, (log(card(A)) + 1) / M)
    p.conclude(optimised(M, log(card(A))), for_all_s(s), size)
