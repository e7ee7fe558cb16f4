"""The jobs that work on one claim, each in its own process. They return plain data."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from verify.claims import agreement
from verify.claims.files import Typed
from verify.claims.reading import goal_of
from verify.kernel.arguments import theorems_under
from verify.kernel.goals import Goal
from verify.kernel.records import Verdict
from verify.kernel.rules import Theorem
from verify.kernel.terms import has, subterms
from verify.matching.closing import Open
from verify.numeric.infinite import IMPROPER
from verify.printing.notation import latex, text
from verify.search import certificates
from verify.search.tallies import Tally, coverage, degenerate
from verify.search.trials import Outcome, Trial
from verify.syntax.binders import Letters
from verify.syntax.tokens import ParseError
from verify.syntax.trees import trees_of

if TYPE_CHECKING:
    from verify.claims.methods import Method

FIRST_POINTS = 12
AFTER_UNDEFINED = 0.5  # seconds left to look for a counterexample, which says more


@dataclass
class Finding:
    verdict: Verdict | None = None
    message: str | None = None
    reading: str | None = None
    latex: str | None = None  # the reading, without its quantifiers
    witness: dict[str, Any] | None = None
    certificate: dict[str, Any] | None = None
    sides: tuple[str, str] | None = None
    rests_on: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    digits: tuple[int, int] | None = None  # the fewest and most to which enclosed sides agreed
    cases: int = 0
    screened: int = 0
    coverage: dict[str, list[int]] = field(default_factory=dict)
    doubt: str | None = None  # why the cases do not make it `tested`
    example: dict[str, Any] | None = None  # a point at which the hypotheses certainly hold
    best_ratio: float | None = None  # of the smaller side to the larger, with any constant at 1
    extremiser: dict[str, Any] | None = None
    growth: list[dict[str, Any]] = field(default_factory=list)
    constant: dict[str, Any] | None = None


def goal_for(typed: Typed) -> Goal:
    sys.setrecursionlimit(10_000)  # enough for the deepest term that the parser accepts
    sys.set_int_max_str_digits(0)  # the parser has its own limit
    return goal_of(typed.id, typed.claim, typed.where, typed.integers, typed.let)


def _with_claim(certificate: dict[str, Any], typed: Typed) -> dict[str, Any]:
    return certificate | {"claim": typed.stated}


def from_trials(
    typed: Typed, goal: Goal, trials: Iterable[Trial], *, with_sizes: bool = False
) -> Finding:
    """`with_sizes` asks for cases beyond the sizes 0 and 1."""
    found, stop, tally = Finding(), None, Tally()
    for trial in trials:
        for part in trial.parts:
            tally.note(trial, part)
        if trial.outcome is not Outcome.UNDEFINED and found.example is None:
            found.example = trial.witness
        if trial.outcome is Outcome.CONSISTENT:
            found.digits = agreement.widened(found.digits, agreement.at(goal, trial.values))
        elif trial.outcome is Outcome.FAILS:
            found.verdict, found.witness, found.message = Verdict.REFUTED, trial.witness, None
            found.certificate = _with_claim(certificates.for_point(typed.id, goal, trial), typed)
            found.sides = trial.sides
        elif trial.outcome is Outcome.UNDEFINED:
            stop = stop or time.monotonic() + AFTER_UNDEFINED
            if found.witness is None or len(str(trial.witness)) < len(str(found.witness)):
                found.verdict, found.witness = Verdict.UNDEFINED, trial.witness
                found.message = trial.reason
        if stop and time.monotonic() > stop:
            break
    found.cases, found.coverage = tally.cases, coverage(goal, tally.coverage)
    if not tally.cases:
        found.doubt = next((why for why, _ in tally.obstacles.most_common(1)), None)
    elif with_sizes and found.verdict is None:
        found.doubt = degenerate(goal, "claim", tally)
    return found


def read(typed: Typed) -> Finding:
    try:
        goal = goal_for(typed)
    except ParseError as error:
        return Finding(Verdict.ERROR, str(error))
    texts = trees_of([typed.claim, *typed.where], typed.integers, typed.let)
    letters = Letters(tree for _, tree in texts.numbered)
    found = Finding(reading=certificates.statement_text(goal, letters))
    found.latex = latex(goal.opened, letters=letters)
    found.constant = {"name": goal.unspecified.name} if goal.unspecified else None
    return found


def hunt(typed: Typed, seconds: float, seed: int, points: int | None = None) -> Finding:
    from verify.search.scalar import Search

    started, goal = time.monotonic(), goal_for(typed)
    search = Search(goal, seed)
    proposals = itertools.islice(search.portfolio(solver=False), points)
    found = from_trials(
        typed, goal, search.trials(proposals, seconds - (time.monotonic() - started))
    )
    found.screened = search.screened
    return found


def _derived(verdict: Verdict, theorem: Theorem) -> Finding:
    from verify.claims import methods

    rules = {each.rule for each in theorems_under([theorem])}
    return Finding(verdict, rests_on=methods.rests_on(theorem), rules=tuple(sorted(rules)))


def vacuous(contradiction: Theorem) -> Finding:
    found = _derived(Verdict.VACUOUS, contradiction)
    return replace(found, message="the conditions contradict each other")


def proved(goal: Goal, method: Method) -> Finding:
    from verify.claims import methods

    try:
        return _derived(Verdict.PROVED, methods.proof(goal, method))
    except Open:
        return Finding()


def analyse(typed: Typed) -> Finding:
    from verify.claims import methods

    return proved(goal_for(typed), methods.by_analysis)


def solve(typed: Typed, seconds: float) -> Finding:
    """z3 as a prover, and as a source of points."""
    from verify.claims import methods
    from verify.search.scalar import Search

    goal = goal_for(typed)
    search = Search(goal)
    found = from_trials(typed, goal, search.trials(search.models(seconds / 16), seconds / 4))
    if found.verdict is not None:
        return found
    return replace(proved(goal, methods.by_long_solver), example=found.example)


def instantiate(typed: Typed, satisfiable: bool) -> Finding:
    """What no rational point can show: irrational instances, and contradictory hypotheses."""
    from verify.claims import methods

    def refuted(witness: dict[str, str], theorem: Theorem) -> Finding:
        certificate = _with_claim(certificates.for_derivation(typed.id, goal, theorem), typed)
        return replace(_derived(Verdict.REFUTED, theorem), witness=witness, certificate=certificate)

    goal, example = goal_for(typed), None
    if satisfiable and any(has(term, *IMPROPER) for term in subterms(goal.formula)):
        os.nice(10)  # a closed form at each point would take the cores from the proof
    for point, valid in methods.instances(goal):
        example = {var.name: text(value) for var, value in point.items()}
        with contextlib.suppress(Open):
            return refuted(example, methods.disproof(goal, point, valid))
    with contextlib.suppress(Open):
        return refuted(*methods.by_a_root(goal))
    if example is None and not satisfiable:
        with contextlib.suppress(Open):
            return vacuous(methods.contradiction(goal))
    return Finding(example=example)
