"""`analysis`: a reason that closes a relation between elementary terms, by calculus."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

from verify.kernel.definedness import definedness
from verify.kernel.terms import TRUE, Term
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.steps import Known, Tactic


def _analyse(p: Derivation, claim: Term, reasons: Sequence[Any]) -> Known:
    """The earlier steps among the reasons are used as hypotheses."""
    from verify.proof.inequalities.driver import establish

    premises = p.premises(reasons)
    if premises.rules or premises.definitions or premises.hints:
        raise TypeError("analysis takes only earlier steps, and facts with all their values given")
    context = [*p.context, *premises.theorems]
    known = Known(establish(claim, context), p.current)
    if (condition := definedness(claim)) is not TRUE:  # z3 alone may not see it later
        with contextlib.suppress(Open):
            p.shown.append(Known(establish(condition, context), p.current))
    return known


analysis = Tactic(
    _analyse, "A relation between elementary terms, or their integrals, series and limits"
)
