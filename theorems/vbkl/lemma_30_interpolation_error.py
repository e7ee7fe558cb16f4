"""Lemma 30: the uniform error of interpolating a profile."""

from theorems.facts.rkhs import cauchy_schwarz, norm_squared, reproducing, sections
from theorems.kinds.brownian import PROFILES, REALS, Profile, brownian, norm
from theorems.kinds.interpolation import OnGrid, cell, chord, interpolate, knot, uniform_error
from verify import (
    Claim,
    Count,
    Derivation,
    Positive,
    Real,
    Term,
    between,
    bounded_above,
    interval,
    ladders,
    lemma,
    lift,
    result,
    sqrt,
    sup_is_above,
)


@lemma(
    "chord-error", "A profile stays within √h/2 times its norm of its chord on a cell of width h"
)
def chord_error(g: Profile, a: Real, h: Positive, s: Real) -> Claim:
    return Claim(
        given={"in the cell": between(a, s, a + h)},
        holds=abs(g(s) - chord(g, a, a + h, s)) <= sqrt(h) / 2 * norm(g),
    )


@chord_error.derivation
def _(p: Derivation, g: Term, a: Term, h: Term, s: Term) -> None:
    H, k, b = PROFILES, brownian, a + h
    w = p.let("w", (s - a) / h)
    # The error is the inner product of g with this combination of sections.
    phi = p.let("phi", k(s) - ((1 - w) * k(a) + w * k(b)))
    member = p.have(H(k(s)) & H(k(a)) & H(k(b)) & H(phi), sections)
    with p.scope():
        f = p.fix("f", Profile)
        error = p.have(H.inner(f, phi) == f(s) - ((1 - w) * f(a) + w * f(b)), reproducing, member)
    with p.scope():
        v = p.fix("v", Real)
        combined = k(s) - ((1 - v) * k(a) + v * k(b))
        quadratic = p.have(
            combined(s) - ((1 - v) * combined(a) + v * combined(b))
            == (1 - v) * (s - a) + v * (b - s) - v * (1 - v) * h
        )
    energy = p.have(
        norm(phi) ** 2 == w * (1 - w) * h,
        norm_squared(REALS, k, phi),
        error(phi),
        quadratic(w),
        member,
    )
    small = p.have(norm(phi) <= sqrt(h) / 2, energy)
    value = p.have(g(s) - chord(g, a, b, s) == H.inner(g, phi), error(g))
    p.conclude(cauchy_schwarz(REALS, k, g, phi), value, small, member)


@lemma("grid-cell", "Each point of [-A, A] lies in its cell, where the interpolant is the chord")
def in_its_cell(A: Positive, m: Count, g: Profile, s: Real) -> Claim:
    i = cell(A, m, s)
    left, right = knot(A, m, i), knot(A, m, i + 1)
    return Claim(
        given={"on the grid": between(-A, s, A)},
        holds={
            "index": between(0, i, m - 1),
            "cell": between(left, s, right) & (right == left + 2 * A / m),
            "chord": interpolate(g, A, m)(s) == chord(g, left, right, s),
        },
    )


@in_its_cell.derivation
def _(p: Derivation, A: Term, m: Term, g: Term, s: Term) -> None:
    h, i = 2 * A / m, cell(A, m, s)
    width = p.have((h > 0) & (m * h == 2 * A))
    position = p.have(between(0, (s + A) / h, m) & ((s + A) / h * h == s + A), width)
    index = p.have(between(0, i, m - 1) & between(i, (s + A) / h, i + 1), cell, position)
    inside = p.have(between(i * h, s + A, (i + 1) * h), index, position, width)
    ends = p.have((knot(A, m, i) == -A + i * h) & (knot(A, m, i + 1) == knot(A, m, i) + h), knot)
    p.conclude(index, inside, ends, width, interpolate)


@result("vbkl.lemma-30", "Interpolating a profile on m cells of [-A, A] costs at most √(A/2m)")
def interpolation_error(A: Positive, m: Count, g: Profile) -> Claim:
    return Claim(holds=uniform_error(g, A, m) <= sqrt(A / (2 * m)) * norm(g))


interpolation_error.instance(A=1, m=4, g=ladders.tent(1, 4, 2))
interpolation_error.instance(A=3, m=3, g=ladders.tent(3, 3, 1))


@lemma("pointwise-interpolation-error", "The interpolation bound at each point of [-A, A]")
def error_at_a_point(A: Positive, m: Count, g: Profile, s: Real) -> Claim:
    return Claim(
        given={"on the grid": between(-A, s, A)},
        holds=abs(g(s) - interpolate(g, A, m)(s)) <= sqrt(A / (2 * m)) * norm(g),
    )


@error_at_a_point.derivation
def _(p: Derivation, A: Term, m: Term, g: Term, s: Term) -> None:
    h = 2 * A / m
    constant = p.have((sqrt(h) / 2 == sqrt(A / (2 * m))) & (h > 0))
    p.conclude(constant, in_its_cell(A, m, g, s), chord_error(g, knot(A, m, cell(A, m, s)), h, s))


@interpolation_error.derivation
def _(p: Derivation, A: Term, m: Term, g: Term) -> None:
    p.conclude(lift, error_at_a_point)


@lemma("uniform-error", "The uniform error is finite, and bounds the error at each point")
def below_the_sup(A: Positive, m: Count, g: Profile, s: OnGrid) -> Claim:
    return Claim(holds=abs(g(s) - interpolate(g, A, m)(s)) <= uniform_error(g, A, m))


@below_the_sup.derivation
def _(p: Derivation, A: Term, m: Term, g: Term, s: Term) -> None:
    error = abs(g - interpolate(g, A, m))
    with p.scope():
        t = p.fix("t", OnGrid)
        each = p.have(error(t) <= sqrt(A / (2 * m)) * norm(g), error_at_a_point(A, m, g, t))
    small = uniform_error(g, A, m) <= sqrt(A / (2 * m)) * norm(g)
    bounded = p.have(small & bounded_above(interval(-A, A), error), lift, each)
    p.conclude(bounded, sup_is_above(interval(-A, A), error, s))
