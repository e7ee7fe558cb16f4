"""Points of R^d as tuples. The shorter of two is padded with zeros, so R^d sits in R^(d+1)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeAlias

from verify import reals
from verify.ladders.scalars import ONE, ZERO, number, whole
from verify.reals import Number

Point: TypeAlias = Sequence[Number]
Function: TypeAlias = Callable[[Point], Number]


def dot(x: Point, y: Point) -> Number:
    return reals.sum_of_products(zip(x, y, strict=False))


def norm(x: Point) -> Number:
    if len(x) == 1:
        return abs(number(x[0]))
    return reals.sqrt(abs(dot(x, x)))  # abs trims the negative part of a Ball around 0


def add(x: Point, y: Point) -> tuple[Number, ...]:
    return tuple(number(a + b) for a, b in zip_longest(x, y, fillvalue=ZERO))


def subtract(x: Point, y: Point) -> tuple[Number, ...]:
    return tuple(number(a - b) for a, b in zip_longest(x, y, fillvalue=ZERO))


def scale(factor: Number, x: Point) -> tuple[Number, ...]:
    return tuple(number(factor * a) for a in x)


def distance(x: Point, y: Point) -> Number:
    return norm(subtract(x, y))


def basis_vector(index: int, dimension: int = 0) -> tuple[Number, ...]:
    """e_index, written out to at least `dimension` coordinates."""
    index = whole(index, "the index")
    return tuple(ONE if i == index else ZERO for i in range(max(dimension, index + 1)))


def sphere_point(coordinates: Point) -> tuple[Number, ...]:
    """A unit vector of R^(d+1) from any point of R^d, rational if the point is.

    This inverts the stereographic projection, so it reaches every unit vector except -e_0.
    """
    square = dot(coordinates, coordinates)
    return scale(1 / (1 + square), (1 - square, *scale(2, coordinates)))
