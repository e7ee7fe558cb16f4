"""Identities of finite sums."""

from verify import Claim, Count, Derivation, Sum, Term, Vector, lemma, lift


@lemma("square-of-a-sum", "The square of a sum is the double sum of products")
def square_of_a_sum(n: Count, a: Vector) -> Claim:
    return Claim(holds=Sum(lambda i: Sum(lambda j: a[i] * a[j], 1, n), 1, n) == Sum(a, 1, n) ** 2)


@square_of_a_sum.derivation
def _(p: Derivation, n: Term, a: Term) -> None:
    total = Sum(a, 1, n)
    rows = Sum(lambda i: Sum(lambda j: a[i] * a[j], 1, n), 1, n)
    p.conclude(p.have(rows == Sum(lambda i: a[i] * total, 1, n), lift))
