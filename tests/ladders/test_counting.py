"""Trees, traces, architectures and complexities against brute force."""

import math
import random
from collections import Counter
from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pytest
from flint import fmpq

from verify import ladders as L

seeds = pytest.mark.parametrize("seed", range(16))


def subsets(n):
    return [frozenset(s) for size in range(n + 1) for s in combinations(range(n), size)]


def grid_points(rng, n, dimension, reach=1):
    return [[rng.randint(-reach, reach) for _ in range(dimension)] for _ in range(n)]


@seeds
def test_tree_algorithms_match_enumeration(seed):
    rng, n = random.Random(seed), seed % 8 + 1
    tree = L.prufer_tree([rng.randrange(n) for _ in range(n - 2)]) if n > 1 else L.Tree([])
    weights = [F(rng.randint(-9, 9), rng.randint(1, 4)) for _ in range(n)]
    best = max(F(sum(weights[i] for i in B)) ** 2 / max(tree.boundary(B), 1) for B in subsets(n))
    assert L.tree_scan(tree.edges, weights) == best
    assert L.tree_scan(tree.edges, [w * 10**30 for w in weights]) == best * 10**60
    assert L.tree_scan(np.array(tree.edges), np.array(weights, float)) == pytest.approx(best)
    assert dict(enumerate(tree.boundary_counts)) == Counter(map(tree.boundary, subsets(n)))
    assert tree.level_integral(weights) == tree.total_variation(weights)


def test_tree_scan_on_deep_trees_and_zero_weights():
    assert L.tree_scan(L.path_tree(1500), [1] * 700 + [-1] * 800) == 800**2
    assert type(L.tree_scan(L.star_tree(3), [0, 0, 0])) is F
    assert type(L.tree_scan(L.star_tree(3), [0.0, 0, 0])) is float


def test_numbers_of_trees():
    assert [len(L.unlabelled_trees(n)) for n in range(1, 10)] == [1, 1, 1, 2, 3, 6, 11, 23, 47]
    edge_sets = {frozenset(map(frozenset, tree.edges)) for tree in L.labelled_trees(5)}
    assert len(edge_sets) == 125


@seeds
def test_halfspace_traces_are_the_separable_subsets(seed):
    from scipy.optimize import linprog

    points = grid_points(random.Random(seed), 5, seed % 4 + 1)
    lifted = np.array([[1, *x] for x in points])

    def separable(subset):
        signs = np.array([[-1 if i in subset else 1] for i in range(5)])
        return linprog(0 * lifted[0], signs * lifted, -np.ones(5), bounds=(None, None)).success

    expected = set(filter(separable, subsets(5)))
    assert L.halfspace_traces(points) == expected
    assert L.count_halfspace_traces(np.array(points) / 4) == len(expected)


@seeds
def test_counting_agrees_with_listing_in_degenerate_position(seed):
    points = grid_points(random.Random(seed), 9, seed % 5 + 2)
    assert L.count_halfspace_traces(points) == len(L.halfspace_traces(points))


def test_known_halfspace_counts():
    cubes = [list(product((0, 1), repeat=d)) for d in range(1, 5)]
    assert list(map(L.count_halfspace_traces, cubes)) == [4, 14, 104, 1882]
    curve = [[t**k for k in range(1, 5)] for t in range(14)]
    assert L.count_halfspace_traces(curve) == 2 * sum(math.comb(13, k) for k in range(5))
    assert L.count_halfspace_traces(np.eye(60)) == 2**60
    assert L.count_halfspace_traces([]) == 1
    assert L.count_halfspace_traces([(2, 2)] * 3) == 2


def test_thresholds_and_vc_dimension():
    assert L.threshold_traces([(1, 2, 2)], signed=False) == set(
        map(frozenset, [(), (1, 2), (0, 1, 2)])
    )
    assert len(L.threshold_traces([(1, 2, 2)])) == 4
    assert L.vc_dimension(L.halfspace_traces([(i, i * i) for i in range(6)])) == 3
    assert [L.vc_dimension(f) for f in ([], [()], subsets(4))] == [-1, 0, 4]
    assert L.threshold_chaos({0, 1, 3}, (1, -1, 1, 1)) == F(-1 + 1 - 1, 4)


def test_architecture_by_hand():
    profiles = [[(0, 0, 1), (1, 0, 0)], [(0, 0, F(1, 2)), (-1, 0, 0)]]
    mixing = [[(F(1, 2), F(1, 2)), (0, -1)]]
    a = L.Architecture((-1, 0, 1), [(1, 0), (0, 1)], profiles, mixing, (F(1, 4), F(3, 4)))
    assert a((2, F(-1, 2))) == F(1, 4) * F(3, 8) - F(3, 4) * F(1, 2)
    assert a.depth == 4 and a.as_atom() is None


@seeds
def test_output_polynomial_and_single_paths(seed):
    depth, x = seed % 4 + 2, (F(1, 3), F(seed - 8, 5))
    a = L.random_architecture(depth, 2, (-1, 0, F(1, 3), 1), 2, seed)
    at = [fmpq(p.numerator, p.denominator) for p in a.parameters]
    assert L.output_polynomial(a, x)(*at) == fmpq(*a(x).as_integer_ratio())
    degrees = L.polynomial_degrees(a, (F(1, 3), F(1, 5)))
    assert degrees.outputs == tuple(range(2, 2 * depth - 2, 2))
    assert degrees.readout == 2 * depth - 3
    path = L.random_architecture(depth, 1, (-1, 0, 1), 2, seed)
    assert path.as_atom()(x) == path(x)


def test_sampled_traces_are_among_the_exact_ones():
    knots, points = (-1, 0, F(1, 2), 1), [(F(k, 3),) for k in range(-3, 4)]
    narrow, wide = (L.architecture_traces(3, width, knots, points) for width in (1, 2))
    assert L.traces_lower_bound(3, 1, knots, points, 60) <= narrow < wide
    assert L.traces_lower_bound(3, 2, knots, points, 60) <= wide


@seeds
def test_complexities_follow_their_definitions(seed):
    n = seed % 4 + 1
    rows, signs = grid_points(random.Random(seed), 3, n, 4), list(L.sign_vectors(n))
    exact = L.rademacher_complexity(rows)
    assert exact == sum(max(L.dot(e, row) for row in rows) for e in signs) / (n * 2**n)

    def chaos(e, a):
        pairs = combinations(range(n), 2)
        return abs(sum((e[i] * e[j] * L.brownian_kernel(a[i], a[j]) for i, j in pairs), F(0)))

    assert L.quadratic_chaos(rows) == sum(max(chaos(e, a) for a in rows) for e in signs) / (
        n * 2**n
    )
    for value, estimate in [
        (exact, L.estimate_complexity(rows)),
        (L.gaussian_complexity(rows), L.estimate_complexity(rows, "gaussian")),
        (L.union_rademacher_complexity(rows, 2), L.estimate_union_complexity(rows, 2)),
    ]:
        assert estimate.lower <= float(value) <= estimate.upper and estimate.margin < 0.2


def test_gaussian_closed_forms():
    square = [(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 0), (1, 0)]
    assert float(L.gaussian_complexity(square)) == pytest.approx(math.sqrt(2 / math.pi))
    ball = L.estimate_union_complexity([(4,)], 3, "gaussian")
    assert ball.lower < 6 * math.sqrt(2 / math.pi) < ball.upper


@pytest.mark.parametrize(("seed", "dimension"), [(0, 2), (1, 2), (2, 2), (3, 3), (4, 3)])
def test_all_directions_is_the_limit_of_many(seed, dimension):
    points = grid_points(random.Random(seed), 3, dimension, 3)
    directions = np.random.default_rng(seed).normal(size=(40_000, dimension))
    values = directions / np.linalg.norm(directions, axis=1, keepdims=True) @ np.array(points).T
    grams = L.brownian_kernel(values[:, :, None], values[:, None, :])
    signs = np.array(list(L.sign_vectors(3)))
    forms = np.einsum("si,wij,sj->sw", signs, grams, signs)
    chaos = np.abs(forms - np.abs(values).sum(axis=1)).max(axis=1).mean() / 6
    for searched, exact in [
        (np.sqrt(forms.max(axis=1)).mean() / 3, L.all_directions_rademacher(points)),
        (chaos, L.all_directions_chaos(points)),
    ]:
        assert searched - 1e-12 <= float(exact) <= searched * 1.02


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: L.Tree([(0, 1), (1, 0)]), "do not form a tree"),
        (lambda: L.Tree([(0, 2)]), "from 0 to 1"),
        (lambda: L.tree_scan([(0, 1)], [1]), "cannot take 1"),
        (lambda: L.labelled_trees(30), "up to"),
        (lambda: L.rademacher_complexity([[1] * 40]), "up to"),
        (lambda: L.rademacher_complexity([[1], [1, 2]]), "one positive length"),
        (lambda: L.gaussian_complexity(np.eye(4)), "no closed form"),
        (lambda: L.estimate_complexity([[1]], "normal"), "noise"),
        (lambda: L.all_directions_chaos(np.eye(6)), "too many"),
        (lambda: L.count_halfspace_traces(np.vander(np.arange(60.0), 10)), "too many"),
        (lambda: L.architecture_traces(4, 1, (-1, 0, 1), [(1,)]), "traces_lower_bound"),
        (lambda: L.Architecture((-1, 1), [(1,)]), "include 0"),
        (lambda: L.Architecture((-1, 0, 1), [(1,)], [[(1, 0, 1)]], (), (1,)), "energy"),
        (lambda: L.Architecture((-1, 0, 1), [(1,)], [[(0, 0, 1)]], (), (2,)), "absolute sum"),
        (lambda: L.Architecture((-1, 0, 1), [(1,)], [[(0, 0, 1)]], (), (0, 0)), "width 1"),
    ],
)
def test_bad_input_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()
