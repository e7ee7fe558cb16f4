"""How far sample means of a Lipschitz function k(z, f(x)) fall short of its means, over a ball.

Throughout, k(z, 0) = 0, so that the deviation is proportional to the radius.
"""

from theorems.bkl.theorem_8_repaired import empirical_rate, power_of_a_ratio
from theorems.facts.euclid import FUNCTION, length
from theorems.facts.gaussian import MEAN_MODULUS, within
from theorems.facts.learning import (
    EVALUATION,
    Risk,
    approximates,
    caratheodory,
    continuous_is_separable,
    contraction,
    likely,
    lipschitz,
    separable,
    sign_average,
)
from theorems.facts.pairs import first
from theorems.facts.probability import (
    FewDraws,
    bounded_differences,
    chance,
    draws_are_in_the_space,
    iid,
    mcdiarmid,
)
from theorems.facts.symmetrisation import (
    deviation,
    largest_deviation,
    rademacher_average,
    signs_below_gaussians,
    symmetrisation,
)
from theorems.facts.topology import continuous_on, holder
from theorems.kinds.atoms import Depth
from theorems.kinds.complexities import (
    InBall,
    Inputs,
    ball,
    empirical_gaussian,
    sample_radius,
    squared_radius,
    values_at,
)
from theorems.kinds.regression import DATA, EXAMPLE, Centred, Data, ExampleLaw, drawn
from theorems.kinds.risks import has_inputs_in
from theorems.lemmas.balls import ball_bounds, zero_in_ball
from theorems.lemmas.continuity import holder_is_continuous
from theorems.lemmas.events import likely_from_a_tail
from theorems.lemmas.forms import picked_term
from theorems.lemmas.radii import ball_within, sample_within, squared_radius_bounds
from verify import (
    INT,
    Claim,
    Derivation,
    NonNegative,
    Positive,
    Real,
    Sum,
    Term,
    all_of,
    arrow,
    bounded_above,
    dominated,
    exists,
    exp,
    forall,
    function,
    implies,
    indicator,
    integrable,
    integral,
    lemma,
    lift,
    log,
    measurable,
    nonempty,
    space,
    span,
    sqrt,
    such_that,
    sup_is_above,
    witness,
)


def composed(k: Term) -> Term:
    """f ↦ z ↦ k(z, f(x)), where x is the input of z."""
    return function(FUNCTION, lambda f: function(EXAMPLE, lambda z: k(z, f(first(z)))))


def height(X: Term, L: Term, c: Term, r: Term) -> Term:
    return c * (r * squared_radius(X) ** 2**-L)


@lemma("ball-is-measurable", "A function of a ball is continuous, and measurable in the example")
def ball_is_measurable(
    X: Inputs, L: Depth, r: NonNegative, f: InBall, M: NonNegative, P: ExampleLaw
) -> Claim:
    return Claim(holds=continuous_on(X, f) & measurable(P, lambda z: f(first(z))))


@ball_is_measurable.derivation
def _(p: Derivation, X: Term, L: Term, r: Term, f: Term) -> None:
    alpha = 2 ** -(L - 1)
    with p.scope():
        x, y = p.fix("x", X), p.fix("y", X)
        each = p.have(
            abs(f(x) - f(y)) <= r * length(x - y) ** alpha,
            ball_bounds(X, L, r, f, x, y)["increment"],
        )
    smooth = p.have(holder(X, f, r, alpha), holder, each)
    continuous = p.have(continuous_on(X, f), holder_is_continuous(X, f, r, alpha), smooth)
    p.conclude(continuous, has_inputs_in, witness(f))


@lemma("composed-bounds", "k(z, f(x)) is bounded in proportion to the radius, and so is its mean")
def composed_bounds(
    X: Inputs,
    L: Depth,
    r: NonNegative,
    f: InBall,
    M: NonNegative,
    P: ExampleLaw,
    c: Positive,
    k: Centred,
) -> Claim:
    h, b = composed(k)(f), height(X, L, c, r)
    return Claim(
        holds={
            "bounded": (squared_radius(X) > 0) & forall(space(P), lambda z: abs(h(z)) <= b),
            "mean": all_of(measurable(P, h), integrable(P, h), abs(integral(P, h)) <= b),
        }
    )


@composed_bounds.derivation
def _(
    p: Derivation, X: Term, L: Term, r: Term, f: Term, M: Term, P: Term, c: Term, k: Term
) -> None:
    h, b = composed(k)(f), height(X, L, c, r)
    with p.scope():
        z = p.fix("z", space(P))
        u, inside = f(first(z)), p.have(X(first(z)), has_inputs_in, witness(z))
        centred = p.have(lipschitz(k(z), c) & (k(z, 0) == 0), witness(z))
        slope = p.have(abs(h(z)) <= c * abs(u), centred, lipschitz, witness(u, 0))
        each = p.have(abs(h(z)) <= b, slope, ball_within(X, L, r, f, first(z)), inside)
    borel = p.have(
        measurable(P, h),
        caratheodory(P, c, k, lambda z: f(first(z))),
        ball_is_measurable(X, L, r, f, M, P),
    )
    p.conclude(
        each,
        borel,
        dominated(P, h, lambda _: b),
        p.have(squared_radius(X) > 0, squared_radius_bounds(X)),
    )


@lemma(
    "composed-are-separable", "The functions k(z, f(x)), for f in a ball, form a separable class"
)
def composed_are_separable(
    X: Inputs, L: Depth, r: Positive, M: NonNegative, P: ExampleLaw, c: Positive, k: Centred
) -> Claim:
    return Claim(holds=separable(space(P), ball(X, L, r), composed(k)))


@composed_are_separable.derivation
def _(p: Derivation, X: Term, L: Term, r: Term, M: Term, P: Term, c: Term, k: Term) -> None:
    F, g = ball(X, L, r), composed(k)
    dense = p.have(
        separable(X, F, EVALUATION),
        continuous_is_separable(X, F),
        zero_in_ball(X, L, r),
        ball_is_measurable(X, L, r, M=M, P=P),
    )
    listing = exists(arrow(INT, FUNCTION), lambda s: approximates(X, F, EVALUATION, s))
    s, near = p.obtain("s", p.have(listing, dense, separable))
    with p.scope():
        f, eta = p.fix("f", F), p.fix("η", Positive)
        close = exists(INT, lambda j: forall(X, lambda x: abs(f(x) - s[j](x)) <= eta / c))
        j, found = p.obtain(
            "j", p.have(close, near, witness(f), witness(eta / c), witness(f, eta / c))
        )
        with p.scope():
            z = p.fix("z", space(P))
            u, v = f(first(z)), s[j](first(z))
            inputs = p.have(
                abs(u - v) <= eta / c, found, has_inputs_in, witness(z), witness(first(z))
            )
            slope = p.have(
                abs(k(z, u) - k(z, v)) <= c * abs(u - v),
                p.have(lipschitz(k(z), c), witness(z)),
                lipschitz,
                witness(u, v),
            )
            each = p.have(abs(g(f, z) - g(s[j], z)) <= eta, inputs, slope)
        carried = p.have(
            exists(INT, lambda j: forall(space(P), lambda z: abs(g(f, z) - g(s[j], z)) <= eta)),
            witness(j),
            each,
        )
    members = p.have(forall(INT, lambda j: F(s[j])), near)
    p.conclude(p.have(approximates(space(P), F, g, s), members, carried), separable, witness(s))


def mean_term(L: Term, n: Term) -> Term:
    return (1 + sqrt(3)) / n**2**-L


@lemma("composed-average", "The Rademacher average of the k(z, f(x)) has the rate n^(-2^-L)")
def composed_average(
    X: Inputs,
    L: Depth,
    r: Positive,
    M: NonNegative,
    P: ExampleLaw,
    c: Positive,
    k: Centred,
    n: FewDraws,
    z: Data,
) -> Claim:
    average = rademacher_average(P, n, ball(X, L, r), composed(k))(z)
    return Claim(holds=(squared_radius(X) > 0) & (average <= height(X, L, c, r) * mean_term(L, n)))


@composed_average.derivation
def _(
    p: Derivation, X: Term, L: Term, r: Term, P: Term, c: Term, k: Term, n: Term, z: Term
) -> None:
    F, B, e, x = ball(X, L, r), squared_radius(X), 2**-L, function(INT, lambda i: first(z[i]))
    inside = p.have(forall(span(1, n), lambda i: X(x[i])), has_inputs_in)
    positive = p.have(B > 0, squared_radius_bounds(X))
    with p.scope():
        f, i = p.fix("f", F), p.fix("i", span(1, n))
        small = p.have(abs(f(x[i])) <= r * B**e, ball_within(X, L, r, f, x[i]), inside)
    known = [
        p.have(within(F, n, values_at(x), r * B**e), small),
        p.have(nonempty(F) & (r * B**e > 0), zero_in_ball(X, L, r), positive),
    ]
    plain, average, G = (
        sign_average(n, F, values_at(x)),
        rademacher_average(P, n, F, composed(k))(z),
        empirical_gaussian(F, n, x),
    )
    slopes = p.have(forall(span(1, n), lambda i: lipschitz(k(z[i]), c)))
    contracted = p.have(
        average <= c * plain,
        contraction(F, n, values_at(x), r * B**e, c, function(INT, lambda i: k(z[i]))),
        known,
        slopes,
    )
    compared = p.have(
        MEAN_MODULUS * plain <= G,
        signs_below_gaussians(F, n, values_at(x), r * B**e),
        known,
        empirical_gaussian,
    )
    square, rate = sample_radius(n, x) ** 2, empirical_rate(X, L, r, n, x)
    roots = p.have((square**e <= B**e) & (n**e > 0), sample_within(X, n, x), inside)
    split = p.have((square / n) ** e == square**e / n**e, power_of_a_ratio(square, n, e)["ratio"])
    with p.scope():
        m, t, w = (p.fix(name, Positive) for name in "mtw")
        a, b, g, q, u, v = (p.fix(name, Real) for name in "abgquv")
        p.assume(all_of(a <= c * b, m * b <= g, g <= t * m * r * q, q == u / w, u <= v))
        cancelled = p.have(b <= t * r * (v / w), p.have(b <= t * r * q), p.have(q <= v / w))
        algebra = p.have(a <= c * (r * v) * (t / w), cancelled)
    chain = algebra(
        MEAN_MODULUS, 1 + sqrt(3), n**e, average, plain, G, (square / n) ** e, square**e, B**e
    )
    bound = p.have(
        average <= height(X, L, c, r) * mean_term(L, n),
        chain,
        contracted,
        compared,
        p.have(rate.claim, rate, inside),
        roots,
        split,
    )
    p.conclude(positive, bound)


def unit_deviation(X: Term, L: Term, c: Term, n: Term, delta: Term) -> Term:
    """The deviation of a ball, for each unit of its radius."""
    return c * squared_radius(X) ** 2**-L * (2 * mean_term(L, n) + sqrt(2 * log(1 / delta) / n))


def deviates_little(F: Term, P: Term, k: Term, n: Term, bound: Term) -> Term:
    return such_that(
        DATA, lambda z: forall(F, lambda f: deviation(P, n, composed(k)(f), z) <= bound)
    )


@lemma("uniform-deviation", "With high probability, no function of a ball deviates much")
def uniform_deviation(
    X: Inputs,
    L: Depth,
    r: Positive,
    M: NonNegative,
    P: ExampleLaw,
    c: Positive,
    k: Centred,
    n: FewDraws,
    delta: Risk,
) -> Claim:
    good = deviates_little(ball(X, L, r), P, k, n, r * unit_deviation(X, L, c, n, delta))
    return Claim(holds=(squared_radius(X) > 0) & likely(iid(P, n), good, 1 - delta))


@uniform_deviation.derivation
def _(
    p: Derivation,
    X: Term,
    L: Term,
    r: Term,
    M: Term,
    P: Term,
    c: Term,
    k: Term,
    n: Term,
    delta: Term,
) -> None:
    F, g, law, b = ball(X, L, r), composed(k), iid(P, n), p.let("b", height(X, L, c, r))
    gap, average = p.let("Φ", largest_deviation(P, n, F, g)), rademacher_average(P, n, F, g)
    radius = p.have(squared_radius(X) > 0, squared_radius_bounds(X))
    positive, inhabited = p.have(b > 0, radius), p.have(nonempty(F), zero_in_ball(X, L, r))
    with p.scope():
        f = p.fix("f", F)
        bounds = composed_bounds(X, L, r, f, M, P, c, k)
        mean = p.have(bounds["mean"].claim, bounds["mean"])
        with p.scope():
            z = p.fix("z", space(P))
            small = p.have(abs(g(f, z)) <= b, bounds["bounded"], witness(z))
    with p.scope():
        u, v, w, s = (p.fix(name, Real) for name in "uvws")
        divided = p.have(implies(v <= u + w, s - u / n <= s - v / n + w / n))
    with p.scope():
        z = p.fix("z", space(law))
        inside = p.have(drawn(P, n, z), draws_are_in_the_space(P, n), witness(z))
        rate = p.have(
            average(z) <= b * mean_term(L, n), composed_average(X, L, r, M, P, c, k, n, z), inside
        )
        with p.scope():
            f = p.fix("f", F)
            total = Sum(lambda i: g(f, z[i]), 1, n)
            low = p.have(total >= n * -b, lift, small(f), inside)
            each = p.have(deviation(P, n, g(f), z) <= 2 * b, mean(f), p.have(total / n >= -b, low))
        gaps = function(FUNCTION, lambda f: deviation(P, n, g(f), z))
        finite = p.have((gap(z) <= 2 * b) & bounded_above(F, gaps), lift, each, inhabited)
        with p.scope():
            f = p.fix("f", F)
            above = p.have(gaps(f) <= gap(z), sup_is_above(F, gaps, f), finite)
    premises = [
        p.have(forall(F, lambda f: measurable(P, g(f))), mean),
        p.have(forall([F, space(P)], lambda f, z: abs(g(f, z)) <= b), small),
        composed_are_separable(X, L, r, M, P, c, k),
        inhabited,
        positive,
    ]
    symmetric = p.have(symmetrisation(P, n, F, g, b).claim, symmetrisation(P, n, F, g, b), premises)
    averaged = p.have(integral(law, average) <= b * mean_term(L, n), lift, rate, symmetric)

    with p.scope():
        z, y, i = p.fix("z", space(law)), p.fix("y", space(law)), p.fix("i", span(1, n))
        agree = p.assume(forall(span(1, n), lambda j: (j == i) | (z[j] == y[j])))
        with p.scope():
            f = p.fix("f", F)
            with p.scope():
                j = p.fix("j", span(1, n))
                term = p.have(
                    g(f, y[j]) <= g(f, z[j]) + indicator(j == i) * (2 * b),
                    agree(j),
                    small(f, y[j]),
                    small(f, z[j]),
                    inside(z),
                    inside(y),
                    witness(j),
                )
            mine, other = (Sum(lambda j, w=w: g(f, w[j]), 1, n) for w in (z, y))
            sums = p.have(
                other <= mine + Sum(lambda j: indicator(j == i) * (2 * b), 1, n), lift, term
            )
            moved = p.have(other <= mine + 2 * b, sums, picked_term(n, lambda _: 2 * b, i))
            each = p.have(
                deviation(P, n, g(f), z) <= gap(y) + 2 * b / n,
                moved,
                divided(mine, other, 2 * b, integral(P, g(f))),
                above(y, f),
            )
        changed = p.have(
            gap(z) - gap(y) <= 2 * b / n,
            p.have(gap(z) <= gap(y) + 2 * b / n, lift, each, inhabited),
        )
    differences = p.have(bounded_differences(P, n, gap, 2 * b / n), changed)

    root = sqrt(2 * log(1 / delta) / n)
    with p.scope():
        h, l = p.fix("h", Positive), p.fix("l", Positive)
        t = h * sqrt(2 * l / n)
        exponent = p.have((t > 0) & (2 * h / n > 0) & (-2 * t**2 / (n * (2 * h / n) ** 2) == -l))
    logarithm = p.have((log(1 / delta) > 0) & (exp(-log(1 / delta)) == delta))
    level = integral(law, gap) + b * root
    rare = p.have(
        chance(law, lambda z: gap(z) >= level) <= delta,
        mcdiarmid(P, n, gap, 2 * b / n, b * root),
        differences,
        symmetric,
        exponent(b, log(1 / delta)),
        logarithm,
        positive,
    )
    bound = r * unit_deviation(X, L, c, n, delta)
    with p.scope():
        u, v, w = (p.fix(name, Real) for name in "uvw")
        collected = p.have(2 * (c * (r * u) * v) + c * (r * u) * w == r * (c * u * (2 * v + w)))
    high = p.have(
        level <= bound,
        symmetric,
        averaged,
        collected(squared_radius(X) ** 2**-L, mean_term(L, n), root),
    )
    good = deviates_little(F, P, k, n, bound)
    with p.scope():
        z = p.fix("z", space(law))
        p.assume(gap(z) < level)
        with p.scope():
            f = p.fix("f", F)
            each = p.have(deviation(P, n, g(f), z) <= bound, above(z, f), high)
        enough = p.have(good(z), each)
    outside = p.have(forall(space(law), lambda z: implies(gap(z) < level, good(z))), enough)
    p.conclude(
        radius,
        p.have(
            likely(law, good, 1 - delta),
            likely_from_a_tail(law, gap, level, good, delta),
            rare,
            outside,
            symmetric,
        ),
    )
