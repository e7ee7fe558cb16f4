"""Proofs about vectors, written out in entries: term by term, or by induction on a size."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from verify import kernel
from verify.claims.methods import Method, by_solver
from verify.kernel.formulas import all_of, conjuncts, implies
from verify.kernel.rules import Theorem
from verify.kernel.sorts import INT
from verify.kernel.terms import (
    FORALL,
    GE,
    IMPLIES,
    Num,
    Term,
    Var,
    abstract,
    has,
    number,
    parts,
    substitute,
    subterms,
)
from verify.linear import by_entries
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.inequalities.driver import WORK, establish
from verify.proof.inequalities.glue import cut, infer, replaced, use
from verify.proof.steps import Known, Tactic, witness
from verify.proof.tactics.lifting import lift
from verify.proof.tactics.side_conditions import SideConditions
from verify.theory.integrals import integral, last_term, summation
from verify.theory.products import product

MOST_SPLITS = 12  # of sums and products, in one formula
_SAME = lambda p, q: implies((p == q) & p, q)  # noqa: E731
_SAME_BACK = lambda p, q: implies((p == q) & q, p)  # noqa: E731


def _unfoldings(formula: Term) -> Iterator[Theorem]:
    """Equations that lead from the formula to one about entries."""
    while used := next((t.symbol for t in subterms(formula) if has(t, *by_entries)), None):
        yield (equation := kernel.unfold(formula, used))  # type: ignore[arg-type]
        formula = parts(equation.formula)[1]


def _written_out(theorem: Theorem) -> Theorem:
    for equation in _unfoldings(theorem.formula):
        theorem = infer(_SAME, parts(equation.formula), equation, theorem)
    return theorem


def _under(context: Sequence[Theorem]) -> Derivation:
    p = Derivation()
    p.current.hypotheses += context
    return p


def _of_integers(context: Sequence[Theorem]) -> Derivation:
    return _under([t for t in context if all(v.sort is INT for v in t.formula.free)])


def _is_quantified(formula: Term) -> bool:
    return has(formula, FORALL)


def _instances(context: Sequence[Theorem], places: Sequence[Term]) -> list[Theorem]:
    """The hypotheses with each range of indices replaced by those of the places that lie in it."""
    plain = [theorem for theorem in context if not _is_quantified(theorem.formula)]
    p, found = _of_integers(plain), list[Theorem]()
    for theorem in context:
        if _is_quantified(theorem.formula) and parts(theorem.formula)[0].sort.args[0] is INT:
            for instance in (kernel.specialise(theorem, (place,)) for place in places):
                if has(instance.formula, IMPLIES) and (
                    inside := p.at_once(parts(instance.formula)[0])
                ):
                    held = kernel.detach(instance, inside.theorem)
                    found += (kernel.conjunction(c, (held,)) for c in conjuncts(held.formula))
    return plain + found


def _folds(*formulas: Term) -> list[Term]:
    """The finite sums and products that stand under no binder."""
    closed = (term for term in subterms(*formulas) if not term.loose)
    return [
        t for t in closed if has(t, product) or (has(t, integral) and has(parts(t)[0], summation))
    ]


def _signs(context: Sequence[Theorem], *formulas: Term) -> Iterator[Theorem]:
    search = SideConditions(_under(context), last_resorts=0)
    for total in _folds(*formulas):
        for sign in (total > 0, total >= 0):
            with suppress(Open):
                yield search.show(sign)
                break


def _on_letters(goal: Term, context: Sequence[Theorem], places: Sequence[Term]) -> Theorem:
    """Each entry and each sum is a letter, of which the hypotheses at those places speak."""
    known = _instances(context, places)
    known += _signs(context, goal, *(theorem.formula for theorem in known))
    with suppress(Open):
        return by_solver(goal, known)
    return establish(goal, known, WORK // 5)


def _at_an_index(p: Derivation, goal: Term, _: Sequence[Any]) -> Known:
    indices = [variable.term for variable in p.variables]
    ranges = [p.at_once(part) for i in indices for part in _range_of(p, i)]
    context = [*p.context, *(known.theorem for known in ranges if known)]
    return Known(_on_letters(goal, context, [*indices, *(i - 1 for i in indices)]), p.current)


def _range_of(p: Derivation, i: Term) -> Iterator[Term]:
    for member in (
        h.formula for h in p.context if parts(h.formula)[1:] and i is parts(h.formula)[1]
    ):
        for limits in (t for t in subterms(member) if has(t, summation)):
            yield from (parts(limits)[0] <= i, i <= parts(limits)[1])


def _term_by_term(goal: Term, context: Sequence[Theorem]) -> Theorem:
    return _under(context).prove(goal, lift, Tactic(_at_an_index)).theorem


def _last_split(total: Term, p: Derivation) -> Theorem | None:
    """That a sum or a product is empty, or else that it is a shorter one with its last term."""
    if has(total, product):
        low, high, f = parts(total)
        reason: Any = product
        ways = [total == 1, total == product(low, high - 1, f) * f(high)]
    else:
        (low, high), f = parts(parts(total)[0]), parts(total)[1]
        reason = last_term(f, low, high)
        ways = [total == 0, total == integral(summation(low, high - 1), f) + f(high)]
    for condition, way in zip((high < low, high >= low), ways, strict=True):
        if p.at_once(condition):
            return p.prove(way, reason).theorem
    return None


def _after_splitting(
    goal: Term, context: Sequence[Theorem], places: Sequence[Term], kept: Sequence[Term] = ()
) -> Theorem:
    """Take last terms off each sum or product that ends at a numeral, or past a `kept` one."""
    p, ways_back = _of_integers(context), []
    for _ in range(MOST_SPLITS):
        splits = (_last_split(t, p) for t in _folds(goal) if _goes_further(t, kept))
        if (equation := next((split for split in splits if split is not None), None)) is None:
            break
        goal, back = replaced(goal, equation)
        ways_back.append(back)
    theorem = _on_letters(goal, context, places)
    for back in reversed(ways_back):
        theorem = back(theorem)
    return theorem


def _goes_further(total: Term, kept: Sequence[Term]) -> bool:
    high = parts(total)[1] if has(total, product) else parts(parts(total)[0])[1]
    return isinstance(high, Num) or any(
        high is (parts(k)[1] if has(k, product) else parts(parts(k)[0])[1]) + 1 for k in kept
    )


def _least(n: Var, context: Sequence[Theorem]) -> int:
    bounds = (parts(t.formula) for t in context if has(t.formula, GE))
    return max((int(b.value) for a, b in bounds if a is n and isinstance(b, Num)), default=1)


def _by_induction(n: Var, goal: Term, context: Sequence[Theorem]) -> Theorem:
    start = number(_least(n, context))
    fixed = [t for t in context if n not in t.formula.free]
    ranges = all_of(
        *(t.formula for t in context if n in t.formula.free and _is_quantified(t.formula))
    )
    claim = implies(ranges, goal)

    def at(size: Term, known: Sequence[Theorem], show: Callable[..., Theorem]) -> Theorem:
        given = substitute(ranges, {n: size})
        there = [*fixed, *known, *map(kernel.assume, conjuncts(given))]
        return kernel.discharge(given, show(substitute(goal, {n: size}), there))

    def following(wanted: Term, there: Sequence[Theorem]) -> Theorem:
        earlier = kernel.assume(claim)
        if claim is not goal:
            earlier = use(
                earlier, *(_under(there).prove(c, _each_of(c)).theorem for c in conjuncts(ranges))
            )
        return _after_splitting(wanted, [*there, earlier], [n, n + 1], _folds(goal))

    first = [number(k) for k in range(1, min(int(start.value), MOST_SPLITS) + 1)]
    base = at(start, (), partial(_after_splitting, places=first))
    step = at(n + 1, [kernel.assume(n >= start)], following)
    step = kernel.generalise(n, kernel.discharge((n >= start) & claim, step))
    always = use(kernel.induction(abstract(n, claim), start), base, step)
    return kernel.decide(goal, (kernel.specialise(always, (n,)), *context), "smt/0")


def _each_of(statement: Term) -> witness:
    return witness(kernel.critical_value(statement))


def by_its_entries(goal: Term, context: Sequence[Theorem]) -> Theorem:
    """Raises `Open`."""
    equations = list(_unfoldings(goal))
    plain = parts(equations[-1].formula)[1] if equations else goal
    sources = [_written_out(theorem) for theorem in context]
    assumed = [kernel.assume(theorem.formula) for theorem in sources]
    theorem = kernel.conjunction(plain, tuple(_part(part, assumed) for part in conjuncts(plain)))
    for source in sources:
        theorem = cut(theorem, source)
    for equation in reversed(equations):
        theorem = infer(_SAME_BACK, parts(equation.formula), equation, theorem)
    return theorem


def _part(goal: Term, context: Sequence[Theorem]) -> Theorem:
    sizes = sorted((v for v in goal.free if v.sort is INT), key=lambda var: var.name)
    ways: list[Method] = [partial(_after_splitting, places=[number(1), *sizes]), _term_by_term]
    ways += (partial(_by_induction, n) for n in sizes)
    for way in ways:
        with suppress(Open):
            return way(goal, context)
    raise Open(goal, "it was shown neither term by term nor by induction")
