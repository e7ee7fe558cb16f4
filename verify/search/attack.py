"""The two numeric checks of a run: chosen cases at high precision, then random ones."""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.numeric.trials import VALID, Outcome, Tester, Trial
from verify.sampling import Draw
from verify.statements import Goal

ATTEMPTS_PER_CASE = 12
_DENOMINATORS = (2, 4, 6, 8, 12, 16, 60, 1000)


@dataclass(frozen=True)
class Effort:
    """How many valid cases to aim for, of each kind."""

    edge: int
    bulk: int
    steered: int = 0


@dataclass
class Evidence:
    precise_cases: int = 0
    random_cases: int = 0
    confirmed: int = 0  # valid cases where the conclusion was certainly true
    suspects: int = 0
    estimated: bool = False
    tightest: Trial | None = None
    failure: Trial | None = None
    suspect: Trial | None = None
    undefined: Trial | None = None
    satisfied: bool = False  # some case met all the hypotheses
    obstacle: str | None = None  # why a case could not be judged

    @property
    def cases(self) -> int:
        return self.precise_cases + self.random_cases

    def note(self, trial: Trial) -> bool:
        """Whether the trial was a valid case."""
        self.satisfied |= trial.outcome in (*VALID, Outcome.UNSETTLED)
        self.obstacle = self.obstacle or trial.reason
        self.estimated |= trial.estimated
        self.confirmed += trial.outcome is Outcome.HOLDS
        self.suspects += trial.outcome is Outcome.SUSPECT
        if trial.outcome is Outcome.FAILS:
            self.failure = self.failure or trial
        elif trial.outcome is Outcome.SUSPECT:
            self.suspect = self.suspect or trial
        elif trial.outcome is Outcome.UNDEFINED:
            self.undefined = self.undefined or trial
        best = self.tightest.ratio if self.tightest else None
        if trial.ratio is not None and (best is None or trial.ratio > best):
            self.tightest = trial
        return trial.outcome in VALID


def _streams(seed: int, name: str, *, edges: bool) -> Iterator[Callable[[], Fraction]]:
    import numpy as np

    generator = np.random.default_rng([seed, zlib.crc32(name.encode())])
    if edges:
        yield from (lambda: Fraction(0), lambda: Fraction(1, 2))
    while True:
        choices = _DENOMINATORS[:2] if edges else _DENOMINATORS
        steps = choices[generator.integers(len(choices))]
        yield lambda steps=steps: Fraction(int(generator.integers(steps + 1)), steps)  # type: ignore[misc]


def _sample(
    tester: Tester,
    evidence: Evidence,
    streams: Iterator[Callable[[], Fraction]],
    wanted: int,
    fixed: Mapping[str, Any] | None = None,
) -> int:
    valid = 0
    for attempt in range(wanted * ATTEMPTS_PER_CASE):
        hopeless = attempt >= 40 and not evidence.cases + valid and evidence.obstacle
        if valid >= wanted or evidence.failure or hopeless:
            break
        if (values := tester.sample(Draw(next(streams)), fixed)) is not None:
            valid += evidence.note(tester.judge(values))
    return valid


class _Found(BaseException):
    """Leaves Hypothesis at the first failure."""


def _steer(tester: Tester, evidence: Evidence, seed: int, wanted: int) -> None:
    """Hypothesis, climbing towards the tightest case."""
    import hypothesis
    from hypothesis import strategies

    units = strategies.integers(0, 240)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=wanted,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.target),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.data())
    def case(data: strategies.DataObject) -> None:
        values = tester.sample(Draw(lambda: Fraction(data.draw(units), 240)))
        if values is not None:
            trial = tester.judge(values)
            evidence.random_cases += evidence.note(trial)
            if evidence.failure:
                raise _Found
            if trial.ratio is not None and abs(trial.ratio) < 1e300:
                hypothesis.target(trial.ratio)

    with contextlib.suppress(_Found, hypothesis.errors.Unsatisfiable):
        case()


def attack(
    goal: Goal, effort: Effort, seed: int = 0, instances: Sequence[Mapping[str, Any]] = ()
) -> Evidence:
    """Stops at the first failure. The chosen cases do not depend on the seed."""
    tester, evidence = Tester(goal), Evidence()
    edges = _streams(0, goal.id, edges=True)
    for instance in instances:
        if unknown := instance.keys() - {variable.name for variable in tester.variables}:
            raise ValueError(f"an instance of {goal.id} sets {min(unknown)}, which is no variable")
        evidence.precise_cases += _sample(tester, evidence, edges, 1, instance)
    evidence.precise_cases += _sample(tester, evidence, edges, effort.edge)
    if effort.steered and evidence.cases and tester.variables and not evidence.failure:
        _steer(tester, evidence, seed, effort.steered)
    wanted = effort.bulk + effort.steered - evidence.random_cases if tester.variables else 0
    evidence.random_cases += _sample(tester, evidence, _streams(seed, goal.id, edges=False), wanted)
    return evidence
