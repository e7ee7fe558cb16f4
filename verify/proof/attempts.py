"""Running a result's derivation or refutation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from verify import kernel
from verify.kernel.binders import noting
from verify.kernel.formulas import all_of
from verify.kernel.goals import Goal, Variable
from verify.kernel.rules import Theorem
from verify.kernel.smt import shared_solver
from verify.kernel.terms import FALSE, TRUE, Term, parts, substitute
from verify.language.kinds import call_by_name
from verify.language.results import RESULTS
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.steps import Known, Step


@dataclass
class Attempt:
    steps: list[Step] = field(default_factory=list)
    theorem: Theorem | None = None  # for the kernel to check; it may rest on assumed steps
    names: dict[Term, str] = field(default_factory=dict)
    derivation: Derivation | None = None
    refutes: bool = False


def _serial(goal: Goal) -> float:
    return RESULTS[goal.id].serial if goal.id in RESULTS else math.inf


def _close(theorem: Theorem, variables: Sequence[Variable], *given: Term) -> Theorem:
    theorem = kernel.discharge(all_of(*(v.hypothesis for v in variables), *given), theorem)
    for variable in reversed(variables):
        theorem = kernel.generalise(variable.term, theorem)
    return theorem


def _conclusion(p: Derivation, claim: Term, *reasons: object) -> Known:
    known = p.have(claim, *reasons)  # type: ignore[arg-type]
    p.steps[-1].location = p.concluded_at or p.steps[-1].location
    return known


@shared_solver()
def derive(goal: Goal, write: Callable[..., None] | None, serial: int | None = None) -> Attempt:
    """A derivation that never calls `conclude` only audits its steps."""
    p, constant = Derivation(_serial(goal) if serial is None else serial), goal.unspecified
    if write is None:
        return Attempt()
    place = goal.variables.index(constant) if constant else 0
    before, after = goal.variables[:place], goal.variables[place + bool(constant) :]
    chosen = {constant.term: goal.constant} if constant and goal.constant is not None else {}
    for variable in (*before, *after):
        p.introduce(variable)
    given = [substitute(formula, chosen) for formula in goal.given.values()]
    for formula in given:
        p.assume(formula)
    p.current.opened.clear()  # the statement says these
    p.probes += goal.probes
    offered = [v for v in goal.variables if v is not constant or chosen]
    with noting(p.binders):
        call_by_name(write, {v.name: substitute(v.term, chosen) for v in offered}, p)
    if p.concluding is None or (constant and not chosen):
        return Attempt(p.steps, None, p.names, p)

    claims = [substitute(formula, chosen) for formula in goal.parts.values()]
    shown = tuple(_conclusion(p, claim, *p.concluding).theorem for claim in claims)
    theorem = _close(kernel.conjunction(all_of(*claims), shown), after, *given)
    if constant:
        theorem = _close(_exhibit(p, goal, before, theorem), before)
    return Attempt(p.steps, theorem, p.names, p)


def _exhibit(p: Derivation, goal: Goal, before: Sequence[Variable], inner: Theorem) -> Theorem:
    """From the statement at the chosen constant, that such a constant exists."""
    assert goal.constant is not None
    claim = goal.formula
    for variable in before:
        claim = parts(claim)[0](variable.term)
    if any(v.hypothesis is not TRUE for v in before):
        claim = parts(claim)[1]
    outer = Derivation()
    outer.steps, outer.concluded_at = p.steps, p.concluded_at
    for variable in before:
        outer.introduce(variable)
    outer.current.opened.clear()
    positive = _conclusion(outer, goal.constant > 0).theorem
    example = kernel.instance(claim, (goal.constant,))
    return kernel.detach(example, kernel.conjunction(parts(example.formula)[0], (positive, inner)))


def refute(goal: Goal, write: Callable[..., None]) -> Attempt:
    """The derivation is handed the statement, and must reach a contradiction."""
    p = Derivation(_serial(goal))
    with noting(p.binders):
        write(p, Known(kernel.assume(goal.formula), p.current))
    if p.concluding is None:
        return Attempt(p.steps, None, p.names, p, refutes=True)
    absurd = _conclusion(p, FALSE, *p.concluding).theorem
    return Attempt(p.steps, kernel.discharge(goal.formula, absurd), p.names, p, refutes=True)


def contradictory(goal: Goal) -> bool:
    """Whether the hypotheses can be shown to exclude each other."""
    p = Derivation()
    for formula in goal.hypotheses:
        p.assume(formula)
    try:
        p.prove(FALSE)
    except Open:
        return False
    return True
