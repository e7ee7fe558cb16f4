"""Fitted models are members of the papers' spaces, so the theorems must hold for them."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from verify.ladders import AtomicMeasure, BKLRegressor, VBKLRegressor
from verify.ladders.compression import compress

X = np.random.default_rng(0).uniform(5, 9, (120, 3))
y = 40 + 7 * np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2]
both = pytest.mark.parametrize("estimator", [VBKLRegressor, BKLRegressor])
depths = pytest.mark.parametrize("depth", [2, 3, 4])


def fitted(estimator, depth):
    return estimator(depth, width=3, cells=8, n_fits=2, max_iter=80, random_state=0).fit(X, y)


def holder_ratio(model, points):
    """The largest increment over its bound. The origin adds the pointwise bound."""
    points = np.vstack([points, np.zeros(points.shape[1])])
    rises = pdist(model.function_.evaluate(points)[:, None])
    return (rises / pdist(points) ** 2.0 ** (1 - model.depth)).max() / model.complexity_bound_


@both
@depths
def test_the_function_gives_the_predictions(estimator, depth):
    model = fitted(estimator, depth)
    inputs = np.vstack([X, 10 * X[:5]])
    function, points = model.function_, model.standardise(inputs)
    expected = model.predict(inputs) - model.intercept_
    assert function.evaluate(points) == pytest.approx(expected)
    assert function(tuple(points[0])) == pytest.approx(expected[0])
    assert function((0.0, 0.0, 0.0)) == pytest.approx(0, abs=1e-9)


@depths
def test_the_vbkl_bound_is_the_variation_of_a_measure_on_unit_atoms(depth):
    model = fitted(VBKLRegressor, depth)
    measure = model.function_
    assert isinstance(measure, AtomicMeasure) and measure.depth == depth
    assert measure.total_variation <= model.complexity_bound_ < 1.001 * measure.total_variation
    for atom in measure.atoms:
        assert np.linalg.norm(atom.direction) == pytest.approx(1)
        assert [g.energy for g in atom.profiles] == pytest.approx([1] * (depth - 1))


@depths
def test_the_bkl_bound_exceeds_the_norm_computed_from_gram_matrices(depth):
    model = fitted(BKLRegressor, depth)
    function, points = model.function_, model.standardise(X)
    gram = points @ points.T

    def norm(values):
        return np.sqrt(values @ np.linalg.lstsq(gram, values, rcond=1e-12)[0])

    for level in function.ladder.levels:
        features = np.array([[u(tuple(x)) for x in points] for u in level.functions])
        assert max(map(norm, features)) <= 1 + 1e-6
        s, t = features[:, :, None], features[:, None, :]
        gram = np.tensordot(level.weights, abs(s) + abs(t) - abs(s - t), 1) / 2
    assert function.ladder.depth == depth
    assert function.norm_bound == pytest.approx(model.complexity_bound_)
    assert 0.2 < norm(function.evaluate(points)) / model.complexity_bound_ <= 1


@both
@depths
def test_the_holder_bound_holds(estimator, depth):
    model = fitted(estimator, depth)
    points = np.vstack([size * model.standardise(X) for size in (0.01, 1, 4)])
    assert 0.05 < holder_ratio(model, points) <= 1


@both
def test_the_holder_bound_is_nearly_attained_by_a_fitted_line(estimator):
    """So a complexity bound that was much too small would be noticed."""
    line = np.linspace(-1, 1, 60)[:, None]
    model = estimator(2, width=1, alpha=30, smoothness=0, n_fits=1, max_iter=400, random_state=0)
    model.fit(line, line[:, 0])
    assert 0.9 < holder_ratio(model, model.standardise(line)) <= 1


@depths
@pytest.mark.parametrize(("M", "m"), [(1, 1), (4, 7), (64, 16), (4096, 4096)])
def test_the_approximation_bound_holds(depth, M, m):
    model = fitted(VBKLRegressor, depth)
    points = model.standardise(X)
    result = compress(model.function_, points, M, m)
    misses = model.intercept_ + result.approximant.evaluate(points) - model.predict(X)
    assert result.error == pytest.approx(np.sqrt(np.mean(misses**2)))
    assert result.error <= result.bound
