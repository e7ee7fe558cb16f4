"""With a penalty well below n^(-1/4), the excess risk at depth 2 can be of that order.

The inputs are uniform on 2n basis vectors, and every label is a = (2n)^(-1/4). The constant a has
complexity at most 1 and no error. But the cheapest way to fit a sample is a on the points seen and
0 on the others, which are at least half.
"""

from fractions import Fraction
from typing import Annotated, Any

from theorems.bkl.theorem_8_lower_bound import nearly_root_n
from theorems.facts.euclid import basis, length
from theorems.facts.learning import likely, lipschitz, measurable_sections
from theorems.facts.pairs import first, pair, second
from theorems.facts.samples import listed, uniform, uniform_average
from theorems.kinds.complexities import ball, squared_radius
from theorems.kinds.domain import AnyFunction
from theorems.kinds.ladders import bkl_space
from theorems.kinds.regression import (
    DATA,
    EXAMPLE,
    Problem,
    by_example,
    incurred,
    is_bounded_loss,
    is_law_of_examples,
    is_loss,
    risk_minimisers,
    solutions,
)
from theorems.kinds.risks import has_inputs_in
from theorems.lemmas.balls import scaled_ball
from theorems.lemmas.events import likely_low
from theorems.lemmas.occupancy import (
    distinct,
    drawn_from,
    expected_variety,
    hits,
    missed,
    regrouped,
    seen,
    seen_and_counted,
    variety,
)
from theorems.lemmas.orthonormal import (
    axes,
    cost_of_spreading,
    indicators_in_ball,
    orthonormal_domain,
    outgrows_the_logarithm,
    plateau,
    size_of,
)
from theorems.lemmas.risks import excess_over, in_own_ball, own_ball
from verify import (
    INT,
    REAL,
    TRUE,
    Claim,
    Derivation,
    Entries,
    Kind,
    Known,
    Min,
    Positive,
    Real,
    Sum,
    Term,
    all_of,
    between,
    exists,
    exp,
    forall,
    function,
    if_else,
    implies,
    indicator,
    integers_from,
    integral,
    lemma,
    lift,
    log,
    number,
    space,
    span,
    sqrt,
    such_that,
    using,
    witness,
)

CAPPED = function(REAL, lambda y: function(REAL, lambda u: Min(1, abs(u - y))))
Small = Annotated[Term, integers_from(1, 2)]


def label(n: Term) -> Term:
    return plateau(2 * n, number(2))


def examples(n: Term) -> Term:
    return function(INT, lambda k: pair(basis(k), label(n)))


def flat_problem(n: Term) -> Problem:
    return Problem(axes(2 * n), number(2), uniform(2 * n, examples(n)), CAPPED, n)


def mean_loss(n: Term, f: Term) -> Term:
    return Sum(lambda k: CAPPED(label(n), f(basis(k))), 1, 2 * n)


@lemma("flat-problem", "The problem with one label on 2n basis vectors meets the hypotheses")
def is_a_problem(n: Small) -> Claim:
    problem, a = flat_problem(n), label(n)
    return Claim(
        holds={
            "setting": is_law_of_examples(problem.P, problem.X, 1)
            & is_loss(CAPPED, problem.P, 1, 1, 1),
            "distinct": distinct(2 * n, examples(n)),
            "label": (a > 0) & (a <= 1) & (a >= 1 / sqrt(sqrt(n)) / 2),
        }
    )


@is_a_problem.derivation
def _(p: Derivation, n: Term) -> None:
    problem, a, m, z, parts = flat_problem(n), label(n), 2 * n, examples(n), is_a_problem(n)
    P, X, domain = problem.P, problem.X, orthonormal_domain(m)
    exact = p.have(a == 1 / sqrt(sqrt(m)))
    small = p.have(
        parts["label"].claim,
        exact,
        p.have(
            between(1, sqrt(sqrt(m)), 2 * sqrt(sqrt(n))), p.have(between(1, sqrt(m), 4 * sqrt(n)))
        ),
    )
    uniformly = uniform_average(m, z, incurred(CAPPED, length))["law"]
    law = p.have(uniformly.claim, uniformly)
    with p.scope():
        e = p.fix("e", space(P))
        k, which = p.obtain(
            "k", p.have(exists(span(1, m), lambda k: e == z[k]), law, listed, witness(e))
        )
        each = p.have(
            X(first(e)) & (abs(second(e)) <= 1), which, domain["points"], witness(k), small
        )
    steep = p.have(forall(REAL, lambda y: lipschitz(CAPPED(y), 1)), lipschitz)
    setting = p.have(
        parts["setting"].claim,
        law,
        each,
        p.have(has_inputs_in(X, P), has_inputs_in, each, law),
        p.have(is_bounded_loss(CAPPED, 1, 1, 1), is_bounded_loss, steep),
        p.have(measurable_sections(P, by_example(CAPPED)), measurable_sections, law),
    )
    with p.scope():
        j, k = p.fix("j", span(1, m)), p.fix("k", span(1, m))
        apart = p.have(implies(z[j] == z[k], j == k), domain["distinct"], witness(j, k))
    p.conclude(setting, p.have(parts["distinct"].claim, apart), small)


@lemma("flat-risk", "The risk is the mean loss over the basis vectors")
def flat_risk(n: Small, f: AnyFunction) -> Claim:
    R = flat_problem(n).R(f)
    return Claim(holds=(2 * n * R == mean_loss(n, f)) & (R >= 0))


@flat_risk.derivation
def _(p: Derivation, n: Term, f: Term) -> None:
    h, z = incurred(CAPPED, f), examples(n)
    same = p.have(Sum(lambda k: h(z[k]), 1, 2 * n) == mean_loss(n, f), lift)
    p.conclude(uniform_average(2 * n, z, h)["mean"], same, p.have(mean_loss(n, f) >= 0, lift))


@lemma("flat-target", "A function of complexity at most 1 has no error")
def flat_target(n: Small) -> Claim:
    problem = flat_problem(n)
    return Claim(
        holds=exists(problem.best, lambda g: (problem.R(g) == 0) & between(0, problem.C(g), 1))
    )


@flat_target.derivation
def _(p: Derivation, n: Term) -> None:
    problem, m = flat_problem(n), 2 * n
    g, constant = p.obtain("f*", indicators_in_ball(m, 2, such_that(INT, lambda _: TRUE), m))
    exact = p.have(problem.R(g) == 0, flat_risk(n, g), p.have(mean_loss(n, g) == 0, lift, constant))
    cheap = p.have(
        bkl_space(problem.X, 2)(g) & between(0, problem.C(g), 1),
        own_ball(problem.X, 2, 1, g),
        constant,
        orthonormal_domain(m)["domain"],
    )
    with p.scope():
        f = p.fix("f", bkl_space(problem.X, 2))
        least = p.have(problem.R(g) <= problem.R(f), exact, flat_risk(n, f))
    p.conclude(witness(g), p.have(problem.best(g), risk_minimisers, cheap, least), exact, cheap)


FlatSample = Annotated[
    Term,
    Kind(
        "n examples of that problem",
        DATA,
        lambda z, n: drawn_from(2 * n, examples(n), n, z),
        lambda draw, n, listing: Entries(tuple(listing(draw.integer(1, 2 * n)) for _ in range(n))),
    ),
    using(listing=lambda n: examples(n)),
]


def fitted(n: Term, z: Term, f: Term) -> Term:
    """The sum of the losses at the points seen, each counted once."""
    return Sum(lambda k: seen(n, z, examples(n)[k]) * CAPPED(label(n), f(basis(k))), 1, 2 * n)


@lemma("flat-sample", "The empirical risk counts each point seen at least once, and no other")
def flat_sample(n: Small, z: FlatSample, f: AnyFunction) -> Claim:
    total = n * flat_problem(n).R_n(z, f)
    exact = forall(
        span(1, 2 * n), lambda k: missed(n, z, examples(n)[k]) | (f(basis(k)) == label(n))
    )
    return Claim(
        holds={
            "at least": fitted(n, z, f) <= total,
            "exact fit": implies(exact, total == 0),
            "variety": between(0, variety(2 * n, examples(n), n, z), n),
        }
    )


@flat_sample.derivation
def _(p: Derivation, n: Term, z: Term, f: Term) -> None:
    m, e, h, apart = 2 * n, examples(n), incurred(CAPPED, f), is_a_problem(n)["distinct"]
    ones, total = function(INT, lambda _: 1), Sum(lambda i: h(z[i]), 1, n)

    def count(k: Term) -> Term:
        return Sum(lambda i: 1 * hits(z, e[k])(i), 1, n)

    with p.scope():
        k = p.fix("k", span(1, m))
        known = p.have(
            (count(k) >= seen(n, z, e[k])) & implies(missed(n, z, e[k]), count(k) == 0),
            seen_and_counted(m, e, n, z, k),
            apart,
        )
        each = p.have(seen(n, z, e[k]) * CAPPED(label(n), f(basis(k))) <= h(e[k]) * count(k), known)
    groups = Sum(lambda k: h(e[k]) * count(k), 1, m)
    grouped = p.have(
        n * flat_problem(n).R_n(z, f) == groups,
        p.have(total == groups, regrouped(m, e, n, z, ones, h), apart),
    )
    with p.scope():
        exact = p.assume(
            forall(span(1, m), lambda k: missed(n, z, e[k]) | (f(basis(k)) == label(n)))
        )
        with p.scope():
            k = p.fix("k", span(1, m))
            term = p.have(h(e[k]) * count(k) == 0, exact(k), known(k))
        nothing = p.have(groups == 0, lift, term)
    counts = Sum(lambda k: 1 * count(k), 1, m)
    with p.scope():
        k = p.fix("k", span(1, m))
        once = p.have(between(0, seen(n, z, e[k]), 1 * count(k)), known(k))
    few = p.have(between(0, variety(m, e, n, z), counts), lift, once)
    whole = p.have(counts == n, regrouped(m, e, n, z, ones, function(EXAMPLE, lambda _: 1)), apart)
    p.conclude(grouped, p.have(fitted(n, z, f) <= groups, lift, each), nothing, few, whole)


def quarter_root(n: Term) -> Term:
    return 1 / sqrt(sqrt(n))


@lemma("flat-solution", "If a quarter of the draws are distinct, some solution has risk n^(-1/4)/4")
def flat_solution(n: Small, z: FlatSample, lam: Positive) -> Claim:
    problem = flat_problem(n)
    varied = (lam <= quarter_root(n) / 8) & (variety(2 * n, examples(n), n, z) >= n / 4)
    poor = exists(problem.solutions(z, lam), lambda f: problem.R(f) >= quarter_root(n) / 4)
    return Claim(holds=implies(varied, poor))


@flat_solution.derivation
def _(p: Derivation, n: Term, z: Term, lam: Term) -> None:
    problem, m, e, a = flat_problem(n), 2 * n, examples(n), p.let("a", label(n))
    X, S = problem.X, p.let("S", such_that(INT, lambda k: ~missed(n, z, e[k])))
    s, domain = p.let("s", size_of(m, S)), orthonormal_domain(m)["domain"]
    t, labels = sqrt(sqrt(s)), p.have(is_a_problem(n)["label"].claim, is_a_problem(n)["label"])
    same = p.have(s == variety(m, e, n, z), lift)
    with p.scope():
        y, v, l = p.fix("y", Positive), p.fix("v", Positive), p.fix("l", Positive)
        q, r = sqrt(sqrt(y)), sqrt(sqrt(v))
        fourth = p.have(all_of(q > 0, r > 0, q**4 == y, r**4 == v))
        roots = p.have(
            all_of(r > 0, plateau(v, number(2)) * r == 1, sqrt(v * sqrt(v)) == r**3),
            p.have(plateau(v, number(2)) == 1 / r),
            fourth,
        )
        with p.scope():
            b, c = p.fix("b", Positive), p.fix("c", Positive)
            halved = p.have(implies(c**4 >= b**4 / 4, 2 * c >= b))
            cheap = p.have(implies((2 * c >= b) & (l <= 1 / b / 8), l / c**3 * b**4 <= 1))
        light = p.have(
            implies((v >= y / 4) & (l <= 1 / q / 8), l / r**3 * y <= 1),
            halved(q, r),
            cheap(q, r),
            fourth,
        )
    with p.scope():
        b, w, u = p.fix("b", Positive), p.fix("w", Positive), p.fix("u", Real)
        p.assume((b <= 1) & (w * n <= 1))
        worth = p.have(w * n * b <= CAPPED(b, u) + w * n * abs(u))
    with p.scope():
        p.assume((lam <= quarter_root(n) / 8) & (variety(m, e, n, z) >= n / 4))
        many = p.have((s > 0) & (s >= n / 4) & (s <= n), same, flat_sample(n, z, length)["variety"])
        shape = p.have(
            all_of(t > 0, plateau(s, number(2)) * t == 1, sqrt(s * sqrt(s)) == t**3, t**4 == s),
            roots(n, s, lam),
            fourth(n, s, lam),
            many,
        )
        w = lam / t**3
        weight = p.have((w > 0) & (w * n <= 1), light(n, s, lam), many, p.have(t > 0, shape))
        u, unit = p.obtain("u", indicators_in_ball(m, 2, S, s), many)
        f, cost = (a * t) * u, p.have(a * t > 0, labels, shape)
        held = p.have(
            ball(X, 2, a * t)(f),
            scaled_ball(X, 2, 1, u, a * t),
            unit,
            domain,
            p.have(1 * abs(a * t) == a * t, cost),
        )
        member = p.have(
            bkl_space(X, 2)(f) & (problem.C(f) <= a * t),
            own_ball(X, 2, a * t, f),
            held,
            cost,
            domain,
        )
        with p.scope():
            k = p.fix("k", span(1, m))
            value = p.have(
                f(basis(k)) == if_else(S(k), a, 0),
                unit,
                witness(k),
                p.have(plateau(s, number(2)) * t == 1, shape),
            )
            exact = p.have(missed(n, z, e[k]) | (f(basis(k)) == a), value)
            wrong = p.have(CAPPED(a, f(basis(k))) == a - a * indicator(S(k)), value, labels)
        fits = p.have(problem.R_n(z, f) == 0, flat_sample(n, z, f)["exact fit"], exact)
        mine = p.have(problem.J(z, lam, f) <= lam * (a * t), fits, member)
        with p.scope():
            g = p.fix("g", bkl_space(X, 2))
            own, moduli = (
                in_own_ball(p, X, 2, g),
                Sum(lambda k: indicator(S(k)) * abs(g(basis(k))), 1, m),
            )
            spread = p.have(
                moduli <= problem.C(g) * t**3,
                cost_of_spreading(m, S, problem.C(g), g),
                own,
                p.have(sqrt(s * sqrt(s)) == t**3, shape),
            )
            with p.scope():
                k = p.fix("k", span(1, m))
                term = p.have(
                    w * n * a * indicator(S(k))
                    <= seen(n, z, e[k]) * CAPPED(a, g(basis(k)))
                    + w * n * (indicator(S(k)) * abs(g(basis(k)))),
                    worth(a, w, g(basis(k))),
                    weight,
                    labels,
                )
            summed = p.have(w * n * a * s <= fitted(n, z, g) + w * n * moduli, lift, term)
            with p.scope():
                b, c, v, d, x, y, o = (
                    p.fix("b", Real),
                    p.fix("c", Positive),
                    *(p.fix(name, Real) for name in "vdxyo"),
                )
                p.assume(
                    all_of(
                        v == c**4,
                        lam / c**3 * n * b * v <= d + lam / c**3 * n * x,
                        d <= n * y,
                        x <= o * c**3,
                    )
                )
                sides = (
                    p.have(lam / c**3 * n * b * v == n * (lam * (b * c))),
                    p.have(lam / c**3 * n * x <= n * (lam * o)),
                )
                algebra = p.have(
                    lam * (b * c) <= y + lam * o,
                    p.have(n * (lam * (b * c)) <= n * y + n * (lam * o), sides),
                )
            other = p.have(
                lam * (a * t) <= problem.J(z, lam, g),
                algebra(a, t, s, fitted(n, z, g), moduli, problem.R_n(z, g), problem.C(g)),
                summed,
                spread,
                flat_sample(n, z, g)["at least"],
                p.have((t > 0) & (t**4 == s), shape),
            )
            better = p.have(problem.J(z, lam, f) <= problem.J(z, lam, g), mine, other)
        solves = p.have(problem.solutions(z, lam)(f), solutions, member, better)
        lost = p.have(
            mean_loss(n, f) == m * a - a * s,
            p.have(mean_loss(n, f) == Sum(lambda _: a, 1, m) - a * s, lift, wrong),
        )
        poor = p.have(
            problem.R(f) >= a / 2, flat_risk(n, f), lost, p.have((s <= n) & (a > 0), many, labels)
        )
        found = p.have(
            exists(problem.solutions(z, lam), lambda f: problem.R(f) >= quarter_root(n) / 4),
            witness(f),
            solves,
            poor,
            labels,
        )
    p.conclude(found)


@lemma("flat-overfits", "An excess risk below n^(-1/4)/4 has probability less than 3/4")
def overfits(n: Small, lam: Positive, bound: Real) -> Claim:
    problem = flat_problem(n)
    fast = (lam <= quarter_root(n) / 8) & (bound < quarter_root(n) / 4)
    return Claim(
        holds=implies(fast, ~likely(problem.samples, problem.within(lam, bound), Fraction(3, 4)))
    )


@overfits.derivation
def _(p: Derivation, n: Term, lam: Term, bound: Term) -> None:
    problem, m, e = flat_problem(n), 2 * n, examples(n)
    law, good, s = (
        problem.samples,
        problem.within(lam, bound),
        function(DATA, lambda z: variety(m, e, n, z)),
    )
    occupied = p.have(
        expected_variety(m, e, n).claim, expected_variety(m, e, n), is_a_problem(n)["distinct"]
    )
    many = p.have(
        integral(law, s) >= 2 * n / 3,
        occupied,
        p.have(
            exp(-n / m) <= Fraction(2, 3),
            p.have(exp(number(Fraction(-1, 2))) <= Fraction(2, 3)),
            p.have(-n / m == Fraction(-1, 2)),
        ),
    )
    g, target = p.obtain("f*", flat_target(n))
    with p.scope():
        p.assume((lam <= quarter_root(n) / 8) & (bound < quarter_root(n) / 4))
        with p.scope():
            z = p.fix("z", space(law))
            inside = p.have(drawn_from(m, e, n, z), occupied, witness(z))
            with p.scope():
                p.assume(s(z) >= n / 4)
                f, poor = p.obtain("f", flat_solution(n, z, lam), inside)
                bad = p.have(
                    ~good(z),
                    witness(f),
                    poor,
                    target,
                    excess_over(problem.X, 2, problem.P, CAPPED, g, f),
                    orthonormal_domain(m)["domain"],
                )
            each = p.have(
                s(z) <= n - 3 * n / 4 * indicator(good(z)),
                bad,
                flat_sample(n, z, length)["variety"],
                inside,
            )
        low = p.have(forall(space(law), lambda z: s(z) <= n - 3 * n / 4 * indicator(good(z))), each)
        unlikely = p.have(
            ~likely(law, good, Fraction(3, 4)),
            likely_low(law, s, n, 3 * n / 4, good, Fraction(3, 4)),
            low,
            many,
            occupied,
        )
    p.conclude(unlikely)


def slow_problem(p: Derivation, K: Term, *by: Any) -> tuple[Problem, Term, list[Known]]:
    """A problem so large that K (ln(2n) + 1)/√n is below n^(-1/4)/8, and its best function."""
    n, large = p.obtain("n", outgrows_the_logarithm(8 * K), *by)
    size, problem = p.have(n >= 2, large), flat_problem(n)
    with p.scope():
        y, a = p.fix("y", Positive), p.fix("a", Real)
        divided = p.have(
            implies(8 * a < sqrt(sqrt(y)), a / sqrt(y) < quarter_root(y) / 8)
            & (quarter_root(y) > 0)
        )
    slow = p.have(
        (nearly_root_n(K, n) < quarter_root(n) / 8) & (quarter_root(n) > 0),
        divided(n, K * (log(2 * n) + 1)),
        large,
    )
    g, target = p.obtain("f*", flat_target(n), size)
    domain = orthonormal_domain(2 * n)
    setting = [is_a_problem(n)["setting"], domain["domain"]]
    return (
        problem,
        g,
        [
            size,
            slow,
            p.have(problem.best(g) & between(0, problem.C(g), 1), target),
            p.have(all_of(*(part.claim for part in setting)), setting, size),
            p.have(squared_radius(problem.X) == 1, domain["radius"], size),
        ],
    )


def too_slow(
    p: Derivation,
    problem: Problem,
    K: Term,
    values: tuple[Term, Term],
    small: list[Known],
    large: list[Known],
) -> Known:
    """For a `slow_problem`, a penalty and a bound that are both `small` fail at δ = 1/4."""

    def fails(lam: Term, bound: Term) -> Term:
        return ~likely(problem.samples, problem.within(lam, bound), 1 - number(Fraction(1, 4)))

    with p.scope():
        lam, bound, rate = p.fix("λ", Real), p.fix("e", Real), p.fix("ρ", Real)
        p.assume(all_of(lam > 0, lam <= rate, bound <= rate, rate < quarter_root(problem.n) / 8))
        never = p.have(fails(lam, bound), overfits(problem.n, lam, bound), large[1])
    return p.have(fails(*values), never(*values, nearly_root_n(K, problem.n)), small, large[0])
