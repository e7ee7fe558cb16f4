"""Real numbers that never guess: rationals while they last, then Arb balls.

A comparison either is certain or raises `Undecided`, so code written for floats stays sound
when it is given exact numbers. The functions here accept floats too, and then return floats.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

# An int, Fraction, Ball or float, or anything that does arithmetic like them.
Number: TypeAlias = Any

WORKING_BITS = 200  # about 60 digits
RATIONALS = (int, Fraction)
_HALF = Fraction(1, 2)
EXACT_BITS = 50_000  # a larger rational is enclosed instead of written out


class Undecided(ArithmeticError):
    """The enclosures at hand cannot settle the question."""


class Undefined(ArithmeticError):
    """The expression has no real value."""


@contextmanager
def precision(bits: int = WORKING_BITS) -> Iterator[None]:
    saved, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = saved


@cache  # Fraction is an abstract base class, so `isinstance` is slow to say no
def _is_rational(kind: type) -> bool:
    return issubclass(kind, RATIONALS)


def is_exact(x: Number) -> bool:
    return _is_rational(x.__class__)


def to_arb(x: Number) -> Any:
    if isinstance(x, Ball):
        return x.arb
    if isinstance(x, int):
        return arb(x)
    if isinstance(x, Fraction):
        return arb(fmpq(*x.as_integer_ratio()))
    raise Undecided(f"a {type(x).__name__} has no exact enclosure")


def _arithmetic(operation: Callable[[Any, Any], Any]) -> Callable[[Ball, Number], Number]:
    def method(self: Ball, other: Number) -> Number:
        if not isinstance(other, _ENCLOSABLE):
            return NotImplemented
        return Ball(operation(self.arb, to_arb(other)))

    return method


def _comparison(
    holds: Callable[[Any, Any], bool], fails: Callable[[Any, Any], bool]
) -> Callable[[Ball, Number], bool]:
    def method(self: Ball, other: Number) -> bool:
        if not isinstance(other, _ENCLOSABLE):
            return NotImplemented  # type: ignore[no-any-return]
        a, b = self.arb, to_arb(other)
        if holds(a, b):
            return True
        if fails(a, b):
            return False
        raise Undecided("the enclosures overlap")

    return method


class Ball:
    """One real number, known to lie in an Arb ball."""

    __slots__ = ("arb",)

    def __init__(self, value: Any) -> None:
        if not value.is_finite():
            raise Undecided("the enclosure is unbounded")
        self.arb = value

    __add__ = __radd__ = _arithmetic(lambda a, b: a + b)
    __sub__ = _arithmetic(lambda a, b: a - b)
    __rsub__ = _arithmetic(lambda a, b: b - a)
    __lt__ = _comparison(lambda a, b: a < b, lambda a, b: a >= b)
    __le__ = _comparison(lambda a, b: a <= b, lambda a, b: a > b)
    __gt__ = _comparison(lambda a, b: a > b, lambda a, b: a <= b)
    __ge__ = _comparison(lambda a, b: a >= b, lambda a, b: a < b)
    __eq__ = _comparison(lambda a, b: a == b, lambda a, b: a != b)
    __ne__ = _comparison(lambda a, b: a != b, lambda a, b: a == b)
    __hash__ = object.__hash__

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, _ENCLOSABLE):
            return NotImplemented
        if is_exact(other) and other == 0:
            return Fraction(0)
        return Ball(self.arb * to_arb(other))

    __rmul__ = __mul__

    def __truediv__(self, other: Number) -> Number:
        if not isinstance(other, _ENCLOSABLE):
            return NotImplemented
        return self * divide(1, other)

    def __rtruediv__(self, other: Number) -> Number:
        return divide(other, self)

    def __pow__(self, exponent: Number) -> Number:
        return power(self, exponent)

    def __rpow__(self, base: Number) -> Number:
        return power(base, self)

    def __neg__(self) -> Ball:
        return Ball(-self.arb)

    def __abs__(self) -> Ball:
        return Ball(abs(self.arb).nonnegative_part())

    def __bool__(self) -> bool:
        return self != 0

    def __float__(self) -> float:
        return float(self.arb.mid())

    def __repr__(self) -> str:
        return str(self.arb.str(20))

    def bounds(self, bits: int = 40) -> tuple[Fraction, Fraction]:
        """Short rationals on either side."""
        with precision(bits):
            return _dyadic(self.arb.lower()), _dyadic(self.arb.upper())


class _Root(Ball):
    """The square root of a rational, which gives that rational back when it is squared."""

    __slots__ = ("square",)

    def __init__(self, square: Fraction) -> None:
        super().__init__(to_arb(square).sqrt())
        self.square = square


_ENCLOSABLE = (Ball, int, Fraction)


def _dyadic(x: Any) -> Fraction:
    mantissa, exponent = map(int, x.man_exp())
    if abs(exponent) > EXACT_BITS:
        raise Undecided("too large to write as a rational")
    return mantissa * Fraction(2) ** exponent


def pi() -> Ball:
    return Ball(arb.pi())


def divide(a: Number, b: Number) -> Number:
    """a / b, which stays exact for two ints."""
    if b == 0:
        raise Undefined("division by zero")
    if isinstance(b, Ball):
        return a * Ball(1 / b.arb)
    return Fraction(a, b) if isinstance(a, int) and isinstance(b, int) else a / b


def sqrt(x: Number) -> Number:
    return power(x, _HALF)


def exp(x: Number) -> Number:
    if isinstance(x, float):
        return math.exp(x)
    return Fraction(1) if is_exact(x) and x == 0 else Ball(to_arb(x).exp())


def log(x: Number) -> Number:
    if x <= 0:
        raise Undefined("logarithm of a number that is not positive")
    if isinstance(x, float):
        return math.log(x)
    return Fraction(0) if is_exact(x) and x == 1 else Ball(to_arb(x).log())


def power(base: Number, exponent: Number) -> Number:
    """base ** exponent. 0 ** 0 is 1, and a negative base needs an integer exponent."""
    if is_exact(exponent) and exponent.denominator == 1:
        return _integer_power(base, int(exponent))
    if base < 0:
        if isinstance(exponent, Ball) and exponent.arb.contains_integer():
            raise Undecided("the exponent may be an integer")
        raise Undefined("fractional power of a negative number")
    if isinstance(base, float) or isinstance(exponent, float):
        return float(base) ** float(exponent)
    if is_exact(base):
        if base == 0:
            if exponent < 0:
                raise Undefined("negative power of zero")
            return Fraction(0 if exponent > 0 else 1)
        if base == 1:
            return Fraction(1)
        if is_exact(exponent) and (root := _exact_root(base, exponent.denominator)) is not None:
            return _integer_power(root, exponent.numerator)
        if exponent is _HALF:
            return _Root(base)
    ball = to_arb(base)
    if not ball > 0 and exponent > 0:  # the ball touches zero, where its logarithm is infinite
        top = ball.upper()
        return Fraction(0) if top == 0 else Ball(arb(0).union(top ** to_arb(exponent)))
    return Ball(ball ** to_arb(exponent))


def _exact_root(x: Fraction, degree: int) -> Fraction | None:
    if degree > max(x.numerator, x.denominator).bit_length():
        return None
    top, bottom = (int(fmpz(n).root(degree)) for n in x.as_integer_ratio())
    return Fraction(top, bottom) if (top**degree, bottom**degree) == x.as_integer_ratio() else None


def _integer_power(base: Number, n: int) -> Number:
    if n < 0:
        return _integer_power(divide(1, base), -n)
    if n == 0:
        return Fraction(1)
    if type(base) is _Root and n % 2 == 0:
        return _integer_power(base.square, n // 2)
    if is_exact(base):
        if base in (0, 1, -1):
            return Fraction(base) ** (2 - n % 2)
        if n * (base.numerator.bit_length() + base.denominator.bit_length()) <= EXACT_BITS:
            return Fraction(base) ** n
    elif not isinstance(base, Ball):
        return base**n
    if n.bit_length() > 4096:
        raise Undecided("the exponent is too large")
    ball = to_arb(base)
    if ball.contains(0):  # Arb's own power of such a ball is not a number
        top = abs(ball).upper() ** fmpz(n)
        return Ball(top.union(-top)) if n % 2 else Ball(top.union(0).nonnegative_part())
    return Ball(ball ** fmpz(n))


def floor(x: Number) -> int:
    if not isinstance(x, Ball):
        rounded: int = math.floor(x)
        return rounded
    whole = x.arb.floor().unique_fmpz() if abs(x.arb) < arb(2) ** EXACT_BITS else None
    if whole is None:
        raise Undecided("the enclosure contains an integer")
    return int(whole)


def maximum(*values: Number) -> Number:
    """Like `max`, but overlapping balls give an enclosure of the larger."""
    best, *rest = values
    for value in rest:
        try:
            best = best if best >= value else value
        except Undecided:
            best = Ball(to_arb(best).max(to_arb(value)))
    return best


def minimum(*values: Number) -> Number:
    best, *rest = values
    for value in rest:
        try:
            best = best if best <= value else value
        except Undecided:
            best = Ball(to_arb(best).min(to_arb(value)))
    return best


def total(values: Iterable[Number]) -> Number:
    """A sum that is a Fraction, not an int, when it is empty or whole."""
    top, bottom, rest = 0, 1, iter(values)
    for value in rest:
        if type(value) not in RATIONALS:
            return sum(rest, Fraction(top, bottom) + value)
        top, bottom = _add_ratios(top, bottom, *value.as_integer_ratio())
    return Fraction(top, bottom)


def sum_of_products(pairs: Iterable[tuple[Number, Number]]) -> Number:
    """The `total` of the products."""
    top, bottom, rest = 0, 1, iter(pairs)
    for x, y in rest:
        if type(x) not in RATIONALS or type(y) not in RATIONALS:
            return sum((u * v for u, v in rest), Fraction(top, bottom) + x * y)
        (a, p), (b, q) = x.as_integer_ratio(), y.as_integer_ratio()
        top, bottom = _add_ratios(top, bottom, a * b, p * q)
        if bottom.bit_length() > EXACT_BITS:
            return sum((u * v for u, v in rest), Ball(arb(top) / arb(bottom)))
    return Fraction(top, bottom)


def _add_ratios(a: int, p: int, b: int, q: int) -> tuple[int, int]:
    """a/p + b/q, unreduced: a Fraction for each partial sum would cost several times as much."""
    common = math.lcm(p, q)
    return a * (common // p) + b * (common // q), common
