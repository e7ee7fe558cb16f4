"""Remark 3: an architecture that follows one path is an atom, and one that mixes need not be."""

import random
from fractions import Fraction
from typing import Annotated, Any

from theorems.facts.euclid import (
    FUNCTION,
    POINT,
    PointSet,
    as_point,
    basis,
    compact,
    dot,
    euclidean,
    length,
    length_squared,
    orthonormal_basis,
)
from theorems.facts.l2 import in_l2
from theorems.facts.probability import VECTOR
from theorems.facts.rkhs import same_function, sections
from theorems.facts.samples import listed, listed_are_compact
from theorems.facts.signed import barycentre, is_l2_integral, signed_measures, signed_on
from theorems.kinds.architecture import (
    SETTING,
    Admissible,
    Design,
    Dimension,
    InputSet,
    UnitVectors,
    Width,
    admissible,
    any_architecture,
    directions,
    entering,
    hidden,
    mix,
    mixing,
    output,
    profiles,
    readout,
    supports,
    within_the_ball,
)
from theorems.kinds.atoms import Depth, atoms
from theorems.kinds.brownian import PROFILES, REALS, brownian, compose
from theorems.kinds.chaos import balls, space_of
from theorems.kinds.domain import linear
from theorems.kinds.grid import Cells, Grid, Knots, grid, grid_profiles, half_width, on_grid
from theorems.kinds.hulls import agree_on, measures_within, variation_hull
from theorems.kinds.variation import InputLaw, radius, variation_complexity, variation_space
from theorems.lemmas.brownian import brownian_is_a_kernel, profile_bounds
from theorems.lemmas.grid import nodal_values
from theorems.lemmas.l2 import l2_pointwise
from theorems.lemmas.network import constraints
from theorems.lemmas.tuples import linear_atoms, plain_is_admissible, plain_tuple
from theorems.lemmas.variation import barycentre_bounds, represented_by
from theorems.vbkl.lemma_26_atom_bounds import next_atom
from verify import (
    INT,
    REAL,
    Claim,
    Count,
    Derivation,
    Draw,
    Explorable,
    Index,
    Known,
    Operand,
    Positive,
    Sum,
    Term,
    Undecided,
    Vector,
    all_of,
    arrow,
    definition,
    exists,
    forall,
    function,
    implies,
    indicator,
    interval,
    ladders,
    last_term,
    lemma,
    lift,
    nonempty,
    number,
    one_term,
    range_as_a_set,
    result,
    set_of,
    span,
    subset,
    such_that,
    using,
    witness,
)


def only(m: Term, row: Term, k: Term) -> Term:
    return forall(span(1, m), lambda i: (i == k) | (row[i] == 0))


def selects(m: Term, row: Term) -> Term:
    return exists(span(1, m), lambda k: only(m, row, k))


def follows_a_path(L: Term, m: Term, theta: Term) -> Term:
    rows = forall([span(2, L - 2), span(1, m)], lambda r, j: selects(m, mixing(theta)(r, j)))
    return rows & selects(m, readout(theta))


def _paths(Omega: Any, L: int, m: int, G: int, t: Any) -> Any:
    if supports.evaluate(Omega, L, m, G, t) is NotImplemented:  # type: ignore[misc]
        return NotImplemented
    draws = (
        Draw(lambda stream=stream: Fraction(stream.randrange(17), 16))
        for stream in map(random.Random, range(2))
    )  # type: ignore[misc]
    found = [any_architecture(draw, Omega, L, m, G, t, path=True).as_atom() for draw in draws]
    offered = [ladders.Atom(as_point(u.direction), u.profiles) for u in found if u]

    def contains(a: Any) -> bool:
        if a not in offered:
            raise Undecided("only the atoms of sampled paths are known to be in the class")
        return True

    return Explorable(contains, offered)


@definition(
    "The supports whose rows each select one unit",
    evaluate=_paths,
    text="𝒜path",
    latex=r"\mathcal{A}_{\mathrm{path}}",
)
def path_supports(Omega: PointSet, L: Depth, m: Width, G: Cells, t: Knots) -> Term:
    def computed(a: Term) -> Term:
        return exists(
            admissible(Omega, L, m, G, t),
            lambda theta: follows_a_path(L, m, theta) & (a == output(L, m, theta)),
        )

    return such_that(FUNCTION, computed)


@lemma("selected-entry", "A row with one non-zero entry picks that entry")
def selected(
    m: Width,
    row: Annotated[Vector, using(n="m")],
    z: Annotated[Vector, using(n="m")],
    k: Annotated[Index, using(n="m")],
) -> Claim:
    return Claim(
        given={"one entry": only(m, row, k)},
        holds=(mix(m, row, z) == row[k] * z[k]) & (Sum(abs(row), 1, m) == abs(row[k])),
    )


@selected.derivation
def _(p: Derivation, m: Term, row: Term, z: Term, k: Term) -> None:
    steps = []
    for f in (row * z, abs(row)):
        alone = function(INT, lambda i, f=f: indicator(i == k) * f[i])
        same = p.have(Sum(f, 1, m) == Sum(alone, 1, m), lift)
        steps.append(
            p.have(
                Sum(f, 1, m) == f[k], same, range_as_a_set(alone, 1, m), one_term(f, span(1, m), k)
            )
        )
    p.conclude(steps)


@lemma("path-is-an-atom", "The output of an admissible tuple that follows one path is an atom")
def path_is_an_atom(
    L: Depth, d: Dimension, X: InputSet, Omega: UnitVectors, m: Width, G: Cells, t: Grid
) -> Claim:
    return Claim(holds=subset(path_supports(Omega, L, m, G, t), atoms(Omega, L - 1)))


def _equal(p: Derivation, f: Term, g: Term, *by: Any) -> Known:
    """Two functions are equal, point by point."""
    with p.scope():
        x = p.fix("x", POINT)
        each = p.have(f(x) == g(x), *by)
    return p.have(f == g, each)


def _scaled_atoms(p: Derivation, Omega: Term) -> Known:
    """For l ≥ 2, u and c: an atom times a number in [-1, 1] is an atom."""
    with p.scope():
        l, u = p.fix("l", Depth), p.fix("u", FUNCTION)
        c = p.fix("c", interval(-1, 1))
        p.assume(atoms(Omega, l)(u))
        parts = exists([atoms(Omega, l - 1), PROFILES.ball(1)], lambda v, g: u == compose(g, v))
        v, rest = p.obtain("v", p.have(parts, atoms))
        g, split = p.obtain("g", rest)
        small = p.have(PROFILES.ball(1)(c * g), split)
        same = p.have(c * u == compose(c * g, v), split)
        return p.have(atoms(Omega, l)(c * u), next_atom(Omega, l - 1, v, c * g), small, same, split)


@path_is_an_atom.derivation
def _(p: Derivation, L: Term, d: Term, X: Term, Omega: Term, m: Term, G: Term, t: Term) -> None:
    design, scaled = Design(L, d, X, Omega, m, G, t), _scaled_atoms(p, Omega)
    first_layer = linear_atoms(p, Omega)
    with p.scope():
        theta = p.fix("theta", Admissible)
        p.assume(follows_a_path(L, m, theta))

        def unit(r: Operand, j: Operand) -> Term:
            return function(POINT, lambda x: hidden(m, theta, r, j, x))

        def layer(r: Term) -> Term:
            return forall(span(1, m), lambda j: atoms(Omega, r + 1)(unit(r, j)))

        def mixture(r: Term, row: Term) -> Term:
            return function(POINT, lambda x: mix(m, row, lambda k: hidden(m, theta, r, k, x)))

        with p.scope():
            r, row, k = p.fix("r", Count), p.fix("row", VECTOR), p.fix("k", span(1, m))
            p.assume(layer(r) & within_the_ball(m, row) & only(m, row, k))
            with p.scope():
                x = p.fix("x", POINT)
                value = p.have(
                    mixture(r, row)(x) == row[k] * unit(r, k)(x),
                    selected(m, row, lambda i: unit(r, i)(x), k),
                )
            weight = p.have(abs(row[k]) <= 1, selected(m, row, row, k))
            same = p.have(mixture(r, row) == row[k] * unit(r, k), value)
            picked = p.have(
                atoms(Omega, r + 1)(mixture(r, row)),
                same,
                weight,
                scaled(r + 1, unit(r, k), row[k]),
                witness(k),
            )
        with p.scope():
            j = p.fix("j", span(1, m))
            omega = directions(theta)[j]
            same = _equal(p, unit(0, j), linear(omega), hidden)
            start = p.have(
                atoms(Omega, 1)(unit(0, j)),
                same,
                first_layer(omega),
                constraints(*design, theta, 1, j)["direction"],
            )
        with p.scope():
            r = p.fix("r", span(0, L - 3))
            below = p.assume(layer(r))
            j = p.fix("j", span(1, m))
            row, q, rules = (
                mixing(theta)(r + 1, j),
                profiles(theta)(r + 1, j),
                constraints(*design, theta, r + 1, j),
            )
            v = function(POINT, lambda x: entering(m, theta, r + 1, j, x))
            with p.scope():
                p.assume(r == 0)
                direct = p.have(atoms(Omega, r + 1)(v), p.have(v == unit(r, j)), below(j))
            with p.scope():
                p.assume(r >= 1)
                k, one = p.obtain("k", p.have(selects(m, row), witness(r + 1, j)))
                mixed_ = p.have(
                    atoms(Omega, r + 1)(mixture(r, row)), picked(r, row, k), one, rules["row"]
                )
                through = p.have(atoms(Omega, r + 1)(v), p.have(v == mixture(r, row)), mixed_)
            same = _equal(p, unit(r + 1, j), compose(q, v), hidden)
            step = p.have(
                atoms(Omega, r + 2)(unit(r + 1, j)),
                next_atom(Omega, r + 1, v, q),
                direct,
                through,
                same,
                rules["profile"],
            )
        last = p.have(
            layer(L - 2), p.induct(lambda r: implies(r <= L - 2, layer(r)), 0, start, step)(L - 2)
        )
        a, beta = output(L, m, theta), readout(theta)
        with p.scope():
            p.assume(L == 2)
            shallow = p.have(
                atoms(Omega, L - 1)(a), _equal(p, a, unit(0, 1), output, hidden), start(1)
            )
        with p.scope():
            p.assume(L >= 3)
            k, one = p.obtain("k", p.have(selects(m, beta)))
            read = p.have(
                atoms(Omega, L - 1)(mixture(L - 2, beta)),
                picked(L - 2, beta, k),
                one,
                last,
                constraints(*design, theta, 1, 1)["readout"],
            )
            deep = p.have(atoms(Omega, L - 1)(a), p.have(a == mixture(L - 2, beta), output), read)
        atom = p.have(atoms(Omega, L - 1)(a), shallow, deep)
    with p.scope():
        a = p.fix("a", path_supports(Omega, L, m, G, t))
        computed = exists(
            design.tuples, lambda theta: follows_a_path(L, m, theta) & (a == output(L, m, theta))
        )
        theta, source = p.obtain("θ", p.have(computed, path_supports))
        each = p.have(atoms(Omega, L - 1)(a), atom(theta), source)
    p.conclude(subset, each)


def escapes(X: Term, Omega: Term, t: Term) -> Term:
    """At depth 3, width 2 and G = 2, some support differs on X from every atom of depth 2."""
    plane = euclidean(2)
    setting = all_of(
        compact(X),
        forall(X, lambda x: plane(x)),
        nonempty(Omega),
        forall(Omega, lambda w: (length(w) == 1) & plane(w)),
        grid(2, t),
        t[0] == -half_width(X),
        t[2] == half_width(X),
    )
    return setting & exists(
        supports(Omega, 3, 2, 2, t), lambda a: forall(atoms(Omega, 2), lambda u: ~agree_on(X, a, u))
    )


def _two_axes(p: Derivation, claim: Term) -> Known:
    """On X = Ω = {e₁, e₂}, the mean of two ramps vanishes nowhere, but every atom does somewhere."""
    e = function(INT, basis)
    X, t, half, g = (
        listed(2, e),
        function(INT, lambda j: j - 1),
        function(INT, lambda _: Fraction(1, 2)),
        brownian(1),
    )
    q = on_grid(2, t, g)
    design, theta = (
        Design(number(3), number(2), X, X, number(2), number(2), t),
        plain_tuple(e, q, half),
    )
    with p.scope():
        j = p.fix("j", span(1, 2))
        axes = p.have(X(e[j]), listed, witness(j))
    chosen = p.have(forall(span(1, 2), lambda j: X(e[j])), axes)
    members_ = p.have(X(e[1]) & X(e[2]), axes(1), axes(2))
    products = [orthonormal_basis(i, j) for i in (1, 2) for j in (1, 2)]
    with p.scope():
        x = p.fix("x", X)
        axis = p.have((x == e[1]) | (x == e[2]), listed)
        unit = p.have(length(x) == 1, axis, products, length_squared(x))
        with p.scope():
            i = p.fix("i", INT)
            beyond = p.have(
                implies(i > 2, dot(x, basis(i)) == 0),
                axis,
                orthonormal_basis(1, i),
                orthonormal_basis(2, i),
            )
        plane = p.have(euclidean(2)(x), euclidean, beyond)
    inhabited_ = p.have(nonempty(X), nonempty, members_, witness(e[1]))
    reach = p.have(half_width(X) == 1, p.have(radius(X) <= 1, lift, unit, inhabited_))
    setting = [
        p.have(compact(X), listed_are_compact(2, e)),
        inhabited_,
        reach,
        members_,
        p.have(forall(X, lambda x: euclidean(2)(x)), plane),
        p.have(forall(X, lambda w: (length(w) == 1) & euclidean(2)(w)), unit, plane),
        p.have(grid(2, t), grid, witness(1)),
    ]
    ramp = p.have(
        grid_profiles(2, t)(q),
        grid_profiles,
        witness(g),
        sections(REALS, brownian, 1),
        brownian_is_a_kernel,
    )
    nodes = p.have(
        (q(0) == 0) & (q(1) == 1),
        nodal_values(2, t, g, g)["kept"],
        setting[-1],
        witness(1),
        witness(2),
    )
    plain = plain_is_admissible(*design, e, q, half)
    built = p.have(plain.claim, plain, setting, ramp, chosen)
    a = output(3, 2, theta)
    member = p.have(design.supports(a), supports, built, witness(theta))
    with p.scope():
        x, j = p.fix("x", POINT), p.fix("j", span(1, 2))
        layer = p.have(
            readout(theta)[j] * hidden(2, theta, 1, j, x) == q(dot(e[j], x)) / 2,
            hidden,
            p.have(hidden(2, theta, 0, j, x) == dot(e[j], x), hidden, built, witness(j)),
            built,
            witness(j),
        )
    values = [
        p.have(
            a(e[i]) == Fraction(1, 2),
            output,
            layer(e[i], 1),
            layer(e[i], 2),
            products,
            nodes,
            unrolled(lambda j, i=i: readout(theta)[j] * hidden(2, theta, 1, j, e[i])),
        )
        for i in (1, 2)
    ]
    with p.scope():
        u = p.fix("u", atoms(X, 2))
        v, rest = p.obtain(
            "v",
            p.have(exists([atoms(X, 1), PROFILES.ball(1)], lambda v, g: u == compose(g, v)), atoms),
        )
        h, split = p.obtain("g", rest)
        with p.scope():
            w = p.fix("w", atoms(X, 1))
            omega, source = p.obtain(
                "ω", p.have(exists(X, lambda omega: w == linear(omega)), atoms)
            )
            flat = p.have(
                (w(e[1]) == 0) | (w(e[2]) == 0),
                source,
                axis(omega),
                products,
                witness(e[1]),
                witness(e[2]),
            )
        vanishes = p.have(
            (u(e[1]) == 0) | (u(e[2]) == 0),
            flat(v),
            split,
            profile_bounds(h, 0, 0)["anchor"],
            witness(e[1]),
            witness(e[2]),
        )
        differs = p.have(
            ~agree_on(X, a, u), vanishes, values, members_, witness(e[1]), witness(e[2])
        )
    found = p.have(
        escapes(X, X, t),
        setting,
        member,
        p.have(forall(atoms(X, 2), lambda u: ~agree_on(X, a, u)), differs),
        witness(a),
    )
    return p.have(claim, found, witness(X, X, t))


def unrolled(f: Any) -> list[Any]:
    """A sum from 1 to 2, term by term."""
    return [last_term(f, 1, high) for high in (2, 1, 0)]


@result(
    "vbkl.remark-3",
    "Path-only architectures are atoms; mixed ones need not be",
    reading=[
        SETTING,
        "A row selects a coordinate if its other entries are 0; the selected weight may be any that the constraints allow.",
        "Functions that agree on X are the same. So the path dictionary is inside U_L if each member agrees on X with an atom in it, and its hull is taken over those atoms.",
        "V_R, which the paper does not define, is the set of F with variation complexity at most R.",
    ],
)
def paths_are_atoms(
    L: Depth,
    d: Dimension,
    X: InputSet,
    Omega: UnitVectors,
    m: Width,
    G: Cells,
    t: Grid,
    R: Positive,
    nu: InputLaw,
) -> Claim:
    A = path_supports(Omega, L, m, G, t)
    D, setting = path_atoms(X, Omega, L, A), (X, nu, Omega, L)
    return Claim(
        holds={
            "supports": subset(A, atoms(Omega, L - 1)),
            "dictionary": forall(balls(X, A, 1), lambda f: exists(D, lambda u: agree_on(X, f, u))),
            "hull": forall(
                variation_hull(X, D, R),
                lambda F: variation_space(*setting)(F) & (variation_complexity(*setting, F) <= R),
            ),
            "not in general": exists([set_of(POINT), set_of(POINT), arrow(INT, REAL)], escapes),
        }
    )


def path_atoms(X: Term, Omega: Term, L: Term, A: Term) -> Term:
    return such_that(FUNCTION, lambda u: balls(X, A, 1)(u) & atoms(Omega, L)(u))


@paths_are_atoms.derivation
def _(
    p: Derivation,
    L: Term,
    d: Term,
    X: Term,
    Omega: Term,
    m: Term,
    G: Term,
    t: Term,
    R: Term,
    nu: Term,
) -> None:
    design, A = Design(L, d, X, Omega, m, G, t), path_supports(Omega, L, m, G, t)
    D, U, setting, part = (
        path_atoms(X, Omega, L, A),
        atoms(Omega, L),
        (X, nu, Omega, L),
        paths_are_atoms(*design, R, nu),
    )
    inside = p.have(part["supports"].claim, path_is_an_atom(*design))
    with p.scope():
        a = p.fix("a", A)
        H, below = space_of(X, a), p.have(atoms(Omega, L - 1)(a), inside, subset, witness(a))
        f = p.fix("f", H.ball(1))
        g, source = p.obtain(
            "g",
            p.admit(
                exists(PROFILES.ball(1), lambda g: agree_on(X, f, compose(g, a))),
                "this is Lemma 18",
            ),
        )
        u = compose(g, a)
        held = p.have(H.ball(1)(u), same_function(X, H.k, f, u), source)
        atom = p.have(
            D(u),
            p.have(balls(X, A, 1)(u), balls, held, witness(a)),
            next_atom(Omega, L - 1, a, g),
            below,
            source,
        )
        found = p.have(exists(D, lambda u: agree_on(X, f, u)), atom, source, witness(u))
    with p.scope():
        f = p.fix("f", balls(X, A, 1))
        a, held = p.obtain("a", p.have(exists(A, lambda a: space_of(X, a).ball(1)(f)), balls))
        outer = p.have(exists(D, lambda u: agree_on(X, f, u)), found(a, f), held)
    with p.scope():
        mu, F = p.fix("mu", measures_within(X, D, R)), p.fix("F", FUNCTION)
        p.assume(agree_on(X, F, barycentre(mu)))
        on_atoms = p.have(signed_measures(X, U)(mu), signed_measures, signed_on)
        integral_ = p.have(
            is_l2_integral(nu, mu, barycentre(mu)),
            barycentre_bounds(*setting, mu)["integral"],
            on_atoms,
        )
        same = (
            l2_pointwise(nu, barycentre(mu), F),
            p.have(in_l2(nu, barycentre(mu)), integral_, is_l2_integral),
        )
        member = p.have(
            variation_space(*setting)(F) & (variation_complexity(*setting, F) <= R),
            represented_by(*setting, mu, F),
            on_atoms,
            same,
        )
    with p.scope():
        F = p.fix("F", variation_hull(X, D, R))
        mu, source = p.obtain(
            "μ",
            p.have(
                exists(measures_within(X, D, R), lambda mu: agree_on(X, F, barycentre(mu))),
                variation_hull,
            ),
        )
        hull = p.have(
            variation_space(*setting)(F) & (variation_complexity(*setting, F) <= R),
            member(mu, F),
            source,
        )
    p.conclude(
        inside,
        p.have(part["dictionary"].claim, outer),
        p.have(part["hull"].claim, hull),
        _two_axes(p, part["not in general"].claim),
    )
