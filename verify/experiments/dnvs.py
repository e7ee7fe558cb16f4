"""Our reading of a finite Deep Neural Variation Space model. The paper does not define one.

It is a ReLU network with three hidden layers, in which the weights into each unit of the second
and third have l1 norm at most 1. Adam trains it, and validation error picks the stopping point.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

BATCH, CHECK_EVERY = 128, 50


@dataclass(frozen=True)
class ReluNetwork:
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    @property
    def arrays(self) -> list[np.ndarray]:
        return self.weights + self.biases

    def activations(self, X: np.ndarray) -> list[np.ndarray]:
        layers = [X.astype(np.float32)]
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layers.append(np.maximum(layers[-1] @ weight + bias, 0))
        return [*layers, layers[-1] @ self.weights[-1] + self.biases[-1]]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.activations(X)[-1][:, 0]

    def gradient(self, X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """Of the mean squared error, in the order of `arrays`."""
        *layers, output = self.activations(X)
        flow = (2 * (output - y[:, None]) / len(y)).astype(np.float32)
        in_weights, in_biases = [], []
        for weight, below in zip(self.weights[::-1], layers[::-1], strict=True):
            in_weights.append(below.T @ flow)
            in_biases.append(flow.sum(axis=0))
            flow = (flow @ weight.T) * (below > 0)
        return in_weights[::-1] + in_biases[::-1]

    def copy(self) -> ReluNetwork:
        return ReluNetwork([w.copy() for w in self.weights], [b.copy() for b in self.biases])


def fit_dnvs(
    train: tuple[np.ndarray, np.ndarray],
    validation: tuple[np.ndarray, np.ndarray],
    *,
    width: int,
    steps: int,
    seed: int,
) -> ReluNetwork:
    (X, y), random = train, np.random.default_rng(seed)
    shapes = list(pairwise([X.shape[1], width, width, width, 1]))
    network = ReluNetwork(
        [(random.uniform(-1, 1, shape) / shape[0] ** 0.5).astype(np.float32) for shape in shapes],
        [np.zeros(shape[1], np.float32) for shape in shapes],
    )
    means, squares = ([np.zeros_like(array) for array in network.arrays] for _ in range(2))
    best, least = network, np.inf
    for step in range(1, steps + 1):
        rows = random.choice(len(y), min(BATCH, len(y)), replace=False)
        rate = 0.01 * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = network.gradient(X[rows], y[rows])
        for array, gradient, mean, square in zip(
            network.arrays, gradients, means, squares, strict=True
        ):
            gradient += 1e-15  # or the moments of dead units decay into slow subnormal numbers
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-8)
        for weight in network.weights[1:-1]:
            weight /= np.maximum(np.abs(weight).sum(axis=0), 1)
        if step % CHECK_EVERY == 0 or step == steps:
            error = np.mean((network.predict(validation[0]) - validation[1]) ** 2)
            if error < least:
                best, least = network.copy(), error
    return best
