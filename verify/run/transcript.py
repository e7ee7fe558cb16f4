"""A derivation as its reader follows it: each step's letters, its scope and what it cites."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.definitions import Definition
from verify.kernel.formulas import conjuncts
from verify.kernel.goals import Goal, Variable
from verify.kernel.records import Formula, Opening, ResultRecord, StepRecord
from verify.kernel.terms import APPLY, SOME, Term, Var, has, parts
from verify.language.statements import Citation, Clause, Fact, Statement
from verify.printing import describe
from verify.printing.identifiers import identifier
from verify.printing.letters import Lettering
from verify.printing.verbatim import verbatim
from verify.proof.attempts import Attempt
from verify.proof.steps import Opened, Step

SHORT_PROOF = 12  # steps, all of which are worth reading


def _reasons(step: Step) -> list[object]:
    return [reason.statement if isinstance(reason, Citation) else reason for reason in step.cited]


def _distinct_names(goal: Goal, attempt: Attempt, named: dict[str, Term]) -> dict[Term, str]:
    """A name that another term or a variable already has gets a prime."""
    variables = {v.term for step in attempt.steps if step.goal for v in step.goal.variables}
    meanings = named | {identifier(var.name): var for var in variables}
    own = {term: name for term, name in goal.names.items() if term.free <= variables}
    names = {}
    for term, name in (own | attempt.names).items():
        while meanings.setdefault(identifier(name), term) is not term:
            name += "'"
        names[term] = name
        named |= {} if has(term, SOME) else {identifier(name): term}
    return names


def _main_line(attempt: Attempt) -> set[Step]:
    """What the paper prints. Or else what a short proof writes, and the turns of a long one."""
    written = [step for step in attempt.steps if not step.by_a_tactic]
    if printed := {step for step in attempt.steps if step.ref}:
        concluded_at = attempt.derivation and attempt.derivation.concluded_at
        return printed | {step for step in written if step.location == concluded_at}
    if len(written) <= SHORT_PROOF:
        return set(written)
    used = {earlier for step in written for earlier in step.follows}
    ends = [step for step in written if step not in used]
    citing = (s for s in written if any(isinstance(r, Statement | Fact) for r in _reasons(s)))
    return {*ends, *(earlier for step in ends for earlier in step.follows), *citing}


class Transcript:
    """It adds the openings of scopes to the record, as the steps within them are written."""

    def __init__(
        self, goal: Goal, attempt: Attempt, record: ResultRecord, named: dict[str, Term]
    ) -> None:
        """`named` holds the abbreviations of the result's other attempts, and gains these."""
        self.goal, self.record, self.attempt = goal, record, attempt
        self.names, self.main = _distinct_names(goal, attempt, named), _main_line(attempt)
        self.places = {step: place for place, step in enumerate(attempt.steps, len(record.steps))}
        reasons = (reason for step in attempt.steps for reason in _reasons(step))
        cited = dict.fromkeys(r.goal for r in reasons if isinstance(r, Statement))
        self.letters = Lettering(
            attempt.derivation.binders if attempt.derivation else (),
            describe.lettering(goal).closing(goal) if attempt.refutes else describe.lettering(goal),
            *map(describe.lettering, cited),
        )
        self._stated = {part for whole in goal.given.values() for part in conjuncts(whole)}
        self._pages: dict[tuple[Var, ...], describe.Page] = {}
        self._scopes: dict[tuple[object, ...], tuple[list[int], list[str]]] = {}
        self._openings: dict[Opened, int] = {}

    def _page(self, step: Step) -> describe.Page:
        variables = tuple(v.term for v in step.goal.variables) if step.goal else ()
        if variables not in self._pages:
            page = self._pages[variables] = describe.Page(variables, self.names, self.letters)
            page.beside(next(iter(self._pages.values())))
        return self._pages[variables]

    def text(self, step: Step, term: Term) -> str:
        """It may come from a scope that has closed, with variables of its own."""
        return describe.Page(term.free, self.names, self.letters).text.scope(term)

    def write(self, step: Step, record: StepRecord) -> None:
        if step.goal is None:
            record.within = [self._openings[o] for o in step.within if o in self._openings]
            return
        page, claim = self._page(step), step.goal.parts["claim"]
        if (
            key := (*step.within, *step.goal.variables, *map(id, step.goal.given.values()))
        ) not in self._scopes:
            within = [self._opening(opened, page) for opened in step.within]
            self._scopes[key] = within, [*map(page.text.scope, self._assumed(step.goal))]
        within, assuming = self._scopes[key]
        record.within, record.assuming = list(within), list(assuming)
        whole = [r.goal for r in _reasons(step) if isinstance(r, Statement) and r.formula is claim]
        own = (
            describe.Page((), {}, describe.lettering(whole[0]).closing(whole[0])) if whole else page
        )
        written = own.formula("claim", claim)
        record.claim, record.latex, record.links = written.text, written.latex, written.links
        record.follows = sorted({self.places[s] for s in step.follows if s in self.places})
        trusted = (r for r in _reasons(step) if isinstance(r, Clause | Fact | Definition))
        record.by = sorted({reason.id for reason in trusted})
        record.routine = step.theorem is not None and step not in self.main
        if step.theorem is None and not step.ref:
            record.verbatim = " ".join(line.strip() for line in verbatim(claim))

    def _assumed(self, goal: Goal) -> Iterator[Term]:
        """Beyond the hypotheses of the statement."""
        for variable in goal.variables:
            if variable not in self.goal.variables:
                yield from conjuncts(variable.hypothesis)
        yield from (formula for formula in goal.given.values() if formula not in self._stated)

    def _opening(self, opened: Opened, page: describe.Page) -> int:
        if opened not in self._openings:
            self._openings[opened] = len(self.record.openings)
            if isinstance(opened.what, Variable):
                opening = _fixing(opened.what, page)
            elif opened.chosen is None:
                opening = Opening("suppose", page.formula("", opened.what))
            else:
                opening = Opening("choose", page.formula(self.names[opened.chosen], opened.what))
            opening.depth = opened.depth
            self.record.openings.append(opening)
        return self._openings[opened]

    def abbreviations(self) -> list[Formula]:
        page = describe.Page((), self.names, self.letters)
        meanings = (page.meaning(term) for term in self.names if not has(term, SOME))
        return [meaning for meaning in meanings if meaning not in self.record.abbreviations]


def _fixing(variable: Variable, page: describe.Page) -> Opening:
    name, hypothesis = variable.name, variable.hypothesis
    if has(hypothesis, APPLY) and parts(hypothesis)[1] is variable.term:
        return Opening("fix", page.formula(name, hypothesis))
    conditions = [page.formula(name, part) for part in conjuncts(hypothesis)]
    return Opening("fix", page.formula(name, variable.term), describe.kind_of(variable), conditions)
