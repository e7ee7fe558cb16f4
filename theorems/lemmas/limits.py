"""What passes to the uniform limit of a subsequence."""

from theorems.facts.topology import (
    Functions,
    clusters_at,
    distance,
    equicontinuous,
    for_some_radius,
    from_index,
    stays_within,
)
from theorems.lemmas.continuity import modulus, small_power
from verify import (
    INT,
    Claim,
    Count,
    Derivation,
    Element,
    Function,
    Known,
    Operand,
    Positive,
    Real,
    Set,
    Term,
    between,
    exists,
    floor,
    forall,
    implies,
    lemma,
    witness,
)


def within(X: Term, f: Term, g: Term, epsilon: Operand) -> Term:
    return forall(X, lambda x: abs(f(x) - g(x)) <= epsilon)


@lemma("late-close-term", "A sequence comes close to its cluster point at an index past any bound")
def close_term(X: Set, f: Functions, g: Function, epsilon: Positive, N: Real) -> Claim:
    return Claim(
        holds=implies(
            clusters_at(X, f, g),
            exists(INT, lambda n: (n >= 1) & (n >= N) & within(X, f[n], g, epsilon)),
        )
    )


@close_term.derivation
def _(p: Derivation, epsilon: Term, N: Term) -> None:
    p.conclude(clusters_at, witness(epsilon, floor(abs(N)) + 1))


@lemma("bounds-in-the-limit", "A bound that holds up to s/n along a sequence holds at its limit")
def limit_bound(
    X: Set, f: Functions, g: Function, x: Element, y: Element, b: Real, t: Real, s: Real
) -> Claim:
    """With b = 0 it bounds a value, and with b = 1 an increment."""
    along = from_index(1, lambda n: abs(f[n](x) - b * f[n](y)) <= t + s / n)
    return Claim(
        given={"points": X(x) & X(y), "weight": between(0, b, 1)},
        holds=implies(clusters_at(X, f, g) & along, abs(g(x) - b * g(y)) <= t),
    )


@limit_bound.derivation
def _(
    p: Derivation, X: Term, f: Term, g: Term, x: Term, y: Term, b: Term, t: Term, s: Term
) -> None:
    with p.scope():
        p.assume(clusters_at(X, f, g))
        along = p.assume(from_index(1, lambda n: abs(f[n](x) - b * f[n](y)) <= t + s / n))
        epsilon = p.fix("epsilon", Positive)
        n, close = p.obtain("n", close_term(X, f, g, epsilon, s / epsilon))
        late = p.have((n >= 1) & (n >= s / epsilon), close)
        at_y = p.have(abs(f[n](y) - g(y)) <= epsilon, close, witness(y))
        nearly = p.have(
            abs(g(x) - b * g(y)) <= t + 3 * epsilon,
            p.have(abs(f[n](x) - g(x)) <= epsilon, close, witness(x)),
            p.have(abs(b * f[n](y) - b * g(y)) <= epsilon, at_y),
            p.have(s / n <= epsilon, late),
            along(n),
            late,
        )
    p.conclude(nearly((abs(g(x) - b * g(y)) - t) / 4))


def equicontinuity(p: Derivation, X: Term, f: Term, c: Term, alpha: Term, holder: Known) -> Known:
    """From `holder(n, x, y)`: that |f_n(x) - f_n(y)| ≤ c·distance^α on X, for every n."""
    with p.scope():
        epsilon = p.fix("epsilon", Positive)
        delta = modulus(c, alpha, epsilon)

        def uniformly(d: Term) -> Term:
            return from_index(
                1, lambda n: forall(X, lambda x: stays_within(X, f[n], x, d, epsilon))
            )

        with p.scope():
            n, x, y = p.fix("n", Count), p.fix("x", X), p.fix("y", X)
            near = p.have(
                implies(distance(x, y) <= delta, abs(f[n](x) - f[n](y)) <= epsilon),
                holder(n, x, y),
                small_power(c, alpha, epsilon, distance(x, y)),
            )
        positive = p.have(delta > 0, small_power(c, alpha, epsilon, 0))
        each = p.have(
            for_some_radius(uniformly), p.have(uniformly(delta), near), positive, witness(delta)
        )
    return p.have(equicontinuous(X, f), each)
