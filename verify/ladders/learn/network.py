"""Paths and ladders as arrays, with the gradients that training needs.

Every constraint of the two models is a unit sphere along an array's last axis. A profile is kept
as its increments over the square root of the cell width, so that its energy is a squared length.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from verify.ladders.learn.loops import Array, accumulate, apply_profiles, pull_back

ROWS_AT_ONCE = 2048


def unit(rows: Array) -> Array:
    return np.asarray(rows / np.sqrt(np.vecdot(rows, rows))[..., None])


class Parameters(NamedTuple):
    """A network's arrays, or a gradient in them. Paths never mix, so their last two are empty."""

    weights: Array  # (width,)
    intercept: Array  # (1,)
    directions: Array  # (width, features)
    increments: Array  # (depth - 1, width, cells)
    mixing: Array  # (depth - 2, width, width)
    root_masses: Array  # (depth - 2, width): the square roots of a level's probabilities


ON_SPHERES = ("directions", "increments", "mixing", "root_masses")


@dataclass(frozen=True)
class Penalty:
    """The price of each unit of outer weight: `alpha`, plus the costs of what lies beneath it."""

    alpha: float = 0.0
    sparsity: float = 0.0
    smoothness: float = 0.0


@dataclass(frozen=True)
class Network:
    parameters: Parameters
    half_widths: tuple[float, ...]

    @classmethod
    def start(
        cls, X: Array, y: Array, depth: int, width: int, cells: int, mixed: bool, seed: int
    ) -> Network:
        """Nearly linear profiles along nearly coordinate directions, for standardised data."""
        random = np.random.default_rng(seed)
        varying = np.flatnonzero(X.any(axis=0)) if X.any() else np.arange(X.shape[1])
        directions = np.zeros((width, X.shape[1]))
        directions[:, varying] = unit(random.normal(size=(width, len(varying))))
        most_correlated_first = varying[np.argsort(-np.abs(y @ X)[varying], kind="stable")]
        directions[np.arange(width), np.resize(most_correlated_first, width)] += 3
        joins = depth - 2 if mixed else 0
        parameters = Parameters(
            weights=0.01 * random.normal(size=width),
            intercept=np.zeros(1),
            directions=unit(directions),
            increments=unit(1 + 0.1 * random.normal(size=(depth - 1, width, cells))),
            mixing=unit(np.eye(width) + 0.3 / width * random.normal(size=(joins, width, width))),
            root_masses=unit(np.ones((joins, width))),
        )
        # A linear profile on [-A, A] reaches sqrt(A / 2), and mixing divides that by sqrt(width).
        half_widths = [float(np.clip(np.abs(X).max(), 3.5, 7))]
        shrink = min(1, 1.5 / width**0.5) if mixed else 1
        for _ in range(depth - 2):
            half_widths.append(shrink * (half_widths[-1] / 2) ** 0.5)
        return cls(parameters, tuple(half_widths))

    @property
    def cells(self) -> int:
        return int(self.parameters.increments.shape[2])

    def scaled(self, factor: float) -> Network:
        own = self.parameters
        outer = own._replace(weights=factor * own.weights, intercept=factor * own.intercept)
        return replace(self, parameters=outer)

    def knots(self, layer: int) -> Array:
        return self.half_widths[layer] * np.arange(-self.cells, self.cells + 1, 2) / self.cells

    def values(self, layer: int) -> Array:
        """Each profile at the knots. The middle knot is 0, and every profile vanishes there."""
        return accumulate(self.parameters.increments[layer], self._root_cell_width(layer))

    def join(self, layer: int) -> Array | None:
        """The matrix that takes the outputs of the layer below to this layer's inputs, if any."""
        if not 0 < layer <= len(self.parameters.mixing):
            return None
        return np.asarray(
            self.parameters.mixing[layer - 1] * self.parameters.root_masses[layer - 1]
        )

    def predict(self, X: Array) -> Array:
        blocks = (X[first : first + ROWS_AT_ONCE] for first in range(0, len(X), ROWS_AT_ONCE))
        return np.concatenate([self._forward(block)[0] for block in blocks])

    def risk_gradient(self, X: Array, y: Array) -> tuple[float, Parameters]:
        """The mean squared error and its gradient."""
        predictions, outputs, tape = self._forward(X)
        residuals = predictions - y
        in_predictions = 2 * residuals / len(y)
        gradient = self._zeros()
        gradient.weights[:] = outputs @ in_predictions
        gradient.intercept[:] = in_predictions.sum()
        flow = self.parameters.weights[:, None] * in_predictions
        for layer, (below, inputs, values) in reversed(list(enumerate(tape))):
            in_values = pull_back(values, self.half_widths[layer], inputs, flow)
            in_values[:, self.cells // 2] -= in_values.sum(axis=1)
            to_the_right = in_values[:, :0:-1].cumsum(axis=1)[:, ::-1]
            gradient.increments[layer] = to_the_right * self._root_cell_width(layer)
            if (join := self.join(layer)) is not None:
                self._split_join_gradient(layer, flow @ below.T, gradient)
                flow = join.T @ flow
        gradient.directions[:] = flow @ X
        return float(residuals @ residuals) / len(y), gradient

    def penalty_gradient(self, penalty: Penalty) -> tuple[float, Parameters]:
        """The penalty and a subgradient. Costs pass up through the sizes of the joins' entries."""
        own, layers = self.parameters, range(len(self.half_widths))
        bends = own.increments[..., 1:] - own.increments[..., :-1]
        stiffness = penalty.smoothness * self.cells**2
        cost = penalty.sparsity * (np.abs(own.directions).sum(axis=1) - 1)
        costs_below = []
        for layer in layers:
            costs_below.append(cost)
            if (join := self.join(layer)) is not None:
                cost = np.abs(join) @ cost
            cost = cost + stiffness * np.vecdot(bends[layer], bends[layer])

        gradient, use = self._zeros(), np.abs(own.weights)
        total = float(use @ (penalty.alpha + cost))
        gradient.weights[:] = np.sign(own.weights) * (penalty.alpha + cost)
        for layer in reversed(layers):
            in_bends = 2 * stiffness * use[:, None] * bends[layer]
            gradient.increments[layer, :, 1:] += in_bends
            gradient.increments[layer, :, :-1] -= in_bends
            if (join := self.join(layer)) is not None:
                in_join = np.sign(join) * np.outer(use, costs_below[layer])
                self._split_join_gradient(layer, in_join, gradient)
                use = use @ np.abs(join)
        gradient.directions[:] = penalty.sparsity * use[:, None] * np.sign(own.directions)
        return total, gradient

    def _forward(self, X: Array) -> tuple[Array, Array, list[tuple[Array, Array, Array]]]:
        outputs, tape = self.parameters.directions @ X.T, []
        for layer, half_width in enumerate(self.half_widths):
            join, values = self.join(layer), self.values(layer)
            inputs = outputs if join is None else join @ outputs
            tape.append((outputs, inputs, values))
            outputs = apply_profiles(values, half_width, inputs)
        return self.parameters.weights @ outputs + self.parameters.intercept, outputs, tape

    def _split_join_gradient(self, layer: int, in_join: Array, gradient: Parameters) -> None:
        gradient.mixing[layer - 1] = in_join * self.parameters.root_masses[layer - 1]
        gradient.root_masses[layer - 1] = (in_join * self.parameters.mixing[layer - 1]).sum(axis=0)

    def _root_cell_width(self, layer: int) -> float:
        return float((2 * self.half_widths[layer] / self.cells) ** 0.5)

    def _zeros(self) -> Parameters:
        return Parameters(*(np.zeros(array.shape) for array in self.parameters))
