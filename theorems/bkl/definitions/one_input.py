"""Learning on a domain {x}, where (24) and (25) are problems in the one real value f(x).

There every function has complexity |f(x)|/‖x‖^(2^(1-L)), by the lemma `one-point-complexity`.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from theorems.facts.probability import Drawn
from verify import Undecided, ladders, reals
from verify.numeric import Explorable, FiniteMeasure, FiniteSet, Table, elements, pieces, slope


def has_one_input(X: Any, L: int) -> bool:
    return isinstance(X, FiniteSet) and len(X.elements) == 1 and any(X.elements) and L >= 2


def sole_point(X: Any, L: int) -> tuple[Any, Any]:
    """The point of X, and the largest value of the unit ball there."""
    points = elements(X)
    if len(points) != 1 or not points[0] or L < 2:
        raise Undecided("the complexity has a closed form only on one point other than 0")
    return points[0], reals.power(ladders.dot(points[0], points[0]), Fraction(1, 2**L))


def cost_of(X: Any, L: int, f: Any) -> Any:
    x, reach = sole_point(X, L)
    return abs(f(x)) / reach


@dataclass(frozen=True)
class MeanLoss:
    """The mean loss of a prediction at x. The loss must be continuous and piecewise linear."""

    x: Any
    loss: Callable[[Any], Any]
    examples: tuple[tuple[Any, Any], ...]  # each with its share

    def __post_init__(self) -> None:
        if any(x != self.x for (x, _), _ in self.examples):
            raise Undecided("an example lies outside the domain")

    def __call__(self, v: Any) -> Any:
        return reals.sum_of_products((self.loss(y)(v), share) for (_, y), share in self.examples)

    @lru_cache(maxsize=64)  # noqa: B019 (every sample asks again for that of the law)
    def _shape(self) -> tuple[dict[Fraction, Fraction], list[Fraction]]:
        """Its values at its corners and at 0, and how fast it rises towards each end."""
        corners, tails = {}, []
        for side in (1, -1):
            for start, width, piece in pieces(lambda t, s=side: self(s * t), Fraction(0), None):  # type: ignore[misc]
                height, rise = slope(piece)
                end = start + (width or 0)
                if height != self(side * start) or height + rise * (end - start) != self(
                    side * end
                ):
                    raise Undecided("the loss jumps")
                corners[side * start] = height
            tails.append(rise)
        return corners, tails

    def least(self) -> Any:
        corners, tails = self._shape()
        if min(tails) < 0:
            raise reals.Undefined("the risk is not bounded below")
        return min(corners.values())

    def minimisers(self, price: Any = 0) -> Any:
        """The functions whose value v makes the mean loss + price·|v| least."""
        corners, tails = self._shape()
        if min(tails) + price < 0:
            return FiniteSet(())
        objective = {v: mean + abs(v) * price for v, mean in corners.items()}

        def is_least(f: Any) -> bool:
            v = f(self.x)
            others = (J for w, J in objective.items() if not (reals.is_exact(v) and w == v))
            own = self(v) + abs(v) * price
            return all(own <= J for J in others)

        return Explorable(is_least, [Table((v,)) for v in corners])


def _shares(weighted: Iterable[tuple[Any, Any]]) -> tuple[tuple[Any, Any], ...]:
    return tuple((example, share) for example, share in weighted if share)


def true_loss(X: Any, L: int, P: Any, loss: Any) -> MeanLoss:
    if not isinstance(P, FiniteMeasure):
        raise Undecided("the examples cannot be listed")
    return MeanLoss(sole_point(X, L)[0], loss, _shares(zip(P.points, P.weights, strict=True)))


def solutions_on_one_input(X: Any, L: int, n: int, z: Any, loss: Any, lam: Any) -> Any:
    x, reach = sole_point(X, L)
    if n < 1:
        raise Undecided("there is no example")
    is_whole = isinstance(z, Drawn) and z.size == n
    counts = z.counts if is_whole else Counter(z(i) for i in range(1, n + 1)).items()
    shares = _shares((example, Fraction(count, n)) for example, count in counts)
    return MeanLoss(x, loss, shares).minimisers(lam / reach)
