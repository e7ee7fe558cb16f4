"""The two numeric checks of a run: chosen cases at high precision, then random ones."""

from __future__ import annotations

import contextlib
import random
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from verify.kernel.goals import Goal
from verify.search.climbing import Allowance, Moves, climb
from verify.search.recipes import DENOMINATORS, Builder, Candidate, Recipe, Source
from verify.search.shrinking import shrink
from verify.search.tallies import Coverage, Tally
from verify.search.trials import SATISFYING, VALID, Outcome, Tester, Trial, identities

SHRINKING_CASES = 80
SUSPECTS_REVISITED = 3
MOST_GROWTH = 16  # of the sizes, when the usual ones give nothing new
REPEATS = 4  # in a row, before they grow
PART_TRIES = 30  # samples, at most, for each case that a seldom reached part wants
# Hypothesis mixes in the integers from 100 up that it finds in loaded modules. Staying below that
# keeps a record independent of what is loaded.
STEERED_STEPS = 96

_fraction = lru_cache(maxsize=4096)(Fraction)  # most draws lie on a few coarse grids


@dataclass(frozen=True)
class Effort:
    """How many valid cases to aim for, of each kind."""

    edge: int
    bulk: int
    steered: int = 0
    climb: int = 0  # attempts, from the tightest edge case
    tries: int = 12  # samples drawn, at most, for each case wanted
    each_part: int = 0  # a part that is seldom reached is sampled further, on its own, to this many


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
    estimated_false: list[Trial] = field(default_factory=list)
    last_estimate: Trial | None = None  # that Monte Carlo found consistent
    undefined: Trial | None = None
    satisfied: bool = False  # some case met all the hypotheses
    obstacle: str | None = None  # why a case could not be judged
    parts: dict[str, Tally] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    unmet: Counter[str] = field(default_factory=Counter)  # how often each hypothesis was not met
    seen: set[Hashable] = field(default_factory=set)
    repeats: int = 0  # cases that showed no part anything new

    @property
    def why_none(self) -> str:
        """Why no case is valid."""
        if self.satisfied or not self.unmet:
            return self.obstacle or "no sample could be built"
        *earlier, last = self.unmet
        together = "".join(f"{name} and " for name in earlier)
        return f"no sample met {together}{last}" + (f": {self.obstacle}" if self.obstacle else "")

    @property
    def cases(self) -> int:
        return self.precise_cases + self.random_cases

    def note(self, trial: Trial) -> bool:
        """Whether the trial was a valid case, and a new one."""
        if (key := trial.identity()) in self.seen and trial.outcome is not Outcome.FAILS:
            self.repeats += 1
            return False
        self.seen.add(key)
        news = [self.parts.setdefault(name, Tally()).note(trial, name) for name in trial.parts]
        is_new = trial.outcome in VALID and (any(news) or trial.outcome is Outcome.FAILS)
        self.repeats += trial.outcome in VALID and not is_new
        if trial.outcome in VALID:
            self.coverage.note(trial.values)
        if trial.unmet:
            self.unmet[trial.unmet] += 1
        self.satisfied |= trial.outcome in SATISFYING
        self.obstacle = self.obstacle or trial.reason
        self.estimated |= trial.estimated
        self.confirmed += is_new and trial.outcome is Outcome.HOLDS
        self.suspects += is_new and trial.outcome is Outcome.SUSPECT
        if trial.outcome is Outcome.FAILS:
            self.failure = self.failure or trial
        elif trial.outcome is Outcome.SUSPECT:
            self.suspect = self.suspect or trial
            self.estimated_false += [trial] if trial.estimated else []
        elif trial.outcome is Outcome.UNDEFINED:
            self.undefined = self.undefined or trial
        if trial.outcome is Outcome.CONSISTENT and trial.estimated:
            self.last_estimate = trial
        best = self.tightest.ratio if self.tightest else None
        if trial.ratio is not None and (best is None or trial.ratio > best):
            self.tightest = trial
        return is_new


def contradicted(goal: Goal, evidence: Evidence, *, derived: bool = False) -> Trial | None:
    """A case that Monte Carlo finds false with many more draws.

    The suspects are tried and, since a few draws miss much, one more case unless there is a proof.
    """
    if goal.unspecified:
        return None
    another = None if derived else evidence.last_estimate
    for case in filter(None, [*evidence.estimated_false[:SUSPECTS_REVISITED], another]):
        if (trial := Tester(goal).judge_closely(case.values)).outcome is Outcome.SUSPECT:
            return replace(trial, reason="Monte Carlo contradicts it, by six standard errors")
    return None


def streams(seed: int, name: str, *, edges: bool) -> Iterator[Source]:
    import numpy as np

    generator = np.random.default_rng([seed, zlib.crc32(name.encode())])

    def units() -> Iterator[float]:
        while True:
            yield from generator.random(256).tolist()  # one at a time is a hundred times as slow

    unit = units().__next__

    def draw(steps: int) -> Fraction:
        return _fraction(int(unit() * (steps + 1)), steps)

    if edges:
        yield from (lambda: Fraction(0), lambda: Fraction(1, 2))
    while True:
        choices = DENOMINATORS[:2] if edges else DENOMINATORS
        yield partial(draw, choices[int(unit() * len(choices))])


class _Found(BaseException):
    """Leaves Hypothesis at the first failure."""


class _Remembering(Tester):
    """Coarse grids, a climb and Hypothesis all come back to the same values."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self._judged: dict[Hashable, Trial] = {}

    def judge(self, values: Mapping[str, Any]) -> Trial:
        if (key := frozenset(identities(values).values())) not in self._judged:
            self._judged[key] = super().judge(values)
        return self._judged[key]


class _Attack:
    def __init__(self, goal: Goal, tries: int, evidence: Evidence | None = None) -> None:
        self.tries, self.growth = tries, 1
        self.builder, self.evidence = Builder(goal, _Remembering(goal)), evidence or Evidence()
        self.best: Candidate | None = None  # of those that were drawn: an instance stays as written

    def note(self, case: Candidate, *, drawn: bool = True) -> bool:
        if drawn and (self.best is None or case.rank > self.best.rank):
            self.best = case
        return self.evidence.note(case.trial)

    def sample(
        self, sources: Iterator[Source], wanted: int, fixed: Mapping[str, Any] | None = None
    ) -> int:
        evidence, valid = self.evidence, 0
        attempts = self._attempts(sources, fixed or {})
        # Side conditions alone seldom give a case, but any sample could still show one false.
        granted = all(each.are_granted for each in self.builder.tester.assertions.values())
        for attempt in range(wanted * self.tries):
            patience = min(40, wanted * (1 if granted else 3)) if evidence.satisfied else 40
            hopeless = attempt >= patience and not evidence.cases + valid and evidence.obstacle
            if valid >= wanted or hopeless or (is_valid := next(attempts, None)) is None:
                break
            valid += is_valid
        return valid

    def _attempts(self, sources: Iterator[Source], fixed: Mapping[str, Any]) -> Iterator[bool]:
        """Whether each sample is a new, valid case; until one fails, or they only repeat."""
        repeats = 0
        while not self.evidence.failure and repeats < 4 * REPEATS:
            known, growth = self.evidence.repeats, dict.fromkeys(self.builder.integers, self.growth)
            case = self.builder.build(Recipe(fixed=fixed, growth=growth), next(sources))
            is_valid = bool(case and self.note(case, drawn=not fixed))
            repeats = repeats + 1 if self.evidence.repeats > known else 0
            if fixed and repeats:  # an instance that was tried already
                return
            if repeats >= REPEATS and self.growth < MOST_GROWTH:
                self.growth, repeats = 2 * self.growth, 0
            yield is_valid

    def top_up(self, sources: Iterator[Source], wanted: int) -> None:
        """More cases for the parts that have some, but too few."""
        goal, evidence, tried = self.builder.goal, self.evidence, 0
        confirmed = evidence.confirmed  # which only a case of the whole conclusion adds to
        while not evidence.failure and tried < wanted * PART_TRIES:
            tallies = ((name, t) for name, t in evidence.parts.items() if not t.is_closed)
            short = [name for name, tally in tallies if 0 < tally.cases < wanted]
            if not short:
                break
            aim = replace(goal, parts={name: goal.parts[name] for name in short})
            run = _Attack(aim, self.tries, evidence)
            for is_valid in islice(run._attempts(sources, {}), wanted * PART_TRIES - tried):
                evidence.random_cases, tried = evidence.random_cases + is_valid, tried + 1
                if any(evidence.parts[name].cases >= wanted for name in short):
                    break
            else:
                break
        evidence.confirmed = confirmed

    def climb(self, cases: int) -> None:
        def observe(case: Candidate) -> None:
            self.evidence.precise_cases += self.note(case)

        if self.best and self.best.trial.ratio is not None and not self.evidence.failure:
            moves = Moves(random.Random(self.builder.goal.id), orders=6)
            climb(Allowance(self.builder, cases, observe), self.best, moves)

    def steer(self, seed: int, wanted: int) -> None:
        """Hypothesis, climbing towards the tightest case."""

        def case_from(source: Source) -> float | None:
            if not (case := self.builder.build(Recipe(), source)):
                return None
            self.evidence.random_cases += self.note(case)
            if self.evidence.failure:
                raise _Found
            return case.trial.ratio

        _maximise(case_from, seed, wanted)


def _maximise(score: Callable[[Source], float | None], seed: int, examples: int) -> None:
    import hypothesis
    from hypothesis import strategies

    units = strategies.integers(0, STEERED_STEPS)

    @strategies.composite  # whose draws cost a third of those of `data()`
    def scores(draw: strategies.DrawFn) -> float | None:
        return score(lambda: _fraction(draw(units), STEERED_STEPS))

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # and not one that a user's module has loaded
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.target),
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(scores())
    def example(value: float | None) -> None:
        if value is not None and abs(value) < 1e300:
            hypothesis.target(value)

    with contextlib.suppress(_Found, hypothesis.errors.Unsatisfiable):
        example()


def warm_up() -> None:
    """Hypothesis scans every loaded module when first used. Forked workers inherit the scan."""
    _maximise(lambda source: float(source()), seed=0, examples=50)


def attack(
    goal: Goal, effort: Effort, seed: int = 0, instances: Sequence[Mapping[str, Any]] = ()
) -> Evidence:
    """Stops at the first failure. The chosen cases and the climb do not depend on the seed."""
    run, edges = _Attack(goal, effort.tries), streams(0, goal.id, edges=True)
    evidence, variables = run.evidence, run.builder.tester.variables
    for instance in instances:
        if unknown := instance.keys() - {variable.name for variable in variables}:
            raise ValueError(f"an instance of {goal.id} sets {min(unknown)}, which is no variable")
        run.builder.tester.require_sorts(instance, "an instance")
        evidence.precise_cases += run.sample(edges, 1, instance)
    evidence.precise_cases += run.sample(edges, effort.edge)
    if variables:
        run.climb(effort.climb)
        if effort.steered and evidence.cases and not evidence.failure:
            run.steer(seed, effort.steered)
        wanted = effort.bulk + effort.steered - evidence.random_cases
        evidence.random_cases += run.sample(bulk := streams(seed, goal.id, edges=False), wanted)
        run.top_up(bulk, effort.each_part)
    if run.best and run.best.fails:
        evidence.failure = shrink(Allowance(run.builder, SHRINKING_CASES), run.best).trial
    return evidence
