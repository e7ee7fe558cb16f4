"""Finding values for a rule's variables among the terms of a problem. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from verify.logic import laws
from verify.logic.sorts import INT, Sort, fit
from verify.logic.terms import (
    ADD,
    APPLY,
    POW,
    SOME,
    SUB,
    App,
    Bound,
    Lam,
    Num,
    Term,
    Var,
    body_of,
    has,
    mentions,
    number,
    parts,
    rebind,
    spine,
    split_offset,
)

_CONNECTIVES = {"not", "and", "or", "implies", "eq", "ite", "le", "lt", "ge", "gt"}
_ARITHMETIC = {"add", "sub", "mul", "div", "neg", "forall", "exists", "some"}
_PIECEWISE = {"abs", "max", "min"}


@dataclass
class Binding:
    values: dict[Var, Term]
    sorts: dict[Sort, Sort]

    def merged(self, other: Binding) -> Binding | None:
        pairs: list[tuple[Mapping[object, object], Mapping[object, object]]]
        pairs = [(self.values, other.values), (self.sorts, other.sorts)]  # type: ignore[list-item]
        for mine, theirs in pairs:
            if any(mine.get(key, value) is not value for key, value in theirs.items()):
                return None
        return Binding(self.values | other.values, self.sorts | other.sorts)


def closed_parts(term: Term, seen: set[Term]) -> Iterator[Term]:
    """Unseen subterms without bound variables. A chosen element counts as one name."""
    if term not in seen:
        seen.add(term)
        if not term.loose:
            yield term
        if not has(term, SOME):
            for part in parts(term):
                yield from closed_parts(part, seen)


def patterns_in(body: Term, variables: frozenset[Var]) -> list[App]:
    """The applications in a rule that could reveal its variables, most telling first."""
    found = [
        term
        for term in closed_parts(body, set())
        if isinstance(term, App)
        and not term.free.isdisjoint(variables)
        and term.symbol.name not in _CONNECTIVES | _ARITHMETIC
        and not (term.symbol is POW and laws.is_polynomial_power(term))
    ]
    telling = [
        term
        for term in found
        if term.symbol.name not in _PIECEWISE and spine(term)[0] not in variables
    ]
    covered = frozenset[Var]().union(*(term.free for term in telling))
    telling += [term for term in found if (term.free & variables) - covered]
    return sorted(telling, key=lambda term: (-len(term.free & variables), -term.size))


def match(
    pattern: Term, target: Term, variables: frozenset[Var], sorts: Mapping[Sort, Sort]
) -> Binding | None:
    binding = Binding({}, dict(sorts))

    def bind(var: Var, value: Term) -> bool:
        known = binding.values.setdefault(var, value)
        return known is value and fit(var.sort, value.sort, binding.sorts)

    def visit(p: Term, t: Term, domains: Sequence[Sort]) -> bool:
        if p is t and p.free.isdisjoint(variables) and not p.sort.variables:
            return True
        head, args = spine(p)
        if isinstance(head, Var) and head in variables and all(isinstance(a, Bound) for a in args):
            indices = [a.index for a in args if isinstance(a, Bound)]
            if any(mentions(t, i) for i in range(t.loose) if i not in indices):
                return False
            return bind(head, rebind(t, indices, [domains[i] for i in indices]) if args else t)
        if isinstance(p, Lam):
            return (
                t.sort.is_function
                and fit(p.sort.args[0], t.sort.args[0], binding.sorts, exactly=True)
                and visit(p.body, body_of(t), (t.sort.args[0], *domains))
            )
        if isinstance(p, Bound):
            return isinstance(t, Bound) and t.index == p.index
        if has(p, ADD, SUB) and p.sort is INT and t.sort is INT and isinstance(parts(p)[1], Num):
            base, offset = split_offset(p)
            return visit(base, t - number(offset), domains)
        return (
            isinstance(p, App)
            and isinstance(t, App)
            and p.symbol is t.symbol
            and all(
                fit(a, b, binding.sorts, exactly=True)
                for a, b in zip(p.sorts, t.sorts, strict=True)
            )
            and all(visit(a, b, domains) for a, b in zip(p.args, t.args, strict=True))
        ) or (p is t and p.free.isdisjoint(variables))

    return binding if visit(pattern, target, ()) else None


def head_of(term: App, variables: frozenset[Var] = frozenset()) -> object:
    """A key that a pattern shares with every term that it matches; None if there is no such key."""
    if term.symbol is not APPLY:
        return term.symbol
    head, args = spine(term)
    if head in variables:
        return None
    return (head.symbol if isinstance(head, App) else id(head)), len(args)
