"""Random cases for all the steps of one derivation, which share most of their variables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from verify import reals
from verify.kernel.goals import Goal, Variable
from verify.kernel.terms import Term
from verify.numeric.evaluate import Case, Program
from verify.numeric.sampling import Draw
from verify.reals import Undecided, Undefined
from verify.search.attack import Evidence, streams
from verify.search.recipes import Source, equations, value_for
from verify.search.trials import Outcome, Tester

FUEL = 10_000  # function calls for one step, since a derivation has many


def _refuelled(case: Case) -> Case:
    case.fuel = FUEL
    return case


class _Branch:
    """Values for some variables, and the branches that add one more."""

    def __init__(self, case: Case, source: Source) -> None:
        self.case, self._source = case, source
        self._branches: dict[tuple[Variable, Term | None], _Branch | None] = {}

    def extended(self, variable: Variable, equation: Term | None) -> _Branch | None:
        if (variable, equation) not in self._branches:
            self._branches[variable, equation] = self._grow(variable, equation)
        return self._branches[variable, equation]

    def _grow(self, variable: Variable, equation: Term | None) -> _Branch | None:
        try:
            value = value_for(variable, equation, Draw(self._source), _refuelled(self.case))
        except (Undecided, Undefined):
            return None
        return _Branch(self.case.extended(variable.term, value), self._source)


class SharedCases:
    """Each variable is drawn once for each case, and each term is evaluated once in its scope."""

    def __init__(self, name: str) -> None:
        self._program, self._sources = Program(), streams(0, name, edges=False)
        self._roots: list[_Branch] = []

    def check(self, goal: Goal, wanted: int, tries: int) -> Evidence:
        tester, evidence = Tester(goal, program=self._program), Evidence()
        for case in filter(None, islice(self._cases(goal), wanted * tries)):
            trial = tester.judge_case(_refuelled(case))
            if trial.outcome is Outcome.FAILS:  # a remembered value may have been an estimate
                trial = tester.judge(trial.values)
            evidence.random_cases += evidence.note(trial)
            if evidence.failure or evidence.cases >= wanted:
                break
        return evidence

    def _cases(self, goal: Goal) -> Iterator[Case | None]:
        defining = equations(goal)
        for root in self._endless_roots():
            with reals.precision():
                case = _descend(root, goal, defining)
            yield case

    def _endless_roots(self) -> Iterator[_Branch]:
        yield from self._roots
        for source in self._sources:
            self._roots.append(_Branch(Case(self._program, {}), source))
            yield self._roots[-1]


def _descend(root: _Branch, goal: Goal, defining: dict[Variable, Term]) -> Case | None:
    branch = root
    for variable in goal.variables:
        if (longer := branch.extended(variable, defining.get(variable))) is None:
            return None
        branch = longer
        with suppress(Undecided, Undefined):  # here, so that every longer branch inherits it
            _refuelled(branch.case)(variable.hypothesis)
    for probe in goal.probes:
        branch = branch.extended(probe, None) or branch
    return branch.case
