"""Theorem 10: choose M atoms, then interpolate their outer profiles on m cells."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from theorems.facts.euclid import POINT, compact, length
from theorems.facts.l2 import in_l2, l2_norm, same_in_l2
from theorems.facts.probability import FewDraws
from theorems.kinds.approximants import (
    ATOMS,
    PROFILE_LIST,
    WEIGHTS,
    OuterProfiles,
    OuterSigns,
    Supports,
    are_signs,
    coarse_paths,
    each_of,
    paths,
    reach,
    superposition,
    weighted,
)
from theorems.kinds.atoms import Depth, Directions, atoms
from theorems.kinds.brownian import PROFILES, norm
from theorems.kinds.domain import Domain, Point
from theorems.kinds.interpolation import cell, hat, interpolate, knot, nodal_sum, rate
from theorems.kinds.variation import (
    READING,
    ZERO,
    InputLaw,
    Variation,
    atomic_bound,
    radius,
    variation_complexity,
)
from theorems.lemmas.continuity import moments, within_the_radius
from theorems.lemmas.greedy import not_null
from theorems.lemmas.hats import hat_basis
from theorems.lemmas.l2 import l2_triangle
from theorems.lemmas.l2_sums import added, l2_multiple, l2_sum
from theorems.lemmas.paths import factorised, is_path
from theorems.vbkl.lemma_16_non_degenerate import controls_the_norm
from theorems.vbkl.lemma_26_atom_bounds import atom_is_continuous, next_atom
from theorems.vbkl.lemma_30_interpolation_error import in_its_cell
from theorems.vbkl.lemma_31_support_range import support_range
from theorems.vbkl.lemma_32_composed_interpolation import composition_is_stable
from theorems.vbkl.theorem_9_finite_atoms import Setting, finite_atoms, sampling_bound
from verify import (
    INT,
    Claim,
    Count,
    Derivation,
    Known,
    NonNegative,
    Operand,
    Real,
    Sum,
    Term,
    all_of,
    between,
    exists,
    forall,
    function,
    implies,
    indicator,
    integral,
    lift,
    measurable,
    result,
    span,
    witness,
)


def two_errors(setting: Setting, M: Term, m: Term) -> Term:
    """The bracket of (69)."""
    X, nu, _, L = setting
    return atomic_bound(nu, L) * M ** Fraction(-1, 2) + rate(reach(X, L), m)


@dataclass(frozen=True, eq=False)
class Choice:
    """M signs, supports and outer profiles, and a grid of m cells."""

    setting: Setting
    M: Term
    m: Term
    sigma: Term
    a: Term
    g: Term

    @property
    def A(self) -> Term:
        return reach(self.setting[0], self.setting[3])

    @property
    def valid(self) -> Term:
        _, _, Omega, L = self.setting
        lower = each_of(self.M, atoms(Omega, L - 1), self.a)
        return all_of(
            are_signs(self.M, self.sigma), lower, each_of(self.M, PROFILES.ball(1), self.g)
        )

    def first(self, rho: Operand) -> Term:
        """(158)."""
        return superposition(rho, self.M, self.sigma, paths(self.g, self.a))

    def second(self, rho: Operand) -> Term:
        """(68)."""
        return superposition(rho, self.M, self.sigma, coarse_paths(self.g, self.a, self.A, self.m))

    def moves_little(self, rho: Operand) -> Term:
        nu, gap = self.setting[1], self.first(rho) - self.second(rho)
        return in_l2(nu, gap) & (l2_norm(nu, gap) <= rho * rate(self.A, self.m))

    def active(self, j: Term, x: Term) -> Term:
        return Sum(lambda k: indicator(hat(self.A, self.m, k, self.a[j](x)) != 0), 0, self.m)

    def is_local(self, j: Term, x: Term) -> Term:
        """(67) and (70)."""
        A, m, g, s = self.A, self.m, self.g[j], self.a[j](x)
        nodal = interpolate(g, A, m)(s) == nodal_sum(g, A, m, s)
        return all_of(between(-A, s, A), nodal, self.active(j, x) <= 2)

    @property
    def is_sparse(self) -> Term:
        X, _, Omega, L = self.setting
        return all_of(
            each_of(self.M, atoms(Omega, L), paths(self.g, self.a)),
            forall([span(1, self.M), X], self.is_local),
            forall(X, lambda x: Sum(lambda j: self.active(j, x), 1, self.M) <= 2 * self.M),
        )

    def starts_close_to(self, F: Term) -> Term:
        """(157)."""
        nu, gap = self.setting[1], F - self.first(variation_complexity(*self.setting, F))
        return in_l2(nu, gap) & (l2_norm(nu, gap) <= sampling_bound(self.setting, F, self.M))

    def is_within(self, F: Term, bracket: Term) -> Term:
        nu, C = self.setting[1], variation_complexity(*self.setting, F)
        return in_l2(nu, F - self.second(C)) & (l2_norm(nu, F - self.second(C)) <= C * bracket)


def some_choice(setting: Setting, M: Term, m: Term, holds: Callable[[Choice], Term]) -> Term:
    def valid(choice: Choice) -> Term:
        return choice.valid & holds(choice)

    return exists(
        [WEIGHTS, ATOMS, PROFILE_LIST], lambda *parts: valid(Choice(setting, M, m, *parts))
    )


def every_choice(setting: Setting, M: Term, m: Term, holds: Callable[[Choice], Term]) -> Term:
    def valid(choice: Choice) -> Term:
        return implies(choice.valid, holds(choice))

    return forall(
        [WEIGHTS, ATOMS, PROFILE_LIST], lambda *parts: valid(Choice(setting, M, m, *parts))
    )


def two_stage_choice(setting: Setting, F: Term, M: Term, m: Term) -> Term:
    def good(choice: Choice) -> Term:
        close = choice.starts_close_to(F) & choice.is_within(F, two_errors(setting, M, m))
        return close & choice.is_sparse

    return some_choice(setting, M, m, good)


def second_stage(setting: Setting, M: Term, m: Term) -> Term:
    """What holds of every choice: (166) at ρ = 1, and sparsity."""
    each = every_choice(setting, M, m, lambda choice: choice.moves_little(1) & choice.is_sparse)
    return implies(reach(setting[0], setting[3]) > 0, each)


def zero_will_do(setting: Setting, F: Term, bracket: Term) -> Term:
    nu, C = setting[1], variation_complexity(*setting, F)
    return implies(C == 0, same_in_l2(nu, F, ZERO) & (l2_norm(nu, F - ZERO) <= C * bracket))


@result(
    "vbkl.theorem-10",
    "Interpolating the outer profiles of M atoms adds C(F)·√(A_0/2m), with 2M active hats",
    reading=[
        *READING,
        "The atom u_j is g_j∘a_j. The bounds (157) and (166) of the proof are stated too.",
    ],
)
def two_stage(
    X: Domain,
    nu: InputLaw,
    Omega: Directions,
    L: Depth,
    F: Variation,
    M: FewDraws,
    m: Count,
    *,
    signs: OuterSigns,
    supports: Supports,
    profiles: OuterProfiles,
) -> Claim:
    setting = (X, nu, Omega, L)
    C = variation_complexity(*setting, F)
    return Claim(
        given={"compact": compact(Omega)},
        holds={
            "zero": zero_will_do(setting, F, two_errors(setting, M, m)),
            "grid": implies(C > 0, (radius(X) > 0) & (reach(X, L) > 0)),
            "(65)-(70)": implies(C > 0, two_stage_choice(setting, F, M, m)),
            "(166)": second_stage(setting, M, m),
        },
    )


def has_values(p: Derivation, setting: Setting) -> Known:
    """The roots and powers in R_L and A_0 are real."""
    X, nu, _, L = setting
    known = moments(X, nu, 2 ** -(L - 2))
    return p.have(known.claim & (reach(X, L) >= 0), known)


def _one_path(p: Derivation, c: Choice, real: Known) -> tuple[Known, Known, Known]:
    X, nu, Omega, L = c.setting
    A, m = c.A, c.m
    with p.scope():
        j = p.fix("j", span(1, c.M))
        a, g = c.a[j], c.g[j]
        path = p.have(atoms(Omega, L - 1)(a) & PROFILES.ball(1)(g), witness(j))
        atom = p.have(atoms(Omega, L)(paths(c.g, c.a)[j]), next_atom(Omega, L - 1, a, g), path)
        with p.scope():
            x = p.fix("x", Point)
            s, q = a(x), cell(A, m, a(x))
            inside = p.have(
                between(-A, s, A),
                support_range(X, Omega, L, a, x)["range"],
                path,
                real,
                ref="(161)",
            )
            basis, known = hat_basis(A, m, g, s), [inside, path, real]
            placed = between(0, q, m - 1) & between(knot(A, m, q), s, knot(A, m, q + 1))
            p.have(placed, in_its_cell(A, m, g, s), known, ref="(168)")
            nodal = p.have(basis["nodal"].claim, basis["nodal"], known, ref="(169)")
            p.have(basis["inactive"].claim, basis["inactive"], known, ref="(170)")
            p.have(basis["two terms"].claim, basis["two terms"], known, ref="(171)")
            local = p.have(c.is_local(j, x), nodal, basis["count"], known)
        gap = paths(c.g, c.a)[j] - coarse_paths(c.g, c.a, A, m)[j]
        borel = p.have(measurable(nu, a), atom_is_continuous(X, nu, Omega, L - 1, a), path)
        first = p.have(
            in_l2(nu, gap) & (l2_norm(nu, gap) <= rate(A, m) * norm(g)),
            [composition_is_stable(nu, A, m, a, g), inside, borel, path, real],
            ref="(163a)",
        )
        positive = p.have(rate(A, m) > 0)
        second = p.have(rate(A, m) * norm(g) <= rate(A, m), positive, path, real, ref="(163b)")
        return atom, local, p.have(in_l2(nu, gap) & (l2_norm(nu, gap) <= rate(A, m)), first, second)


def _second_stage(p: Derivation, c: Choice, rho: Term, each: Known, real: Known) -> Known:
    nu, M, sigma, r = c.setting[1], c.M, c.sigma, rate(c.A, c.m)
    fine, coarse = paths(c.g, c.a), coarse_paths(c.g, c.a, c.A, c.m)
    gaps = function(INT, lambda j: fine[j] - coarse[j])
    signed, whole = function(INT, lambda j: sigma[j] * gaps[j]), c.first(rho) - c.second(rho)
    with p.scope():
        x = p.fix("x", POINT)
        linear = weighted(M, sigma, fine)(x) - weighted(M, sigma, coarse)(x) == added(signed, M)(x)
        pointwise = p.have(
            whole(x) == rho / M * added(signed, M)(x), p.have(linear, lift), real, ref="(165)"
        )
    combined = rho / M * added(signed, M)
    p.have(
        l2_norm(nu, whole) == l2_norm(nu, combined),
        p.have(whole == combined, pointwise),
        real,
        ref="(166a)",
    )
    with p.scope():
        j = p.fix("j", span(1, M))
        term = p.have(
            in_l2(nu, signed[j]) & (l2_norm(nu, signed[j]) == abs(sigma[j]) * l2_norm(nu, gaps[j])),
            [l2_multiple(nu, signed[j], sigma[j], gaps[j]), each(j)],
        )
        unit = p.have(abs(sigma[j]) == 1, witness(j))
    with p.scope():
        u, v = p.fix("u", Real), p.fix("v", Real)
        grows = p.have((abs(rho / M) == rho / M) & implies(u <= v, rho / M * u <= rho / M * v))
    size, norms = l2_norm(nu, added(signed, M)), Sum(lambda j: l2_norm(nu, signed[j]), 1, M)
    weights = Sum(lambda j: abs(sigma[j]) * l2_norm(nu, gaps[j]), 1, M)
    plain, bounds = Sum(lambda j: l2_norm(nu, gaps[j]), 1, M), Sum(lambda _: r, 1, M)
    triangle = p.have(
        in_l2(nu, added(signed, M)) & (size <= weights),
        [l2_sum(nu, M, signed, signed[1]), term, term(1), p.have(norms == weights, lift, term)],
    )
    chain = [
        p.have(
            in_l2(nu, whole) & (l2_norm(nu, whole) <= rho / M * weights),
            [l2_multiple(nu, whole, rho / M, added(signed, M)), pointwise, triangle],
            [grows(size, weights), real],
            ref="(166b)",
        ),
        p.have(
            rho / M * weights == rho / M * plain,
            p.have(weights == plain, lift, unit),
            real,
            ref="(166c)",
        ),
        p.have(
            rho / M * plain <= rho / M * bounds,
            [p.have(plain <= bounds, lift, each), grows(plain, bounds), real],
            ref="(166d)",
        ),
        p.have(rho / M * bounds == rho * r, real, ref="(166e)"),
    ]
    return p.have(c.moves_little(rho), chain)


def _has_a_grid(p: Derivation, setting: Setting, F: Term, real: Known) -> Known:
    X, nu, _, L = setting
    with p.scope():
        p.assume(radius(X) <= 0)
        with p.scope():
            x = p.fix("x", Point)
            origin = p.have(length(x) ** 2 ** -(L - 2) == 0, within_the_radius(X)["radius"])
        null = p.have(integral(nu, lambda x: length(x) ** 2 ** -(L - 2)) == 0, lift, origin)
        trivial = p.have(
            variation_complexity(*setting, F) <= 0,
            [p.have(atomic_bound(nu, L) == 0, null), controls_the_norm(*setting, F)],
            not_null(*setting, F)["norm"],
        )
    return p.have(
        implies(variation_complexity(*setting, F) > 0, (radius(X) > 0) & (reach(X, L) > 0)), trivial
    )


@two_stage.derivation
def _(p: Derivation, X: Term, nu: Term, Omega: Term, L: Term, F: Term, M: Term, m: Term) -> None:
    setting, bracket = (X, nu, Omega, L), two_errors((X, nu, Omega, L), M, m)
    C, A = p.let("C", variation_complexity(*setting, F)), p.let("A0", reach(X, L))
    real, theorem_9 = has_values(p, setting), finite_atoms(*setting, F, M)
    grid = _has_a_grid(p, setting, F, real)
    with p.scope():
        p.assume(A > 0)
        parts = p.fix("sigma", OuterSigns), p.fix("a", Supports), p.fix("g", OuterProfiles)
        c = Choice(setting, M, m, *parts)
        atom, local, each = _one_path(p, c, real)
        with p.scope():
            x = p.fix("x", Point)
            few = p.have(
                Sum(lambda j: c.active(j, x), 1, M) <= Sum(lambda _: 2, 1, M), lift, local(x=x)
            )
            count = p.have(Sum(lambda j: c.active(j, x), 1, M) <= 2 * M, few)
        sparse = p.have(
            c.is_sparse, atom, p.have(forall([span(1, M), X], c.is_local), local), count
        )
        with p.scope():
            moves = _second_stage(p, c, p.fix("rho", NonNegative), each, real)
        always = p.have(c.moves_little(1) & c.is_sparse, moves(1), sparse)
        with p.scope():
            p.assume((C > 0) & c.starts_close_to(F))
            first, second, error = F - c.first(C), c.first(C) - c.second(C), F - c.second(C)
            sizes, summed = (
                l2_norm(nu, first) + l2_norm(nu, second),
                sampling_bound(setting, F, M) + C * rate(A, m),
            )
            within = p.have(
                c.is_within(F, bracket),
                p.have(
                    in_l2(nu, error) & (l2_norm(nu, error) <= sizes),
                    [l2_triangle(nu, error, 1, first, 1, second), moves(C), real],
                    ref="(167a)",
                ),
                p.have(sizes <= summed, moves(C), real, ref="(167b)"),
                p.have(summed == C * bracket, real, ref="(167c)"),
            )
    with p.scope():
        p.assume(C > 0)
        u, with_signs = p.obtain("u", theorem_9["(61)"])
        sigma, chosen = p.obtain("sigma", with_signs)
        factors = factorised(Omega, L, span(1, M), u)
        a, with_profiles = p.obtain("a", factors, chosen)
        g, factored = p.obtain("g", with_profiles)
        c = Choice(setting, M, m, sigma, a, g)
        with p.scope():
            j = p.fix("j", span(1, M))
            path = p.have(
                is_path(Omega, L, u[j], a[j], g[j]), factored, witness(j), ref="(159), (160)"
            )
        with p.scope():
            x = p.fix("x", POINT)
            same = p.have(
                weighted(M, sigma, u)(x) == weighted(M, sigma, paths(g, a))(x), lift, path
            )
        equal = p.have(F - superposition(C, M, sigma, u) == F - c.first(C), same)
        close = p.have(c.starts_close_to(F), equal, chosen, real, ref="(157), (158)")
        valid = p.have(c.valid, path, chosen)
        found = p.have(
            two_stage_choice(setting, F, M, m),
            [valid, close, grid, within(sigma, a, g), sparse(sigma, a, g), witness(sigma, a, g)],
        )
    p.conclude(
        p.have(zero_will_do(setting, F, bracket), theorem_9["zero"]),
        [grid, found, p.have(second_stage(setting, M, m), always), real],
    )


def obtain_choice(
    p: Derivation, setting: Setting, F: Term, M: Term, m: Term
) -> tuple[Choice, Known]:
    """The approximant that the theorem provides, where the complexity is positive."""
    sigma, rest = p.obtain("sigma", two_stage(*setting, F, M, m)["(65)-(70)"])
    a, rest = p.obtain("a", rest)
    g, good = p.obtain("g", rest)
    return Choice(setting, M, m, sigma, a, g), good
