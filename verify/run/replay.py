"""Re-checking a certificate with no search. Nothing in it is believed, and none of it is run."""

from __future__ import annotations

import contextlib
import json
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from verify import reals
from verify.kernel.declared import DEFINITIONS, is_trusted
from verify.kernel.formulas import conjuncts, implies
from verify.kernel.goals import Goal
from verify.kernel.rules import Rejected, Theorem
from verify.kernel.terms import FALSE
from verify.language import loading
from verify.language.results import RESULTS, Result
from verify.language.statements import FACTS
from verify.numeric import codec
from verify.numeric.sampling import Draw
from verify.numeric.shapes import Form, forms
from verify.printing.notation import text
from verify.proof.attempts import derive, refute
from verify.proof.foundations import Foundations
from verify.proof.steps import Step
from verify.search import certificates
from verify.search.recipes import grid
from verify.search.trials import Outcome, Tester, Trial, of_sort
from verify.search.variants import Variation
from verify.syntax.storage import Reader, symbols_in
from verify.system.errors import UsageError

LARGEST_FILE = 20_000_000
LARGEST_WITNESS = 1_000_000
PRECISIONS = (reals.WORKING_BITS, 1_000, 5_000, 25_000)
_EXAMPLES = 500  # samples drawn, at most, to learn which classes a kind builds

_COMMON = {"schema", "id", "kind", "statement", "fingerprint", "claim", "variant"}
_KEYS = {"point": {"witness", "step"}, "derivation": {"axioms", "proof"}}


class Invalid(Exception):
    """Why the certificate does not show what it says."""


@dataclass(frozen=True)
class Replay:
    id: str | None
    valid: bool
    message: str


@dataclass(frozen=True)
class _Subject:
    goal: Goal
    instances: Sequence[Mapping[str, Any]] = ()


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Invalid(otherwise)


def _result(id: str) -> Result:
    if id not in RESULTS:
        loading.load_installed()
    _require(id in RESULTS, f"there is no result {id[:80]!r}; give its file with --results")
    _require(loading.file_of(RESULTS[id]) not in loading.BROKEN, f"{id} did not load")
    return RESULTS[id]


def _citable() -> list[Any]:
    clauses = (clause for fact in FACTS.values() for clause in fact.clauses)
    return [*clauses, *DEFINITIONS.values(), *RESULTS.values()]


def _by_content(id: str, fingerprint: Any, among: Callable[[], Iterable[Any]]) -> Any:
    """What had this fingerprint under that id, whatever it is called today. Else None."""

    def matches(candidate: Any) -> bool:
        with contextlib.suppress(Exception):  # a statement that raises is not the one
            return certificates.has_fingerprint(id, certificates.meaning_of(candidate), fingerprint)
        return False

    if found := next((c for c in among() if c.id == id and matches(c)), None):
        return found
    loading.load_installed()
    return next(filter(matches, sorted(among(), key=lambda c: c.id != id)), None)


def _refuted_result(id: str, fingerprint: Any) -> Result:
    """Only an id that is no longer in use may stand for a result of another name."""
    if id not in RESULTS:
        loading.load_installed()
    renamed = None if id in RESULTS else _by_content(id, fingerprint, RESULTS.values)
    return _result(renamed.id if renamed else id)


def _typed_claim(id: str, typed: Any) -> Goal:
    from verify.claims import goal_of

    match typed:
        case {"claim": str(claim), "where": list(where), "integers": list(integers)}:
            let = dict(typed.get("let", {}))
            if all(isinstance(item, str) for item in (*where, *integers, *let, *let.values())):
                return goal_of(id, claim, where, integers, list(let.items()))
    raise Invalid("a claim has the texts claim, where and integers")


def as_attacked(step: Step) -> Goal:
    """A closed step needs only the hypotheses that its proof used, which may be a false claim."""
    assert step.goal
    if step.theorem is None:
        return step.goal
    known = {
        *step.goal.given.values(),
        *(p for v in step.goal.variables for p in conjuncts(v.hypothesis)),
    }
    extra = sorted(step.theorem.hypotheses - known, key=lambda h: (h.size, text(h)))
    used = {k: h for k, h in step.goal.given.items() if step.ref or h in step.theorem.hypotheses}
    return replace(step.goal, given=used | {f"supposed {i}": h for i, h in enumerate(extra)})


def _printed_steps(result: Result, ref: Any) -> Iterator[_Subject]:
    attempts = [partial(derive, result.goal, result.derive)]
    attempts += [partial(refute, result.goal, write) for write in result.refutations]
    for attempt in attempts:
        for step in attempt().steps:
            if step.ref == ref and step.goal:
                yield _Subject(as_attacked(step), [*step.instances, *result.instances])


def _subjects(certificate: Mapping[str, Any]) -> Iterator[_Subject]:
    """The statements that the certificate may be about, as they read today."""
    id, step = certificate["id"], certificate.get("step")
    named = [key for key in ("claim", "variant", "step") if certificate.get(key) is not None]
    _require(len(named) < 2, f"it has both {' and '.join(named)}")
    if "claim" in named:
        yield _Subject(_typed_claim(id, certificate["claim"]))
    elif "variant" in named:
        variation = Variation.from_json(certificate["variant"])
        result = _result(id.removesuffix(variation.name("")))
        _require(variation.name(result.id) == id, "its id does not name its alteration")
        yield _Subject(variation.apply(result.goal), result.instances)
    elif "step" in named:
        result = _result(id)
        if why := result.withdrawn.get(str(step)):
            raise Invalid(f"the refutation of step {step} is withdrawn: {why}")
        yield from _printed_steps(result, None if step == certificates.UNPRINTED else step)
    else:
        result = _refuted_result(id, certificate.get("fingerprint"))
        yield _Subject(result.goal, result.instances)


def _subject(certificate: Mapping[str, Any]) -> _Subject:
    """The formula identifies it. The stored wording is for people, and is never read."""
    now = None
    for subject in _subjects(certificate):
        now = subject.goal
        if certificates.has_fingerprint(
            certificate["id"], now.formula, certificate.get("fingerprint")
        ):
            return subject
    if now is None:
        raise Invalid("the statement has changed: it has no such step")
    wording = certificates.statement_text(now)
    raise Invalid(f"the statement has changed since the certificate was made; it is now: {wording}")


def _examples(tester: Tester, subject: _Subject) -> Iterator[Mapping[str, Any]]:
    yield from subject.instances
    generator = random.Random(0)
    for _ in range(_EXAMPLES):
        with contextlib.suppress(ArithmeticError, ValueError):
            yield tester.sample(Draw(grid(generator))) or {}


def _under_todays_names(witness: Mapping[str, Any], tester: Tester) -> Mapping[str, Any]:
    """Letters are no part of a formula. A witness is in order, so one that has changed is found."""
    stored, today = list(witness), [v.name for v in tester.variables]
    moved = [(old, new) for old, new in zip(stored, today, strict=False) if old != new]
    renamed = {old: new for old, new in moved if old not in today and new not in stored}
    return {renamed.get(name, name): value for name, value in witness.items()}


def _values(witness: Any, subject: _Subject) -> dict[str, Any]:
    """Each object must be of a class that its kind builds, or that an instance uses."""
    tester = Tester(subject.goal)
    variables = {v.name: v.term for v in tester.variables}
    _require(isinstance(witness, dict), "a witness is a JSON object")
    _require(len(json.dumps(witness)) <= LARGEST_WITNESS, "the witness is larger than 1 MB")
    witness = _under_todays_names(witness, tester)
    for name in sorted(witness.keys() - variables.keys()):
        raise Invalid(f"the witness sets {name[:40]!r}, which is no variable")
    for variable in (v for v in subject.goal.variables if v is not subject.goal.unspecified):
        _require(variable.name in witness, f"the witness has no value for {variable.name}")
    values = {name: codec.decode(data) for name, data in witness.items()}
    for name, value in values.items():
        sort = variables[name].sort
        if sort in sort.variables:  # stored as text, like any whole number
            values[name] = int(value) if value == int(value) else value

    def forms_of(example: Mapping[str, Any]) -> set[tuple[str, Form]]:
        return {(n, f) for n, value in example.items() for f in forms(value, variables[n].sort)}

    # A kind without a builder is any value of its sort, and the search fills it with these.
    plain = {v.name for v in tester.variables if v.kind.build is None}
    unfamiliar = {
        (name, form)
        for name, form in forms_of(values)
        if not (name in plain and form[1] in ("Entries", "Spline"))
    }
    examples = _examples(tester, subject)
    while unfamiliar and (example := next(examples, None)) is not None:
        for name in example.keys() & variables.keys():
            with contextlib.suppress(ValueError, TypeError):
                unfamiliar -= forms_of({name: of_sort(variables[name], example[name])})
    for name, (_, layout) in sorted(unfamiliar, key=str):
        raise Invalid(f"{name} holds a {layout}, which its kind never builds")
    return values


def _check_point(certificate: Mapping[str, Any], subject: _Subject) -> str:
    trial = _failure(certificate.get("witness"), subject)
    sides = f": its sides are {trial.sides[0]} and {trial.sides[1]}" if trial.sides else ""
    return f"the hypotheses hold and the conclusion fails{sides}"


def failure_at(witness: Any, goal: Goal, instances: Sequence[Mapping[str, Any]]) -> Trial | None:
    """None unless the stored values are a counterexample."""
    with contextlib.suppress(Invalid, ValueError, TypeError):
        return _failure(witness, _Subject(goal, instances))
    return None


def _failure(witness: Any, subject: _Subject) -> Trial:
    values = _values(witness, subject)
    for bits in PRECISIONS:
        trial = Tester(subject.goal, bits).judge(values)
        if trial.outcome is Outcome.FAILS:
            return trial
        holds = trial.outcome in (Outcome.HOLDS, Outcome.VACUOUS)
        _require(not holds, "the conclusion holds at the witness")
        _require(trial.outcome is not Outcome.UNDEFINED, f"there is no value: {trial.reason}")
        _require(not trial.estimated, "a Monte Carlo estimate refutes nothing")
        _require(trial.outcome is not Outcome.SUSPECT, "no point refutes that some constant exists")
        excluded = trial.outcome is Outcome.INVALID and bits == PRECISIONS[-1]
        _require(not excluded, "the witness does not meet the hypotheses")
    raise Invalid("the conclusion does not certainly fail at the witness")


def _axiom(reference: Any) -> Any:
    id = reference.get("id") if isinstance(reference, dict) else None
    if not isinstance(id, str):
        raise Invalid("an axiom has an id and a fingerprint")
    if found := _by_content(id, reference.get("fingerprint"), _citable):
        return found
    known = id in RESULTS or is_trusted(id)
    _require(known, f"it cites {id[:80]}, which is no registered fact, definition or result")
    raise Invalid(f"{id}, which it cites, has changed since the certificate was made")


def _contradiction(certificate: Mapping[str, Any], subject: _Subject) -> Sequence[Theorem]:
    references, proof = certificate.get("axioms"), certificate.get("proof")
    if not (isinstance(references, list) and isinstance(proof, dict)):
        raise Invalid("a derivation has axioms and a proof")
    axioms = [_axiom(reference) for reference in references]
    theorems = Reader(proof, axioms, symbols_in(subject.goal.formula, *axioms)).theorems
    _require(bool(theorems), "the proof is empty")
    last = theorems[-1]
    _require(last.formula is implies(subject.goal.formula, FALSE), "it proves something else")
    _require(not last.hypotheses, "the proof leaves a hypothesis undischarged")
    return theorems


def _check_derivation(certificate: Mapping[str, Any], subject: _Subject) -> str:
    theorems = _contradiction(certificate, subject)
    Foundations().require_refutation(subject.goal, theorems[-1])
    return f"the kernel derives a contradiction from the statement in {len(theorems):,} rules"


def _check(certificate: Any) -> Replay:
    _require(isinstance(certificate, dict), "a certificate is a JSON object")
    schema, kind = certificate.get("schema"), certificate.get("kind")
    known = type(schema) is int and schema == certificates.SCHEMA
    _require(known, f"this version reads schema {certificates.SCHEMA}, not {str(schema)[:20]}")
    _require(isinstance(certificate.get("id"), str), "it has no id")
    _require(isinstance(kind, str) and kind in _KEYS, "its kind is neither point nor derivation")
    for key in sorted(certificate.keys() - _COMMON - _KEYS[kind]):
        raise Invalid(f"it has the unknown key {key[:40]!r}")
    subject = _subject(certificate)
    shown = (_check_point if kind == "point" else _check_derivation)(certificate, subject)
    id = certificate["id"]
    if certificate.get("claim") is not None:
        shown = f"the typed claim {certificates.statement_text(subject.goal)} is false: {shown}"
    elif certificate.get("step") is not None:
        shown = f"step {certificate['step']} is false: {shown}"
    elif certificate.get("variant") is None:
        id = subject.goal.id  # today's, since the stored one may be anything
    return Replay(id, True, shown)


def check(certificate: Any) -> Replay:
    """Never raises. For a certificate from elsewhere, call it in a worker that can be killed."""
    id = certificate.get("id") if isinstance(certificate, dict) else None
    id = id if isinstance(id, str) else None
    try:
        return _check(certificate)
    except (Invalid, UsageError) as reason:
        return Replay(id, False, str(reason))
    except Exception as error:  # whatever stops the check leaves the certificate unconfirmed
        return Replay(id, False, f"{type(error).__name__}: {str(error)[:300]}")


def objection(
    certificate: Mapping[str, Any], goal: Goal, instances: Sequence[Mapping[str, Any]] = ()
) -> str | None:
    """Why a new certificate would not replay. The results that it cites are for a run to judge."""
    recheck = _check_point if certificate["kind"] == "point" else _contradiction
    try:
        recheck(json.loads(json.dumps(certificate)), _Subject(goal, instances))
    except (Invalid, ValueError, Rejected) as reason:
        return f"its certificate does not replay: {reason}"
    return None


def check_file(path: Path, results: Sequence[str] = ()) -> Replay:
    """`results` are the user's own files, which a worker that was not forked has yet to load."""
    if results:
        loading.resolve(results)
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            return Replay(None, False, "a certificate may be at most 20 MB")
        return check(json.loads(content))
    except (OSError, ValueError, RecursionError) as error:
        return Replay(None, False, f"it cannot be read as JSON: {error}")
