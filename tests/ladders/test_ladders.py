"""Finite ladders, their normalisation, and the bounds on the complexities."""

import pickle
import random
from fractions import Fraction as F
from itertools import product

import pytest

from verify import ladders as L
from verify.reals import Undecided, precision, sqrt

seeds = pytest.mark.parametrize("seed", range(12))
TINY = F(1, 10**30)


@pytest.fixture(autouse=True)
def high_precision():
    with precision():
        yield


def integers(rng, n):
    return [rng.randint(-2, 2) for _ in range(n)]


def random_domain(rng):
    dimension = rng.randint(1, 3)
    return [(1,), *(tuple(integers(rng, dimension)) for _ in range(rng.randint(0, 3)))]


def random_ladder(rng, domain, depth):
    sizes = [rng.randint(1, 3) for _ in range(depth - 1)]
    levels = [([F(1, k)] * k, [integers(rng, len(domain)) for _ in range(k)]) for k in sizes]
    return L.rational_canonical_ladder(domain, levels)


def gram_norm(ladder, f, domain, l=None):
    return L.rkhs_norm_squared(L.gram(ladder.kernel(l), domain), [f(x) for x in domain])


def test_kernels_follow_the_definition():
    level = L.Level((F(1, 4), F(3, 4)), (L.Linear((1, 0)), L.Linear((0, 1))))
    ladder = L.Ladder([level])
    assert ladder.depth == 2
    assert ladder.kernel(0)((1, 2), (3, 4, 5)) == 11
    assert ladder.kernel(1)((1, 2), (3, 4)) == F(1, 4) + F(3, 2)
    assert type(ladder.kernel(1)((1.0, 2.0), (3, 4))) is float
    assert ladder.norm_squared(lambda x: 1, [(0, 0)]) is None


@pytest.mark.parametrize("seed", range(60))
def test_rational_ladders_have_norms_of_exactly_one(seed):
    rng = random.Random(seed)
    domain = random_domain(rng)
    ladder = random_ladder(rng, domain, 2 + seed % 3)
    assert ladder.depth == 2 + seed % 3 and ladder.is_canonical(domain)
    for l, level in enumerate(ladder.levels):
        assert all(gram_norm(ladder, u, domain, l) == 1 for u in level.functions)
    f = L.Expansion(ladder, domain, integers(rng, len(domain)))
    assert isinstance(f.norm_squared, F) and f.norm_squared == gram_norm(ladder, f, domain)


def test_rational_ladders_stay_near_what_was_asked():
    ladder = L.rational_canonical_ladder([(1, 0), (0, 1)], [((1,), [(1, 1)])])
    direction = ladder.levels[0].functions[0].direction
    assert list(map(float, direction)) == pytest.approx([0.5**0.5] * 2, abs=0.01)


def test_a_level_of_rank_one_does_not_end_the_construction():
    # The direction (4, 4, 7) / 9 takes the one value 4/9 on this domain, a perfect square.
    domain = [(1, 0, 0), (0, 1, 0), (0, 0, F(4, 7))]
    first = ((1,), [(4, 4, F(49, 4))])
    ladder = L.rational_canonical_ladder(domain, [first, *[((1,), [(1, 0, 0)])] * 3])
    assert ladder.levels[0].functions[0] == L.Linear((F(4, 9), F(4, 9), F(7, 9)))
    assert ladder.is_canonical(domain)


def test_normalised_expansions_certify_irrational_ladders():
    domain, ladder = [(1, 1), (2, -1)], L.Ladder()
    for _ in range(3):
        unit = L.Normalised(L.Expansion(ladder, domain, (1, 2)))
        assert abs(gram_norm(ladder, unit, domain) - 1) < TINY
        other = L.Normalised(L.Expansion(ladder, domain, (3, -1)))
        ladder = ladder.then(L.Level((F(1, 2), F(1, 2)), (unit, other)))
    assert ladder.is_canonical(domain)
    with pytest.raises(Undecided):
        gram_norm(ladder, unit, domain * 2)


def test_remembered_values_follow_the_precision_and_are_not_pickled():
    unit = L.Normalised(L.Expansion(L.Ladder(), [(1, 1)], [1]))
    ladder = L.Ladder([L.Level((1,), (unit,))])
    with precision(30):
        ladder.kernel()((1,), (1,))
    assert abs(ladder.kernel()((1,), (1,)) - sqrt(F(1, 2))) < TINY
    assert type(ladder.kernel()((1.0,), (1.0,))) is float
    assert pickle.loads(pickle.dumps(ladder)) == ladder


@seeds
def test_mixtures_average_kernels_and_can_be_normalised(seed):
    rng = random.Random(seed)
    domain = random_domain(rng)
    a, b = (random_ladder(rng, domain, 3) for _ in range(2))
    mixed = L.mixture([a, b], [F(1, 3), F(2, 3)])
    x, y = domain[0], domain[-1]
    assert mixed.kernel()(x, y) == (a.kernel()(x, y) + 2 * b.kernel()(x, y)) / 3
    canonical = L.CanonicalLadder(mixed, domain)
    floats = [tuple(map(float, x)) for x in domain]
    for l, level in enumerate(canonical.normalised.levels):
        gram = [list(map(float, row)) for row in canonical.gram(l)]
        for u in level.functions:
            assert L.rkhs_norm_squared(gram, [float(u(x)) for x in domain]) == pytest.approx(1)
    f = L.Expansion(a, domain, integers(rng, len(domain)))
    in_floats = L.CanonicalLadder(mixed, floats).norm_squared(f)
    assert in_floats == pytest.approx(float(canonical.norm_squared(f)))
    assert L.CanonicalLadder(a, domain).norm_squared(f) == f.norm_squared


def test_moving_to_the_sphere_keeps_the_kernel():
    domain = [(1, 2), (-3, 1), (2, 2)]
    functions = (L.Linear((0, 0)), L.Linear((0, 1)), L.Linear((F(6, 5), F(8, 5))))
    ladder = L.Ladder([L.Level((F(1, 4), F(1, 2), F(1, 4)), functions)])
    moved = L.move_to_sphere(ladder, domain)
    assert L.first_moment(ladder, 0, domain) == 1
    assert moved.is_canonical(domain) and not ladder.is_canonical(domain)
    assert moved.gram(domain) == ladder.gram(domain)
    with pytest.raises(ValueError, match="first moment"):
        L.move_to_sphere(L.Ladder([L.Level((1,), functions[2:])]), domain)


@pytest.mark.parametrize("depth", (2, 3, 4))
def test_an_extremal_atom_has_complexity_one(depth):
    domain = [(256,), (-3,), (256,), (0,)]
    u = L.holder_extremal((256,), (0,), depth)
    assert L.CanonicalLadder(L.dirac_ladder(u), domain).norm_squared(u) == 1
    for bounds in (L.bkl_complexity_bounds, L.variation_complexity_bounds):
        lower, upper = bounds(u, domain, depth)
        assert abs(lower - 1) < TINY and abs(upper - 1) < TINY


def test_path_complexity_is_the_best_inner_profile():
    domain, f = [(1,), (3,)], {(1,): 2, (3,): 1}.get
    costs = []
    for k in range(1, 200):
        first, second = (k / 200) ** 0.5, (2 * (1 - k / 200)) ** 0.5
        costs.append(L.pullback_norm_squared((first, first + second), (2, 1)) ** 0.5)
    best = float(L.path_complexity(f, domain, (5,), 3))
    assert best <= min(costs) < best + 1e-4
    assert L.path_complexity(f, domain, (0, 1), 3) is None


@seeds
def test_bounds_enclose_real_representations(seed):
    rng = random.Random(seed)
    domain, depth = random_domain(rng), 2 + seed % 2
    ladder = random_ladder(rng, domain, depth)
    f = L.Expansion(ladder, domain, integers(rng, len(domain)))
    lower, upper = L.bkl_complexity_bounds(f, domain, depth, [ladder])
    assert lower <= upper + TINY and upper <= f.norm + TINY
    floats = L.bkl_complexity_bounds(f, [tuple(map(float, x)) for x in domain], depth)
    assert floats.lower == pytest.approx(float(lower))


def test_the_linear_program_improves_the_upper_bound():
    domain = list(product((0, F(1, 100), F(1, 2), 1), repeat=2))
    atoms = [L.Atom(w, [L.ramp(F(1, 100), F(1, 10))]) for w in [(1, 0), (0, 1)]]
    measure = L.AtomicMeasure((10, -10), atoms)
    alone = L.variation_complexity_bounds(measure.__call__, domain, 2)
    helped = L.variation_complexity_bounds(measure.__call__, domain, 2, atoms)
    assert helped.lower <= helped.upper == 20 < alone.upper


def test_bounds_on_irrational_and_impossible_values():
    lower, upper = L.bkl_complexity_bounds(lambda x: sqrt(2), [(1, 0), (1, 1)], 2)
    assert abs(lower - sqrt(2)) < TINY and upper < 2
    assert L.bkl_complexity_bounds(lambda x: 1, [(0,), (1,)], 2) is None


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: L.Level((F(1, 2),), (L.Linear((1,)),)), "sum to 1"),
        (lambda: L.Level((2, -1), (L.Linear((1,)),) * 2), "non-negative"),
        (lambda: L.Ladder().kernel(1), "kernels 0 to 0"),
        (lambda: L.Normalised(L.Expansion(L.Ladder(), [(0,)], [1])), "non-zero"),
        (lambda: L.rational_canonical_ladder([(1, 1)], []), "length 1"),
        (lambda: L.CanonicalLadder(L.dirac_ladder(L.indicator_atom([1], 2)), [(1,)]), "vanishes"),
        (lambda: L.CanonicalLadder(L.Ladder([L.Level((1,), (len,))]), [(1,), (2,)]), "not in"),
    ],
)
def test_bad_input_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()
