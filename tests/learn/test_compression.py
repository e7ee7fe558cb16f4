from dataclasses import replace

import numpy as np
import pytest

from verify.experiments.teacher import random_inputs, random_teacher
from verify.ladders import Atom, AtomicMeasure, interpolate, ramp
from verify.ladders.compression import compress, interpolate_outer_profiles, sample_atoms

TEACHER = random_teacher(6, seed=0)
POINTS = random_inputs(50, np.random.default_rng(0))
RAMP = Atom((1,), (ramp(1, 1),))


def test_the_bound_is_that_of_theorem_10():
    # At depth 3, on points of length 1 and 81: A_0 = 9 and R_L^2 = (1 + 9) / 2.
    measure = AtomicMeasure((-3,), (RAMP.then(ramp(1, 1)),))
    result = compress(measure, [[1], [81]], M=20, m=18)
    assert (result.sampling_bound, result.interpolation_bound) == pytest.approx((1.5, 1.5))
    assert result.bound == pytest.approx(3)
    assert result.error == pytest.approx(0, abs=1e-12)


def test_sampling_has_the_variance_of_an_unbiased_mean():
    random, target = np.random.default_rng(0), TEACHER.evaluate(POINTS)
    draws = np.array([sample_atoms(TEACHER, 4, random).evaluate(POINTS) for _ in range(400)])
    squares = [np.mean(atom.evaluate(POINTS) ** 2) for atom in TEACHER.atoms]
    variance = (np.abs(TEACHER.weights) @ squares - np.mean(target**2)) / 4
    assert np.mean((draws - target) ** 2) == pytest.approx(variance, rel=0.15)
    assert np.mean((draws.mean(axis=0) - target) ** 2) < variance / 50


@pytest.mark.parametrize("m", [1, 5, 8])
def test_the_second_stage_is_the_interpolation_operator(m):
    expected = sum(
        weight * interpolate(atom.profiles[-1], 1.5, m).evaluate(atom.support.evaluate(POINTS))
        for weight, atom in zip(TEACHER.weights, TEACHER.atoms, strict=True)
    )
    assert interpolate_outer_profiles(TEACHER, 1.5, m).evaluate(POINTS) == pytest.approx(expected)


@pytest.mark.parametrize("m", [3, 100_000])
def test_evaluation_reads_at_most_2M_nodes(m):
    approximant, x = compress(TEACHER, POINTS, M=3, m=m).approximant, POINTS[0]
    (indices,), _ = approximant.active_hats([x])
    poisoned = np.full_like(approximant.nodes, np.nan)
    np.put_along_axis(poisoned, indices, np.take_along_axis(approximant.nodes, indices, 1), 1)
    assert np.isfinite(poisoned).sum() <= 6
    assert replace(approximant, nodes=poisoned)(x) == approximant(x)


def test_cancelling_weights_give_the_zero_function():
    result = compress(AtomicMeasure((2, -2), (RAMP, RAMP)), [[0.5]], M=3, m=3)
    assert (result.error, result.bound, result.approximant([0.5])) == (0, 0, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"M": 0}, "M must be"),
        ({"m": 2.5}, "m must be"),
        ({"m": 10**9}, "needs a table"),
        ({"points": POINTS[:0]}, "non-empty"),
        ({"points": POINTS * np.nan}, "NaN"),
        ({"points": POINTS[:, :3]}, "8 coordinates"),
        ({"points": POINTS * 0}, "origin"),
        ({"measure": AtomicMeasure((1,), (Atom((1,)),))}, "at least 2"),
        ({"measure": RAMP}, "AtomicMeasure"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        compress(**{"measure": TEACHER, "points": POINTS, "M": 2, "m": 2} | change)
