"""The kernel, profiles, interpolation, atoms, approximation and losses against definitions."""

import dataclasses
import random
import subprocess
import sys
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from flint import arb

from verify import ladders as L
from verify.reals import Ball, power, precision, sqrt

seeds = pytest.mark.parametrize("seed", range(15))


def numbers(rng, n):
    return [F(rng.randint(-6, 6), rng.randint(1, 3)) for _ in range(n)]


def profile(rng):
    return L.section_combination(numbers(rng, 4), numbers(rng, 4))


def atom(rng, depth=3):
    profiles = [L.into_unit_ball(profile(rng), 8) for _ in range(depth - 1)]
    return L.Atom(L.sphere_point(numbers(rng, 1)), profiles)


def test_kernel_on_rationals_is_the_smaller_size_on_one_side_of_zero():
    points = [F(top, bottom) for top in range(-4, 5) for bottom in (1, 3, 10)]
    for s in points:
        for t in points:
            assert L.brownian_kernel(s, t) == (min(abs(s), abs(t)) if s * t > 0 else 0)


def test_kernel_on_every_kind_of_number():
    import sympy

    assert (
        repr(L.brownian_kernel(3, 2)) == repr(L.brownian_kernel(np.int8(3), 2)) == "Fraction(2, 1)"
    )
    assert repr(L.brownian_kernel(-3.0, -2)) == "2.0"
    assert L.brownian_kernel([1, -2, 3], [2, -1, -1]).tolist() == [1, 1, 0]
    assert L.brownian_kernel(np.uint8([1, 5]), np.uint8([2, 3])).tolist() == [1, 3]
    for other in (2, F(2), 2.0):
        result = L.brownian_kernel(np.array([1.0, 3.0]), other)
        assert result.dtype == float and result.tolist() == [1, 2]
    assert L.brownian_kernel([F(1, 3), 1], 2).tolist() == [F(1, 3), 1]
    s = sympy.Symbol("s", positive=True)
    assert L.brownian_kernel(s, 2 * s) == s


@seeds
def test_quadratic_form_is_the_double_sum(seed):
    rng = random.Random(seed)
    values, weights = numbers(rng, seed), numbers(rng, seed)
    pairs = list(zip(values, weights, strict=True))
    expected = sum(v * w * L.brownian_kernel(s, t) for s, v in pairs for t, w in pairs)
    exact = L.quadratic_form(values, weights)
    assert isinstance(exact, F) and exact == expected
    arrays = np.array(values, dtype=float), np.array(weights, dtype=float)
    assert L.quadratic_form(*arrays) == pytest.approx(float(expected))
    assert arrays[1].tolist() == list(map(float, weights))
    balls = [sqrt(2) * value for value in values]
    assert abs(L.quadratic_form(balls, weights) - sqrt(2) * expected) < F(1, 10**9)


@seeds
def test_three_routes_to_the_pullback_norm_agree(seed):
    rng = random.Random(seed)
    support = [rng.randint(-2, 2) for _ in range(4)]
    values = list(map(profile(rng), support)) if seed % 2 else numbers(rng, 4)
    norm = L.pullback_norm_squared(support, values)
    assert norm == L.rkhs_norm_squared(L.gram(L.brownian_kernel, support), values)
    if norm is None:
        with pytest.raises(ValueError, match="no profile"):
            L.least_energy_interpolant(support, values)
    else:
        assert L.least_energy_interpolant(support, values).energy == norm


def test_singular_gram_matrices():
    gram = [[1, 1], [1, 1]]
    assert L.rkhs_inner(gram, (2, 2), (3, 3)) == 6
    assert L.rkhs_inner(gram, (2, 2), (3, 4)) is None
    assert L.rkhs_norm_squared(gram, (2.0, 2.0)) == pytest.approx(4)
    assert L.rkhs_norm_squared(gram, (2.0, 3.0)) is None
    assert L.is_positive_semidefinite(gram)
    assert not L.is_positive_semidefinite([[1, 2], [2, 1]])


@seeds
def test_sections_reproduce_and_energy_is_quadratic(seed):
    rng = random.Random(seed)
    g, h, (s,) = profile(rng), profile(rng), numbers(rng, 1)
    assert L.inner(g, L.kernel_section(s)) == g(s)
    assert (g - 3 * h).energy == g.energy - 6 * L.inner(g, h) + 9 * h.energy
    assert g.energy_between(-9, s) + g.energy_between(s, 9) == g.energy
    step = F(1, 1000)
    assert g.derivative(s) == (g(s + step) - g(s)) / step


def test_a_ball_may_straddle_a_knot():
    g = L.PiecewiseLinear((-1, 1, 2), (-2, 2, 0))
    value = g(Ball(arb(1, 0.01)))
    assert value.arb.contains(2) and value.arb.contains(arb("1.985")) and value > F(19, 10)
    assert L.PowerProfile(F(3, 4))(Ball(arb(0, 1e-8))) < F(1, 1000)


def test_floats_give_floats_and_integers_give_fractions():
    for g in (L.ramp(4, 2), L.PowerProfile(2, 3), L.UnitProfile(L.ramp(4, 2))):
        for t in (-1, 1, 7):
            assert type(g(t)) is F and type(g(float(t))) is float
            assert g.evaluate(np.array([t]))[0] == pytest.approx(g(float(t)))


def test_power_profile_energy_is_the_limit_of_its_interpolants():
    g = L.PowerProfile(F(3, 2), 4, F(1, 3))
    assert g.energy == L.inner(g, g) == 2
    assert 1.999 < L.interpolate(lambda t: g(float(t)), 4, 200).energy < 2
    assert L.inner(g, L.kernel_section(1)) == g(1)
    assert g.derivative(1) == F(1, 2)


@pytest.mark.parametrize("m", range(1, 6))
def test_every_tent_attains_the_sharp_constant(m):
    for cell in range(m):
        g = L.tent(3, m, cell)
        assert L.interpolation_error(g, 3, m) ** 2 == F(3, 2 * m) * g.energy


@seeds
def test_interpolation_is_a_sum_of_hats_and_its_error_a_supremum(seed):
    g, m = profile(random.Random(seed)), seed % 4 + 1
    coarse, knots = L.interpolate(g, 2, m), L.uniform_knots(2, m)
    grid = [F(k, 6) for k in range(-12, 13)]
    for t in grid:
        assert coarse(t) == sum(g(s) * L.hat(2, m, k)(t) for k, s in enumerate(knots))
    assert L.interpolation_error(g, 2, m) == max(abs(g(t) - coarse(t)) for t in grid)


@seeds
def test_vectorised_evaluation_matches_exact(seed):
    rng = random.Random(seed)
    measure = L.AtomicMeasure(numbers(rng, 3), [atom(rng) for _ in range(3)])
    points = [numbers(rng, seed % 3 + 1) for _ in range(5)]
    for f in (measure, measure.atoms[0], L.TwoStage(measure, 2, 3)):
        assert f.evaluate(points) == pytest.approx([float(f(x)) for x in points])


def test_weights_on_a_repeated_atom_cancel():
    u, v = L.Atom((1,)), L.Atom((0, 1))
    assert L.AtomicMeasure((2, -3, -1), (u, v, u)).total_variation == 4


def test_separation_far_below_float_range():
    with precision():
        witness = L.separation_witness(4, F(3, 5))
        quotient = L.holder_quotient(witness, (L.tiny(100_000),), (0,), F(1, 4))
        assert quotient > 10**1000
        assert L.holder_quotient(witness, (L.tiny(100_000),), (0,), F(1, 8)) < 1
        assert abs(
            L.holder_quotient(witness, (F(1, 2**100_000),), (0,), F(1, 4)) / quotient - 1
        ) < F(1, 10**40)
        assert L.separating_scale(witness, 10**1000) == 2**17
        assert L.separating_scale(L.separation_witness(4, F(9, 10)), 2) is None


@pytest.mark.parametrize("depth", range(1, 7))
def test_extremal_atoms_nearly_attain_irrational_bounds(depth):
    with precision():
        u = L.holder_extremal((1, 2), (-1, 1), depth)
        quotient = L.holder_quotient(u, (1, 2), (-1, 1), L.holder_exponent(depth))
        assert u.depth == depth and 1 - F(1, 2**55) < quotient < 1


def test_expected_sampling_error_is_the_mean_over_all_draws():
    rng = random.Random(1)
    measure = L.AtomicMeasure((1, -2, 3), [atom(rng) for _ in range(3)])
    points = [numbers(rng, 2) for _ in range(3)]
    expected = sum(
        F((i + 1) * (j + 1), 36)
        * L.mean_square(measure + -1 * L.empirical_measure(measure, (i, j)), points)
        for i, j in product(range(3), repeat=2)
    )
    assert L.expected_sampling_error(measure, 2, points) == expected > 0
    sampled = L.sample_atoms(measure, 3000, seed=1)
    assert sampled.atoms.count(measure.atoms[2]) == pytest.approx(1500, abs=100)
    assert L.mean_square(measure + -1 * sampled, points) < expected / 100


def test_two_stage_interpolates_only_the_outer_profile():
    f = L.TwoStage(L.AtomicMeasure((2,), (L.Atom((1,), (L.ramp(F(1, 4), F(1, 2)),)),)), 1, 2)
    assert f((F(1, 2),)) == F(1, 2)
    assert (f.active_hats((F(1, 2),)), f.active_hats((1,))) == (2, 1)


def test_losses():
    assert (L.squared_loss(1, 4), L.absolute_loss(1, 4)) == (9, 3)
    assert [L.huber_loss(r, 0, 2) for r in (1, -2, 5)] == [F(1, 2), 2, 8]
    assert [L.epsilon_insensitive_loss(r, 0, 2) for r in (1, -5)] == [0, 3]
    assert abs(L.huber_loss(sqrt(2), 0, sqrt(2)) - 1) < F(1, 10**9)


@pytest.mark.parametrize("depth", (2, 3, 4))
def test_lower_bound_atoms_have_their_stated_heights(depth):
    u = L.indicator_atom_for([0, 1, 2, 2, 3, 4], [1, -1, -1, 2, 1, 0], depth)
    height = power(3, -F(1, 2**depth))
    values = [u(L.basis_vector(i)) for i in range(5)]
    assert values[1] == values[4] == 0 and values[0] == values[2] == values[3]
    assert 0 < height - values[0] < F(1, 10**9)
    sample = [F(1, 16), F(3, 8), F(11, 16), 1]
    v = L.bin_atom_for(sample, [1, -1, 2, 5], depth)
    assert v.depth == depth and v((sample[1],)) == v((1,)) == 0
    assert v((sample[0],)) == v((sample[2],)) == power(16, -F(4, 2**depth))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: L.PiecewiseLinear((0, 1), (1, 1)), "vanish at 0"),
        (lambda: L.PiecewiseLinear((0, 1), (F(1, 10**30), 1)), "vanish at 0"),
        (lambda: L.PiecewiseLinear((0, 0), (0, 0)), "increasing"),
        (lambda: L.PiecewiseLinear((0, 1), (0,)), "lengths"),
        (lambda: L.PiecewiseLinear((0, "1"), (0, 1)), "real number"),
        (lambda: L.PiecewiseLinear((0, 1), (0, float("nan"))), "finite"),
        (lambda: L.PowerProfile(F(1, 2)), "infinite"),
        (lambda: L.UnitProfile(L.kernel_section(0)), "non-zero"),
        (lambda: L.Atom((1, F(1, 10**30))), "length at most 1"),
        (lambda: L.Atom((1,), (L.kernel_section(1 + F(1, 10**30)),)), "exceeds 1"),
        (lambda: L.Atom((1,), (L.hat(1, 2, 1),)), "not a profile"),
        (lambda: L.AtomicMeasure((1, 1), (L.Atom((1,)), L.indicator_atom([0], 2))), "one depth"),
        (lambda: L.quadratic_form([1, 2], [1]), "lengths"),
        (lambda: L.quadratic_form(np.array([np.inf]), [1]), "finite"),
        (lambda: L.tent(1, 2, 2), "no cell"),
        (lambda: L.uniform_knots(0, 2), "positive"),
    ],
)
def test_bad_input_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_objects_are_frozen_dataclasses():
    exported = {x for x in map(vars(L).get, L.__all__) if dataclasses.is_dataclass(x)}
    assert exported == set(L.OBJECTS)
    assert all(kind.__dataclass_params__.frozen for kind in L.OBJECTS)


def test_import_is_light_and_a_missing_extra_is_named():
    script = """
import sys, verify.ladders
print(sorted({"numpy", "scipy", "sympy", "sklearn", "numba"} & set(sys.modules)))
sys.modules["sklearn"] = None
verify.ladders.VBKLRegressor
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n"
    assert "needs the `learn` extra" in done.stderr
