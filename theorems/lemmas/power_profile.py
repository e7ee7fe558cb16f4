"""The power profile has norm 1 wherever it is centred, and its iterates are powers again."""

from theorems.bkl.lemma_12_rkhs_bounds import kernel_metric
from theorems.bkl.lemma_23_brownian_space import brownian_space, primitive_as_pairing
from theorems.facts.calculus import power_piece, power_rule, primitive
from theorems.facts.l2 import in_l2, l2_inner
from theorems.kinds.atoms import Depth
from theorems.kinds.brownian import PROFILES, REALS, brownian, norm
from theorems.kinds.primitives import feature, has_derivative, inside
from theorems.kinds.separation import (
    HALF,
    Power,
    Share,
    amplitude,
    clamped,
    clip,
    gain,
    iterate,
    largest_power,
    power_profile,
    recentred,
    tower,
)
from theorems.kinds.variation import exponent
from theorems.lemmas.brownian import brownian_is_a_kernel
from theorems.lemmas.continuity import modulus, small_power
from verify import (
    Claim,
    Derivation,
    Min,
    Natural,
    NonNegative,
    Operand,
    Positive,
    Real,
    Term,
    between,
    if_else,
    implies,
    integrable,
    integral,
    lemma,
    lift,
    line,
    number,
    sqrt,
)


@lemma("power-profile", "For an exponent above 1/2, the power profile has norm 1 about any centre")
def power_is_a_profile(a: Power, s: Real) -> Claim:
    h = power_profile(a)
    return Claim(
        holds={
            "at 0": PROFILES(h) & (norm(h) == 1) & (h(0) == 0),
            "recentred": PROFILES(recentred(h, s)) & (norm(recentred(h, s)) == 1),
        }
    )


@power_is_a_profile.derivation
def _(p: Derivation, a: Term, s: Term) -> None:
    h, q = power_profile(a), sqrt(2 * a - 1)
    with p.scope():
        z = p.fix("z", Real)
        piece = power_piece(z, z + 1, a - 1)
        slope, moved = q * piece, recentred(h, z)
        whole = p.have(integrable(line, slope), power_rule(z, z + 1, a - 1))
        with p.scope():
            b = p.fix("b", Positive)
            halves = p.have(b ** (2 * a - 2) == b ** (a - 1) * b ** (a - 1))
            square = p.have((q * b ** (a - 1)) ** 2 == (2 * a - 1) * b ** (2 * a - 2), halves)
        squared = (2 * a - 1) * integral(line, power_piece(z, z + 1, 2 * a - 2))
        rule = power_rule(z, z + 1, 2 * a - 2)
        same = p.have(
            (integral(line, slope**2) == squared) & integrable(line, slope**2), lift, square, rule
        )
        energy = p.have(
            in_l2(line, slope) & (integral(line, slope**2) == 1), same, rule, whole, in_l2
        )

        def up_to(x: Operand) -> Term:
            return power_piece(z, z + clamped(x - z), a - 1)

        with p.scope():
            x = p.fix("x", Real)
            area = p.have(
                integrable(line, up_to(x)) & (q * integral(line, up_to(x)) == h(x - z)),
                power_rule(z, z + clamped(x - z), a - 1),
                power_profile,
            )
        with p.scope():
            x = p.fix("x", Real)
            left = Min(x, 0)  # the feature counts this end too, which has no length
            end = if_else(x >= 0, 1, -1) * slope(left) * integral(line, inside(left, left))
            parts = q * integral(line, up_to(x)) - q * integral(line, up_to(0)) + end
            split = p.have(
                integral(line, slope * feature(x)) == parts, lift, feature, area(x), area(0)
            )
            value = p.have(
                moved(x) == primitive(slope)(x),
                [primitive_as_pairing(h, slope, x), energy, l2_inner, split, area(x), area(0)],
            )
        derivative = p.have(has_derivative(moved, slope), has_derivative, energy, value)
        unit = p.have(
            PROFILES(moved) & (norm(moved) == 1),
            brownian_space(moved, slope)["norm"],
            derivative,
            energy,
        )
    anchor = p.have(h(0) == 0, power_profile)
    centred = p.have(recentred(h, number(0)) == h, anchor)
    p.conclude(unit(s), unit(0), centred, anchor)


@lemma("power-of-a-power", "The power a of c·t^b is c^a·t^(ba)")
def power_of_a_power(c: Positive, t: NonNegative, b: Positive, a: Positive) -> Claim:
    return Claim(holds=((c * t**b) ** a == c**a * t ** (b * a)) & (t**b >= 0) & (c**a > 0))


@power_of_a_power.derivation
def _(p: Derivation, c: Term, t: Term, b: Term, a: Term) -> None:
    claim = (c * t**b) ** a == c**a * t ** (b * a)
    cases = []
    for case in (t == 0, t > 0):
        with p.scope():
            p.assume(case)
            cases.append(p.have(claim))
    p.conclude(cases)


@lemma("iterated-power", "On [0, 1], l power profiles in turn give a multiple of t^(a^l)")
def iterated_power(a: Power, l: Natural, t: Share) -> Claim:
    value = tower(a, l)(t)
    return Claim(
        holds=(value == amplitude(a, l) * t ** (a**l))
        & between(0, value, 1)
        & (amplitude(a, l) > 0)
    )


@iterated_power.derivation
def _(p: Derivation, a: Term, l: Term, t: Term) -> None:
    def is_a_power(j: Term) -> Term:
        return (tower(a, j)(t) == amplitude(a, j) * t ** (a**j)) & between(0, tower(a, j)(t), 1)

    small = p.have((gain(a) > 0) & (gain(a) <= 1))
    with p.scope():
        s = p.fix("s", Share)
        once = p.have(power_profile(a)(s) == gain(a) * s**a, power_profile)
        inside = p.have(between(0, gain(a) * s**a, 1), small, p.have(between(0, s**a, 1)))
    with p.scope():
        c, e, f = p.fix("c", Positive), p.fix("e", Real), p.fix("f", Real)
        p.assume(f == e * a + 1)
        merged = p.have(c * (c**e) ** a == c**f)
    with p.scope():
        j = p.fix("j", Natural)
        p.assume(is_a_power(j))
        below, above = tower(a, j)(t), tower(a, j + 1)(t)
        e, f = (1 - a**j) / (1 - a), (1 - a ** (j + 1)) / (1 - a)
        raised = p.have((a ** (j + 1) == a**j * a) & (a**j > 0))
        factor = p.have(
            (gain(a) * amplitude(a, j) ** a == amplitude(a, j + 1)) & (amplitude(a, j) > 0),
            [merged(gain(a), e, f), p.have(f == e * a + 1, raised), small],
        )
        unfolded = p.have(above == gain(a) * below**a, iterate, once(below))
        spread = p.have(
            below**a == amplitude(a, j) ** a * t ** (a ** (j + 1)),
            [power_of_a_power(amplitude(a, j), t, a**j, a), raised, factor],
        )
        step = p.have(is_a_power(j + 1), unfolded, spread, factor, inside(below))
    base = p.have(is_a_power(number(0)), iterate)
    p.conclude(p.induct(is_a_power, 0, base, step)(l), small)


@lemma("rough-powers", "The interval of exponents is not empty, and each has a^L below 2^(1-L)")
def rough_powers(L: Depth, a: Power) -> Claim:
    return Claim(
        holds={
            "interval": (largest_power(L) > HALF) & (largest_power(L) < 1),
            "end": largest_power(L) ** L == exponent(L),
            "rough": implies(a < largest_power(L), (a**L > 0) & (a**L < exponent(L))),
        }
    )


@rough_powers.derivation
def _(p: Derivation, L: Term) -> None:
    e = -(L - 1) / L
    inside = p.have((e > -1) & (e < 0) & (e * L == -(L - 1)))
    with p.scope():
        b = p.fix("b", Real)
        p.assume(b > -1)
        above = p.have(2**b > HALF, p.have(2 ** (b + 1) == 2 * 2**b))
    with p.scope():
        b, c, n = p.fix("b", Real), p.fix("c", Real), p.fix("n", Real)
        p.assume(b * n == c)
        nested = p.have((2**b) ** n == 2**c)
    p.conclude(inside, above(e), nested(e, -(L - 1), L))


@lemma("small-scales", "Near 0, a lower power passes any multiple of a higher one")
def lower_power_wins(c: Positive, K: Real, beta: Positive, alpha: Positive, t: Positive) -> Claim:
    reach = modulus(K, alpha - beta, c / 2)
    return Claim(
        given={"lower": beta < alpha},
        holds=(reach > 0) & implies(t <= reach, K * t**alpha < c * t**beta),
    )


@lower_power_wins.derivation
def _(p: Derivation, c: Term, K: Term, beta: Term, alpha: Term, t: Term) -> None:
    split = p.have((t**alpha == t ** (alpha - beta) * t**beta) & (t**beta > 0))
    with p.scope():
        x, y, z = p.fix("x", Real), p.fix("y", Positive), p.fix("z", Real)
        scaled = p.have(implies((z == x * y) & (K * x <= c / 2), K * z < c * y))
    p.conclude(
        split,
        scaled(t ** (alpha - beta), t**beta, t**alpha),
        small_power(K, alpha - beta, c / 2, t),
    )


@lemma("clipping-profile", "The identity on [-A, A] extends to a profile of norm √(2A)")
def clipping(A: NonNegative, t: Real) -> Claim:
    return Claim(
        holds=PROFILES(clip(A))
        & (norm(clip(A)) == sqrt(2 * A))
        & implies(abs(t) <= A, clip(A)(t) == t)
    )


@clipping.derivation
def _(p: Derivation, A: Term) -> None:
    p.conclude(kernel_metric(REALS, brownian, A, -A), brownian_is_a_kernel)
