"""The one optimiser in floats, for numbers and for arrays: BFGS on batched differences."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np

from verify.numeric.floats import Array

DIFFERENCE = 1e-5
STEPS = np.array([8, 3, 1, 0.4, 0.1, 0.02, 2e-3, 1e-4])
LONGEST_STEP = 2.0
OUTSIDE = -1e6  # less than any violation at a point that meets the hypotheses


def finite(heights: Array) -> Array:
    """With a case that has no value lowest of all."""
    return np.where(np.isfinite(heights), heights, 3 * OUTSIDE)


def climb(
    height: Callable[[Array, int], Array], starts: Array, rounds: int, deadline: float
) -> tuple[Array, Array]:
    """BFGS from all the starts at once. `height` takes points, and the doubt of `Batch`."""
    count, size = starts.shape
    identity, rows = np.eye(size), np.arange(count)
    offsets = DIFFERENCE * np.concatenate([identity, -identity])

    def at(points: Array, doubt: int) -> Array:
        return finite(height(points.reshape(-1, size), doubt)).reshape(points.shape[:-1])

    def slope(points: Array) -> Array:
        around = at(points[:, None] + offsets, 0)
        ahead, behind = around[:, :size], around[:, size:]
        return np.where(np.abs(ahead - behind) < 1e3, ahead - behind, 0) / (2 * DIFFERENCE)

    here, best = starts.copy(), at(starts, -1)
    gradient, fresh = slope(here), np.ones(count, dtype=bool)
    inverse = np.tile(identity, (count, 1, 1))
    with np.errstate(all="ignore"):
        for _ in range(rounds):
            direction = (inverse @ gradient[:, :, None])[:, :, 0]
            direction[~np.isfinite(direction)] = 0
            length = np.abs(direction).max(axis=1) + 1e-300
            factor = np.where(fresh, 0.3 / length, np.minimum(1, LONGEST_STEP / length))
            tried = here[:, None] + STEPS[:, None] * (factor[:, None] * direction)[:, None]
            heights = at(tried, -1)
            chosen = heights.argmax(axis=1)
            rose = heights[rows, chosen] > best
            if not (rose | ~fresh).any() or time.monotonic() > deadline:
                break
            moved = np.where(rose[:, None], tried[rows, chosen], here)
            best, following = np.maximum(best, heights[rows, chosen]), slope(moved)
            s, y = moved - here, gradient - following
            curvature = (s * y).sum(axis=1)
            usable = rose & (curvature > 1e-200)
            inverse[fresh & usable] *= (curvature / (y * y).sum(axis=1))[fresh & usable, None, None]
            weight = np.where(usable, 1 / curvature, 0)[:, None, None]
            bent, column = inverse @ y[:, :, None], s[:, :, None]
            half = weight * ((1 + weight * (y[:, None] @ bent)) / 2 * column - bent) * s[:, None]
            inverse += half + half.transpose(0, 2, 1)
            inverse[~rose] = identity
            here, gradient, fresh = moved, following, ~rose | (fresh & ~usable)
    return here, best
