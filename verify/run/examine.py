"""The three checks on one result. Its verdict waits for those of the results that it cites."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from verify import reals
from verify.kernel import arguments
from verify.kernel.goals import Goal
from verify.kernel.records import Counterexample, ResultRecord, Status, StepRecord
from verify.kernel.terms import Term
from verify.language.results import Result
from verify.language.statements import Citation, Statement
from verify.printing import describe
from verify.proof.attempts import Attempt, contradictory, derive, refute
from verify.proof.steps import Step
from verify.proof.suggestions import suggestions
from verify.proof.values import values_of_a_proof, values_of_a_refutation
from verify.run import kept, replay
from verify.run.evidence import part_records
from verify.run.transcript import Transcript
from verify.search import certificates
from verify.search.attack import Effort, Evidence, attack, contradicted
from verify.search.counted import counted
from verify.search.shared_cases import SharedCases
from verify.search.tallies import coverage
from verify.search.trials import Outcome, Tester, Trial
from verify.syntax.sympy_terms import already_simplified
from verify.system.errors import short_path


@dataclass(frozen=True)
class Profile:
    result: Effort
    settled: Effort  # a result that is derived or refuted, where the cases only cross-check that
    lemma: Effort  # a supporting lemma that is
    open_step: Effort  # a step that is assumed, or follows from one that is
    citing_step: Effort  # a printed step that cites a result, which may yet be refuted
    # Shared cases for any other, which cross-check the kernel, the facts and the implementation.
    closed_step: int | None  # None: it is attacked on its own, like a citing step
    search: int = 0  # for a statement with no proof, in cases; an assumed step gets a share


PROFILES = {
    "quick": Profile(
        Effort(4, 4), Effort(4, 4), Effort(1, 0), Effort(12, 0), Effort(2, 0, tries=2), 0, 300
    ),
    "default": Profile(
        Effort(20, 60, 25, 10, each_part=20),
        Effort(12, 20, 10, 8, each_part=20),
        Effort(3, 5, tries=6),
        Effort(12, 40, 0, 8),
        Effort(2, 1, tries=2),
        1,
        3000,
    ),
    "deep": Profile(
        Effort(100, 1500, 500, 500, each_part=200),
        Effort(100, 1500, 500, 500, each_part=200),
        Effort(50, 200),
        Effort(100, 500, 100, 200),
        Effort(10, 40),
        None,
        40_000,
    ),
}

# A proof counts only if some case meets the hypotheses, so every profile falls back on this.
ANY_CASE = Effort(1, 0, tries=300)
CLOSED_STEP_TRIES = 2
REFUTED_TRIES = 3


def counterexample(trial: Trial | None) -> Counterexample | None:
    if trial is None:
        return None
    return Counterexample(
        trial.witness, trial.part, list(trial.sides) if trial.sides else None, trial.reason
    )


def _ids(statements: Iterable[Any]) -> list[str]:
    return sorted({statement.id for statement in statements})


def _short(location: str) -> str:
    name, _, line = location.rpartition(":")
    return f"{short_path(name)}:{line}" if name else ""


def _cited(step: Step) -> list[Statement]:
    cited = (reason.statement if isinstance(reason, Citation) else reason for reason in step.cited)
    return [statement for statement in cited if isinstance(statement, Result)]


def _step(step: Step, attempt: Attempt, transcript: Transcript) -> StepRecord:
    record = StepRecord(
        step.ref, step.ref is not None, "", location=_short(step.location), reason=step.reason
    )
    transcript.write(step, record)
    if step.goal is None:
        record.status = Status.UNENCODED
        return record
    claim = step.goal.parts["claim"]
    record.cites, record.altered = _ids(_cited(step)), step.altered
    if restated := next((r for r in _cited(step) if r.formula is claim), None):
        record.restates, record.statement = restated.id, describe.statement(restated.goal)
    if step.theorem is not None:
        grounds = arguments.grounds("", step.theorem, attempt.steps)
        record.closed, record.uses_assumed, record.rests_on = (
            True,
            grounds.uses_assumed,
            grounds.rests_on,
        )
    else:
        record.premises = [transcript.text(step, premise) for premise in step.premises] + _ids(
            getattr(r, "statement", r)
            for r in step.cited
            if hasattr(getattr(r, "statement", r), "id")
        )
        record.needed = attempt.theorem is not None and step in attempt.theorem.rests_on
    return record


def _search(
    goal: Goal, evidence: Evidence, cases: int, *, floats_only: bool = False
) -> Trial | None:
    """Adds to the evidence. It gives any case that seems to fail, but is not exactly valid."""
    if not (evidence.failure or evidence.undefined):
        for trial in counted(goal, cases, floats_only=floats_only):
            if trial.outcome is Outcome.SUSPECT and trial.reason:
                return trial
            evidence.precise_cases += evidence.note(trial)
    return None


def _attack_step(
    goal: Goal, step: Step, record: StepRecord, profile: Profile, seed: int, shared: SharedCases
) -> Evidence:
    if not record.closed or (record.printed and record.uses_assumed):
        evidence = attack(goal, profile.open_step, seed, step.instances)
        searches = not record.closed and profile.open_step.edge
        _search(goal, evidence, profile.search // 10 if searches else 0, floats_only=True)
        return evidence
    if step.instances:
        effort = dataclasses.replace(profile.citing_step, tries=profile.open_step.tries)
        return attack(goal, effort, 0, step.instances)
    if profile.closed_step is None or (record.printed and record.cites):
        return attack(goal, profile.citing_step)
    return shared.check(goal, profile.closed_step, CLOSED_STEP_TRIES)


def _note_evidence(
    result: Result, step: Step, goal: Goal, record: StepRecord, evidence: Evidence
) -> None:
    record.cases, record.counterexample = evidence.cases, counterexample(evidence.failure)
    if evidence.failure:
        ref = record.ref or certificates.UNPRINTED
        record.certificate = certificates.for_point(result.id, goal, evidence.failure, step=ref)
        if why := replay.objection(record.certificate, goal, [*step.instances, *result.instances]):
            raise ValueError(f"the step at {record.location} seems false, but {why}")
    elif (undefined := evidence.undefined) and not record.closed:
        record.reason = f"it has no value at {undefined.witness}: {undefined.reason}"
    elif step.tried and not record.closed and (ids := suggestions(goal.parts["claim"], result.id)):
        record.reason = f"{record.reason}; {', '.join(ids)} may give it"


def is_derived(record: ResultRecord) -> bool:
    return record.derivation is not None and not record.derivation.uses_assumed


def _effort(record: ResultRecord, result: Result, profile: Profile) -> Effort:
    """Most of it goes where there is no proof."""
    proved = is_derived(record) and record.values is not None and not record.values.uses_assumed
    refuted = not all(refutation.uses_assumed for refutation in record.refutations)
    if not (proved or refuted):
        return profile.result
    if result.auxiliary:
        return profile.lemma
    if refuted:  # cases in which it holds are not worth a long hunt
        return dataclasses.replace(profile.settled, tries=REFUTED_TRIES, each_part=0)
    costs_little = all(variable.term.sort.is_number for variable in result.goal.variables)
    return profile.result if costs_little else profile.settled


def _statement_checks(record: ResultRecord, result: Result, profile: Profile, seed: int) -> None:
    effort = _effort(record, result, profile)
    evidence = attack(result.goal, effort, seed, result.instances)
    if not evidence.failure and (failure := kept.failure(result)):
        evidence.precise_cases += evidence.note(failure)
    is_open = not is_derived(record) and all(each.uses_assumed for each in record.refutations)
    doubt = _search(result.goal, evidence, profile.search) if is_open else None
    if not evidence.satisfied and not evidence.undefined:
        evidence = attack(result.goal, ANY_CASE, seed, result.instances)
    record.precise_cases, record.random_cases = evidence.precise_cases, evidence.random_cases
    record.confirmed_cases, record.suspect_cases = evidence.confirmed, evidence.suspects
    record.precision_bits, record.monte_carlo = reals.WORKING_BITS, evidence.estimated
    record.hypotheses_met = evidence.satisfied
    if evidence.undefined:
        Tester(result.goal).require_sorts(evidence.undefined.values, "a sample")
    record.undefined_at = counterexample(evidence.undefined)
    if evidence.suspect and not evidence.suspect.estimated and result.goal.constant is not None:
        record.constant_exceeded_at = counterexample(evidence.suspect)
    if (
        evidence.tightest
        and evidence.tightest.ratio is not None
        and abs(evidence.tightest.ratio) < 1e300
    ):
        record.sharpness = float(f"{evidence.tightest.ratio:.12g}")
        with contextlib.suppress(ValueError):  # an extremiser with irrational parts is not stored
            record.extremiser = evidence.tightest.witness
    if failure := evidence.failure:
        certificate = certificates.for_point(result.id, result.goal, failure)
        if why := replay.objection(certificate, result.goal, result.instances):
            record.doubted_at = counterexample(dataclasses.replace(failure, reason=why))
        else:
            record.counterexample, record.certificate = counterexample(failure), certificate
    elif all(refutation.uses_assumed for refutation in record.refutations):
        record.doubted_at = counterexample(
            doubt or contradicted(result.goal, evidence, derived=is_derived(record))
        )
    if record.doubted_at:
        record.message = f"it seems false, but is not refuted: {record.doubted_at.reason}"
    if not evidence.satisfied:
        record.contradictory = contradictory(result.goal)
    behind = Effort(0, effort.each_part or effort.bulk, each_part=effort.each_part)
    record.parts = part_records(result, evidence, lambda goal: attack(goal, behind, seed))
    record.coverage = coverage(result.goal, evidence.coverage)


def _argue(result: Result, record: ResultRecord, *, with_values: bool) -> list[tuple[str, Attempt]]:
    """Run the derivation and the refutations, and record what the kernel makes of them."""
    goal, proof = result.goal, derive(result.goal, result.derive)
    attempts = [("derivation", proof)]
    for write in result.refutations:
        title = (write.__doc__ or "A refutation.").strip().splitlines()[0]
        attempts.append((title, made := refute(goal, write)))
        if made.theorem is not None:
            attempts.append((title, values := values_of_a_refutation(goal, made.theorem)))
            assert values.theorem is not None
            steps = [*made.steps, *values.steps]
            argument = arguments.refutation(title, goal, made.theorem, values.theorem, steps)
            if not argument.uses_assumed:
                argument.certificate = certificates.for_derivation(result.id, goal, made.theorem)
                if why := replay.objection(argument.certificate, goal):
                    raise ValueError(f"it has a refutation, but {why}")
            record.refutations.append(argument)
    if proof.theorem is not None:
        record.derivation = arguments.derivation(goal, proof.theorem, proof.steps)
        if with_values and all(each.uses_assumed for each in record.refutations):
            attempts.insert(1, ("derivation", values := values_of_a_proof(goal, proof)))
            assert values.theorem is not None
            steps = [*proof.steps, *values.steps]
            record.values = arguments.proof(goal, proof.theorem, values.theorem, steps)
    return attempts


def examine(
    result: Result, profile: Profile | None = PROFILES["default"], seed: int = 0
) -> ResultRecord:
    """Without a profile, only the derivations are run: enough to judge results that cite this."""
    record = ResultRecord(result.id, result.title, auxiliary=result.auxiliary, scope=result.scope)
    record.reading, record.statement = result.reading, describe.statement(result.goal)
    if already_simplified(result.formula):
        record.reading = [*record.reading, "It came from SymPy, which may have simplified it."]
    record.rests_on = _ids(describe.definitions_in(result.formula))
    attempts = _argue(result, record, with_values=profile is not None)
    shared = SharedCases(result.id)
    named: dict[str, Term] = {}
    for role, attempt in attempts:
        transcript = Transcript(result.goal, attempt, record, named)
        for step in attempt.steps:
            record.steps.append(described := _step(step, attempt, transcript))
            described.role = role
            if profile and step.goal and not described.restates:  # that result has its own attack
                goal = replay.as_attacked(step)
                evidence = _attack_step(goal, step, described, profile, seed, shared)
                _note_evidence(result, step, goal, described, evidence)
        record.abbreviations += transcript.abbreviations()
    record.cites = sorted({cited for step in record.steps for cited in step.cites})
    record.findings = [_plain(finding) for finding in result.findings]
    if profile:
        _statement_checks(record, result, profile, seed)
    return record


def _plain(finding: Any) -> dict[str, Any]:
    return dataclasses.asdict(finding) | {"severity": finding.severity.value}
