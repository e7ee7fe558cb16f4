"""Lemma 22: the Brownian chaos of a class is controlled by the number of its threshold traces."""

from typing import Any

from theorems.facts.probability import Signs, rademacher
from theorems.kinds.brownian import brownian, pullback
from theorems.kinds.chaos import (
    FunctionClass,
    SampleSize,
    brownian_chaos,
    diagonal_bound,
    expected_chaos,
    finite_diagonal,
    largest_chaos,
    largest_off_diagonal,
    members,
    off_diagonal,
    pair_sum,
    threshold_chaos,
    trace,
    traces,
)
from theorems.kinds.domain import AnyFunction, Domain, Sample
from theorems.lemmas.supports import all_within, least_bound, trace_family
from theorems.vbkl.lemma_21_threshold_chaos import (
    CHAOS_CONSTANT,
    explicit_threshold_chaos,
    finite_threshold_chaos,
)
from verify import (
    REAL,
    TRUE,
    Claim,
    Constant,
    Count,
    Derivation,
    Index,
    Known,
    Min,
    NonNegative,
    Real,
    Sum,
    Term,
    between,
    bounded_above,
    card,
    equal_integrands,
    exchange,
    exists,
    finite,
    forall,
    function,
    implies,
    indicator,
    integrable,
    integral,
    interval,
    lemma,
    lift,
    log,
    nonempty,
    ordered_integrands,
    result,
    segment,
    span,
    subset,
    subsets,
    sup_is_above,
    witness,
)

TRACE_CONSTANT = 2 * CHAOS_CONSTANT


def both_reach(s: Term, t: Term, sigma: int) -> Term:
    """As a function of r, whether σ·s and σ·t are both at least r."""
    return function(REAL, lambda r: indicator(sigma * s >= r) * indicator(sigma * t >= r))


def branch(s: Term, t: Term, sigma: int) -> Term:
    return indicator(sigma * s >= 0) * indicator(sigma * t >= 0) * Min(sigma * s, sigma * t)


@lemma("bounded-thresholds", "On [-B, B], each branch of the kernel is an integral over [0, B]")
def bounded_thresholds(B: NonNegative, s: Real, t: Real) -> Claim:
    def evaluated(sigma: int) -> Term:
        f = both_reach(s, t, sigma)
        return integrable(segment(0, B), f) & (integral(segment(0, B), f) == branch(s, t, sigma))

    return Claim(
        given={"bounded": (abs(s) <= B) & (abs(t) <= B)},
        holds={
            "above": evaluated(1),
            "below": evaluated(-1),
            "kernel": brownian(s, t) == branch(s, t, 1) + branch(s, t, -1),
        },
    )


@bounded_thresholds.derivation
def _(p: Derivation, B: Term, s: Term, t: Term) -> None:
    def one_step(sigma: int) -> Known:
        f, step = both_reach(s, t, sigma), lambda r: indicator(r <= Min(sigma * s, sigma * t))
        same = integral(segment(0, B), f) == integral(segment(0, B), step)
        return p.have(same & integrable(segment(0, B), f), lift)

    p.conclude(one_step(1), one_step(-1))


def level_chaos(n: Term, x: Term, a: Term, eps: Term, sigma: int) -> Term:
    """As a function of r, the chaos of the set (347) or (348)."""
    return function(REAL, lambda r: threshold_chaos(n, trace(n, x, a, sigma, r), eps))


def both_levels(B: Term, level: Any) -> Term:
    return integral(segment(0, B), level(1)) + integral(segment(0, B), level(-1))


@lemma("chaos-over-levels", "The Brownian chaos sum is the integral of the chaos of the level sets")
def chaos_over_levels(
    X: Domain, n: SampleSize, x: Sample, a: AnyFunction, eps: Signs, B: NonNegative
) -> Claim:
    def level(sigma: int) -> Term:
        return level_chaos(n, x, a, eps, sigma)

    return Claim(
        given={"bounded": forall(span(1, n), lambda i: abs(a(x[i])) <= B)},
        holds=integrable(segment(0, B), level(1))
        & integrable(segment(0, B), level(-1))
        & (off_diagonal(a, n, x, eps) / n == both_levels(B, level)),
    )


@chaos_over_levels.derivation
def _(p: Derivation, n: Term, x: Term, a: Term, eps: Term, B: Term) -> None:
    levels = segment(0, B)

    def branches(sigma: int) -> Term:
        return pair_sum(n, lambda i, j: eps[i] * eps[j] * branch(a(x[i]), a(x[j]), sigma))

    def one_side(sigma: int, part: str) -> Known:
        def term(i: Term, j: Term) -> Term:
            return eps[i] * eps[j] * both_reach(a(x[i]), a(x[j]), sigma)

        def column(j: Term) -> Term:
            return function(REAL, lambda r: Sum(lambda i: term(i, j)(r), 1, j - 1))

        whole, Q = (
            function(REAL, lambda r: Sum(lambda j: column(j)(r), 1, n)),
            level_chaos(n, x, a, eps, sigma),
        )
        with p.scope():
            j = p.fix("j", Index)
            with p.scope():
                i = p.fix("i", span(1, j - 1))
                value = eps[i] * eps[j] * branch(a(x[i]), a(x[j]), sigma)
                entry = p.have(
                    integrable(levels, term(i, j)) & (integral(levels, term(i, j)) == value),
                    bounded_thresholds(B, a(x[i]), a(x[j]))[part],
                    witness(i),
                    witness(j),
                )
            values = Sum(lambda i: eps[i] * eps[j] * branch(a(x[i]), a(x[j]), sigma), 1, j - 1)
            termwise = p.have(
                Sum(lambda i: integral(levels, term(i, j)), 1, j - 1) == values, lift, entry
            )
            inner = p.have(
                integrable(levels, column(j)) & (integral(levels, column(j)) == values),
                exchange,
                entry,
                termwise,
            )
        columns = p.have(
            Sum(lambda j: integral(levels, column(j)), 1, n) == branches(sigma), lift, inner
        )
        outer = p.have(
            integrable(levels, whole) & (integral(levels, whole) == branches(sigma)),
            exchange,
            inner,
            columns,
        )
        with p.scope():
            r = p.fix("r", Real)
            inside = members(trace(n, x, a, sigma, r))
            pairs = p.have(
                pair_sum(n, lambda i, j: eps[i] * eps[j] * (inside(i) * inside(j))) == whole(r),
                lift,
            )
            same = p.have(Q(r) == whole(r) / n, threshold_chaos, pairs)
        return p.have(
            integrable(levels, Q) & (integral(levels, Q) == branches(sigma) / n),
            equal_integrands(levels, Q, whole / n),
            same,
            outer,
        )

    with p.scope():
        s, t = p.fix("s", Real), p.fix("t", Real)
        kernel = p.have(brownian(s, t) == branch(s, t, 1) + branch(s, t, -1))
    split = p.have(off_diagonal(a, n, x, eps) == branches(1) + branches(-1), lift, kernel)
    p.conclude(split, one_side(1, "above"), one_side(-1, "below"))


@lemma(
    "chaos-by-traces", "For fixed signs, a support's chaos is at most 2B times the largest trace's"
)
def chaos_by_traces(X: Domain, n: SampleSize, x: Sample, A: FunctionClass, eps: Signs) -> Claim:
    B, top = diagonal_bound(A, n, x), largest_chaos(n, traces(A, n, x), eps)

    def moduli(a: Term) -> Term:
        return both_levels(B, lambda sigma: abs(level_chaos(n, x, a, eps, sigma)))

    return Claim(
        given={"finite envelope": finite_diagonal(A, n, x)},
        holds={
            "triangle": forall(A, lambda a: abs(off_diagonal(a, n, x, eps) / n) <= moduli(a)),
            "levels": forall(A, lambda a: moduli(a) <= 2 * B * top),
            "supremum": (largest_off_diagonal(A, n, x, eps) <= 2 * B * top)
            & bounded_above(A, lambda a: abs(off_diagonal(a, n, x, eps) / n)),
        },
    )


def within_the_envelope(p: Derivation, X: Term, n: Term, x: Term, A: Term) -> Known:
    B, known = diagonal_bound(A, n, x), least_bound(X, n, x, A, 0)
    return p.have((B >= 0) & all_within(A, n, x, B), known["bound"], known["diagonal"])


@chaos_by_traces.derivation
def _(p: Derivation, X: Term, n: Term, x: Term, A: Term, eps: Term) -> None:
    B, F, within = diagonal_bound(A, n, x), traces(A, n, x), within_the_envelope(p, X, n, x, A)
    top, levels = largest_chaos(n, F, eps), segment(0, B)
    with p.scope():
        a = p.fix("a", A)
        identity = chaos_over_levels(X, n, x, a, eps, B)
        exchanged = p.have(identity.claim, identity, within, witness(a))
        sides = []
        for sigma in (1, -1):
            Q = level_chaos(n, x, a, eps, sigma)
            with p.scope():
                r = p.fix("r", Real)
                largest = sup_is_above(
                    F, lambda T: abs(threshold_chaos(n, T, eps)), trace(n, x, a, sigma, r)
                )
                each = p.have(
                    abs(Q(r)) <= top, largest, trace_family(X, n, x, A, sigma, r), witness(a)
                )
            sides.append(
                p.have(
                    integral(levels, abs(Q)) <= B * top,
                    ordered_integrands(levels, abs(Q), lambda _: top),
                    each,
                    exchanged,
                    p.have(B >= 0, within),
                )
            )
        moduli = both_levels(B, lambda sigma: abs(level_chaos(n, x, a, eps, sigma)))
        triangle = p.have(abs(off_diagonal(a, n, x, eps) / n) <= moduli, exchanged)
        bounded = p.have(moduli <= 2 * B * top, sides)
    p.conclude(
        triangle,
        bounded,
        p.have(chaos_by_traces(X, n, x, A, eps)["supremum"].claim, lift, triangle, bounded),
    )


def _bounds(C: Term, n: Term, x: Term, A: Term, entropy: Term) -> dict[str, Term]:
    chaos, B, N = brownian_chaos(A, n, x), diagonal_bound(A, n, x), card(traces(A, n, x))
    return {
        "(336)": chaos <= C * B * log(1 + N),
        "(338)": implies(log(N) <= entropy, chaos <= C * B * (1 + entropy)),
    }


@lemma(
    "chaos-by-expected-traces", "The Brownian chaos is at most 2B times the mean threshold chaos"
)
def chaos_in_the_mean(X: Domain, n: SampleSize, x: Sample, A: FunctionClass) -> Claim:
    return Claim(
        given={"finite envelope": finite_diagonal(A, n, x)},
        holds=between(
            0,
            brownian_chaos(A, n, x),
            2 * diagonal_bound(A, n, x) * expected_chaos(n, traces(A, n, x)),
        ),
    )


@chaos_in_the_mean.derivation
def _(p: Derivation, X: Term, n: Term, x: Term, A: Term) -> None:
    B, law = diagonal_bound(A, n, x), rademacher(n)
    a, member = p.obtain("a", p.have(exists(A, lambda _: TRUE), nonempty))
    with p.scope():
        eps = p.fix("eps", Signs)
        each = p.have(
            between(
                0,
                largest_off_diagonal(A, n, x, eps),
                2 * B * largest_chaos(n, traces(A, n, x), eps),
            ),
            chaos_by_traces(X, n, x, A, eps)["supremum"],
            sup_is_above(A, lambda a: abs(off_diagonal(a, n, x, eps) / n), a),
            member,
        )
    mean = integral(law, lambda eps: largest_chaos(n, traces(A, n, x), eps))
    lifted = p.have(
        between(0, integral(law, lambda eps: largest_off_diagonal(A, n, x, eps)), 2 * B * mean),
        lift,
        each,
    )
    p.conclude(lifted, brownian_chaos, expected_chaos)


@result("vbkl.lemma-22.explicit", "Lemma 22 holds with the constant 4 + 3/ln 2")
def explicit_chaos_from_traces(
    X: Domain, n: Count, x: Sample, A: FunctionClass, entropy: NonNegative
) -> Claim:
    return Claim(
        given={"finite envelope": finite_diagonal(A, n, x)},
        holds=_bounds(TRACE_CONSTANT, n, x, A, entropy),
    )


@explicit_chaos_from_traces.derivation
def _(p: Derivation, X: Term, n: Term, x: Term, A: Term, entropy: Term) -> None:
    F, B, chaos = traces(A, n, x), diagonal_bound(A, n, x), brownian_chaos(A, n, x)
    N, family = card(F), trace_family(X, n, x, A, 1, 0)
    signs = p.have((B >= 0) & (N >= 1), within_the_envelope(p, X, n, x, A), family["size"])
    mean = p.have(
        expected_chaos(n, F) <= CHAOS_CONSTANT * log(1 + N),
        explicit_threshold_chaos(n, F)["(315)"],
        family["family"],
    )
    first = p.have(
        chaos <= TRACE_CONSTANT * B * log(1 + N), chaos_in_the_mean(X, n, x, A), mean, signs
    )
    with p.scope():
        p.assume(log(N) <= entropy)
        logs = p.have(
            log(1 + N) <= 1 + entropy, signs, p.have(log(2 * N) == log(2) + log(N), signs)
        )
        second = p.have(
            chaos <= TRACE_CONSTANT * B * (1 + entropy),
            first,
            logs,
            signs,
            p.have(TRACE_CONSTANT * B >= 0, signs),
        )
    p.conclude(first, second, signs)


@result("vbkl.lemma-22", "The Brownian chaos is O(B·ln(1 + N)) for a class with N threshold traces")
def chaos_from_traces(
    C: Constant, X: Domain, n: Count, x: Sample, A: FunctionClass, entropy: NonNegative
) -> Claim:
    F = traces(A, n, x)
    return Claim(
        given={"finite envelope": finite_diagonal(A, n, x)},
        holds={
            "family": nonempty(F) & finite(F) & subset(F, subsets(span(1, n))),
            **_bounds(C, n, x, A, entropy),
        },
        constant=TRACE_CONSTANT,
    )


def _audit_the_kernel(p: Derivation, B: Term) -> None:
    with p.scope():
        s, t = p.fix("s", interval(-B, B)), p.fix("t", interval(-B, B))
        identity = bounded_thresholds(B, s, t)
        p.have(identity["kernel"].claim, ref="(342)")
        p.have(
            implies(
                (s >= 0) & (t >= 0),
                (brownian(s, t) == (s + t - abs(s - t)) / 2) & (brownian(s, t) == Min(s, t)),
            ),
            ref="(343)",
        )
        for sigma, part, ref in ((1, "above", "(344)"), (-1, "below", "(345)")):
            length = integral(segment(0, Min(sigma * s, sigma * t)), lambda _: 1)
            middle = indicator(sigma * s >= 0) * indicator(sigma * t >= 0) * length
            area = integral(segment(0, B), both_reach(s, t, sigma))
            p.have((area == middle) & (middle == branch(s, t, sigma)), identity[part], ref=ref)
        p.have(
            brownian(s, t) == both_levels(B, lambda sigma: both_reach(s, t, sigma)),
            identity,
            ref="(346)",
        )


@chaos_from_traces.derivation
def _(p: Derivation, X: Term, n: Term, x: Term, A: Term, entropy: Term) -> None:
    F, B, chaos = traces(A, n, x), diagonal_bound(A, n, x), brownian_chaos(A, n, x)
    N, family, within = card(F), trace_family(X, n, x, A, 1, 0), within_the_envelope(p, X, n, x, A)
    _audit_the_kernel(p, B)
    with p.scope():
        a = p.fix("a", A)
        with p.scope():
            i, j, r = p.fix("i", Index), p.fix("j", Index), p.fix("r", Real)
            s, t = a(x[i]), a(x[j])
            values = p.have((abs(s) <= B) & (abs(t) <= B), within, witness(a, i), witness(a, j))
            p.have(implies(B == 0, s == 0), values, ref="(340)")
            p.have(
                implies(B == 0, (brownian(s, t) == brownian(0, 0)) & (brownian(0, 0) == 0)),
                values,
                ref="(341)",
            )
            p.have(
                F(trace(n, x, a, 1, r)) & F(trace(n, x, a, -1, r)),
                [trace_family(X, n, x, A, sigma, r)["member"] for sigma in (1, -1)],
                witness(a),
                ref="(349)",
            )

            def in_both(sigma: int) -> Term:
                return function(
                    REAL,
                    lambda r: (
                        members(trace(n, x, a, sigma, r))(i) * members(trace(n, x, a, sigma, r))(j)
                    ),
                )

            same = p.have(
                both_levels(B, in_both) == both_levels(B, lambda sigma: both_reach(s, t, sigma)),
                [
                    p.have(
                        integral(segment(0, B), in_both(sigma))
                        == integral(segment(0, B), both_reach(s, t, sigma)),
                        lift,
                    )
                    for sigma in (1, -1)
                ],
            )
            p.have(
                pullback(a)(x[i], x[j]) == both_levels(B, in_both),
                same,
                bounded_thresholds(B, s, t),
                values,
                ref="(350)",
            )
        identity = chaos_over_levels(X, n, x, a, p.fix("eps", Signs), B)
        p.have(identity.claim, identity, within, witness(a), ref="(352)")
    with p.scope():
        fixed = chaos_by_traces(X, n, x, A, p.fix("eps", Signs))
        for part, ref in (("triangle", "(353a)"), ("levels", "(353b)"), ("supremum", "(354)")):
            p.have(fixed[part].claim, fixed[part], ref=ref)
    size = p.have(between(1, N, 2**n), family["size"], ref="size of the family")
    mean = 2 * B * expected_chaos(n, F)
    p.have(chaos <= mean, chaos_in_the_mean(X, n, x, A), ref="(355a)")
    by_lemma_21 = p.have(
        expected_chaos(n, F) <= CHAOS_CONSTANT * log(1 + N),
        explicit_threshold_chaos(n, F)["(315)"],
        family["family"],
    )
    p.have(
        mean <= TRACE_CONSTANT * B * log(1 + N),
        by_lemma_21,
        p.have(B >= 0, within),
        size,
        finite_threshold_chaos,
        ref="(355b-c)",
    )
    p.have(log(1 + N) <= log(2 * N), size, ref="(356a)")
    p.have(log(2 * N) == log(2) + log(N), size, ref="(356b)")
    p.have(implies(log(N) <= entropy, log(2) + log(N) <= 1 + entropy), size, ref="(356c)")
    p.conclude(explicit_chaos_from_traces(X, n, x, A, entropy), family["family"], family["size"])
