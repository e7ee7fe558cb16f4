"""The two compiled loops of training: many profiles applied to many rows, and the reverse pass.

Row `p` of `values` holds profile `p` at equally spaced knots on [-half_width, half_width].
Profiles are constant outside that interval.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@numba.njit(cache=True, fastmath=True, nogil=True)
def apply_profiles(values: Array, half_width: float, inputs: Array) -> Array:
    """Profile `p` at `inputs[p, i]`."""
    cells = values.shape[1] - 1
    per_unit = cells / (2 * half_width)
    outputs = np.empty_like(inputs)
    for p in range(inputs.shape[0]):
        nodes = values[p]
        for i in range(inputs.shape[1]):
            position = min(max((inputs[p, i] + half_width) * per_unit, 0.0), cells)
            # Unsigned indices spare numba its test for negative ones; `min` keeps them in bounds.
            left = min(np.uint64(position), np.uint64(cells - 1))
            rise = nodes[left + np.uint64(1)] - nodes[left]
            outputs[p, i] = nodes[left] + (position - left) * rise
    return outputs


@numba.njit(cache=True, fastmath=True, nogil=True)
def pull_back(values: Array, half_width: float, inputs: Array, gradient: Array) -> Array:
    """The gradient in `values`. `gradient` is overwritten: given in outputs, left in `inputs`."""
    cells = values.shape[1] - 1
    per_unit = cells / (2 * half_width)
    in_values = np.zeros_like(values)
    for p in range(inputs.shape[0]):
        nodes, in_nodes = values[p], in_values[p]
        for i in range(inputs.shape[1]):
            unclipped = (inputs[p, i] + half_width) * per_unit
            position = min(max(unclipped, 0.0), cells)
            left = min(np.uint64(position), np.uint64(cells - 1))
            right = left + np.uint64(1)
            share = gradient[p, i] * (position - left)
            in_nodes[left] += gradient[p, i] - share
            in_nodes[right] += share
            gradient[p, i] *= (nodes[right] - nodes[left]) * per_unit * (position == unclipped)
    return in_values
