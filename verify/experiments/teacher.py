"""Random VBKL functions with a known representation."""

from __future__ import annotations

import numpy as np

from verify.ladders import Atom, AtomicMeasure, PiecewiseLinear

DIMENSION, DEPTH = 8, 3


def unit_profile(knots: np.ndarray, values: np.ndarray) -> PiecewiseLinear:
    """The polyline through the values, shifted to vanish at 0 and scaled to energy 1."""
    shape = PiecewiseLinear(tuple(knots), tuple(values - np.interp(0, knots, values)))
    return shape / float(shape.norm)


def random_teacher(atoms: int, seed: int) -> AtomicMeasure:
    """Total variation 1, with profiles that are a line plus three sine waves on [-2, 2]."""
    random = np.random.default_rng(seed)
    knots, frequencies = np.linspace(-2, 2, 193), np.array([[2.0], [4.0], [6.0]])

    def profile() -> PiecewiseLinear:
        waves = np.sin(frequencies * knots + random.uniform(0, 2 * np.pi, (3, 1))) / frequencies
        return unit_profile(knots, random.normal() * knots + random.normal(size=3) @ waves)

    def atom() -> Atom:
        direction = random.normal(size=DIMENSION)
        profiles = tuple(profile() for _ in range(DEPTH - 1))
        return Atom(tuple(direction / np.linalg.norm(direction)), profiles)

    weights = random.choice([-1, 1], atoms) * random.uniform(0.5, 1.5, atoms)
    return AtomicMeasure(tuple(weights / np.abs(weights).sum()), tuple(atom() for _ in weights))


def random_inputs(rows: int, random: np.random.Generator) -> np.ndarray:
    return random.uniform(-1, 1, (rows, DIMENSION))
