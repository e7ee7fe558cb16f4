"""`lift`: prove a relation between sums, integrals or suprema from the one between their terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from verify import kernel
from verify.kernel.formulas import conjuncts
from verify.kernel.terms import (
    ADD,
    DIV,
    EQ,
    GE,
    LE,
    MUL,
    NEG,
    SUB,
    App,
    Term,
    function,
    has,
    number,
    parts,
)
from verify.language.statements import Citation
from verify.matching.closing import Open
from verify.proof.derivation import Derivation
from verify.proof.steps import Known, Tactic, witness
from verify.proof.tactics.routine import with_side_conditions
from verify.theory.integrals import equal_integrands, integral, ordered_integrands, space, summation
from verify.theory.sets import interval, nonempty, span
from verify.theory.suprema import (
    equal_extremes,
    inf,
    inf_is_below,
    inf_is_greatest,
    sup,
    sup_is_above,
    sup_is_least,
)


def _linear_parts(side: Term) -> Iterator[Term]:
    if has(side, ADD, SUB, NEG, MUL, DIV):
        for part in parts(side)[: 1 if has(side, DIV) else 2]:
            yield from _linear_parts(part)
    else:
        yield side


def _measures(side: Term) -> list[Term]:
    return [parts(part)[0] for part in _linear_parts(side) if has(part, integral)]


def _integrand(side: Term, mu: Term, x: Term) -> Term:
    """What integrates to `side`. A constant is kept, as is right for a probability measure."""
    if not any(nu is mu for nu in _measures(side)):
        if has(mu, summation) and parts(mu)[0] is number(1):
            count = parts(mu)[1]
            if side is count:
                return number(1)
            if has(side, MUL) and any(factor is count for factor in parts(side)):
                return parts(side)[parts(side)[0] is count]
        return side
    assert isinstance(side, App)
    if side.symbol is integral:
        return side.args[1](x)
    if side.symbol in (MUL, DIV):
        a, b = side.args
        if side.symbol is DIV or not any(nu is mu for nu in _measures(b)):
            return side.symbol(_integrand(a, mu, x), b)
        return a * _integrand(b, mu, x)
    return side.symbol(*(_integrand(part, mu, x) for part in side.args))


def _pointwise(
    p: Derivation, over: Term, fact: Citation, by: Sequence[Any], also: Callable[[Term], list[Any]]
) -> Known:
    """The conclusion of a fact whose one premise reads "for all x in the set"."""
    (instance,) = p.premises([fact]).theorems
    (body,) = parts(parts(instance.formula)[0])
    with p.scope():
        x = p.fix("x", over)
        member, claim = parts(body(x))
        hints = [witness(*hint.values, x) for hint in by if isinstance(hint, witness)]
        reasons = [*by, *hints, witness(x), *also(x)]
        if not _liftable(claim):
            inner = p.prove(claim, reasons)
        else:
            try:
                inner = p.prove(claim, reasons, patient=False)
            except Open:
                inner = _lift(p, claim, reasons)
    always = kernel.generalise(x, kernel.discharge(member, inner.theorem))  # type: ignore[arg-type]
    return Known(kernel.detach(instance, always), p.current)


def _liftable(relation: Term) -> bool:
    if not (has(relation, EQ, LE, GE) and parts(relation)[0].sort.is_number):
        return False
    small, large = parts(relation)[:: -1 if has(relation, GE) else 1]
    if has(relation, EQ) and any(
        has(small, binder) and has(large, binder) for binder in (sup, inf)
    ):
        return parts(small)[0] is parts(large)[0]
    extreme = not has(relation, EQ) and (has(small, sup) or has(large, inf))
    return extreme or bool(_measures(small) or _measures(large))


def _bounds_at(x: Term, S: Term, side: Term) -> list[Any]:
    """Each supremum or infimum over S in `side` bounds its function at x."""
    extremes = [t for t in _linear_parts(side) if has(t, sup, inf) and parts(t)[0] is S]
    return [(sup_is_above if has(t, sup) else inf_is_below)(S, parts(t)[1], x) for t in extremes]


def _lifted(p: Derivation, relation: Term, by: Sequence[Any]) -> list[Any]:
    small, large = parts(relation)[:: -1 if has(relation, GE) else 1]
    if has(relation, EQ) and has(small, sup, inf) and has(large, sup, inf):
        (S, f), g = parts(small), parts(large)[1]
        return [_pointwise(p, S, equal_extremes(S, f, g), by, lambda _: []), *_inhabited(S)]
    if not has(relation, EQ) and (has(small, sup) or has(large, inf)):
        extreme, other = (small, large) if has(small, sup) else (large, small)
        S, f = parts(extreme)
        fact = (sup_is_least if extreme is small else inf_is_greatest)(S, f, other)
        return [_pointwise(p, S, fact, by, lambda x: _bounds_at(x, S, other)), *_inhabited(S)]
    left, right = _measures(small), _measures(large)
    mu = next((m for m in left if any(m is n for n in right)), (left or right)[0])
    f, g = (function(mu.sort.args[0], lambda x, s=s: _integrand(s, mu, x)) for s in (small, large))  # type: ignore[misc]
    fact = (equal_integrands if has(relation, EQ) else ordered_integrands)(mu, f, g)
    return [_pointwise(p, space(mu), fact, by, lambda _: [])]


def _inhabited(S: Term) -> list[Any]:
    return [nonempty, witness(parts(S)[0])] if has(S, span, interval) else [nonempty]


def _lift(p: Derivation, goal: Term, by: Sequence[Any]) -> Known:
    relations = [part for part in conjuncts(goal) if _liftable(part)]
    if not relations:
        raise Open(goal, "lift needs =, ≤ or ≥ between integrals, sup ≤ c, or c ≤ inf")
    lifted = [reason for relation in relations for reason in _lifted(p, relation, by)]
    if known := p.at_once(goal, lifted):
        return known
    with suppress(Open):
        return p.prove(goal, lifted, [reason for reason in by if not isinstance(reason, Tactic)])
    with suppress(Open):
        return p.prove(goal, lifted, patient=False)
    try:
        return p.prove(goal, lifted, with_side_conditions(p, goal, [*lifted, *by]), patient=False)
    except Open as failure:
        missing = "it holds pointwise, but integrability, or a member of the set, was not shown"
        raise Open(goal, missing) from failure


lift = Tactic(
    _lift, "A relation between integrals, sums or suprema, from the one between their terms"
)
