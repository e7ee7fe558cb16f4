"""The finite lower-support architecture of the VBKL paper, (12)-(32)."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, chain, pairwise
from typing import Any

from verify import reals
from verify.ladders.atoms import Atom
from verify.ladders.points import Point, dot, scale, sphere_point
from verify.ladders.profiles import PiecewiseLinear, into_unit_ball
from verify.ladders.scalars import (
    ZERO,
    at_most_one,
    matrix,
    require_increasing,
    store,
    vector,
    whole,
)
from verify.reals import Number


def read_grid(knots: Sequence[Number]) -> tuple[Number, ...]:
    grid = vector(knots)
    require_increasing(grid, "the knots")
    if 0 not in grid or grid[0] != -grid[-1] or grid[-1] < 1:
        raise ValueError("the knots must run from -A to A, with A >= 1, and include 0")
    return grid


@dataclass(frozen=True)
class Architecture:
    """A support function of the class A_(L-1), for L = depth.

    `profiles[r][j]` belongs to unit j of layer r, and may be given as its values at the knots.
    `mixing[r]` is the matrix between layers r and r + 1. With no layers (L = 2) there is one
    direction and no readout.
    """

    knots: tuple[Number, ...]
    directions: tuple[tuple[Number, ...], ...]
    profiles: tuple[tuple[PiecewiseLinear, ...], ...] = ()
    mixing: tuple[tuple[tuple[Number, ...], ...], ...] = ()
    readout: tuple[Number, ...] = ()

    def __post_init__(self) -> None:
        store(self, knots=read_grid(self.knots), directions=matrix(self.directions))
        store(self, profiles=tuple(tuple(map(self._profile, layer)) for layer in self.profiles))
        store(self, mixing=tuple(map(matrix, self.mixing)), readout=vector(self.readout))
        self._check_shapes()
        if not all(at_most_one(dot(w, w)) for w in self.directions):
            raise ValueError("each direction must have length at most 1")
        if not all(at_most_one(q.energy) for q in chain(*self.profiles)):
            raise ValueError("each profile must have energy at most 1")
        for row in (self.readout, *chain(*self.mixing)):
            if not at_most_one(reals.total(map(abs, row))):
                raise ValueError("the readout and each mixing row must have absolute sum at most 1")

    def _profile(self, given: Any) -> PiecewiseLinear:
        profile = (
            given if isinstance(given, PiecewiseLinear) else PiecewiseLinear(self.knots, given)
        )
        if profile.knots != self.knots:
            raise ValueError("each profile must have the architecture's knots")
        return profile

    def _check_shapes(self) -> None:
        if len({len(w) for w in self.directions}) != 1 or not self.directions[0]:
            raise ValueError("there must be at least one direction, and all of one dimension")
        if not self.profiles:
            if self.width != 1 or self.mixing or self.readout:
                raise ValueError(
                    "with no profiles there is one direction, no mixing and no readout"
                )
            return
        if len(self.mixing) != len(self.profiles) - 1:
            raise ValueError("there must be one mixing matrix between each two layers of profiles")
        parts = (*self.profiles, *self.mixing, *chain(*self.mixing), self.readout)
        if any(len(part) != self.width for part in parts):
            raise ValueError(f"each layer, mixing matrix and readout must have width {self.width}")

    @property
    def depth(self) -> int:
        """L: the depth of the model once an outer profile is put on this support."""
        return len(self.profiles) + 2

    @property
    def width(self) -> int:
        return len(self.directions)

    @property
    def parameters(self) -> tuple[Number, ...]:
        """Directions, nodal values, mixing entries and readout, in that order."""
        nodal = (q.values for q in chain(*self.profiles))
        return tuple(chain(*self.directions, *nodal, *chain(*self.mixing), self.readout))

    @property
    def parameter_count(self) -> int:
        return len(self.parameters)

    def layers(self, x: Point) -> list[tuple[tuple[Number, ...], tuple[Number, ...]]]:
        """The inputs and the outputs of each layer of profiles."""
        passes, signal = [], tuple(x)
        for rows, layer in zip((self.directions, *self.mixing), self.profiles, strict=False):
            inputs = tuple(dot(row, signal) for row in rows)
            signal = tuple(q(t) for q, t in zip(layer, inputs, strict=True))
            passes.append((inputs, signal))
        return passes

    def __call__(self, x: Point) -> Number:
        if not self.profiles:
            return dot(self.directions[0], x)
        return dot(self.readout, self.layers(x)[-1][1])

    def as_atom(self) -> Atom | None:
        """The same function as an atom, if the readout and the rows behind it select one path."""
        if not self.profiles:
            return Atom(self.directions[0])
        row, path = self.readout, []
        for rows, layer in reversed(
            list(zip((self.directions, *self.mixing), self.profiles, strict=True))
        ):
            used = [j for j, weight in enumerate(row) if weight != 0] or [0]
            if len(used) > 1:
                return None
            path.append(layer[used[0]] * row[used[0]])
            row = rows[used[0]]
        return Atom(row, tuple(reversed(path)))


def parameter_count(L: int, m: int, G: int, d: int) -> int:
    """The paper's count, (34) and (35), for depth L, width m, G cells and dimension d."""
    L, m, G, d = whole(L, "L", 2), whole(m, "m", 1), whole(G, "G", 2), whole(d, "d", 1)
    return d if L == 2 else m * d + (L - 2) * m * (G + 1) + (L - 3) * m * m + m


def random_architecture(
    depth: int, width: int, knots: Sequence[Number], dimension: int, seed: int = 0
) -> Architecture:
    """Rational parameters, with unit directions and every other constraint all but tight."""
    rng, grid = random.Random(seed), read_grid(knots)
    layers, width = whole(depth, "the depth", 2) - 2, whole(width, "the width", 1)
    dimension = whole(dimension, "the dimension", 1)

    def draw(size: int) -> list[Number]:
        return [Fraction(rng.randint(-16, 16), 8) for _ in range(size)]

    def direction() -> tuple[Number, ...]:
        return scale(rng.choice((1, -1)), sphere_point(draw(dimension - 1)))

    def profile() -> PiecewiseLinear:
        rises = (s * (b - a) for s, (a, b) in zip(draw(len(grid) - 1), pairwise(grid), strict=True))
        heights = list(accumulate(rises, initial=ZERO))
        values = tuple(height - heights[grid.index(0)] for height in heights)
        return into_unit_ball(PiecewiseLinear(grid, values), bits=8)

    def row() -> tuple[Number, ...]:
        entries = draw(width)
        return scale(reals.divide(1, reals.total(map(abs, entries)) or 1), entries)

    if layers == 0:
        return Architecture(grid, (direction(),))
    return Architecture(
        grid,
        tuple(direction() for _ in range(width)),
        tuple(tuple(profile() for _ in range(width)) for _ in range(layers)),
        tuple(tuple(row() for _ in range(width)) for _ in range(layers - 1)),
        row(),
    )
