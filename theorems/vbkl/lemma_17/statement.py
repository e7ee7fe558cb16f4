"""Lemma 17: the finite profiles, the range of an architecture, and its parameter count.

The finite profiles are the piecewise-linear functions through 0 of discrete energy at most 1. Each
layer takes a square root of the range below it, and a tuple has at most P real coordinates.
"""

from typing import Annotated

from theorems.brownian.kernel import PROFILES, norm
from theorems.facts.topology import is_continuous
from theorems.library.domains import linear
from theorems.vbkl.definitions.architecture import SETTING, Admissible, Design, directions, output
from theorems.vbkl.definitions.atoms import Atom, atoms
from theorems.vbkl.definitions.grid import (
    Candidate,
    Cells,
    Knots,
    grid_energy,
    grid_profiles,
    half_width,
    on_grid,
)
from theorems.vbkl.definitions.interpolation import chord
from theorems.vbkl.lemma_17.entries import entries_determine
from theorems.vbkl.lemma_17.printed import audit_the_count, audit_the_profiles, audit_the_range
from theorems.vbkl.lemma_26_atom_bounds import direction_of, linear_atoms
from theorems.vbkl.support.architecture_classes import (
    Outer,
    dictionary_bounds,
    supports_exist,
    zero_tuples,
)
from theorems.vbkl.support.interpolants import (
    CellIndex,
    finite_profile,
    grid_cells,
    grid_interpolant,
    grid_norm,
    grid_widths,
    profiles_are_continuous,
)
from theorems.vbkl.support.tuples import (
    admissible_parts,
    agree,
    coordinate_count,
    coordinates,
    coordinates_determine,
    few_coordinates,
    support_bounds,
    tuple_of,
)
from verify import REAL, Term, all_of, between, forall, implies, ladders
from verify.language import Claim, Real, definition, lemma, result, using
from verify.proof import Derivation, Known, Proof, lift, witness
from verify.theory import RealFunction, everything, finite, interval, nonempty, span, sup


def affine_on_cells(G: Term, t: Term, q: Term) -> Term:
    def on_the_chord(j: Term) -> Term:
        return forall(interval(t[j], t[j + 1]), lambda s: q(s) == chord(q, t[j], t[j + 1], s))

    return forall(span(0, G - 1), on_the_chord)


def constant_outside(G: Term, t: Term, q: Term) -> Term:
    """Each ray is written as s ≥ its end, with the left one mirrored."""
    left = forall(REAL, lambda s: implies(s >= -t[0], q(-s) == q(t[0])))
    return left & forall(REAL, lambda s: implies(s >= t[G], q(s) == q(t[G])))


@definition(
    "Continuity on the real line",
    evaluate=lambda q: isinstance(q, ladders.Polyline) or NotImplemented,
)
def continuous_curve(q: RealFunction) -> Term:
    return is_continuous(everything(REAL), q)


def conditions(G: Term, t: Term, q: Term) -> Term:
    """Conditions (a) to (e) of part 1."""
    return all_of(
        continuous_curve(q),
        affine_on_cells(G, t, q),
        constant_outside(G, t, q),
        q(0) == 0,
        grid_energy(G, t, q) <= 1,
    )


@result(
    "vbkl.lemma-17",
    "The finite profiles, and the range and parameter count of an architecture",
    reading=[
        SETTING,
        "The supremum over X in (195) is read for a non-empty X.",
        "Being represented by at most P real parameters is read as: the tuples have at most P "
        "real coordinates, and these determine the function on X.",
    ],
)
def finite_architecture(
    design: Design, q: Candidate, *, f: Outer, u: Annotated[Atom, using(L=1)]
) -> Proof:
    L, d, X, Omega, m, G, t = design
    A, C = half_width(X), coordinates(L, d, m, G, t)
    finite_one, reach = grid_profiles(G, t)(q), A**2 ** -(L - 2)

    def determines(theta: Term, other: Term) -> Term:
        same = forall(X, lambda x: output(L, m, theta)(x) == output(L, m, other)(x))
        return implies(agree(C, theta, other), same)

    p = yield Claim(
        holds={
            "characterisation": finite_one == conditions(G, t, q),
            "(193)": implies(finite_one, PROFILES(q) & (norm(q) ** 2 == grid_energy(G, t, q))),
            "(194)": forall([design.supports, X], lambda a, x: abs(a(x)) <= reach),
            "(195)": implies(nonempty(X), sup(design.supports, lambda a: sup(X, abs(a))) <= reach),
            "(196)": forall([design.dictionary, X], lambda f, x: abs(f(x)) <= A**2 ** -(L - 1)),
            "(197), (198)": (coordinate_count(L, d, m, G, t) <= design.P),
            "represented": finite(C) & forall(design.tuples, determines),
            "depth 2": implies(L == 2, design.supports == atoms(Omega, 1)),
        }
    )
    audit_the_profiles(p, G, t)
    audit_the_range(p, design)
    audit_the_count(p, design)
    with p.take(a=design.supports) as a:
        with p.take(x=X) as x:
            lower = p.apply(support_bounds(design, a, x, x)["range"])
        largest = p.have(sup(X, abs(a)) <= reach, lift, lower)
    top = sup(design.supports, lambda a: sup(X, abs(a)))
    uniform = p.have(top <= reach, lift, largest, supports_exist(design))
    with p.take(f=design.dictionary, x=X) as (f, x):
        outer = p.apply(dictionary_bounds(design, f, x, x)["range"])
    with p.take(theta=Admissible, other=Admissible, x=X) as (theta, other, x):
        same = p.apply(coordinates_determine(design, theta, other, x))
    determined = p.have(forall(design.tuples, determines), same), p.apply(few_coordinates(design))
    profile, shallow = _characterise(p, G, t, q), _at_depth_two(p, design)
    p.conclude(profile, lower, uniform, outer, determined, shallow, grid_widths(G, t))


finite_architecture.tested_through("represented", entries_determine)


@lemma("own-interpolant", "The interpolants are the functions affine on cells, constant outside")
def own_interpolant(G: Cells, t: Knots, q: Candidate) -> Proof:
    fixed, shaped = q == on_grid(G, t, q), affine_on_cells(G, t, q) & constant_outside(G, t, q)
    p = yield Claim(holds=fixed == shaped)
    with p.take(s=Real) as s:
        same, ends = q(s) == on_grid(G, t, q)(s), grid_interpolant(G, t, q, 0, s)
        with p.suppose(fixed):
            value = p.have(same, witness(s))
            outside = implies(s <= t[0], q(s) == q(t[0])) & implies(s >= t[G], q(s) == q(t[G]))
            constant = p.have(outside, ends["(15)"], ends["(16)"], value)
        with p.take(j=CellIndex) as j, p.suppose(between(t[j], s, t[j + 1])):
            on_the_chord = q(s) == chord(q, t[j], t[j + 1], s)
            inside = p.have(same == on_the_chord, grid_interpolant(G, t, q, j, s)["(14)"])
            affine = p.have(implies(fixed, on_the_chord), inside, value)
            with p.suppose(shaped):
                in_a_cell = p.have(same, inside, p.have(on_the_chord, witness(j), witness(s)))
        with p.suppose(shaped):
            cases = in_a_cell, grid_cells(G, t, s), ends["(15)"], ends["(16)"]
            each = p.have(same, cases, witness(s), witness(-s))
    with p.suppose(fixed):
        forward = (
            p.have(affine_on_cells(G, t, q), affine),
            p.have(constant_outside(G, t, q), constant),
        )
    with p.suppose(shaped):
        backward = p.have(fixed, each)
    p.conclude(forward, backward)


def _characterise(p: Derivation, G: Term, t: Term, q: Term) -> list[Known]:
    member, shape, known = grid_profiles(G, t)(q), own_interpolant(G, t, q), finite_profile(G, t, q)
    fixed, energy = q == on_grid(G, t, q), grid_energy(G, t, q)
    formula = PROFILES(q) & (norm(q) ** 2 == energy)
    with p.suppose(member):
        size = p.have(formula & (norm(q) <= 1) & (q(0) == 0), known["ball"], known["norm"])
        smooth = p.have(continuous_curve(q), continuous_curve, profiles_are_continuous(q), size)
        piecewise = affine_on_cells(G, t, q) & constant_outside(G, t, q)
        shaped = p.have(piecewise, shape, p.apply(known["fixed"]))
        forward = p.have(conditions(G, t, q), size, smooth, shaped, p.have(energy <= 1, size))
    with p.suppose(conditions(G, t, q)):
        same = p.have(fixed, shape, ref="(209)")
    with p.suppose(fixed & (q(0) == 0) & (energy <= 1)):
        normed = p.have(formula, grid_norm(G, t, q)["norm"], grid_widths(G, t), ref="(208b)")
        small = p.have(norm(q) <= 1, normed, ref="(208c)")
        backward = p.have(member, grid_profiles, witness(q), normed, small)
    return [p.have(member == conditions(G, t, q), forward, same, backward), size]


def _at_depth_two(p: Derivation, design: Design) -> Known:
    (L, _, _, Omega, m, _, _), U = design, atoms(design.Omega, 1)
    first_layer = linear_atoms(p, Omega)
    with p.suppose(L == 2):
        with p.take(a=design.supports) as a:
            theta, source = tuple_of(p, design, a)
            omega, unit = directions(theta)[1], admissible_parts(design, theta, 1, 1)["direction"]
            same = p.have(output(L, m, theta) == linear(omega), output)
            inside = p.have(U(a), same, source, unit, first_layer(omega))
        with p.take(a=U) as a:
            omega, source = direction_of(p, Omega, a)
            outside = p.have(design.supports(a), zero_tuples(design, omega), source)
        return p.have(design.supports == U, inside, outside, ref="(222)")
