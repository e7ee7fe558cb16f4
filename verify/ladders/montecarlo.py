"""Monte Carlo complexities with confidence bounds that hold at every sample size."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

from verify.ladders.complexities import read_class, read_radius
from verify.ladders.linalg import Matrix
from verify.ladders.scalars import whole
from verify.reals import Number

Noise: TypeAlias = Literal["rademacher", "gaussian"]

BATCH_ENTRIES = 1_000_000


class Estimate(NamedTuple):
    """With probability at least `confidence`, the true value is within `margin` of `mean`."""

    mean: float
    margin: float
    confidence: float

    @property
    def lower(self) -> float:
        return self.mean - self.margin

    @property
    def upper(self) -> float:
        return self.mean + self.margin


def estimate_complexity(
    rows: Matrix,
    noise: Noise = "rademacher",
    *,
    draws: int = 10_000,
    confidence: float = 0.999,
    seed: int = 0,
) -> Estimate:
    """The complexity of a finite class, given as one row of values for each function."""
    import numpy as np

    values = np.array(read_class(rows), dtype=float)

    def supremum(batch: Any) -> Any:
        return (batch @ values.T).max(axis=1)

    return _estimate(supremum, np.abs(values), noise, draws, confidence, seed)


def estimate_union_complexity(
    supports: Matrix,
    radius: Number = 1,
    noise: Noise = "rademacher",
    *,
    draws: int = 10_000,
    confidence: float = 0.999,
    seed: int = 0,
) -> Estimate:
    """The complexity of the union of the pullback balls of the supports."""
    import numpy as np

    values, radius = np.array(read_class(supports), dtype=float), float(read_radius(radius))

    def form(row: Any, batch: Any) -> Any:
        result = 0.0
        for side in (np.maximum(row, 0), np.maximum(-row, 0)):
            order = np.argsort(-side)
            result += np.cumsum(batch[:, order], axis=1) ** 2 @ -np.diff(side[order], append=0)
        return result

    def supremum(batch: Any) -> Any:
        best = np.zeros(len(batch))
        for row in values:
            np.maximum(best, form(row, batch), out=best)
        return radius * np.sqrt(best)

    return _estimate(supremum, radius * np.sqrt(np.abs(values)), noise, draws, confidence, seed)


def _estimate(
    supremum: Callable[[Any], Any],
    envelopes: Any,
    noise: Noise,
    draws: int,
    confidence: float,
    seed: int,
) -> Estimate:
    """Every function of the class is bounded, point by point, by some row of `envelopes`."""
    import numpy as np

    if noise not in ("rademacher", "gaussian"):
        raise ValueError(f"the noise is 'rademacher' or 'gaussian', not {noise!r}")
    if not 0 < confidence < 1:
        raise ValueError(f"the confidence must lie strictly between 0 and 1, not {confidence}")
    draws, n, rng = whole(draws, "draws", 1), envelopes.shape[1], np.random.default_rng(seed)
    step, result = max(1, BATCH_ENTRIES // max(envelopes.shape)), 0.0
    for done in range(0, draws, step):
        shape = (min(step, draws - done), n)
        batch = (
            rng.standard_normal(shape) if noise == "gaussian" else rng.choice((-1.0, 1.0), shape)
        )
        result += float(supremum(batch).sum())
    # One draw is sub-Gaussian with this scale: by Gaussian concentration, or by McDiarmid.
    if noise == "gaussian":
        spread = float(np.linalg.norm(envelopes, axis=1).max())
    else:
        spread = float(np.linalg.norm(envelopes.max(axis=0)))
    margin = spread / n * math.sqrt(2 * math.log(2 / (1 - confidence)) / draws)
    return Estimate(result / (draws * n), margin, confidence)
