"""Theorem 4, part 1: the variation complexity controls increments and values."""

from theorems.facts.euclid import FUNCTION
from theorems.facts.topology import continuous_on, support_of
from theorems.kinds.atoms import Depth, Directions
from theorems.kinds.domain import Domain
from theorems.kinds.variation import (
    READING,
    InputLaw,
    Variation,
    controlled_by,
    holder_representative,
    variation_complexity,
)
from verify import Claim, exists, implies, result


@result(
    "vbkl.theorem-4.1",
    "A function of the variation space has a Hölder representative, bounded by its complexity",
    reading=[
        *READING,
        "The second part follows from the first. It is stated because a single point can refute it.",
    ],
)
def has_a_holder_representative(
    X: Domain, nu: InputLaw, Omega: Directions, L: Depth, F: Variation
) -> Claim:
    C = variation_complexity(X, nu, Omega, L, F)
    return Claim(
        holds={
            "(40), (41)": exists(FUNCTION, lambda G: holder_representative(X, nu, Omega, L, F, G)),
            "on the support": implies(continuous_on(X, F), controlled_by(support_of(nu), F, C, L)),
        }
    )
