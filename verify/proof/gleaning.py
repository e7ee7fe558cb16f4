"""What a proof has shown on its way, which is often that its terms have values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from verify import kernel
from verify.kernel.arguments import theorems_under
from verify.kernel.formulas import all_of
from verify.kernel.rules import Theorem
from verify.kernel.terms import SOME, Symbol, Term, Var, spine, subterms
from verify.printing.notation import text
from verify.proof.attempts import Attempt
from verify.proof.steps import rests_on_a_step


@lru_cache(maxsize=20_000)
def _symbols(formula: Term) -> frozenset[Symbol | None]:
    return frozenset(term.symbol for term in subterms(formula))


@dataclass(eq=False)
class Gleanings:
    steps: Sequence[Theorem] = ()  # to use wherever their hypotheses hold
    reasons: Sequence[Any] = ()  # for z3, as a last resort
    spare: Sequence[Theorem] = ()  # whose own proofs may hold something of use
    hypotheses: frozenset[Term] = frozenset()  # of the statement, as are the variables
    variables: frozenset[Var] = frozenset()
    _closed: dict[Theorem, Theorem] = field(default_factory=dict)

    @cached_property
    def _inner(self) -> list[Theorem]:
        """The instances of lemmas and facts, and what was shown outright."""
        return [
            theorem
            for theorem in theorems_under(self.spare)
            if (theorem.rests_on if theorem.rule in ("specialise", "detach") else False)
            or (theorem.rule in ("decide", "conjunction") and not theorem.hypotheses)
            if SOME not in _symbols(theorem.formula)
        ]

    def mentioning(self, goal: Term) -> list[Theorem]:
        head = spine(goal)[0].symbol
        return [
            self._close(theorem) for theorem in self._inner if head in _symbols(theorem.formula)
        ]

    def _close(self, theorem: Theorem) -> Theorem:
        """As it reads outside the scope in which it was made."""
        if theorem not in self._closed:
            local = sorted(theorem.hypotheses - self.hypotheses, key=lambda h: (h.size, text(h)))
            closed = kernel.discharge(all_of(*local), theorem)
            for var in sorted(closed.formula.free - self.variables, key=lambda var: var.name):
                closed = kernel.generalise(var, closed)
            self._closed[theorem] = closed
        return self._closed[theorem]


def from_derivation(proof: Attempt) -> Gleanings:
    p, main = proof.derivation, proof.theorem
    assert p is not None and main is not None
    # A step that the conclusion does not use may rest on an error, so it comes last.
    steps = [p.theorem_of(known) for known in p.shown]
    steps = [t for t in steps if t.rests_on <= main.rests_on or not rests_on_a_step(t)]
    steps.sort(key=lambda theorem: not theorem.rests_on <= main.rests_on)
    hypotheses = frozenset(hypothesis.formula for hypothesis in p.context)
    variables = frozenset(variable.term for variable in p.variables)
    return Gleanings(steps, p.concluding or (), steps, hypotheses, variables)
