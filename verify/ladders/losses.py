"""The four losses of the BKL paper's Table 3, of a prediction u and a label y."""

from __future__ import annotations

from verify import reals
from verify.ladders.scalars import ZERO, like, number, positive
from verify.reals import Number


def absolute_loss(u: Number, y: Number) -> Number:
    return abs(number(u) - number(y))


def squared_loss(u: Number, y: Number) -> Number:
    residual = absolute_loss(u, y)
    return residual * residual


def huber_loss(u: Number, y: Number, delta: Number) -> Number:
    """r^2 / 2 for a residual r up to delta, and delta r - delta^2 / 2 beyond."""
    residual = absolute_loss(u, y)
    slope = reals.minimum(residual, positive(delta, "delta"))
    return like(slope * (residual - slope / 2), delta)


def epsilon_insensitive_loss(u: Number, y: Number, epsilon: Number) -> Number:
    excess = absolute_loss(u, y) - positive(epsilon, "epsilon")
    return like(reals.maximum(excess, ZERO), excess)
