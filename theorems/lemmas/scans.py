"""Sums of Gaussian noise over vertex sets, and the tail of a maximum."""

from theorems.facts.gaussian import NOISE, combination_moments, gaussian, is_a_probability
from theorems.facts.maxima import Variables, gaussian_tail, integrable_maximum, pointwise_maximum
from theorems.facts.probability import (
    Law,
    chance,
    comparisons_are_events,
    is_event,
    tail,
    union_bound,
)
from theorems.kinds.trees import Size, Tree, boundary, scan, scan_ratio, set_sum, vertex_sets
from theorems.lemmas.tails import decays, mean_from_the_tail
from verify import (
    ANY,
    INT,
    OTHER,
    Claim,
    Count,
    Derivation,
    Element,
    Function,
    Known,
    Max,
    NonNegative,
    OtherSet,
    Positive,
    Real,
    Subset,
    Sum,
    Term,
    Vector,
    dominated,
    exists,
    exp,
    finite,
    forall,
    function,
    implies,
    indicator,
    integrable,
    integral,
    lemma,
    lift,
    log,
    maximum_is_attained,
    nonempty,
    number_of_subsets,
    set_of,
    size_of_a_nonempty_set,
    span,
    sum_over,
    sup_is_above,
    witness,
)


@lemma("tail-of-a-maximum", "A finite maximum reaches s only if one of its terms does")
def tail_of_a_maximum(mu: Law, S: OtherSet, Z: Variables, s: Real) -> Claim:
    top = pointwise_maximum(S, Z)
    return Claim(
        given={
            "finite": finite(S) & nonempty(S),
            "each": forall(S, lambda i: integrable(mu, Z(i))),
        },
        holds=chance(mu, lambda x: top(x) >= s)
        <= sum_over(S, lambda i: chance(mu, lambda x: Z(i, x) >= s)),
    )


@tail_of_a_maximum.derivation
def _(p: Derivation, mu: Term, S: Term, Z: Term, s: Term) -> None:
    top = pointwise_maximum(S, Z)
    reaches = function(OTHER, lambda i: function(ANY, lambda x: Z(i, x) >= s))
    with p.scope():
        i = p.fix("i", S)
        events = p.have(
            is_event(mu, reaches(i)), comparisons_are_events(mu, Z(i), lambda _: s), witness(i)
        )
    with p.scope():
        x = p.fix("x", Element)
        terms = function(OTHER, lambda i: Z(i, x))
        some_term = p.have(
            (top(x) >= s) == exists(S, lambda i: reaches(i, x)),
            maximum_is_attained(S, terms),
            sup_is_above(S, terms),
        )
    same = p.have(
        chance(mu, lambda x: top(x) >= s)
        == chance(mu, lambda x: exists(S, lambda i: reaches(i, x))),
        lift,
        some_term,
    )
    p.conclude(same, events, union_bound(mu, S, reaches))


@lemma("tail-at-most-one", "A tail probability is at most 1")
def at_most_certain(mu: Law, Z: Function, s: Real) -> Claim:
    return Claim(given={"mean": integrable(mu, Z)}, holds=tail(mu, Z)(s) <= 1)


@at_most_certain.derivation
def _(p: Derivation, mu: Term, Z: Term, s: Term) -> None:
    event = function(ANY, lambda x: indicator(Z(x) >= s))
    p.conclude(dominated(mu, event, lambda _: 1), comparisons_are_events(mu, Z, lambda _: s))


def mean_from_a_shifted_tail(p: Derivation, Z: Term, a: Term, c: Term, *by: Known) -> Known:
    """From P(Z ≥ a + cv) ≤ exp(-v) for v ≥ 0, the first reason, to a mean of at most a + c."""
    K, T = exp(a / c), tail(gaussian, Z)
    with p.scope():
        start, rate = p.fix("start", NonNegative), p.fix("rate", Positive)
        factor = exp(start / rate)
        cut = p.have(
            (rate * log(factor) == start) & (factor >= 1), p.have(log(factor) == start / rate)
        )
        s = p.fix("s", NonNegative)
        v = (s - start) / rate
        split = p.have(exp(-v) == factor * exp(-s / rate), p.have(-v == start / rate + -s / rate))
        place = p.have((start + rate * v == s) & (exp(-v) == factor * exp(-s / rate)), split)
    with p.scope():
        s = p.fix("s", NonNegative)
        v = (s - a) / c
        placed = p.have((a + c * v == s) & (exp(-v) == K * exp(-s / c)), place(a, c, s), by[1:])
        same = p.have(T(a + c * v) == T(s), lift, placed)
        certain = p.have(T(s) <= 1, at_most_certain(gaussian, Z, s), is_a_probability, by[1:])
        each = p.have(
            T(s) <= K * exp(-s / c), placed, p.have(T(s) <= exp(-v), same, certain, by[0](v))
        )
    decay = p.have(decays(gaussian, Z, K, c), decays, each)
    mean = mean_from_the_tail(gaussian, Z, K, c)
    return p.have(integral(gaussian, Z) <= a + c, mean, decay, cut(a, c), is_a_probability, by[1:])


def set_square(n: Term, B: Term) -> Term:
    """ε(B)², as a function of the noise."""
    return function(NOISE, lambda eps: set_sum(n, eps, B) ** 2)


@lemma(
    "noise-on-a-set", "The noise on a set of at most n vertices is normal, with variance at most n"
)
def noise_on_a_set(n: Count, B: Subset, s: NonNegative) -> Claim:
    square, size = set_square(n, B), Sum(lambda i: indicator(B(i)), 1, n)
    return Claim(
        holds={
            "variance": integrable(gaussian, square)
            & (integral(gaussian, square) == size)
            & (size <= n),
            "tail": chance(gaussian, lambda eps: square(eps) >= s) <= exp(-s / (2 * n)),
        }
    )


@noise_on_a_set.derivation
def _(p: Derivation, n: Term, B: Term, s: Term) -> None:
    a = function(INT, lambda i: indicator(B(i)))
    squares = p.have(Sum(lambda i: a[i] ** 2, 1, n) == Sum(a, 1, n), lift)
    small = p.have(Sum(a, 1, n) <= n, lift)
    p.conclude(squares, small, combination_moments(n, a), gaussian_tail(n, a, n, s))


@lemma("vertex-sets", "There are finitely many vertex sets, and at least one")
def some_vertex_sets(n: Size) -> Claim:
    return Claim(holds=finite(vertex_sets(n)) & nonempty(vertex_sets(n)))


@some_vertex_sets.derivation
def _(p: Derivation, n: Term) -> None:
    p.conclude(number_of_subsets(span(1, n)), size_of_a_nonempty_set(vertex_sets(n)))


def ratios(n: Term, T: Term) -> Term:
    return function(set_of(INT), lambda B: function(NOISE, lambda eps: scan_ratio(n, T, eps, B)))


@lemma("scan-bounds", "The scan is non-negative, and bounds the square of the sum over each set")
def scan_bounds(n: Size, T: Tree, w: Vector) -> Claim:
    def bounded(B: Term) -> Term:
        return set_sum(n, w, B) ** 2 <= scan(n, T, w) * Max(boundary(n, T, B), 1)

    return Claim(holds={"sign": scan(n, T, w) >= 0, "bound": forall(vertex_sets(n), bounded)})


@scan_bounds.derivation
def _(p: Derivation, n: Term, T: Term, w: Term) -> None:
    with p.scope():
        z, k, top = p.fix("z", Real), p.fix("k", Positive), p.fix("top", Real)
        cleared = p.have(implies(z**2 / k <= top, (z**2 <= top * k) & (top >= 0)))
    with p.scope():
        B = p.fix("B", vertex_sets(n))
        above = sup_is_above(vertex_sets(n), lambda B: scan_ratio(n, T, w, B), B)
        largest = p.have(scan_ratio(n, T, w, B) <= scan(n, T, w), scan, above, some_vertex_sets(n))
        k = Max(boundary(n, T, B), 1)
        each = p.have(
            (set_sum(n, w, B) ** 2 <= scan(n, T, w) * k) & (scan(n, T, w) >= 0),
            largest,
            cleared(set_sum(n, w, B), k, scan(n, T, w)),
        )
    p.conclude(each, some_vertex_sets(n), nonempty)


@lemma("scan-tail", "The scan of Gaussian noise has a mean, and a union bound on its tail")
def scan_tail(n: Size, T: Tree, s: NonNegative) -> Claim:
    terms = sum_over(vertex_sets(n), lambda B: exp(-s * Max(boundary(n, T, B), 1) / (2 * n)))
    return Claim(
        holds={
            "integrable": integrable(gaussian, lambda eps: scan(n, T, eps)),
            "tail": chance(gaussian, lambda eps: scan(n, T, eps) >= s) <= terms,
        }
    )


@scan_tail.derivation
def _(p: Derivation, n: Term, T: Term, s: Term) -> None:
    sets, Z, few = vertex_sets(n), ratios(n, T), some_vertex_sets(n)
    with p.scope():
        z, k = p.fix("z", Real), p.fix("k", Positive)
        cleared = p.have((z / k >= s) == (z >= s * k))
    with p.scope():
        B = p.fix("B", sets)
        k, square = Max(boundary(n, T, B), 1), set_square(n, B)
        each = p.have(integrable(gaussian, Z(B)), noise_on_a_set(n, B, 0)["variance"])
        reached = chance(gaussian, lambda eps: Z(B, eps) >= s)
        same = p.have(reached == chance(gaussian, lambda eps: square(eps) >= s * k), lift, cleared)
        small = p.have(reached <= exp(-s * k / (2 * n)), same, noise_on_a_set(n, B, s * k)["tail"])
    summed = p.have(
        sum_over(sets, lambda B: chance(gaussian, lambda eps: Z(B, eps) >= s))
        <= sum_over(sets, lambda B: exp(-s * Max(boundary(n, T, B), 1) / (2 * n))),
        lift,
        small,
        few,
    )
    statistic, top = function(NOISE, lambda eps: scan(n, T, eps)), pointwise_maximum(sets, Z)
    mean = p.have(integrable(gaussian, top), integrable_maximum(gaussian, sets, Z), each, few)
    union = tail_of_a_maximum(gaussian, sets, Z, s)
    bounded = p.have(union.claim, union, each, few, is_a_probability)
    p.conclude(
        p.have(
            (integral(gaussian, statistic) == integral(gaussian, top))
            & integrable(gaussian, statistic),
            lift,
            scan,
            mean,
        ),
        p.have(
            chance(gaussian, lambda eps: statistic(eps) >= s)
            == chance(gaussian, lambda eps: top(eps) >= s),
            lift,
            scan,
        ),
        bounded,
        summed,
    )
