"""A chain of equalities and inequalities, as `p.calc` begins it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from verify.kernel.terms import (
    EQ,
    GE,
    GT,
    LE,
    LT,
    Operand,
    Symbol,
    Term,
    coerce,
)
from verify.proof.letters import on_letters
from verify.proof.steps import (
    Known,
    Reason,
    Values,
)

if TYPE_CHECKING:
    from verify.proof.derivation import Derivation


@dataclass(frozen=True, eq=False, kw_only=True)
class Chain(Known):
    """A calculation, which shows how its first term compares with its last. Each link is a step."""

    p: Derivation
    first: Term
    last: Term
    relation: Symbol = EQ

    def eq(self, term: Operand, *by: Reason, ref: str | None = None, at: Values = None) -> Chain:
        return self._link(EQ, coerce(term), by, ref, at)

    def le(self, term: Operand, *by: Reason, ref: str | None = None, at: Values = None) -> Chain:
        return self._link(LE, coerce(term), by, ref, at)

    def lt(self, term: Operand, *by: Reason, ref: str | None = None, at: Values = None) -> Chain:
        return self._link(LT, coerce(term), by, ref, at)

    def ge(self, term: Operand, *by: Reason, ref: str | None = None, at: Values = None) -> Chain:
        return self._link(GE, coerce(term), by, ref, at)

    def gt(self, term: Operand, *by: Reason, ref: str | None = None, at: Values = None) -> Chain:
        return self._link(GT, coerce(term), by, ref, at)

    def _link(
        self, next_: Symbol, term: Term, by: Sequence[Reason], ref: str | None, at: Values
    ) -> Chain:
        both = {self.relation, next_}
        if both & {LE, LT} and both & {GE, GT}:
            raise TypeError("a calculation cannot both rise and fall")
        relation = next(each for each in (LT, GT, LE, GE, EQ) if each in both)
        theorem = self.p.have(next_(self.last, term), *by, ref=ref, at=at).theorem
        links = (*self.p.sources.get(self.theorem, ()), *self.p.sources.get(theorem, ()))
        if theorem.formula is not (whole := relation(self.first, term)):
            theorem = on_letters(whole, [self.theorem, theorem], [self.first, self.last, term])
        chain = replace(self, theorem=theorem, scope=self.p.current, last=term, relation=relation)
        self.p.shown.append(chain)
        self.p.sources[theorem] = links
        return chain
