"""`routine` and `positivity`: side conditions, from tagged rules and from all the earlier steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from verify.kernel.formulas import conjuncts
from verify.kernel.obligations import Obligations
from verify.kernel.terms import IMPLIES, Term, has, parts
from verify.language.statements import Citation, Statement
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.gleaning import Gleanings
from verify.proof.steps import Known, Tactic, rests_on_a_step
from verify.proof.tactics.side_conditions import SideConditions, is_a_sign, is_arithmetic, tag

_S = TypeVar("_S", bound=Statement)


def side_conditions(
    p: Derivation, reasons: Sequence[Any], *, thorough: bool = False
) -> SideConditions:
    """They may use the reasons, and each earlier step that assumes nothing."""
    cited = p.premises([reason for reason in reasons if not isinstance(reason, Tactic)]).theorems
    earlier = [p.theorem_of(known) for known in p.shown if not rests_on_a_step(known.theorem)]
    gleaned = Gleanings([*cited, *earlier[::-1]], reasons)
    return SideConditions(p, gleaned, last_resorts=int(thorough))


def _wanted(p: Derivation, goal: Term, reasons: Sequence[Any]) -> Iterator[Term]:
    """The premises of what is cited, and the conditions under which the goal has a value."""
    for theorem in p.premises([r for r in reasons if isinstance(r, Known | Citation)]).theorems:
        formula = theorem.formula
        while has(formula, IMPLIES):
            given, formula = parts(formula)
            yield from conjuncts(given)
    yield from conjuncts(Obligations().of(goal))


def with_side_conditions(p: Derivation, goal: Term, reasons: Sequence[Any]) -> list[Known]:
    search, found = side_conditions(p, reasons), []
    for condition in dict.fromkeys(_wanted(p, goal, reasons)):
        with suppress(Open):
            found.append(Known(search.show(condition), p.current))
    return found


def _routine(p: Derivation, goal: Term, reasons: Sequence[Any]) -> Known:
    is_a_condition = all(is_a_sign(part) or not is_arithmetic(part) for part in conjuncts(goal))
    if is_a_condition and not any(isinstance(reason, Tactic) for reason in reasons):
        with suppress(Open):
            return Known(side_conditions(p, reasons).show(goal), p.current)
    return p.prove(goal, reasons, with_side_conditions(p, goal, reasons))


def _positivity(p: Derivation, goal: Term, reasons: Sequence[Any]) -> Known:
    if not all(map(is_a_sign, conjuncts(goal))):
        raise Open(goal, "positivity shows t > 0, t ≥ 0 and t ≠ 0")
    return Known(side_conditions(p, reasons, thorough=True).show(goal), p.current)


class Routine(Tactic):
    def rule(self, statement: _S) -> _S:
        """Tag a lemma or a fact, so that side conditions use it without citing it."""
        tag(statement)
        return statement


routine = Routine(
    _routine,
    "Side conditions, by tagged rules: the goal, or the premises of what is cited",
    first=True,
)
positivity = Tactic(
    _positivity, "The sign of a sum, product, power, root, integral or supremum, from its parts"
)
