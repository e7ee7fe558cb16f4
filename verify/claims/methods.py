"""Kernel proofs about a typed claim: that it holds, fails at a point, or has no valid case."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from verify import kernel
from verify.calculus import computation
from verify.kernel import arguments
from verify.kernel.definedness import definedness
from verify.kernel.formulas import all_of, between, close, conjuncts, exp, log
from verify.kernel.functions import SPECIAL
from verify.kernel.goals import Goal
from verify.kernel.obligations import owed_by
from verify.kernel.rules import Rejected, Theorem
from verify.kernel.sorts import REAL
from verify.kernel.terms import (
    EXISTS,
    FALSE,
    IMPLIES,
    NOT,
    TRUE,
    Term,
    Var,
    has,
    number,
    parts,
    substitute,
    subterms,
)
from verify.matching.closing import Open, Premises, prove
from verify.numeric.evaluate import evaluate
from verify.numeric.infinite import IMPROPER
from verify.printing.notation import text
from verify.proof.attempts import Attempt, derive
from verify.proof.derivation import Derivation
from verify.proof.foundations import Foundations, Unfounded
from verify.proof.inequalities.chart import EDGE, Chart
from verify.proof.inequalities.crossings import crossings, some_case
from verify.proof.inequalities.driver import WORK, establish
from verify.proof.inequalities.forms import is_equation
from verify.proof.inequalities.glue import together, use
from verify.proof.inequalities.region import Region
from verify.proof.steps import Known, Tactic
from verify.reals import Undecided, Undefined

Method: TypeAlias = Callable[[Term, Sequence[Theorem]], Theorem]

_FOUNDATIONS = Foundations()


def by_solver(goal: Term, context: Sequence[Theorem]) -> Theorem:
    terms = subterms(goal, *(theorem.formula for theorem in context))
    special = (t for t in terms if has(t, *computation.BOUNDS) and not t.loose)
    return prove(goal, Premises([*context, *map(computation.known_bounds, special)]), ())


def by_analysis(goal: Term, context: Sequence[Theorem]) -> Theorem:
    if any((t.free and has(t, exp, log, *SPECIAL)) or has(t, *IMPROPER) for t in subterms(goal)):
        return establish(goal, context, 10 * WORK)
    for work, patient in ((WORK // 20, False), (WORK, True)):
        with contextlib.suppress(Open):
            return establish(goal, context, work, patient=patient)
    return establish(goal, context, 10 * WORK)


def by_long_solver(goal: Term, context: Sequence[Theorem]) -> Theorem:
    with contextlib.suppress(Open):
        return by_solver(goal, context)
    for method in ("nlsat/1", "nlsat-long/0"):
        with contextlib.suppress(Rejected):
            return kernel.decide(goal, tuple(context), method)
    raise Open(goal, "z3 did not decide it")


def _routine(goal: Term, context: Sequence[Theorem] = ()) -> Theorem:
    """For side conditions and closed formulas, which one method or the other settles quickly."""
    shown = []
    for part in conjuncts(goal):
        try:
            shown.append(establish(part, context, WORK // 5))
        except Open:
            shown.append(by_solver(part, context))
    return kernel.conjunction(goal, tuple(shown))


def _values_by_analysis(formula: Term) -> Iterator[Theorem]:
    """The conditions for a value that calculus shows. The tagged rules get the others."""
    for part in conjuncts(owed_by(formula).condition):
        given, holds = parts(part) if has(part, IMPLIES) else (TRUE, part)
        with contextlib.suppress(Open):
            shown = _routine(holds, [kernel.assume(each) for each in conjuncts(given)])
            yield kernel.discharge(given, shown)


@contextlib.contextmanager
def _or_open(claim: Term) -> Iterator[None]:
    try:
        yield
    except Unfounded as reason:
        raise Open(claim, str(reason)) from None


def proof(goal: Goal, method: Method) -> Theorem:
    """The statement, and that all its terms have values, for the kernel. Raises `Open`."""
    hypotheses, claim = all_of(*goal.hypotheses), all_of(*goal.parts.values())
    if goal.unspecified:
        tactic = Tactic(lambda p, wanted, _: Known(method(wanted, p.context), p.current))
        attempt = derive(goal, lambda p: p.conclude(tactic))
    else:
        context = [kernel.assume(part) for part in conjuncts(hypotheses)]
        theorem = kernel.discharge(hypotheses, method(claim, context))
        for variable in reversed(goal.variables):
            theorem = kernel.generalise(variable.term, theorem)
        attempt = Attempt(theorem=theorem, derivation=(p := Derivation()))
        if all(variable.term.sort.is_number for variable in goal.variables):
            p.shown += (Known(shown, p.current) for shown in _values_by_analysis(goal.opened))
    with _or_open(claim):
        values = _FOUNDATIONS.require_proof(goal, attempt)
    assert attempt.theorem is not None
    return together(attempt.theorem, values)


def rests_on(theorem: Theorem) -> tuple[str, ...]:
    """Its facts, definitions and lemmas, and theirs. Raises unless all are declared and derived."""
    return tuple(sorted(_FOUNDATIONS.require(arguments.grounds("claim", theorem))))


def contradiction(goal: Goal) -> Theorem:
    """That the hypotheses exclude each other. Raises `Open`."""
    context = [kernel.assume(part) for part in conjuncts(all_of(*goal.hypotheses))]
    with contextlib.suppress(Open):
        return by_solver(FALSE, context)
    for last in reversed(context):
        with contextlib.suppress(Open):
            opposite = establish(~last.formula, [t for t in context if t is not last], WORK // 5)
            return kernel.decide(FALSE, (opposite, last), "smt/0")
    raise Open(FALSE, "the hypotheses may have a solution")


def _may_hold(closed: Term) -> bool:
    try:
        return evaluate(closed) is not False
    except Undecided:
        return True
    except Undefined:
        return False


def instances(goal: Goal) -> Iterator[tuple[dict[Var, Term], Theorem]]:
    """Points that may be irrational, such as x = √2, each with a proof of the hypotheses there."""
    hypotheses = all_of(*goal.hypotheses)
    chart, seen = Chart([v.term for v in goal.variables], goal.hypotheses), set()
    size = len(chart.axes)
    uneven = [[(-1) ** (k + turn) * 0.4 * (k + 1) for k in range(size)] for turn in (0, 1)]
    for coordinates in (*([u] * size for u in (0.0, -EDGE, EDGE, -1.0, 1.0)), *uneven):
        point = chart.closed_point(coordinates)
        if point is not None and (key := tuple(map(id, point.values()))) not in seen:
            seen.add(key)
            there = substitute(hypotheses, point)
            if _may_hold(there):
                with contextlib.suppress(Open):
                    yield point, _routine(all_of(definedness(there), there))


def disproof(goal: Goal, point: Mapping[Var, Term], valid: Theorem) -> Theorem:
    """That the statement implies a contradiction, by its instance at a point. Raises `Open`."""
    claim = substitute(all_of(*goal.parts.values()), point)
    if not _may_hold(~claim):
        raise Open(claim, "it holds there")
    fails = _routine(all_of(definedness(claim), ~claim))
    instance = kernel.specialise(
        kernel.assume(goal.formula), tuple(point[v.term] for v in goal.variables)
    )
    held = instance if instance.formula is claim else use(instance, valid)
    absurd = kernel.discharge(goal.formula, kernel.decide(FALSE, (held, fails), "smt/0"))
    with _or_open(claim):
        _FOUNDATIONS.require_refutation(goal, absurd)
    return absurd


def by_a_root(goal: Goal) -> tuple[dict[str, str], Theorem]:
    """A disproof of "a != b" at a point between two where a - b has opposite signs, and where."""
    claim = all_of(*goal.parts.values())
    if has(claim, NOT) and is_equation(equation := parts(claim)[0]):
        whole = Region((v.term for v in goal.variables), goal.hypotheses)
        moving = [var for var in whole.variables if var.sort is REAL and var in claim.free]
        for case, t in itertools.product(whole.points[:: max(len(whole.points) // 3, 1)], moving):
            point = {var: t if var is t else number(x) for var, x in case.values.items()}
            given, meets = substitute(all_of(*goal.hypotheses), point), substitute(equation, point)
            line = Region([t], [given])
            for low, high in crossings(line, parts(meets)[0] - parts(meets)[1], t):
                inside = between(low, t, high)
                where = {var.name: text(x) for var, x in point.items()}
                where[t.name] = f"a root between {float(low):.9g} and {float(high):.9g}"
                with contextlib.suppress(Open):
                    return where, _disproof_somewhere(goal, point, t, inside & given & meets)
    raise Open(claim, "the sides were not seen to cross")


def _disproof_somewhere(goal: Goal, point: Mapping[Var, Term], t: Var, there: Term) -> Theorem:
    instance = kernel.specialise(
        kernel.assume(goal.formula), tuple(point[v.term] for v in goal.variables)
    )
    there = all_of(*conjuncts(there), definedness(instance.formula))
    absurd = kernel.discharge(
        there, kernel.decide(FALSE, (instance, kernel.assume(there)), "smt/0")
    )
    some = establish(close([t], there, EXISTS), (), WORK // 5)
    absurd = kernel.discharge(goal.formula, some_case(some, kernel.generalise(t, absurd)))
    with _or_open(there):
        _FOUNDATIONS.require_refutation(goal, absurd)
    return absurd
