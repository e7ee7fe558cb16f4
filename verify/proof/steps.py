"""What a derivation is made of: scopes, steps, what they show, and the reasons that they cite."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from verify.kernel.definitions import Definition
from verify.kernel.goals import Goal, Variable
from verify.kernel.rules import Theorem
from verify.kernel.terms import (
    Argument,
    Operand,
    Term,
    coerce,
)
from verify.language.statements import Citation, Fact, Statement

if TYPE_CHECKING:
    from verify.proof.derivation import Derivation


@dataclass(frozen=True, eq=False)
class Opened:
    """For the reader: a variable that is fixed, a hypothesis, or what is true of a chosen term."""

    what: Variable | Term
    depth: int
    chosen: Term | None = None


@dataclass(eq=False)
class Scope:
    parent: Scope | None
    variables: list[Variable] = field(default_factory=list)
    hypotheses: list[Theorem] = field(default_factory=list)
    opened: list[Opened] = field(default_factory=list)

    def chain(self) -> list[Scope]:
        return [*(self.parent.chain() if self.parent else ()), self]


@dataclass(frozen=True, eq=False)
class Known:
    """What a step has shown. Outside its scope it is read "for all that was fixed and assumed".

    Calling it gives values to those variables, and then to its own leading quantifiers.
    """

    theorem: Theorem
    scope: Scope
    values: tuple[Argument, ...] = ()
    named: Mapping[str, Argument] = field(default_factory=dict)

    def __call__(self, *values: Argument, **named: Argument) -> Known:
        return Known(self.theorem, self.scope, (*self.values, *values), {**self.named, **named})

    @property
    def formula(self) -> Term:
        return self.theorem.formula


class witness:
    """Values to try for the leading quantifiers of the goal and of its premises."""

    def __init__(self, *values: Operand) -> None:
        self.values = tuple(map(coerce, values))


@dataclass(frozen=True)
class Tactic:
    """A way to close a step, named among its reasons. It gets the goal and the other reasons."""

    run: Callable[[Derivation, Term, Sequence[Any]], Known]
    description: str = ""
    first: bool = False  # it prepares the ground for any other tactic among the reasons


Reason: TypeAlias = (
    "Known | Statement | Citation | Fact | Definition | witness | Tactic | Sequence[Reason]"
)
Values: TypeAlias = Mapping[str, Any] | None


@dataclass(eq=False)
class Step:
    ref: str | None  # its number or label in the printed proof
    goal: Goal | None  # None for a step that could not be encoded
    location: str
    theorem: Theorem | None = None  # None unless the kernel closed it
    reason: str | None = None  # why it stayed open, or was not encoded
    tried: bool = False  # and not admitted
    cited: tuple[Any, ...] = ()
    premises: tuple[Term, ...] = ()
    instances: Sequence[Mapping[str, Any]] = ()
    altered: str | None = None  # how it differs from the printed step
    within: Sequence[Opened] = ()
    follows: Sequence[Step] = ()
    by_a_tactic: bool = False  # and not written in the derivation
    id = "assumed"

    @property
    def formula(self) -> Term:
        assert self.goal
        return self.goal.formula


def rests_on_a_step(theorem: Theorem) -> bool:
    return any(isinstance(axiom, Step) for axiom in theorem.rests_on)
