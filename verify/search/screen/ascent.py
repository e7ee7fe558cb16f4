"""The best case at fixed sizes: shapes, variations on the best of them, then BFGS."""

from __future__ import annotations

import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from verify.numeric.floats import Array, Scale
from verify.search.optimiser import OUTSIDE, STEPS, climb, finite
from verify.search.screen import patterns
from verify.search.screen.space import Block, Layout

MOST_DIRECTIONS = 64  # up to which every free real is moved alone
LARGEST_BATCH = 1500
TIED = 1e-9
LARGEST_FREE = 1e100  # so that no further move overflows


@dataclass(frozen=True, eq=False)
class Point:
    layout: Layout
    free: Array
    height: float  # above 0 if the claim fails, by more than rounding explains

    @property
    def feasible(self) -> bool:
        return self.height > OUTSIDE / 2


def _hats(length: int, count: int, random: Generator) -> Array:
    """A basis of broken lines, which frees each end and is finer towards one."""
    if length <= count + 2:
        return np.eye(length)
    spacing = np.geomspace if random.random() < 0.6 else np.linspace
    nodes = np.unique([1, 2, *np.round(spacing(1, length, count)), length - 1])
    return np.array([np.interp(np.arange(1, length + 1), nodes, h) for h in np.eye(len(nodes))]).T


class Ascent:
    def __init__(self, layout: Layout, random: Generator, scale: Scale, deadline: float) -> None:
        self.layout, self.random, self.scale, self.deadline = layout, random, scale, deadline
        self.moving = [b for b in layout.blocks if b.var not in layout.space.held]
        self.free, self.heights = np.empty((layout.count, 0)), np.empty(0)
        self.valueless: list[Array] = []
        self.ordinary: list[Array] = []  # that meet the hypotheses, as they were drawn

    def _add(self, free: Array) -> None:
        """Keeps the best, at their sure heights, and a few others for variety."""
        for block in self.layout.blocks:
            if block not in self.moving:
                free[block.rows] = 1
        heights = self.layout.screen(free, self.scale)
        self.valueless = self.valueless or [*free.T[np.flatnonzero(np.isnan(heights))[:1]]]
        usable = finite(heights)
        _, distinct = np.unique(np.round(-usable, 7), return_index=True)
        others = np.flatnonzero(usable > OUTSIDE / 2)[-4:]
        self.ordinary += [*free.T[others]]
        ties = np.flatnonzero(np.abs(usable) < TIED)[:3]
        self._keep(free[:, np.unique([*distinct[: 4 + len(usable) // 20], *others, *ties])])

    def _keep(self, free: Array) -> None:
        free = np.clip(free, -LARGEST_FREE, LARGEST_FREE)
        heights = np.concatenate([self.heights, self.layout.surely(free, self.scale)])
        order = np.argsort(-heights, kind="stable")
        self.free, self.heights = np.hstack([self.free, free])[:, order], heights[order]

    def best(self, starts: Sequence[Array], work: int, *, enough: float = np.inf) -> Point:
        """It stops at a height above `enough`."""
        layout, random = self.layout, self.random
        self._add(np.column_stack([*starts, patterns.scatter(layout, 12, random)]))
        end = layout.work + work
        count = min(LARGEST_BATCH, 30 * layout.count, work // (8 * layout.cells))
        for turn in range(3 if count > 4 else 0):
            if self.heights[0] > enough or (turn and layout.work > end):
                break
            parents = self.free[:, :5]
            self._add(
                patterns.varied(layout, parents, count, random)
                if turn
                else patterns.scatter(layout, 2 * count, random)
            )
        while self.heights[0] <= enough and self._climbed(end - layout.work):
            pass
        free = self.free[:, 0]
        sure = self.heights[0] if self.scale == "sides" else layout.surely(free[:, None])[0]
        return Point(layout, free, float(sure))

    def _basis(self, block: Block) -> Array:
        if self.layout.count <= MOST_DIRECTIONS and self.random.random() < 0.8:
            return np.eye(block.rows.stop - block.rows.start)
        count = 8 if sum(n > 3 for n in block.shape) < 2 else 3
        bases: list[Any] = [_hats(n, count, self.random) for n in block.shape]
        return np.asarray(functools.reduce(lambda a, b: np.kron(a, b), bases, np.eye(1)))

    def _starts(self, count: int) -> Array:
        """The best, and others. An equality case has no slope, so a start there is moved off it."""
        ranks = self.random.permutation(len(self.heights))
        chosen = np.array([*dict.fromkeys([*range(min(2, len(ranks))), *ranks])][:count])
        free = self.free[:, chosen]
        tied = np.abs(self.heights[chosen]) < TIED
        free *= np.exp(0.2 * tied * self.random.normal(size=free.shape))
        return free

    def _climbed(self, work: int) -> bool:
        """Each start moves each block by factors, which keep zeros and signs, or by steps."""
        layout, random = self.layout, self.random
        bases = [(block, self._basis(block)) for block in self.moving]
        size = sum(basis.shape[1] for _, basis in bases)
        each = (2 * size + 3 * len(STEPS)) * layout.cells + 6 * size**2
        fixed = 2 * layout.overhead + 100_000
        count = int(np.clip((work // 40 - fixed) // each, 2, 24))
        rounds = min(work // (count * each + fixed), 40 + 4 * size)
        if not size or rounds < 4:
            return False
        starts = self._starts(count)
        directions, column = np.zeros((layout.count, size)), 0
        steps = np.zeros(starts.shape)
        for block, basis in bases:
            directions[block.rows, column : column + basis.shape[1]] = basis
            column += basis.shape[1]
            typical = np.abs(starts[block.rows]).max(axis=0, initial=0)
            by_steps = random.random(len(typical)) < 0.5
            steps[block.rows] = by_steps * np.where(typical > 0, typical, 0.1)
        added = np.where(steps > 0, starts, 0)[..., None]
        scaled = starts[..., None] - added

        def placed(w: Array) -> Any:
            moves = (directions @ w.clip(-40, 40).T).reshape(*starts.shape, -1)
            found = np.exp(moves)
            found *= scaled
            moves *= steps[..., None]
            found += moves
            found += added
            return found.reshape(layout.count, -1)

        def height(w: Array, doubt: int) -> Array:
            layout.work += 50_000 + len(w) * 8 * layout.count + 3 * starts.shape[1] * size**2
            return (layout.surely if doubt else layout.screen)(placed(w), self.scale)

        ends, _ = climb(height, np.zeros((starts.shape[1], size)), rounds, self.deadline)
        self._keep(placed(ends))
        return time.monotonic() < self.deadline
