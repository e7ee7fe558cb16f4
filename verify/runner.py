"""A run: each result examined in a worker, then judged, then compared with its baseline."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
import importlib.util
import json
import platform
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from typing import Any

from verify.kernel import verdicts
from verify.kernel.declared import is_trusted
from verify.kernel.records import ResultRecord, Verdict
from verify.language import loading
from verify.language.results import PAPERS, RESULTS, Result
from verify.run.axioms import DefinitionRecord, FactRecord, examine_trusted
from verify.run.baseline import Baselines, Difference
from verify.run.examine import PROFILES, examine, is_derived
from verify.run.findings import borne_out
from verify.run.pins import Pins, pins_of
from verify.run.second_opinion import second_opinions
from verify.search.attack import Effort, warm_up
from verify.system import declarations
from verify.system.batches import Batches
from verify.system.errors import UsageError, explain
from verify.system.workers import Failure, Workers

SCHEMA = 1
# Seconds for one job. This only stops a hang: all real work is limited by counting.
TIMEOUTS = {"quick": 300.0, "default": 600.0, "deep": 3600.0}
LARGE_RUN = 80  # targets
LIBRARIES = ("bkl-verify", "hypothesis", "mpmath", "numpy", "python-flint", "sympy", "z3-solver")

_Answer = tuple[Any, Any, Pins]  # a record, cvc5's opinions, and what was examined

# Called as each job ends, with the jobs done, the jobs known so far, and that job's id.
Progress = Callable[[int, int, str], None]


@dataclass
class Settings:
    targets: list[str] = field(default_factory=list)
    profile: str = "default"
    seed: int = 0
    require: str | None = None


def _fields(record: Any) -> dict[str, Any]:
    """One level of `dataclasses.asdict`, whose copying takes seconds on a whole run."""
    return {each.name: getattr(record, each.name) for each in dataclasses.fields(record)}


@dataclass
class Run:
    """Everything that a report shows. It holds no timing, so equal runs give equal JSON."""

    schema: int = SCHEMA
    settings: Settings = field(default_factory=Settings)
    papers: list[dict[str, Any]] = field(default_factory=list)  # the fields of each `Paper`
    versions: dict[str, str] = field(default_factory=dict)
    results: list[ResultRecord] = field(default_factory=list)
    facts: list[FactRecord] = field(default_factory=list)
    definitions: list[DefinitionRecord] = field(default_factory=list)
    unproved: dict[str, str] = field(default_factory=dict)  # cited results outside the targets
    second_opinion: dict[str, int] | None = None  # agreed, unknown, disagreed
    baseline: bool = False  # whether there was one to compare with
    differences: list[Difference] = field(default_factory=list)
    unpinned: list[str] = field(default_factory=list)  # their baseline entries hold no statement
    failures: dict[str, str] = field(default_factory=dict)  # by id, why the run is not green

    @property
    def exit_status(self) -> int:
        return int(bool(self.failures))

    @property
    def standard(self) -> str:
        """What every result does in a green run."""
        if self.settings.require:
            return f"is {self.settings.require}"
        return "matches the baseline" if self.baseline else "is proved or tested"

    def user_facts(self, record: ResultRecord) -> list[str]:
        """The facts under a verdict that do not ship with bkl-verify."""
        return [fact.id for fact in self.facts if fact.user_defined and fact.id in record.rests_on]

    def to_json(self) -> str:
        results = [_fields(each) | {"user_facts": self.user_facts(each)} for each in self.results]
        content = _fields(self) | {"results": results}
        text = json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False, default=_fields)
        return text + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Run:
        from pydantic import TypeAdapter

        return TypeAdapter(cls).validate_json(text)


def _examine_cited(id: str, settings: Settings) -> ResultRecord:
    """A cited result needs only its derivation, unless it may be false: that flags its users."""
    result = RESULTS[id]
    if not result.findings and is_derived(record := examine(result, None)):
        return record
    none = Effort(0, 0)
    statement_only = dataclasses.replace(PROFILES[settings.profile], open_step=none, closed_step=0)
    return examine(result, statement_only, settings.seed)


def _job(id: str, settings: Settings, is_target: bool, second_opinion: bool) -> _Answer:
    loading.load_in_worker(settings.targets)
    with declarations.closed():
        record, opinions = _examine(id, settings, is_target, second_opinion)
        return record, opinions, pins_of(id) if is_target or is_trusted(id) else {}


def _examine(id: str, settings: Settings, is_target: bool, second_opinion: bool) -> tuple[Any, Any]:
    if is_trusted(id):
        return examine_trusted(id, settings.profile, settings.seed), None
    with second_opinions() if second_opinion else contextlib.nullcontext() as opinions:
        if is_target:
            record = examine(RESULTS[id], PROFILES[settings.profile], settings.seed)
        else:
            record = _examine_cited(id, settings)
    if opinions and opinions["disagreed"]:
        verdicts.condemn(record, "cvc5 satisfies a problem that z3 found unsatisfiable")
    return record, opinions


def _error(id: str, message: str) -> ResultRecord:
    result = RESULTS.get(id)
    title = result.title if result else "A file that did not load"
    auxiliary = bool(result and result.auxiliary)
    return ResultRecord(id, title, Verdict.ERROR, auxiliary, message=message)


def _under(record: ResultRecord) -> list[str]:
    return sorted({*verdicts.dependencies(record), *verdicts.trusted_by(record)})


@dataclass
class _Gathered:
    records: dict[str, ResultRecord] = field(default_factory=dict)
    trusted: dict[str, FactRecord | DefinitionRecord | Failure] = field(default_factory=dict)
    opinions: Counter[str] = field(default_factory=Counter)
    pins: dict[str, Pins] = field(default_factory=dict)

    def pins_under(self, record: ResultRecord) -> Pins:
        ids = [*filter(is_trusted, record.rests_on), record.id]
        return {key: pin for id in ids for key, pin in self.pins[id].items()}

    def note(self, id: str, outcome: _Answer | Failure) -> None:
        value, opinions, self.pins[id] = (
            (outcome, None, {}) if isinstance(outcome, Failure) else outcome
        )
        self.opinions.update(opinions)
        if is_trusted(id):
            self.trusted[id] = value
        else:
            self.records[id] = _error(id, value.message) if isinstance(value, Failure) else value


def _is_small(id: str) -> bool:
    return is_trusted(id) or (id in RESULTS and RESULTS[id].auxiliary)


def _gather(
    ids: Sequence[str],
    settings: Settings,
    jobs: int | None,
    progress: Progress | None,
    timeout: float,
    second_opinion: bool,
) -> _Gathered:
    """Examine the targets, and whatever turns out to lie under them."""
    for library in ("numpy.random", "z3"):  # once, rather than in every worker
        importlib.import_module(library)
    if PROFILES[settings.profile].result.steered and len(ids) > 2:
        warm_up()
    found, targets, known = _Gathered(), set(ids), set[str]()
    # In a large run, results too share a process, and with it the lemmas' statements and rules.
    result_size = 5 if len(ids) > LARGE_RUN else None
    with Workers[tuple[str, ...]](jobs) as workers:
        batches = Batches(workers, timeout)

        def submit(wanted: Iterable[str]) -> None:
            for id in wanted:
                if id not in known:
                    known.add(id)
                    job = partial(_job, id, settings, id in targets, second_opinion)
                    batches.submit(id, job, size=1 if _is_small(id) else result_size)

        submit(sorted(ids, key=_is_small))  # the large ones first, so that all workers end together
        for id, outcome in batches:
            found.note(id, outcome)
            submit(_under(found.records[id]) if id in found.records else ())
            if progress:
                progress(len(found.records) + len(found.trusted), len(known), id)
    return found


def _judge(found: _Gathered) -> None:
    faulty = {}
    for id, trusted in found.trusted.items():
        if isinstance(trusted, Failure):
            faulty[id] = f"could not be read: {trusted.message}"
        elif trusted.counterexample:
            faulty[id] = f"fails at {trusted.counterexample.witness}"
    verdicts.decide(list(found.records.values()), faulty)
    for record in found.records.values():
        record.findings = [] if record.verdict is Verdict.ERROR else borne_out(record)


def _why_unproved(record: ResultRecord) -> str | None:
    if record.verdict is Verdict.ERROR:
        return f"error: {record.message}"
    if record.verdict is Verdict.REFUTED:
        return "refuted"
    return None if is_derived(record) else "not fully derived"


def _failures(run: Run, baselines: Baselines) -> dict[str, str]:
    failures = {difference.id: str(difference) for difference in run.differences}
    for record in run.results:
        verdict = record.verdict
        if verdict is Verdict.ERROR:
            failures[record.id] = f"error: {record.message}"
        elif run.settings.require and verdict != run.settings.require:
            failures[record.id] = f"{verdict}, where {run.settings.require} is required"
        elif not baselines.covers(record.id) and verdict not in (Verdict.PROVED, Verdict.TESTED):
            failures[record.id] = f"{verdict}, and no baseline records that"
    return failures


def _require_profile(profile: str) -> None:
    if profile not in PROFILES:
        raise UsageError(f"no profile is named {profile!r}; choose from {', '.join(PROFILES)}")


def _as_a_run(found: _Gathered, settings: Settings, results: list[ResultRecord]) -> Run:
    """The results have been taken out of what was found, which leaves what lies under them."""
    trusted = [found.trusted[id] for id in sorted(found.trusted)]
    keys = {record.id.partition(".")[0] for record in results}
    return Run(
        settings=settings,
        papers=[dataclasses.asdict(PAPERS[key]) for key in sorted(keys & PAPERS.keys())],
        versions={"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        results=results,
        facts=[item for item in trusted if isinstance(item, FactRecord)],
        definitions=[item for item in trusted if isinstance(item, DefinitionRecord)],
        unproved={id: why for id, r in sorted(found.records.items()) if (why := _why_unproved(r))},
    )


def run_in_memory(result: Result, profile: str = "default", seed: int = 0) -> Run:
    """In this process and with no baseline, for a result that no file holds."""
    _require_profile(profile)
    settings, found, ids = Settings([result.id], profile, seed), _Gathered(), [result.id]
    for id in ids:  # the list grows
        try:
            with declarations.closed():
                found.note(id, (*_examine(id, settings, id == result.id, False), {}))
        except Exception as error:
            found.note(id, Failure(explain(error)))
        under = _under(found.records[id]) if id in found.records else []
        ids += [other for other in under if other not in ids]
    _judge(found)
    return _as_a_run(found, settings, [found.records.pop(result.id)])


def run(
    targets: Sequence[str] = (),
    profile: str = "default",
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
    *,
    require: str | None = None,
    accept: bool = False,
    second_opinion: bool = False,
    timeout: float | None = None,
) -> Run:
    """Verify what the targets name. With `accept`, record the outcome in the baseline."""
    _require_profile(profile)
    if second_opinion and not importlib.util.find_spec("cvc5"):
        raise UsageError("a second opinion needs cvc5: pip install 'bkl-verify[second-opinion]'")
    settings = Settings(list(targets), str(profile), seed, require)
    selection = loading.select(targets)
    baselines = Baselines(selection)
    ids = [result.id for result in selection.results]
    found = _gather(ids, settings, jobs, progress, timeout or TIMEOUTS[profile], second_opinion)
    _judge(found)

    results = [found.records.pop(id) for id in ids]
    pins = {record.id: found.pins_under(record) for record in results}
    results += [_error(id, reason) for id, reason in selection.broken.items()]
    results.sort(key=lambda record: loading.natural(record.id))
    if accept:
        baselines.accept(results, pins)
    outcome = dataclasses.replace(
        _as_a_run(found, settings, results),
        second_opinion=dict(found.opinions) if second_opinion else None,
        baseline=any(map(baselines.covers, ids)),
        differences=baselines.differences(results, pins),
        unpinned=baselines.unpinned(),
    )
    outcome.failures = _failures(outcome, baselines)
    return outcome
