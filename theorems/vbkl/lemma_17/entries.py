"""That its coordinates determine a tuple's function, in a form that cases can test."""

from dataclasses import dataclass
from typing import Annotated, Any

from theorems.library.combinatorics.covers import box, in_the_box
from theorems.library.domains import Point
from theorems.vbkl.definitions.architecture import (
    THETA,
    Admissible,
    Design,
    Parameters,
    any_parameters,
    output,
)
from theorems.vbkl.support.tuples import (
    agree,
    coordinates,
    coordinates_determine,
    groups,
)
from verify import Kind, Term
from verify.formulas import all_of, forall
from verify.language import Claim, lemma
from verify.numeric import Draw, storable
from verify.proof import Proof, witness
from verify.theory import span


@dataclass(frozen=True)
class Spliced:
    """One tuple at the indices that its architecture has, and another at all the rest."""

    inside: Parameters
    outside: Parameters

    def __getitem__(self, half: int) -> tuple[Any, Any]:
        a = self.inside.architecture
        units, layers = range(1, a.width + 1), range(1, a.depth - 1)
        ranges: Any = (
            ([units], [layers, units]),
            ([layers[1:], units, units], [units if layers else ()]),
        )
        first, second = map(_splice, self.inside[half], self.outside[half], ranges[half])
        return first, second


storable(Spliced)


def _splice(inside: Any, outside: Any, ranges: list[Any]) -> Any:
    if not ranges:
        return inside
    return lambda i: _splice(inside(i), outside(i), ranges[1:]) if i in ranges[0] else outside(i)


def _spliced(draw: Draw, theta: Parameters, Omega: Any, L: int, m: int, G: int, t: Any) -> Any:
    other = any_parameters(draw, Omega, L, m, G, t)
    return Spliced(theta, other) if draw.integer(0, 3) < 3 else other


Lookalike = Annotated[Admissible, Kind("a tuple", THETA, build=_spliced)]


@lemma("entries-determine", "Admissible tuples with the same entries agree on X")
def entries_determine(design: Design, theta: Admissible, other: Lookalike, x: Point) -> Proof:
    L, d, _, _, m, G, t = design

    def same_entries(a: Term, b: Term, c: Term, entry: Term) -> Term:
        indices = [span(1, a), span(1, b), span(1, c)]
        return forall(indices, lambda i, j, k: entry(i, j, k, theta) == entry(i, j, k, other))

    boxes = groups(L, d, m, G, t)
    p = yield Claim(
        given={"same entries": all_of(*(same_entries(*group) for group in boxes))},
        holds=output(L, m, theta)(x) == output(L, m, other)(x),
    )
    in_each = []
    for group in boxes:
        with p.take(c=box(*group)) as c:
            *place, found = in_the_box(p, *group, y=c)
            in_each.append(p.have(c(theta) == c(other), found, witness(*place)))
    same = p.have(agree(coordinates(L, d, m, G, t), theta, other), coordinates, in_each)
    p.conclude(same, coordinates_determine(design, theta, other, x))
