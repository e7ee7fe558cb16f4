"""The sum of fitted networks, without their intercepts, as an object of `verify.ladders`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.linalg import block_diag

from verify.ladders.atoms import Atom, AtomicMeasure, project
from verify.ladders.ladders import Ladder, Level, Linear
from verify.ladders.learn.loops import Array
from verify.ladders.learn.network import Network
from verify.ladders.points import Point
from verify.ladders.profiles import PiecewiseLinear


@dataclass(frozen=True)
class Superposition:
    """x -> the sum of c_j g_j(u_j(x)) over the functions u_j of a ladder's top level, in floats.

    The ladder is one that `as_ladder_function` built: its first level is linear, and each later
    one holds superpositions that share their profiles.
    """

    ladder: Ladder = field(repr=False)
    coefficients: tuple[float, ...]
    profiles: tuple[PiecewiseLinear, ...] = field(repr=False)

    @property
    def norm_bound(self) -> float:
        """An upper bound on the norm in the ladder's top RKHS, from this one representation."""
        terms = zip(self.coefficients, self.profiles, self.ladder.levels[-1].weights, strict=True)
        return math.sqrt(sum(c * (c / float(mass)) * float(g.energy) for c, g, mass in terms if c))

    def __call__(self, x: Point) -> float:
        return float(self.evaluate([x])[0])

    def evaluate(self, points: Any) -> Array:
        """Float values on the rows of an (n, d) array."""
        levels: list[Any] = [level.functions for level in self.ladder.levels]
        inputs = np.array([project(points, u.direction) for u in levels[0]])
        for functions in [*levels[1:], (self,)]:
            outputs = [g.evaluate(t) for g, t in zip(functions[0].profiles, inputs, strict=True)]
            inputs = np.array([u.coefficients for u in functions]) @ np.array(outputs)
        return np.asarray(inputs[0])


def as_atomic_measure(networks: Sequence[Network]) -> AtomicMeasure:
    directions = np.concatenate([network.parameters.directions for network in networks])
    layers = [_profiles(networks, layer) for layer in range(len(networks[0].half_widths))]
    atoms = (Atom(tuple(w), tuple(path)) for w, *path in zip(directions, *layers, strict=True))
    return AtomicMeasure(tuple(_outer_weights(networks)), tuple(atoms))


def as_ladder_function(networks: Sequence[Network]) -> Superposition:
    """One ladder for all the networks, in which every support has a `norm_bound` of 1."""
    directions = np.concatenate([network.parameters.directions for network in networks])
    supports: tuple[Any, ...] = tuple(Linear(tuple(w)) for w in directions)
    stretches = level_stretches(len(networks), len(networks[0].half_widths))
    ladder = Ladder()
    for layer, stretch in enumerate(stretches[:-1]):
        masses = np.concatenate([each.parameters.root_masses[layer] ** 2 for each in networks])
        ladder = ladder.then(Level(tuple(masses / len(networks)), supports))
        profiles = _profiles(networks, layer, stretch)
        join = block_diag(*(each.join(layer + 1) for each in networks)) / stretches[layer + 1]
        supports = tuple(Superposition(ladder, tuple(row.tolist()), profiles) for row in join)
    # Masses in proportion to the weights make the bound their l1 norm, which is the least.
    weights = _outer_weights(networks)
    masses = np.abs(weights) if weights.any() else np.ones_like(weights)
    ladder = ladder.then(Level(tuple(masses / masses.sum()), supports))
    profiles = _profiles(networks, len(stretches) - 1, stretches[-1])
    return Superposition(ladder, tuple(weights.tolist()), profiles)


def level_stretches(count: int, layers: int) -> list[float]:
    """The norm bound of each layer's inputs when `count` ladders share every level's mass.

    An input of norm r is r times a support, on which its profile has energy r.
    """
    stretches = [1.0]
    for _ in range(layers - 1):
        stretches.append(math.sqrt(count * stretches[-1]))
    return stretches


def _outer_weights(networks: Sequence[Network]) -> Array:
    return np.concatenate([network.parameters.weights for network in networks])


def _profiles(
    networks: Sequence[Network], layer: int, stretch: float = 1.0
) -> tuple[PiecewiseLinear, ...]:
    return tuple(
        PiecewiseLinear(tuple(network.knots(layer) / stretch), tuple(values))
        for network in networks
        for values in network.values(layer)
    )
