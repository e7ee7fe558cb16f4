"""The compiled loops of training: many profiles on many rows, the reverse pass, and Adam.

Row `p` of `values` holds profile `p` at equally spaced knots on [-half_width, half_width].
Profiles are constant outside that interval.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99


@numba.njit(cache=True, nogil=True)
def accumulate(increments: Array, factor: float) -> Array:
    """Running sums along each row, shifted to vanish at the middle knot, and scaled."""
    values = np.zeros((increments.shape[0], increments.shape[1] + 1))
    for p in range(increments.shape[0]):
        for cell in range(increments.shape[1]):
            values[p, cell + 1] = values[p, cell] + increments[p, cell]
        middle = values[p, increments.shape[1] // 2]
        for knot in range(values.shape[1]):
            values[p, knot] = (values[p, knot] - middle) * factor
    return values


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


@numba.njit(cache=True, nogil=True, error_model="numpy")
def adam_step(point: Array, gradient: Array, mean: Array, square: Array, stride: float) -> None:
    """Update the point and its two running moments in place. All four are flat."""
    for i in range(len(point)):
        mean[i] += (1 - MEAN_DECAY) * (gradient[i] - mean[i])
        square[i] += (1 - SQUARE_DECAY) * (gradient[i] * gradient[i] - square[i])
        point[i] -= stride * mean[i] / (np.sqrt(square[i]) + 1e-10)
