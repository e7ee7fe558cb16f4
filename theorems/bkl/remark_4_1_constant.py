"""Remark 4.1: the range and the limit of the constant K(L) of the quasi-triangle inequality."""

from fractions import Fraction
from typing import Annotated

from theorems.facts.topology import from_index, tends_to
from theorems.lemmas.limits import squeezed
from verify import (
    INT,
    Claim,
    Count,
    Derivation,
    Max,
    Min,
    Operand,
    Positive,
    Term,
    analysis,
    between,
    function,
    integers_from,
    lemma,
    number,
    result,
)

AnyDepth = Annotated[Term, integers_from(2, 60)]


def K(L: Operand) -> Term:
    return 2 / number(2) ** (1 / number(2) ** L)


@lemma("constant-near-two", "K(L) is within 2/L of 2")
def near_two(L: Count) -> Claim:
    return Claim(holds=abs(K(L) - 2) <= 2 / L)


@near_two.derivation
def _(p: Derivation, L: Term) -> None:
    large = p.induct(lambda n: 2**n >= n, 1)
    with p.scope():
        t = p.fix("t", Positive)
        bound = p.have(between(2 - 2 * t, 2 / 2**t, 2), analysis)
    small = p.have((1 / 2**L > 0) & (1 / 2**L <= 1 / L), large(L))
    p.conclude(bound(1 / 2**L), small)


@result(
    "bkl.remark-4.1",
    "The constant K(L) lies in [2^(3/4), 2), and rises to 2",
    scope="Inequality (19) is judged as Theorem 3.2. The metric that the Aoki-Rolewicz theorem then "
    "gives is not stated.",
)
def constant_of_the_quasi_norm(L: AnyDepth, M: AnyDepth) -> Claim:
    return Claim(
        holds={
            "range": (number(2) ** Fraction(3, 4) <= K(L)) & (K(L) < 2),
            "non-decreasing": K(Min(L, M)) <= K(Max(L, M)),
            "limit": tends_to(K, 2),
        }
    )


@constant_of_the_quasi_norm.derivation
def _(p: Derivation, L: Term, M: Term) -> None:
    with p.scope():
        a, b = p.fix("a", Count), p.fix("b", Count)
        p.assume(a <= b)
        roots = p.have((1 / 2**b > 0) & (1 / 2**b <= 1 / 2**a))
        with p.scope():
            s, t = p.fix("s", Positive), p.fix("t", Positive)
            p.assume(s <= t)
            ordered = p.have((2 / 2**t <= 2 / 2**s) & (2 / 2**s < 2))
        rises = p.have((K(a) <= K(b)) & (K(b) < 2), ordered(1 / 2**b, 1 / 2**a), roots)
    least = p.have(K(2) == number(2) ** Fraction(3, 4))
    close = p.have(from_index(1, lambda n: abs(K(n) - 2) <= 2 / n), near_two)
    limit = p.have(tends_to(K, 2), squeezed(function(INT, K), 2, 2), close)
    p.conclude(limit, least, rises(2, L), rises(Min(L, M), Max(L, M)))
