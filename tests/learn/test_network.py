import numpy as np
import pytest

from verify.ladders.learn.network import ON_SPHERES, Network, Parameters, Penalty
from verify.ladders.learn.training import train

PENALTY = Penalty(alpha=0.3, sparsity=0.7, smoothness=0.1)


def problem(depth, mixed):
    random = np.random.default_rng(0)
    X, y = 3 * random.normal(size=(40, 3)), random.normal(size=40)
    return Network.start(X, y, depth, width=4, cells=6, mixed=mixed, seed=1), X, y


@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.parametrize("depth", [2, 3, 4])
@pytest.mark.parametrize("part", ["risk", "penalty"])
def test_gradients_match_finite_differences(depth, mixed, part):
    network, X, y = problem(depth, mixed)
    random = np.random.default_rng(2)
    for array in network.parameters:
        array += 0.3 * random.normal(size=array.shape)

    def measure():
        return network.risk_gradient(X, y) if part == "risk" else network.penalty_gradient(PENALTY)

    for array, gradient in zip(network.parameters, measure()[1], strict=True):
        direction = random.normal(size=array.shape)
        array += 1e-7 * direction
        ahead = measure()[0]
        array -= 2e-7 * direction
        slope = (ahead - measure()[0]) / 2e-7
        array += 1e-7 * direction
        assert slope == pytest.approx(np.sum(gradient * direction), rel=1e-5, abs=1e-6)


def test_training_lowers_the_risk_and_stays_on_the_spheres():
    network, X, _ = problem(4, mixed=True)
    y = np.tanh(X[:, 0])
    train(network, X, y, Penalty(), steps=150, rate=0.05, seed=0)
    assert network.risk_gradient(X, y)[0] < 0.05 * y.var()
    for name, array in zip(Parameters._fields, network.parameters, strict=True):
        if name in ON_SPHERES:
            np.testing.assert_allclose(np.linalg.norm(array, axis=-1), 1)
