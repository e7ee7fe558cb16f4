"""Side conditions, such as membership, integrability, boundedness and signs.

The search takes a goal apart, and works back from each atom through the hypotheses, the earlier
steps and the statements that are tagged `@routine.rule`. z3 gets what is left.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import Any, TypeAlias

from verify import kernel
from verify.calculus.computation import evaluation
from verify.kernel.formulas import MAX, MIN, conjuncts, log, sqrt
from verify.kernel.functions import ELEMENTARY
from verify.kernel.rules import Rejected, Theorem
from verify.kernel.sorts import INT, SortError
from verify.kernel.terms import (
    ADD,
    AND,
    DIV,
    EQ,
    FORALL,
    GE,
    GT,
    IMPLIES,
    LE,
    LT,
    MUL,
    NOT,
    OR,
    POW,
    TRUE,
    App,
    Term,
    has,
    number,
    parts,
    substitute,
)
from verify.language.statements import Clause, Statement
from verify.matching.closing import Open
from verify.matching.patterns import head_of
from verify.printing.notation import LETTERS
from verify.proof.derivation import Derivation
from verify.proof.gleaning import Gleanings
from verify.proof.letters import on_letters
from verify.proof.steps import Known, Tactic, rests_on_a_step
from verify.proof.tactics.horn import Horn, rules_in, unfolding
from verify.theory.integrals import integrable, measurable
from verify.theory.suprema import bounded_above, bounded_below, inf_is_greatest, sup_is_least

# Work is counted, so that load cannot change an outcome.
DEEPEST = 10  # rules in a chain
MOST_INSTANCES = 6  # of one rule, for one goal
MOST_GOALS = 150  # on the way to one side condition
MOST_LAST_RESORTS = 4  # that fail; each gives z3 everything that is known

# A rule, and how to get the theorem that holds it.
Source: TypeAlias = tuple[Horn, Callable[[], Theorem]]

_TAGGED: list[Statement] = []


def tag(statement: Statement) -> None:
    _TAGGED.append(statement)
    _tagged_for.cache_clear()


@cache
def _tagged_for(head: object, before: float) -> list[Source]:
    """The most special first. A derivation gets only those that were declared before its result."""
    found = (
        (rule, statement.theorem)
        for statement in _TAGGED
        if statement.serial < before or isinstance(statement, Clause)
        for rule in rules_in(statement.formula, generic=True).get(head, ())
    )
    return sorted(found, key=lambda source: -source[0].atom.size)


def _rules_for(head: object, theorems: Iterable[Theorem]) -> list[Source]:
    return [
        (rule, lambda theorem=theorem: theorem)  # type: ignore[misc]
        for theorem in theorems
        for rule in rules_in(theorem.formula).get(head, ())
    ]


def is_arithmetic(formula: Term) -> bool:
    if has(formula, AND, OR, NOT, IMPLIES):
        return all(map(is_arithmetic, parts(formula)))
    return has(formula, EQ, LE, LT, GE, GT) and parts(formula)[0].sort.is_number


def is_a_sign(formula: Term) -> bool:
    inner = parts(formula)[0] if has(formula, NOT) else formula
    compares = has(inner, EQ) if has(formula, NOT) else has(inner, GE, GT)
    return compares and parts(inner)[1] is number(0)


def _signs_of_parts(sign: Term) -> list[list[Term]]:
    """Lists of signs, each of which may give this one."""
    if has(sign, NOT):
        term = parts(parts(sign)[0])[0]
        return [[term > 0], *([[part != 0 for part in parts(term)]] if has(term, MUL, DIV) else [])]
    term = parts(sign)[0]

    def like(part: Term) -> Term:
        return part > 0 if has(sign, GT) else part >= 0

    if has(term, sqrt) or (has(term, POW) and parts(term)[1].sort is INT):
        return [[like(parts(term)[0])]]
    if not has(term, ADD, MUL, DIV, POW, MAX, MIN):
        return [[parts(term)[0] > 1], [parts(term)[0] >= 1]] if has(term, log) else []
    a, b = parts(term)
    return {
        ADD: [[like(a), b >= 0], [a >= 0, like(b)]],
        DIV: [[like(a), b > 0]],
        POW: [[a > 0], [a >= 0, b >= 0]],
        MAX: [[like(a)], [like(b)]],
    }.get(term.symbol, [[like(a), like(b)]])  # type: ignore[arg-type]


def _is_an_ordering(formula: Term) -> bool:
    """Such as i ≤ j or n ≥ 1."""
    return has(formula, LE, LT, GE, GT) and not any(isinstance(t, App) for t in parts(formula))


def _letters(term: Term) -> Iterator[Term]:
    """The numbers in an arithmetic formula that z3 knows nothing about."""
    if term.symbol in ELEMENTARY:
        for part in parts(term):
            yield from _letters(part)
    elif isinstance(term, App) and term.sort.is_number:
        yield term


class SideConditions:
    def __init__(
        self, p: Derivation, gleaned: Gleanings | None = None, last_resorts: int = MOST_LAST_RESORTS
    ) -> None:
        self.p, self.gleaned = p, gleaned or Gleanings()
        self.reasons = [r for r in self.gleaned.reasons if not isinstance(r, Known | Tactic)]
        self._shown: dict[Term, Theorem] = {}
        self._failed: set[tuple[Term, frozenset[Term], bool]] = set()
        self._active: set[Term] = set()
        self._path: list[tuple[Horn, Term]] = []
        self._goals_left, self._resorts_left = MOST_GOALS, last_resorts

    def show(self, goal: Term, admitting: str | None = None) -> Theorem:
        """Raises `Open`, or if there is a reason for `admitting`, records what stays open."""
        known = self._recall(goal)
        if known is not None and (admitting or not self._is_admitted(known)):
            return known
        if has(goal, AND) or goal is TRUE:
            shown = tuple(self.show(part, admitting) for part in conjuncts(goal))
            theorem = kernel.conjunction(goal, shown)
        elif has(goal, FORALL, IMPLIES):
            theorem = self._in_a_scope(goal, admitting)
        elif has(goal, OR) and not is_arithmetic(goal):
            theorem = self._either(goal, admitting)
        else:
            try:
                theorem = self._atom(goal)
            except Open:
                if admitting is None:
                    raise
                theorem = self.p.admit(goal, admitting).theorem
        self._shown[goal] = theorem
        return theorem

    def stated(self, goal: Term) -> Theorem | None:
        """The goal, if it is an instance of a hypothesis or of a step."""
        return self._by_rules(goal, _rules_for(goal.symbol, self._usable()))

    def _is_admitted(self, theorem: Theorem) -> bool:
        return rests_on_a_step(theorem) and any(step in theorem.rests_on for step in self.p.steps)

    @property
    def _assumed(self) -> frozenset[Term]:
        return frozenset(hypothesis.formula for hypothesis in self.p.context)

    def _usable(self, theorems: Iterable[Theorem] | None = None) -> list[Theorem]:
        assumed = self._assumed
        every = [*self.p.context, *self.gleaned.steps] if theorems is None else theorems
        return [theorem for theorem in every if theorem.hypotheses <= assumed]

    def _recall(self, goal: Term) -> Theorem | None:
        earlier = [self._shown[goal]] if goal in self._shown else []
        return next(
            (t for t in [*self._usable(earlier), *self._usable()] if t.formula is goal), None
        )

    def _in_a_scope(self, goal: Term, admitting: str | None) -> Theorem:
        with self.p.scope():
            if has(goal, FORALL):
                sort = parts(goal)[0].sort.args[0]
                x: Any = self.p.fix(LETTERS.get(sort, "f" if sort.is_function else "x")[0], sort)
                return kernel.generalise(x, self.show(parts(goal)[0](x), admitting))
            given, holds = parts(goal)
            self.p.assume(given)
            shown = kernel.discharge(given, self.show(holds, admitting))
            return shown if shown.formula is goal else _following(goal, shown)

    def _either(self, goal: Term, admitting: str | None) -> Theorem:
        """What stays open is reported for the first alternative."""
        first, second = parts(goal)
        if (theorem := self._by_rules(goal, _tagged_for(OR, self.p.serial))) is not None:
            return theorem
        with suppress(Open):
            return _following(goal, self.show(first))
        with suppress(Open):
            return self._atom(goal, thorough=False)
        if admitting is None:
            return _following(goal, self.show(second))
        with suppress(Open):
            return _following(goal, self.show(second))
        return _following(goal, self.show(first, admitting))

    def _atom(self, goal: Term, *, thorough: bool = True) -> Theorem:
        if outermost := not self._active:
            self._goals_left = MOST_GOALS
        self._goals_left -= 1
        stuck = goal in self._active or len(self._active) > DEEPEST or self._goals_left < 0
        if not stuck and (key := (goal, self._assumed, outermost)) not in self._failed:
            self._active.add(goal)
            try:
                for theorem in self._attempts(goal, thorough and outermost):
                    if theorem is not None:
                        return theorem
            finally:
                self._active.remove(goal)
            self._failed.add(key)
        raise Open(goal, "no hypothesis, step or tagged rule gives it")

    def _attempts(self, goal: Term, thorough: bool) -> Iterator[Theorem | None]:
        head = head_of(goal) if isinstance(goal, App) else None
        local, tagged = _rules_for(head, self._usable()), _tagged_for(head, self.p.serial)
        yield self._by_rules(goal, [source for source in local if source[0].is_plain])
        # z3 is slower than matching, and seldom settles a property of a function.
        of_a_function = has(goal, integrable, measurable, bounded_above, bounded_below)
        if not of_a_function:
            yield self._by_solver(goal, ())
        yield self._by_rules(goal, [source for source in local if not source[0].is_plain])
        yield self._by_rules(goal, [source for source in tagged if not source[0].fits_anything])
        if of_a_function:
            yield self._by_solver(goal, ())
        if is_a_sign(goal):
            yield self._by_its_parts(goal)
        if is_arithmetic(goal):
            signs = list(self._signs(goal))
            yield self._by_solver(goal, signs) if signs else None
        if thorough or not is_arithmetic(goal):
            yield self._by_rules(
                goal, _rules_for(head, self._usable(self.gleaned.mentioning(goal)))
            )
        if thorough and not goal.free:
            with suppress(Rejected):
                yield evaluation(goal)
        yield self._by_rules(goal, [source for source in tagged if source[0].fits_anything])
        if has(goal, bounded_above, bounded_below):
            yield self._by_a_bound(goal)
        if (equation := unfolding(goal)) is not None:
            with suppress(Open):
                yield _following(goal, self.show(parts(equation.formula)[1]), equation)
        if thorough and self._resorts_left:
            yield self._last_resort(goal)

    def _by_its_parts(self, sign: Term) -> Theorem | None:
        for signs in _signs_of_parts(sign):
            with suppress(Open):
                inner = [parts(parts(each)[0] if has(each, NOT) else each)[0] for each in signs]
                return on_letters(sign, [self.show(each) for each in signs], inner)
        return None

    def _by_a_bound(self, goal: Term) -> Theorem | None:
        """A known inequality bounds the function at each member, by a number that is the same."""
        S, f = parts(goal)
        above = has(goal, bounded_above)
        with self.p.scope():
            x = self.p.fix("x", S)
            scope, found = self.p.current, next(self._uniform_bounds(f(x), x, above), None)
        if found is not None:
            extreme = (sup_is_least if above else inf_is_greatest)(S, f, found[1])
            with suppress(Open):
                return self.p.prove(goal, extreme, Known(found[0], scope), patient=False).theorem
        return None

    def _uniform_bounds(self, value: Term, x: Term, above: bool) -> Iterator[tuple[Theorem, Term]]:
        by_size = ((each, c if above else -c) for each, c in self._bounds_on(abs(value), True))
        for inequality, c in chain(self._bounds_on(value, above), by_size):
            if x not in c.free:
                with suppress(Open):
                    yield self.show(inequality), c

    def _bounds_on(self, side: Term, is_small: bool) -> Iterator[tuple[Term, Term]]:
        """The inequalities that some rule may give of this side, each with its other side."""
        for relation in (LE, LT, GE, GT):
            place = int(is_small != (relation in (LE, LT)))
            for rule, _ in [
                *_rules_for(relation, self._usable()),
                *_tagged_for(relation, self.p.serial),
            ]:
                if rule.is_plain and parts(rule.atom)[place] is side:
                    yield rule.atom, parts(rule.atom)[1 - place]
                elif isinstance(own := parts(rule.atom)[place], App):
                    for binding in islice(rule.bindings(side, self, own), MOST_INSTANCES):
                        if rule.atom.free.intersection(rule.variables) <= binding.values.keys():
                            found = substitute(rule.atom, binding.values, binding.sorts)
                            yield found, parts(found)[1 - place]

    def _last_resort(self, goal: Term) -> Theorem | None:
        steps = [Known(theorem, self.p.current) for theorem in self._usable(self.gleaned.steps)]
        plain = [known for known in steps if not has(known.formula, FORALL)]
        for reasons in (self.reasons, [*self.reasons, *plain], steps):
            with suppress(Open):
                return self.p.prove(goal, *reasons, patient=is_arithmetic(goal)).theorem
        self._resorts_left -= 1
        return None

    def _by_solver(self, goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
        if _is_an_ordering(goal):  # the quick attempt alone would miss the far end of a chain
            premises = [*premises, *(h for h in self.p.context if _is_an_ordering(h.formula))]
        known = self.p.at_once(goal, [Known(theorem, self.p.current) for theorem in premises])
        return known.theorem if known else None

    def _signs(self, formula: Term) -> Iterator[Theorem]:
        """What the rules say of each letter, or else of the letters in its definition."""
        for letter in dict.fromkeys(_letters(formula)):
            signs = (sign for sign in (letter >= 1, letter > 0, letter >= 0) if sign is not formula)
            shown = (
                self._by_rules(
                    s,
                    [*_rules_for(s.symbol, self._usable()), *_tagged_for(s.symbol, self.p.serial)],
                )
                for s in signs
            )
            if (sign := next((t for t in shown if t is not None), None)) is not None:
                yield sign
            elif (equation := unfolding(letter)) is not None:
                yield equation
                yield from self._signs(parts(equation.formula)[1])

    @property
    def names(self) -> list[Term]:
        return [variable.term for variable in self.p.variables]

    def facts(self, head: object) -> list[Term]:
        every = (rules_in(theorem.formula) for theorem in self._usable())
        listed = (rs for rules in every for key, rs in rules.items() if head in (key, None))
        return list(dict.fromkeys(r.atom for rules in listed for r in rules if not r.variables))

    def _by_rules(self, goal: Term, sources: Sequence[Source]) -> Theorem | None:
        for rule, source in sources:
            # "f is integrable if f² is" would go on to f⁴ and f⁸.
            if rule.fits_anything and any(r is rule and g.size < goal.size for r, g in self._path):
                continue
            self._path.append((rule, goal))
            try:
                for binding in islice(rule.bindings(goal, self), MOST_INSTANCES):
                    with suppress(Open, Rejected, SortError):
                        if (theorem := rule.follow(source(), binding, self.show)).formula is goal:
                            return theorem
            finally:
                self._path.pop()
        return None


def _following(goal: Term, *premises: Theorem) -> Theorem:
    return kernel.decide(goal, premises, "smt/0")
