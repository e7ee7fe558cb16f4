"""Atoms that attain the Hölder bound of their depth, or break that of the depth below."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from verify import reals
from verify.ladders.atoms import Atom
from verify.ladders.points import Function, Point, distance, norm, scale, subtract
from verify.ladders.profiles import PowerProfile, UnitProfile, into_unit_ball, section_combination
from verify.ladders.scalars import ONE, ZERO, number, rational_below, vector, whole
from verify.reals import Ball, Number


def holder_exponent(depth: int) -> Fraction:
    """2^-(depth - 1), the regularity of every function of that depth."""
    return Fraction(1, 2 ** (whole(depth, "the depth", 1) - 1))


def holder_quotient(f: Function, x: Point, y: Point, exponent: Number) -> Number:
    """|f(x) - f(y)| / |x - y|^exponent."""
    return reals.divide(abs(f(x) - f(y)), reals.power(distance(x, y), number(exponent)))


def tiny(bits: int) -> Ball:
    """2^-bits as an exact Ball, which stays cheap however small it is."""
    return Ball(reals.to_arb(2) ** -whole(bits, "bits"))


def separation_witness(
    depth: int, exponent: Number, direction: Sequence[Number] = (1,), cap: Number = ONE
) -> Atom:
    """The unit power profile applied depth - 1 times: near 0, a multiple of t^(exponent^(depth-1)).

    It is too rough for the depth below once exponent^(depth-1) < 2^-(depth-2).
    """
    profile = UnitProfile(PowerProfile(exponent, cap))
    return Atom(vector(direction), (profile,) * (whole(depth, "the depth", 1) - 1))


def separating_scale(witness: Atom, radius: Number, most_bits: int = 2**40) -> int | None:
    """Some k at which the witness certainly leaves the ball of this radius one depth lower.

    Between 0 and 2^-k times its direction, its Hölder quotient for that depth exceeds the radius.
    Powers of two are tried up to `most_bits`; None says only that none of them served.
    """
    exponent, bits = holder_exponent(witness.depth - 1), 1
    while bits <= most_bits:
        quotient = holder_quotient(witness, scale(tiny(bits), witness.direction), (ZERO,), exponent)
        try:
            if quotient > radius:
                return bits
        except reals.Undecided:
            pass  # too close to call here; a smaller scale may be clear
        bits *= 2
    return None


def holder_extremal(x: Point, y: Point, depth: int, bits: int = 64) -> Atom:
    """The atom of iterated kernel sections that maximises u(x) - u(y), at |x - y|^2^-(depth-1).

    An irrational root below the top profile is rounded inwards, so the atom is always valid and
    falls short by a relative 2^-bits or so. Otherwise the maximum is attained exactly.
    """
    x, y, depth = vector(x), vector(y), whole(depth, "the depth", 1)
    difference = subtract(x, y)
    if not any(difference):
        raise ValueError("the two points must differ")
    with reals.precision(bits + 20):
        atom = Atom(scale(rational_below(1 / norm(difference), bits), difference))
    while atom.depth < depth:
        section = section_combination((1, -1), (atom(x), atom(y)))
        if atom.depth == depth - 1 and isinstance(section.norm, Ball):
            return atom.then(UnitProfile(section))
        atom = atom.then(into_unit_ball(section, bits))
    return atom
