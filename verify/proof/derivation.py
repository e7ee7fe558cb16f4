"""Writing a derivation: a sequence of steps, each closed by the kernel from what it cites."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from verify import kernel
from verify.kernel.binders import Binder, noting
from verify.kernel.definedness import definedness
from verify.kernel.definitions import Definition
from verify.kernel.formulas import all_of, conjuncts
from verify.kernel.goals import Goal, Kind, Variable
from verify.kernel.rules import Theorem
from verify.kernel.sorts import INT
from verify.kernel.terms import (
    AND,
    EQ,
    EXISTS,
    FORALL,
    GE,
    IMPLIES,
    LE,
    TRUE,
    Operand,
    Term,
    coerce,
    function,
    has,
    parts,
)
from verify.language.kinds import declare, pick_member, viewed
from verify.language.statements import Citation, Claim, Fact, Statement
from verify.matching.closing import Open, Premises, prove
from verify.proof.calculations import Chain
from verify.proof.letters import on_letters
from verify.proof.steps import (
    Known,
    Opened,
    Reason,
    Scope,
    Step,
    Tactic,
    rests_on_a_step,
    witness,
)


def _flatten(reasons: Sequence[Reason]) -> Iterator[Any]:
    for reason in reasons:
        if isinstance(reason, list | tuple):
            yield from _flatten(reason)
        else:
            yield reason


def _says_nothing(claim: Term) -> bool:
    """Whether it only compares terms with themselves, as t = t does."""
    return all(has(c, EQ, LE, GE, IMPLIES) and parts(c)[0] is parts(c)[1] for c in conjuncts(claim))


def _location() -> str:
    """The innermost line outside the engine."""
    frame = inspect.currentframe()
    while frame and frame.f_globals["__name__"].partition(".")[0] in ("verify", "contextlib"):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


class Derivation:
    """A step that does not close is recorded as assumed, and the derivation goes on."""

    def __init__(self, serial: float = math.inf) -> None:
        self.serial = serial  # of its result: tagged lemmas from then on may rest on that
        self.current = Scope(None)
        self.steps: list[Step] = []
        self.names: dict[Term, str] = {}
        self.probes: list[Variable] = []
        self.shown: list[Known] = []
        self._have_values: list[tuple[Known, bool]] = []  # and whether it took a citation
        self.concluding: tuple[Any, ...] | None = None
        self.concluded_at = ""
        self.binders: list[Binder] = []
        self.sources: dict[Theorem, Sequence[Step]] = {}  # the steps that a citation stands for
        self._in_a_tactic = False

    @property
    def variables(self) -> list[Variable]:
        return [variable for scope in self.current.chain() for variable in scope.variables]

    @property
    def context(self) -> list[Theorem]:
        return [hypothesis for scope in self.current.chain() for hypothesis in scope.hypotheses]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """A block for `fix` and `assume`."""
        outer, self.current = self.current, Scope(self.current)
        try:
            yield
        finally:
            self.current = outer

    @contextmanager
    def take(self, **kinds: Any) -> Iterator[Any]:
        """A scope with these variables fixed: `with p.take(x=S, y=S) as (x, y)`."""
        with self.scope():
            fixed = tuple(self.fix(name, kind) for name, kind in kinds.items())
            yield fixed[0] if len(fixed) == 1 else fixed

    @contextmanager
    def suppose(self, formula: Term) -> Iterator[Known]:
        """A scope with this hypothesis."""
        with self.scope():
            yield self.assume(formula)

    def fix(self, name: str, kind: Any, **needs: Any) -> Term:
        """An arbitrary element of a kind, of a sort, or of a set."""
        earlier: dict[str, Term] = {v.name: v.term for v in self.variables}
        while name in earlier:
            name += "'"
        if isinstance(inside := kind, Term):
            kind = Kind("a member of a set", inside.sort.args[0], lambda x: inside(x), pick_member)
            needs = {"among": inside}
        fixed: Term = viewed(self.introduce(declare(name, kind, earlier, **needs)), kind, earlier)
        return fixed

    def introduce(self, variable: Variable) -> Term:
        self.current.variables.append(variable)
        self._hold(variable.hypothesis)
        self._open(variable)
        return variable.term

    def _open(self, what: Variable | Term, chosen: Term | None = None) -> None:
        self.current.opened.append(Opened(what, len(self.current.chain()) - 1, chosen))

    def assume(self, formula: Term) -> Known:
        """A hypothesis for the rest of the scope. Steps use it without citing it."""
        self._open(formula)
        return self._hold(formula)

    def _hold(self, formula: Term) -> Known:
        assumed = tuple(kernel.assume(part) for part in conjuncts(formula))
        self.current.hypotheses += assumed
        return Known(kernel.conjunction(formula, assumed), self.current)

    def probe(self, name: str, kind: Any, **needs: Any) -> None:
        """An object to try inside the suprema and quantifiers of later steps, when testing."""
        earlier: dict[str, Term] = {v.name: v.term for v in (*self.variables, *self.probes)}
        self.probes.append(declare(name, kind, earlier, **needs))

    def let(self, name: str, term: Term) -> Term:
        """The same term, shown under this name."""
        self.names[term] = name
        return term

    def have(
        self,
        claim: Term,
        *by: Reason,
        ref: str | None = None,
        at: Mapping[str, Any] | None = None,
        altered: str | None = None,
    ) -> Known:
        """A step. `ref` marks it as printed in the paper; `at` is an instance to test it on.

        `altered` says how its claim or its reason differs from the printed one.
        """
        if altered and not ref:
            raise TypeError("only a printed step can be altered: give its ref")
        if ref and isinstance(claim, Term) and _says_nothing(claim):
            self.unencoded(ref, "its two sides are the same term, so there is nothing to check")
            return self.prove(claim)
        reasons = tuple(_flatten(by))
        step = self._record(claim, ref, reasons, at)
        step.altered = altered
        try:
            with self._out_of_sight():
                known = self.prove(claim, *reasons)
                step.theorem = self.require_defined(known, reasons) if ref else known.theorem
        except Open as failure:
            inner = "" if failure.goal is claim else f" (at {failure.goal})"
            step.reason, step.tried = failure.reason + inner, True
            known = self._trust(step, claim)
        self.shown.append(known)
        self.sources[known.theorem] = [step]
        return known

    @contextmanager
    def _out_of_sight(self) -> Iterator[None]:
        """What tactics write is not the author's, and depends on what they have cached."""
        outer, self._in_a_tactic = self._in_a_tactic, True
        try:
            with noting(None):
                yield
        finally:
            self._in_a_tactic = outer

    def apply(
        self, cited: Citation, *by: Reason, ref: str | None = None, altered: str | None = None
    ) -> Known:
        """A step that states what a lemma concludes at given values. `by` settles its premises."""
        return self.have(cited.claim, cited, *by, ref=ref, altered=altered)

    def calc(self, first: Operand) -> Chain:
        """Go on with `.eq(term, *reasons)`, `.le`, `.lt`, `.ge` and `.gt`."""
        term = coerce(first)
        same = on_letters(term == term, [], [term])
        return Chain(same, self.current, p=self, first=term, last=term)

    def admit(
        self, claim: Term, why: str, *, ref: str | None = None, at: Mapping[str, Any] | None = None
    ) -> Known:
        """A step with no derivation. It is attacked numerically like any claim."""
        step = self._record(claim, ref, (), at)
        step.reason, known = why, self._trust(step, claim)
        self.sources[known.theorem] = [step]
        return known

    def unencoded(self, ref: str, why: str) -> None:
        self.steps.append(Step(ref, None, _location(), reason=why, within=self._opened()))

    def _opened(self) -> list[Opened]:
        return [each for scope in self.current.chain() for each in scope.opened]

    def obtain(
        self, name: str, existence: Term | Known | Statement | Citation, *by: Reason
    ) -> tuple[Term, Known]:
        """From "there is an x with P": such an x, and P. `by` settles any premises before it.

        A formula is first shown from `by`, as a step.
        """
        if isinstance(existence, Term):
            existence = self.have(existence, *by)
        premises = self.premises([existence])
        if len(premises.theorems) != 1:
            raise TypeError("obtain needs values for all the variables of what it cites")
        claim = premises.theorems[0].formula
        while has(claim, IMPLIES) or has(claim, AND):
            claim = next((part for part in parts(claim)[::-1] if _leads_to_existence(part)), TRUE)
        if not has(claim, EXISTS):
            raise TypeError(f"nothing to obtain from {premises.theorems[0].formula}")
        exists = Known(premises.theorems[0], self.current)
        if exists.formula is not claim:
            exists = self.have(claim, existence, *by)
        chosen = self.let(name, kernel.critical_value(claim))
        both = (exists.theorem, kernel.choice(claim))
        known = Known(kernel.decide(parts(claim)[0](chosen), both, "smt/0"), self.current)
        self.shown.append(known)
        self.sources[known.theorem] = self.sources.get(exists.theorem, ())
        self._open(known.formula, chosen)
        return chosen, known

    def induct(self, holds: Callable[[Term], Term], start: Operand, *by: Reason) -> Known:
        """For all integers n from `start`, holds(n). The kernel builds the base and the step."""
        axiom = kernel.induction(function(INT, holds), coerce(start))
        (base, step), always = parts(parts(axiom.formula)[0]), parts(axiom.formula)[1]
        first = self.have(base, *by)
        with self.scope():
            k = self.fix("k", Kind("an integer", INT, lambda k: k >= start))
            self.assume(holds(k))
            following = self.have(holds(k + 1), *by, witness(k))
        each = self.prove(step, following, witness(kernel.critical_value(step)))
        known = Known(
            kernel.decide(always, (axiom, first.theorem, each.theorem), "smt/0"), self.current
        )
        self.shown.append(known)
        self.sources[known.theorem] = self._cited_steps([first, following])
        return known

    def _cited_steps(self, reasons: Sequence[Any]) -> list[Step]:
        known = (reason.theorem for reason in reasons if isinstance(reason, Known))
        return [step for theorem in known for step in self.sources.get(theorem, ())]

    def conclude(self, *by: Reason) -> None:
        """The statement follows from these, part by part; in a refutation, absurdity does."""
        self.concluding, self.concluded_at = tuple(_flatten(by)), _location()

    def prove(self, claim: Term, *by: Reason, patient: bool = True) -> Known:
        """Close a goal without recording a step, or raise `Open`. For tactics."""
        reasons = list(_flatten(by))
        if tactics := [reason for reason in reasons if isinstance(reason, Tactic)]:
            tactic = max(tactics, key=lambda tactic: tactic.first)
            known = tactic.run(self, claim, [reason for reason in reasons if reason is not tactic])
            kernel.require(known.formula is claim, "the tactic proved something else")
            return known
        theorem = prove(claim, self.premises(reasons), self.context, patient=patient)
        return Known(theorem, self.current)

    def at_once(self, claim: Term, *by: Reason) -> Known | None:
        """The goal if the first, cheap attempt closes it. For a guess that more reasons follow."""
        with suppress(Open):
            premises = self.premises(list(_flatten(by)))
            return Known(prove(claim, premises, self.context, tries=1), self.current)
        return None

    def require_defined(self, known: Known, reasons: Sequence[Any]) -> Theorem:
        """The same theorem, now also resting on what shows that its terms have values."""
        condition = definedness(known.formula)
        if condition is TRUE:
            return known.theorem
        shown = self._recall(known.theorem)
        if missing := [part for part in conjuncts(condition) if part not in shown]:
            shown |= dict.fromkeys(missing, self._show_defined(all_of(*missing), reasons))
        defined = kernel.conjunction(condition, tuple(shown[c] for c in conjuncts(condition)))
        return kernel.detach(kernel.discharge(condition, known.theorem), defined)

    def _recall(self, user: Theorem) -> dict[Term, Theorem]:
        """Most steps divide by what an earlier one divided by. None gains a citation from this."""
        here = self.current.chain()
        return {
            part: known.theorem
            for known, cited in self._have_values
            if known.scope in here and (not cited or known.theorem.rests_on <= user.rests_on)
            for part in conjuncts(known.formula)
        }

    def _show_defined(self, condition: Term, reasons: Sequence[Any]) -> Theorem:
        if obvious := self.at_once(condition):
            self._have_values.append((obvious, False))
            return obvious.theorem
        plain = [reason for reason in reasons if not isinstance(reason, Tactic)]
        here = self.current.chain()
        earlier = [k for k in self.shown if k.scope in here and not rests_on_a_step(k.theorem)]
        for extra in (plain, [*plain, *earlier], ()):
            with suppress(Open):
                defined = self.prove(condition, *extra)
                self._have_values.append((defined, bool(extra)))
                return defined.theorem
        raise Open(condition, "a quotient, root, logarithm or power may have no value")

    def premises(self, reasons: Sequence[Any]) -> Premises:
        premises = Premises(serial=self.serial)
        for reason in reasons:
            if isinstance(reason, Known):
                premises.theorems.append(self.theorem_of(reason))
            elif isinstance(reason, Definition):
                premises.definitions.append(reason)
            elif isinstance(reason, witness):
                premises.hints.append(reason.values)
            elif isinstance(reason, Fact):
                for clause in reason.clauses:
                    Citation(clause).add_to(premises)
            elif isinstance(reason, Statement | Citation):
                (Citation(reason) if isinstance(reason, Statement) else reason).add_to(premises)
            else:
                raise TypeError(
                    f"{reason!r} is not a reason: cite a step, fact, result or definition"
                )
        return premises

    def theorem_of(self, known: Known) -> Theorem:
        """The theorem as it reads in the current scope."""
        here, theorem = self.current.chain(), known.theorem
        left = [scope for scope in known.scope.chain() if scope not in here]
        held = [h.formula for s in left for h in s.hypotheses if h.formula in theorem.hypotheses]
        if held:
            theorem = kernel.discharge(all_of(*dict.fromkeys(held)), theorem)
        variables = [variable for scope in left for variable in scope.variables]
        if known.named.keys() - {v.name for v in variables}:
            raise TypeError(f"the variables of that step are {[v.name for v in variables]}")
        values = {
            **dict(zip((v.name for v in variables), known.values, strict=False)),
            **known.named,
        }
        used = [v for v in variables if v.term in theorem.formula.free]
        chosen = [v for v in used if v.name in values]
        for variable in reversed([*chosen, *(v for v in used if v.name not in values)]):
            theorem = kernel.generalise(variable.term, theorem)
        if chosen:
            terms = tuple(coerce(values[v.name], v.term.sort) for v in chosen)
            theorem = kernel.specialise(theorem, terms)
        for value in known.values[len(variables) :]:
            if not has(theorem.formula, FORALL):
                raise TypeError(
                    f"too many values for {theorem.formula}: name the rest with witness"
                )
            domain = parts(theorem.formula)[0].sort.args[0]
            theorem = kernel.specialise(theorem, (coerce(value, domain),))
        return theorem

    def _record(
        self, claim: Term, ref: str | None, reasons: tuple[Any, ...], at: Mapping[str, Any] | None
    ) -> Step:
        if not isinstance(claim, Term):
            raise TypeError(f"a step states a formula, not {claim!r}")
        variables = tuple(self.variables)
        if stray := claim.free - {v.term for v in variables}:
            raise TypeError(f"{min(v.name for v in stray)} is used outside the scope that fixed it")
        of_kinds = {part for v in variables for part in conjuncts(v.hypothesis)}
        given = {str(i): h.formula for i, h in enumerate(self.context) if h.formula not in of_kinds}
        known = {v.term for v in (*variables, *self.probes)}
        probes = tuple(p for p in self.probes if all(t.free <= known for t in p.needs.values()))
        goal = Goal(ref or "step", variables, given, {"claim": claim}, probes)
        stated = tuple(reason.formula for reason in reasons if isinstance(reason, Known))
        step = Step(
            ref, goal, _location(), cited=reasons, premises=stated, instances=[at] if at else []
        )
        step.within, step.follows = self._opened(), self._cited_steps(reasons)
        step.by_a_tactic = self._in_a_tactic
        self.steps.append(step)
        return step

    def _trust(self, step: Step, claim: Term) -> Known:
        general = kernel.specialise(kernel.cite(step), tuple(v.term for v in self.variables))
        if general.formula is not claim:
            held = kernel.conjunction(parts(general.formula)[0], tuple(self.context))
            general = kernel.detach(general, held)
        return Known(general, self.current)


def _leads_to_existence(formula: Term) -> bool:
    if has(formula, IMPLIES):
        return _leads_to_existence(parts(formula)[1])
    return has(formula, EXISTS) or (
        has(formula, AND) and any(map(_leads_to_existence, parts(formula)))
    )


# What a statement returns if its derivation follows it: `p = yield Claim(...)`, and then the steps.
Proof: TypeAlias = Generator[Claim, Derivation, None]
