"""A lower bound to match the repaired Theorem 8: on orthonormal points the rate is n^(-2^-L)."""

from theorems.facts.euclid import basis
from theorems.facts.gaussian import (
    MEAN_MODULUS,
    NOISE,
    combination,
    combination_moments,
    expect,
    gaussian,
)
from theorems.facts.probability import iid
from theorems.facts.samples import uniform
from theorems.kinds.atoms import Depth
from theorems.kinds.complexities import ball, correlation, empirical_gaussian, gaussian_complexity
from theorems.lemmas.forms import pairing
from theorems.lemmas.occupancy import (
    drawn_from,
    expected_variety,
    hits,
    regrouped,
    seen,
    seen_and_counted,
    variety,
)
from theorems.lemmas.orthonormal import AXES, axes, indicators_in_ball, orthonormal_domain, plateau
from theorems.lemmas.widths import ball_width
from verify import (
    INT,
    Claim,
    Count,
    Derivation,
    NonNegative,
    Real,
    Sum,
    Term,
    Vector,
    exchange,
    exp,
    function,
    implies,
    integrable,
    integral,
    lift,
    result,
    space,
    span,
    sqrt,
    such_that,
    summation,
    witness,
)

LOWER_CONSTANT = (1 - exp(-1)) * MEAN_MODULUS / 2


@result(
    "bkl.theorem-8.lower-bound",
    "On n orthonormal points, the Gaussian complexity is at least (1 - 1/e) n^(-2^-L)/√(2π)",
)
def lower_bound(n: Count, L: Depth) -> Claim:
    G = gaussian_complexity(ball(axes(n), L, 1), uniform(n, AXES), n)
    return Claim(holds=LOWER_CONSTANT * plateau(n, L) <= G)


@lower_bound.derivation
def _(p: Derivation, n: Term, L: Term) -> None:
    """Take the indicator of the basis vectors whose noise adds up to more than 0."""
    X, law, h, c = axes(n), iid(uniform(n, AXES), n), p.let("h", plateau(n, L)), MEAN_MODULUS
    F, occupied = ball(X, L, 1), expected_variety(n, AXES, n)
    domain = [orthonormal_domain(n)["domain"], orthonormal_domain(n)["distinct"]]
    positive = p.have((h > 0) & (c > 0))
    with p.scope():
        x = p.fix("x", space(law))
        drawn = p.have(drawn_from(n, AXES, n, x), occupied["draws"], domain, witness(x))
        best, width = correlation(F, n, x), ball_width(X, L, 1, n, x)

        def total(k: Term, eps: Term) -> Term:
            return combination(n, hits(x, basis(k)), eps)

        gains = function(
            INT, lambda k: function(NOISE, lambda eps: h * (total(k, eps) + abs(total(k, eps))) / 2)
        )
        gain = function(NOISE, lambda eps: Sum(lambda k: gains(k, eps), 1, n))
        with p.scope():
            eps = p.fix("ε", Vector)
            f, chosen = p.obtain(
                "f", indicators_in_ball(n, L, such_that(INT, lambda k: total(k, eps) > 0))
            )
            groups = Sum(lambda k: f(basis(k)) * total(k, eps), 1, n)
            each = p.have(groups == gain(eps), lift, chosen)
            grouped = p.have(
                pairing(n, x, eps, f) == groups, regrouped(n, AXES, n, x, eps, f), drawn, domain
            )
            above = p.have(
                pairing(n, x, eps, f) <= best(eps),
                width["above"],
                witness(eps, f),
                chosen,
                drawn,
                domain,
            )
            reached = p.have(gain(eps) <= best(eps), each, grouped, above)
        with p.scope():
            k = p.fix("k", span(1, n))
            a = hits(x, basis(k))
            variance, moments = Sum(lambda i: a[i] ** 2, 1, n), combination_moments(n, a)
            counted = p.have(
                sqrt(variance) >= seen(n, x, basis(k)),
                p.have(variance == Sum(a, 1, n), lift),
                seen_and_counted(n, AXES, n, x, k),
                drawn,
                domain,
            )
            exact = p.have(
                integrable(gaussian, gains(k)) & (expect(gains(k)) == h * c / 2 * sqrt(variance)),
                moments["mean"],
                moments["modulus"],
                moments["integrable"],
            )
            mean = p.have(
                expect(gains(k)) >= h * c / 2 * seen(n, x, basis(k)), exact, counted, positive
            )
        means = Sum(lambda k: expect(gains(k)), 1, n)
        summed = p.have(means >= h * c / 2 * variety(n, AXES, n, x), lift, mean)
        swapped = p.have(
            integrable(gaussian, gain) & (expect(gain) == means),
            exchange(gaussian, summation(1, n), gains),
            exact,
        )
        compared = p.have(
            expect(gain) <= expect(best), lift, reached, swapped, width["integrable"], drawn, domain
        )
        undivided = p.have(n * empirical_gaussian(F, n, x) == expect(best), empirical_gaussian)
        empirical = p.have(
            h * c / 2 * variety(n, AXES, n, x) <= n * empirical_gaussian(F, n, x),
            summed,
            swapped,
            compared,
            undivided,
        )
    V, G = (
        integral(law, lambda x: variety(n, AXES, n, x)),
        integral(law, lambda x: empirical_gaussian(F, n, x)),
    )
    averaged = p.have(h * c / 2 * V <= n * G, lift, empirical, occupied["law"], domain)
    many = p.have(V >= n * (1 - exp(-1)), occupied["mean"], domain, p.have(-n / n == -1))
    with p.scope():
        a, b, v, g, s = (
            p.fix("a", NonNegative),
            p.fix("b", NonNegative),
            p.fix("v", Real),
            p.fix("g", Real),
            p.fix("s", Real),
        )
        algebra = p.have(implies((a * b / 2 * v <= n * g) & (v >= n * s), s * b / 2 * a <= g))
    p.conclude(algebra(h, c, V, G, 1 - exp(-1)), averaged, many, positive, gaussian_complexity)


for size in (16, 64):
    lower_bound.instance(n=size, L=2)
