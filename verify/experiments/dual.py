"""Forward-mode automatic differentiation: arrays that carry one directional derivative."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Dual:
    """Plain arrays are constants, and go to the right of an operator."""

    value: np.ndarray
    tangent: np.ndarray

    def __getitem__(self, index: Any) -> Dual:
        return Dual(self.value[index], self.tangent[index])

    def __add__(self, other: Any) -> Dual:
        if isinstance(other, Dual):
            return Dual(self.value + other.value, self.tangent + other.tangent)
        return Dual(self.value + other, self.tangent)

    def __sub__(self, other: Any) -> Dual:
        return self.__add__(other * -1)

    def __mul__(self, other: Any) -> Dual:
        if isinstance(other, Dual):
            tangent = self.tangent * other.value + self.value * other.tangent
            return Dual(self.value * other.value, tangent)
        return Dual(self.value * other, self.tangent * other)

    def __matmul__(self, constant: np.ndarray) -> Dual:
        return Dual(self.value @ constant, self.tangent @ constant)

    def clip(self, low: float, high: float) -> Dual:
        clipped = self.value.clip(low, high)
        return Dual(clipped, self.tangent * (clipped == self.value))

    def sum(self, axis: int) -> Dual:
        return Dual(self.value.sum(axis), self.tangent.sum(axis))
