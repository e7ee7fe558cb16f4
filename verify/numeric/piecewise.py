"""Exact sweeps over a real variable, for functions that are polynomial between break points.

The function is called on a `Germ`: "t, just to the right of here". Each comparison that it makes
reports where its outcome would change, and the nearest such place ends the piece.
"""

from __future__ import annotations

import contextlib
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify import reals
from verify.numeric.ranges import INFINITY, Range, maximum
from verify.reals import Ball, Number, Undecided, Undefined

MOST_PIECES = 400


@dataclass(eq=False)
class _Reach:
    length: Number | None  # None while no comparison limits it


def _sign(x: Number) -> int:
    x = x.numerator if type(x) is Fraction else x  # which is compared ten times as fast
    return 0 if x == 0 else 1 if x > 0 else -1


class Germ:
    """A polynomial in the distance from the start of a piece."""

    __hash__ = object.__hash__

    def __init__(self, coefficients: list[Number], reach: _Reach) -> None:
        while len(coefficients) > 1 and reals.is_exact(coefficients[-1]) and not coefficients[-1]:
            coefficients.pop()
        self.coefficients, self.reach = coefficients, reach

    def _of(self, other: Number) -> list[Number]:
        if isinstance(other, Germ) and other.reach is self.reach:
            return other.coefficients
        if isinstance(other, int | Fraction | Ball):
            return [other]
        raise Undecided("a sweep handles one real variable at a time")

    def __add__(self, other: Number) -> Germ:
        mine, theirs = self.coefficients, self._of(other)
        shared = list(map(operator.add, mine, theirs))
        return Germ(shared + mine[len(shared) :] + theirs[len(shared) :], self.reach)

    def __mul__(self, other: Number) -> Germ:
        theirs = self._of(other)
        if len(theirs) == 1:
            return Germ([a * theirs[0] for a in self.coefficients], self.reach)
        product: list[Number] = [Fraction(0)] * (len(self.coefficients) + len(theirs) - 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(theirs):
                product[i + j] += a * b
        return Germ(product, self.reach)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Germ:
        return Germ([-a for a in self.coefficients], self.reach)

    def __sub__(self, other: Number) -> Germ:
        mine, theirs = self.coefficients, self._of(other)
        shared = list(map(operator.sub, mine, theirs))
        return Germ(shared + mine[len(shared) :] + [-b for b in theirs[len(shared) :]], self.reach)

    def __rsub__(self, other: Number) -> Germ:
        return (-self).__add__(other)

    def __truediv__(self, other: Number) -> Germ:
        constant, *rest = self._of(other)
        if rest:
            raise Undecided("not a polynomial")
        return self.__mul__(reals.divide(1, constant))

    def __rtruediv__(self, other: Number) -> Germ:
        return Germ(list(self._of(other)), self.reach) / self

    def __pow__(self, n: Number) -> Germ:
        if not (reals.is_exact(n) and n.denominator == 1 and 0 <= n <= 16):
            raise Undecided("not a polynomial")
        return math.prod([self] * int(n), start=Germ([Fraction(1)], self.reach))

    def sign(self) -> int:
        value, slope, *higher = [*self.coefficients, 0][: max(2, len(self.coefficients))]
        if higher:
            raise Undecided("a comparison of curved functions")
        here, heading = _sign(value), _sign(slope)
        if here * heading < 0:
            root, known = -reals.divide(value, slope), self.reach.length
            self.reach.length = root if known is None else reals.minimum(known, root)
        return here or heading

    def _sign_against(self, other: Number) -> int:
        return self.__sub__(other).sign()

    def __abs__(self) -> Germ:
        return -self if self.sign() < 0 else self

    def __lt__(self, other: Number) -> bool:
        return self._sign_against(other) < 0

    def __le__(self, other: Number) -> bool:
        return self._sign_against(other) <= 0

    def __gt__(self, other: Number) -> bool:
        return self._sign_against(other) > 0

    def __ge__(self, other: Number) -> bool:
        return self._sign_against(other) >= 0

    def __eq__(self, other: Number) -> bool:
        return self._sign_against(other) == 0

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __floor__(self) -> int:
        whole = reals.floor(self.coefficients[0])
        whole -= self < whole
        if not whole <= self < whole + 1:
            raise Undecided("no integer part")
        return whole


def pieces(
    f: Callable[[Any], Any], low: Number, high: Number | None
) -> Iterator[tuple[Number, Number | None, Any]]:
    """The start, length and value of f on each open piece of (low, high). None is infinite."""
    start = low
    for _ in range(MOST_PIECES):
        if high is not None and start >= high:
            return
        reach = _Reach(None if high is None else high - start)
        value = f(Germ([start, Fraction(1)], reach))
        yield start, reach.length, value
        if reach.length is None:
            return
        start = start + reach.length
    raise Undecided("too many pieces")


def _polynomial(value: Number) -> list[Number]:
    coefficients = value.coefficients if isinstance(value, Germ) else [value]
    if any(isinstance(c, Range | Germ) for c in coefficients):
        raise Undecided("the function is known only roughly")
    return coefficients


def slope(value: Number) -> tuple[Number, Number]:
    """The starting value and the slope of a piece, which must be linear."""
    at_start, rise, *higher = *_polynomial(value), Fraction(0)
    if len(higher) > 1:
        raise Undecided("the function is curved")
    return at_start, rise


def integrate(f: Callable[[Any], Number], low: Number | None, high: Number | None) -> Number:
    """The Lebesgue integral over (low, high), where None is infinite."""
    if low is None:
        middle = Fraction(0) if high is None else high
        return integrate(lambda t: f(-t), -middle, None) + integrate(f, middle, high)
    if isinstance(low, Germ | Range) or isinstance(high, Germ | Range):
        raise Undecided("the limits are not numbers")
    area: Number = Fraction(0)
    for _, length, value in pieces(lambda t: _own(f(t), t), low, high):
        coefficients = _polynomial(value)
        if length is not None:
            area += sum(c * length ** (k + 1) / Fraction(k + 1) for k, c in enumerate(coefficients))
        elif coefficients[-1] != 0:
            return INFINITY if coefficients[-1] > 0 else -INFINITY
    return area


def _own(value: Number, t: Germ) -> Number:
    t._of(value)  # refuses a germ of an outer sweep
    return value


def _at_the_end(f: Callable[[Any], Any], direction: int) -> Any:
    *_, (_, _, value) = pieces(lambda t: f(direction * t), Fraction(0), None)
    return value


def is_unbounded(f: Callable[[Any], Number], S: Callable[[Any], bool | None]) -> bool:
    """Whether the set certainly holds a half-line along which the function grows for ever."""
    for direction in (1, -1):
        with contextlib.suppress(Undecided, Undefined):
            _, *rising = _polynomial(_at_the_end(lambda t: _own(f(t), t), direction))
            if rising and rising[-1] > 0 and _at_the_end(S, direction):
                return True
    return False


def supremum(f: Callable[[Any], Number], low: Number, high: Number) -> Number:
    """The supremum over [low, high] of a piecewise-linear function."""
    if low > high:
        raise Undefined("the supremum of nothing")
    values = [f(high)]
    for start, length, value in pieces(lambda t: _own(f(t), t), low, high):
        at_start, rise = slope(value)
        values += [f(start), at_start, at_start + rise * length]
    return maximum(*values)
