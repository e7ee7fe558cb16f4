"""Values computed independently by brute force."""

from fractions import Fraction as F
from itertools import combinations

import pytest

from verify import ladders as L
from verify.reals import power, precision, sqrt


def agree(a, b):
    return abs(a - b) < F(1, 10**50)


@pytest.fixture(autouse=True)
def high_precision():
    with precision():
        yield


@pytest.mark.parametrize(
    ("shape", "count"), [((2, 3, 4, 5), 5), ((3, 2, 4, 2), 16), ((4, 3, 4, 2), 48)]
)
def test_parameter_count(shape, count):
    depth, width, cells, dimension = shape
    built = L.random_architecture(depth, width, L.uniform_knots(1, cells), dimension)
    assert L.parameter_count(*shape) == built.parameter_count == count


def test_half_plane_traces_on_a_parabola():
    counts = [L.count_halfspace_traces([(i, i * i) for i in range(n)]) for n in range(1, 8)]
    assert counts == [2, 4, 8, 14, 22, 32, 44]


def test_traces_at_depth_three():
    points = [(-1,), (F(-1, 2),), (F(1, 2),), (1,)]
    exact = L.architecture_traces(3, 1, (-1, 0, 1), points)
    assert len(exact) == 14
    assert L.traces_lower_bound(3, 1, (-1, 0, 1), points) == exact


def test_complexity_and_chaos_on_a_line():
    for sample, complexity, chaos in [
        ((1, 2, 3), (2 * sqrt(2) + sqrt(6) + sqrt(14)) / 12, F(2, 3)),
        ((-1, 1, 2), (sqrt(2) + sqrt(6)) / 6, F(1, 3)),
    ]:
        points = [(t,) for t in sample]
        assert agree(L.all_directions_rademacher(points), complexity)
        assert agree(L.union_rademacher_complexity([sample]), complexity)
        assert L.all_directions_chaos(points) == L.quadratic_chaos([sample]) == chaos


def test_complexity_and_chaos_on_a_basis():
    basis = [(1, 0), (0, 1)]
    assert agree(L.all_directions_rademacher(basis), (power(2, F(1, 4)) + power(2, F(3, 4))) / 4)
    assert agree(L.all_directions_chaos(basis), sqrt(2) / 4)


def test_threshold_chaos_over_all_subsets():
    def subsets(n):
        return [s for size in range(n + 1) for s in combinations(range(n), size)]

    values = [L.expected_threshold_chaos(subsets(n), n) for n in range(1, 7)]
    assert values == [0, F(1, 2), F(1, 2), F(3, 4), F(7, 8), F(65, 64)]


def test_interpolation_error_of_a_parabola():
    assert agree(L.quadratic_interpolation_error(sqrt(F(3, 8)), 1, 4), sqrt(6) / 64)


def test_pullback_norm():
    for support, expected in [((-1, 1, 3), F(19, 2)), ((4, -4, -12), F(19, 8))]:
        assert L.pullback_norm_squared(support, (1, 2, -1)) == expected
        assert L.rkhs_norm_squared(L.gram(L.brownian_kernel, support), (1, 2, -1)) == expected


def test_largest_increment_of_an_atom():
    atoms = [L.holder_extremal((9,), (-7,), depth) for depth in (2, 3, 4)]
    rises = [u((9,)) - u((-7,)) for u in atoms]
    assert rises[:2] == [4, 2]
    assert agree(rises[2], sqrt(2))
