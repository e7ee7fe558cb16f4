"""Finitely many ladders, and the union of the balls in their top layers."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any

from theorems.bkl.definitions.complexities import Simulated
from theorems.bkl.definitions.ladders import LADDER, Levels, any_ladder, canonical, layer
from theorems.facts.euclid import FUNCTION, PointSet
from verify import INT, Kind, Term, arrow, exists, forall, ladders, reals
from verify.language import Count, Integer, Real, definition
from verify.numeric import Draw, Entries, elements
from verify.theory import span, such_that


@dataclass(frozen=True)
class FixedLadders(Simulated):
    """Here the supremum is known exactly: r times the largest root of εᵀKε."""

    stacks: tuple[ladders.Ladder, ...]
    radius: Any

    def __call__(self, f: Any) -> bool:
        squares = (stack.norm_squared(f, self.points) for stack in self.stacks)
        return any(square is not None and square <= self.radius**2 for square in squares)

    @cached_property
    def _grams(self) -> list[Any]:
        return [stack.gram(self.points) for stack in self.stacks]

    def correlation(self, sums: Mapping[int, Fraction | int]) -> Any:
        products = [(i, j, a * b) for i, a in sums.items() for j, b in sums.items()]
        forms = (sum(K[i][j] * product for i, j, product in products) for K in self._grams)
        return self.radius * reals.sqrt(max(forms))


def _family_ball(X: Any, L: int, M: int, mu: Any, r: Any) -> Any:
    family = [mu(m) for m in range(1, M + 1)]
    if not (
        family and r >= 0 and all(isinstance(nu, Levels) and nu.ladder.depth == L for nu in family)
    ):
        return NotImplemented
    return FixedLadders(tuple(elements(X)), tuple(nu.ladder for nu in family), r)


def _any_family(draw: Draw, X: Any, L: int, M: int) -> Entries:
    family = tuple(any_ladder(draw, X, L) for _ in range(M))
    return Entries(family, elsewhere=family[0])


Family = Annotated[
    Term,
    Kind(
        "M canonical ladders with L layers",
        arrow(INT, LADDER),
        lambda mu, X, L, M: forall(span(1, M), lambda m: canonical(X, L)(mu[m])),
        _any_family,
    ),
]


@definition(
    "The functions of norm at most r in the top layer of one of M ladders",
    evaluate=_family_ball,
    text="B[#1, #4; #(3)[1..#2]]",
    latex=r"\bigcup_{#{m} \le #2} \mathcal{B}_{#4}\left(\mathcal{H}^{(#1)}_{#(3)_{#{m}}}\right)",
)
def family_ball(X: PointSet, L: Integer, M: Count, mu: Family, r: Real) -> Term:
    return such_that(
        FUNCTION, lambda f: exists(span(1, M), lambda m: layer(X, mu[m], L).ball(r)(f))
    )
