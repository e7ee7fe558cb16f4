"""`gcongr`: compare two terms of one shape by comparing the parts in which they differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

from verify import kernel
from verify.kernel.formulas import MAX, MIN, conjuncts, exp, floor, log, sqrt
from verify.kernel.rules import Theorem
from verify.kernel.terms import (
    ADD,
    DIV,
    GE,
    GT,
    LE,
    LT,
    MUL,
    NEG,
    POW,
    SUB,
    Symbol,
    Term,
    has,
    number,
    parts,
)
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.letters import on_letters
from verify.proof.steps import Known, Tactic, witness
from verify.proof.tactics.routine import side_conditions
from verify.theory.integrals import integrable, integral, ordered_integrands, space
from verify.theory.sets import nonempty
from verify.theory.suprema import (
    bounded_above,
    bounded_below,
    inf,
    inf_is_below,
    inf_is_greatest,
    sup,
    sup_is_above,
    sup_is_least,
)

# The pairs of parts to compare, the smaller first, and the signs that this takes.
Way: TypeAlias = tuple[Sequence[tuple[Term, Term]], Sequence[Term]]

# For f(a, b) ≤ f(c, d), or f(a) ≤ f(c): the ways to try, in order.
_WAYS: dict[Symbol, Callable[..., list[Way]]] = {
    **dict.fromkeys((ADD, MAX, MIN), lambda a, b, c, d: [([(a, c), (b, d)], [])]),
    **dict.fromkeys((exp, floor), lambda a, c: [([(a, c)], [])]),
    SUB: lambda a, b, c, d: [([(a, c), (d, b)], [])],
    NEG: lambda a, c: [([(c, a)], [])],
    sqrt: lambda a, c: [([(a, c)], [a >= 0])],
    log: lambda a, c: [([(a, c)], [a > 0])],
    MUL: lambda a, b, c, d: [([(a, c), (b, d)], s) for s in ([b >= 0, c >= 0], [a >= 0, d >= 0])],
    DIV: lambda a, b, c, d: [([(a, c), (d, b)], [d > 0, c >= 0])],
    POW: lambda a, b, c, d: (
        [([(a, c)], [a >= 0, b > 0]), ([(c, a)], [c > 0, b < 0])]
        if b is d
        else [([(a, c), (b, d)], [a >= 1]), ([(d, b)], [a > 0, a <= 1])]
        if a is c
        else []
    ),
}


def _leaves(
    term: Term, times: Symbol, over: Symbol, up: bool = True
) -> Iterator[tuple[Term, bool]]:
    """The factors of a product, or the terms of a sum, and whether each is not inverted."""
    if has(term, times, over):
        yield from _leaves(parts(term)[0], times, over, up)
        yield from _leaves(parts(term)[1], times, over, up == has(term, times))
    elif term is not number(int(times is MUL)):
        yield term, up


def _combined(leaves: Sequence[tuple[Term, bool]], times: Symbol, over: Symbol) -> Term:
    upper, lower = ([term for term, up in leaves if up == side] for side in (True, False))
    top = reduce(times, upper) if upper else number(int(times is MUL))
    return over(top, reduce(times, lower)) if lower else top


class _Comparison:
    def __init__(self, p: Derivation, reasons: Sequence[Any]) -> None:
        self.p, self.reasons, self.side = p, reasons, side_conditions(p, reasons)

    def show(self, goal: Term) -> Theorem:
        """Where the shapes part, or their parts cannot be compared, the reasons must give it."""
        small, large = parts(goal)[:: 1 if has(goal, LE, LT) else -1]
        relation = LE if has(goal, LE, GE) else LT
        if small is large:
            return on_letters(goal, [], [small])
        if (known := self.side.stated(goal)) is not None:
            return known
        stuck: Open | None = None
        for attempt in (self._cancelling, self._by_shape, self._under_a_binder):
            try:
                if (shown := attempt(relation, small, large)) is not None:
                    return on_letters(goal, [shown], [small, large])
            except Open as failure:
                stuck = stuck or failure
        try:
            return self.p.prove(goal, self.reasons).theorem
        except Open as failure:
            raise stuck or failure from None

    def _cancelling(self, relation: Symbol, small: Term, large: Term) -> Theorem | None:
        """Without the terms or factors that both sides have, in whatever order."""
        for times, over in ((ADD, SUB), (MUL, DIV)):
            left, right = (list(_leaves(side, times, over)) for side in (small, large))
            every, common = [*left, *right], []
            for term, up in list(left):
                if (
                    at := next((i for i, (t, u) in enumerate(right) if t is term and u == up), None)
                ) is not None:
                    common.append(right.pop(at))
                    del left[next(i for i, (t, u) in enumerate(left) if t is term and u == up)]
            if not common:
                continue
            k, a, b = (_combined(leaves, times, over) for leaves in (common, left, right))
            shown = [self.show(relation(a, b))]
            nonzero = []
            if times is MUL:
                shown.append(self.side.show(k >= 0 if relation is LE else k > 0))
                nonzero = [self.side.show(term != 0) for term, up in every if not up]
            letters = [term for term, _ in every]
            same = [
                on_letters(side == times(k, rest), nonzero, letters)
                for side, rest in ((small, a), (large, b))
            ]
            scaled = on_letters(relation(times(k, a), times(k, b)), shown, [k, a, b])
            return on_letters(
                relation(small, large), [*same, scaled], [small, large, times(k, a), times(k, b)]
            )
        return None

    def _by_shape(self, relation: Symbol, small: Term, large: Term) -> Theorem | None:
        if small.symbol is not large.symbol or small.symbol not in _WAYS:
            return None
        letters, stuck = [*parts(small), *parts(large)], None
        for pairs, signs in _WAYS[small.symbol](*letters):
            try:
                shown = [self.side.show(sign) for sign in signs]
                shown += [self.show(relation(a, b)) for a, b in pairs if a is not b]
                return on_letters(relation(small, large), shown, letters)
            except Open as failure:
                stuck = stuck or failure
        if stuck:
            raise stuck
        return None

    def _under_a_binder(self, relation: Symbol, small: Term, large: Term) -> Theorem | None:
        alike = small.symbol is large.symbol and has(small, integral, sup, inf)
        if not (alike and relation is LE and parts(small)[0] is parts(large)[0]):
            return None
        (over, f), g = parts(small), parts(large)[1]
        if has(small, integral):
            needed, fact = integrable(over, f) & integrable(over, g), ordered_integrands(over, f, g)
        elif has(small, sup):
            needed, fact = nonempty(over) & bounded_above(over, g), sup_is_least(over, f, large)
        else:
            needed, fact = nonempty(over) & bounded_below(over, f), inf_is_greatest(over, g, small)
        valued = Known(self.side.show(needed), self.p.current)
        with self.p.scope():
            x = self.p.fix("x", space(over) if has(small, integral) else over)
            inner = _Comparison(self.p, [*self.reasons, witness(x)])
            each = Known(inner.show(f(x) <= g(x)), self.p.current)
            if has(small, sup):
                each = self.p.prove(f(x) <= large, each, valued, sup_is_above(over, g, x))
            elif has(small, inf):
                each = self.p.prove(small <= g(x), each, valued, inf_is_below(over, f, x))
        return self.p.prove(small <= large, fact, each, valued).theorem


def _gcongr(p: Derivation, goal: Term, reasons: Sequence[Any]) -> Known:
    if not all(has(part, LE, LT, GE, GT) for part in conjuncts(goal)):
        raise Open(goal, "gcongr needs an inequality")
    comparison = _Comparison(p, reasons)
    return Known(kernel.conjunction(goal, tuple(map(comparison.show, conjuncts(goal)))), p.current)


gcongr = Tactic(
    _gcongr, "An inequality between terms of one shape, from the parts in which they differ"
)
