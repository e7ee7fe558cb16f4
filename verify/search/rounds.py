"""One short piece of a search. What goes in and comes out is plain data, for any kind of worker."""

from __future__ import annotations

import contextlib
import math
import random
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from verify.kernel.formulas import conjuncts
from verify.kernel.goals import Goal
from verify.kernel.terms import EQ, has
from verify.language import loading
from verify.language.results import Result
from verify.search import certificates, climbing, growth
from verify.search.climbing import Allowance, Moves
from verify.search.constants import Bisecting, is_about_its_constant, isolated, tester_for
from verify.search.existence import Existence, Witnesses, asserts_existence
from verify.search.recipes import (
    MAGNITUDES,
    REACHES,
    Builder,
    Candidate,
    Recipe,
    count_numbers,
    grid,
)
from verify.search.shrinking import complexity, is_storable, shrink
from verify.search.trials import SATISFYING, VALID, Outcome, Tester, Trial, asserted_relations
from verify.search.variants import Variation

_SHRINKING_CASES = 400
_MOST_NUMBERS_SHOWN = 2_000
_MOST_REMEMBERED = 200_000
WORK_A_CASE = 500_000  # in floats, for the cost of one exact case


@dataclass(frozen=True)
class Subject:
    """Enough to rebuild a goal in another process."""

    target: str | Result  # a result itself cannot be sent to another process
    variation: Variation = field(default_factory=Variation)

    @classmethod
    def of(cls, target: str, variation: Variation) -> Subject:
        """A worker may be in another folder, so a path is made absolute."""
        path, pattern = loading.split(target)
        whole = target if path is None else str(path) if pattern is None else f"{path}::{pattern}"
        return cls(whole, variation)


@cache
def goal_for(subject: Subject) -> Goal:
    result = subject.target if isinstance(subject.target, Result) else loading.find(subject.target)
    return subject.variation.apply(result.goal)


def load(subject: Subject) -> None:
    goal_for(subject)


def aims(goal: Goal) -> list[Goal]:
    """The goal, then each of its bounds alone: one that is always tight would hide the others."""
    pieces = [
        replace(goal, parts={name: piece})
        for name, part in goal.parts.items()
        for piece in conjuncts(part)
        if any(not has(relation, EQ) for relation in asserted_relations(piece))
    ]
    found = [goal, *pieces] if len(pieces) > 1 else [goal]
    return [isolated(aim)[0] if aim.unspecified and aim.constant is None else aim for aim in found]


@dataclass(frozen=True)
class Round:
    seed: int
    method: str = "climb"  # on recipes; or in floats, "screen" or "scalar"
    aim: int = 0
    template: Recipe = field(default_factory=Recipe)  # the growth, and any size that is held
    starts: tuple[Recipe, ...] = ()
    stretched: tuple[str, ...] = ()  # variables whose growth is then doubled again and again
    orders: int = 6
    cases: int = 400
    seconds: float = math.inf
    stretching: float = math.inf  # further seconds, for that or for witnesses
    doublings: int = 4
    seeks_witnesses: bool = False
    closer_looks: int | None = None  # at cases that Monte Carlo finds false; None takes its word
    sweeps: int = 0  # of the screen, in earlier rounds


@dataclass
class Find:
    witness: dict[str, Any]
    ratio: float | None
    part: str | None
    sides: list[str] | None
    reason: str | None
    complexity: int
    recipe: dict[str, Any]
    certificate: dict[str, Any] | None = None


def _height(find: Find) -> float:
    return -math.inf if find.ratio is None else find.ratio


@dataclass
class Haul:
    """What one round found, or many."""

    tried: int = 0
    cases: int = 0  # different ones, that met the hypotheses and could be judged
    seen: set[int] = field(default_factory=set)  # the fingerprints of the first of them
    screened: int = 0  # in floats
    reached: dict[str, bool] = field(default_factory=dict)  # whether any case tested each part
    tightest: dict[str, Find] = field(default_factory=dict)  # by aim
    simplest: Find | None = None
    worst: Find | None = None
    undefined: Find | None = None
    suspect: Find | None = None  # it seems to fail, for its `reason`
    satisfied: bool = False  # some case met all the hypotheses
    lead: Find | None = None  # of one round: its best case at the sizes that it was given
    by_size: growth.Table = field(default_factory=dict)  # from tapes
    screened_by_size: growth.Table = field(default_factory=dict)
    obstacle: str | None = None

    @property
    def extremiser(self) -> Find | None:
        return max(self.tightest.values(), key=lambda f: (_height(f), -f.complexity), default=None)

    def trends(self, *, stated: bool = False) -> list[growth.Trend]:
        """Tapes reach larger sizes than the screen, with ratios so poor that they hide a rise."""
        return growth.trends(self.screened_by_size or self.by_size, stated=stated)

    def add(self, other: Haul) -> None:
        self.tried += other.tried
        self.cases += other.cases - len(self.seen.intersection(other.seen))
        if len(self.seen) < _MOST_REMEMBERED:
            self.seen.update(other.seen)
        self.screened += other.screened
        self.reached |= {k: was or self.reached.get(k, False) for k, was in other.reached.items()}
        for aim, find in other.tightest.items():
            self.tightest[aim] = max(self.tightest.get(aim, find), find, key=_height)
        failures = [f for f in (self.simplest, self.worst, other.simplest, other.worst) if f]
        if failures:
            self.simplest = min(failures, key=lambda find: find.complexity)
            self.worst = max(failures, key=lambda find: (_height(find), -find.complexity))
        self.undefined = self.undefined or other.undefined
        self.suspect = self.suspect or other.suspect
        self.satisfied |= other.satisfied
        self.obstacle = self.obstacle or other.obstacle
        growth.merge(self.by_size, other.by_size)
        growth.merge(self.screened_by_size, other.screened_by_size)


def _abridged(case: Candidate) -> Candidate:
    values = case.trial.values.items()
    kept = {name: value for name, value in values if count_numbers(value) <= _MOST_NUMBERS_SHOWN}
    return replace(case, trial=replace(case.trial, values=kept))


class _Explorer:
    def __init__(self, goal: Goal, variation: Variation, plan: Round) -> None:
        self.goal, self.variation, self.plan = goal, variation, plan
        self.whole, self.haul, aim = Builder(goal, tester_for(goal)), Haul(), aims(goal)[plan.aim]
        self.aimed = self.whole if aim is goal else Builder(aim, tester_for(aim))
        self.measures = not goal.unspecified or is_about_its_constant(aim)
        self.existence = {
            name: Existence() for name, f in aim.parts.items() if asserts_existence(f)
        }
        self.generator, self.began = random.Random(plan.seed), time.monotonic()
        self.closer_looks = plan.closer_looks
        self.tightest: Candidate | None = None
        # When several sizes grow at once, a rise cannot be put down to any one of them.
        self.sizes = [n for n in self.whole.integers if plan.stretched in ((), (n,))]

    def find(self, case: Candidate) -> Find:
        trial, certificate = case.trial, None
        if case.fails:
            certificate = certificates.for_point(self.goal.id, self.goal, trial)
            if altered := self.variation.to_json():
                certificate["variant"] = altered
        ratio = trial.ratio if trial.ratio is not None and math.isfinite(trial.ratio) else None
        sides = list(trial.sides) if trial.sides else None
        shown = case if case.fails else _abridged(case)
        stored = complexity(shown), case.recipe.to_json(), certificate
        left_out = dict.fromkeys(trial.values, "(too large to show)")
        return Find(left_out | shown.trial.witness, ratio, trial.part, sides, trial.reason, *stored)

    def suspect(self, case: Candidate, why: str) -> None:
        if not self.haul.suspect and is_storable(_abridged(case)):
            self.haul.suspect = replace(self.find(case), reason=why)

    def bears_scrutiny(self, trial: Trial) -> bool:
        """A climb through thousands of estimates finds the unlucky ones."""
        if self.closer_looks is None:
            return True
        self.closer_looks -= 1
        closer = self.closer_looks >= 0 and self.aimed.tester.judge_closely(trial.values)
        return bool(closer and closer.outcome is Outcome.SUSPECT)

    def seek_witnesses(self) -> None:
        witnesses = Witnesses(self.goal, time.monotonic() + self.plan.stretching)
        for name, cases in self.existence.items():
            if case := cases.suspect(witnesses, self.aimed.goal.parts[name]):
                self.suspect(case, f'a search found no witness for a "there is" in {name!r}')

    def observe(self, case: Candidate) -> None:
        trial, haul = case.trial, self.haul
        haul.tried += 1
        haul.satisfied |= trial.outcome in SATISFYING
        if trial.outcome is Outcome.SUSPECT and not self.goal.unspecified:
            if not haul.suspect and self.bears_scrutiny(trial):
                self.suspect(case, "it is false by a Monte Carlo estimate")
        elif trial.outcome is Outcome.SUSPECT and trial.ratio == math.inf:
            self.suspect(case, "it fails at every value of the constant that was tried")
        for name, part in trial.parts.items():
            haul.reached[name] = haul.reached.get(name, False) or any(part.tested)
        for name, cases in self.existence.items():
            cases.note(case, name)
        if trial.outcome is Outcome.UNDEFINED and not haul.undefined and is_storable(case):
            if self.whole.tester.judge(trial.values).outcome is Outcome.UNDEFINED:
                haul.undefined = self.find(case)
        elif trial.outcome in VALID:
            haul.seen.add(trial.fingerprint)
            haul.cases = len(haul.seen)
            if trial.ratio is not None and math.isfinite(trial.ratio):
                self.record(case, trial.ratio)
                better = not self.tightest or case.rank > self.tightest.rank
                if better and not case.fails and is_storable(_abridged(case)):
                    self.tightest = case
        else:
            haul.obstacle = haul.obstacle or trial.reason

    def record(self, case: Candidate, ratio: float) -> None:
        """The screen keeps a table of its own, since it knows which size it was growing."""
        if not self.measures or self.plan.method == "screen":
            return
        if MAGNITUDES in case.recipe.growth:
            growth.keep(self.haul.by_size, MAGNITUDES, case.recipe.growth[MAGNITUDES], ratio)
        else:
            growth.record(self.haul.by_size, self.sizes, case.trial.values, ratio)

    def allowance(self, builder: Builder, cases: int, until: float) -> Allowance:
        """`until` is a share of the round's time."""
        return Allowance(builder, cases, self.observe, self.began + until * self.plan.seconds)

    def measure(self, *, records_only: bool, until: float) -> None:
        """Bisecting for a constant takes many evaluations of a case."""
        if isinstance(tester := self.aimed.tester, Bisecting):
            tester.records_only, tester.deadline = records_only, until

    def optimise(self) -> Candidate | None:
        plan, template = self.plan, self.plan.template
        moves = Moves(self.generator, plan.orders, frozen=template.tapes.keys() | template.fixed)
        share = 0.8 if plan.stretched else 0.1 if plan.starts else 0.35  # large cases are dear
        attempt = self.allowance(self.aimed, math.ceil(share * plan.cases), share)
        self.measure(records_only=True, until=self.began + 1.5 * plan.seconds)
        best = climbing.sample(attempt, template, self.generator, plan.starts)
        self.haul.obstacle = self.haul.obstacle or attempt.error
        if best is None or best.fails:
            return best
        rest = self.allowance(self.aimed, plan.cases - self.haul.tried, 1)
        return climbing.climb(rest, best, moves)

    def stretch(self, best: Candidate) -> None:
        """Build one recipe at ever larger sizes, while its ratio keeps up and there is time."""
        deadline, falls, took = time.monotonic() + self.plan.stretching, 0, 0.0
        attempt = Allowance(self.aimed, self.plan.doublings, self.observe)
        with contextlib.suppress(climbing.Spent):
            while falls < 2 and (began := time.monotonic()) + 3 * took < deadline:
                doubled = {name: 2 * best.recipe.growth[name] for name in self.plan.stretched}
                larger = replace(best.recipe, growth={**best.recipe.growth, **doubled})
                case = attempt(larger, grid(self.generator))
                if case is None or not case.trial.ratio:
                    return
                falls = falls + 1 if case.rank <= best.rank else 0
                best, took = case, time.monotonic() - began

    def magnify(self, best: Candidate) -> None:
        """Build one recipe with ever more extreme numbers."""
        deadline = time.monotonic() + self.plan.stretching
        attempt = Allowance(self.aimed, len(REACHES), self.observe, deadline)
        with contextlib.suppress(climbing.Spent):
            for reach in REACHES:
                extreme = replace(best.recipe, growth={**best.recipe.growth, MAGNITUDES: reach})
                attempt(extreme, grid(self.generator))

    def _first_failure(self, trials: Iterable[Trial]) -> Candidate | None:
        for trial in trials:
            self.observe(case := Candidate(Recipe(fixed=trial.values), trial))
            if case.fails:
                return case
        return None

    def scalar(self) -> Candidate | None:
        from verify.search.scalar import Search

        search = Search(self.goal, self.plan.seed)
        found = self._first_failure(search.trials(search.portfolio(), self.plan.seconds))
        self.haul.screened = search.screened
        return found

    def screen(self) -> Candidate | None:
        from verify.search.screen import Screen

        plan, screen = self.plan, Screen(self.aimed.goal, self.plan.seed, self.plan.sweeps)
        work = plan.cases * WORK_A_CASE if plan.seconds == math.inf else math.inf
        found = self._first_failure(screen.trials(plan.seconds, work))
        self.haul.screened = screen.screened
        self.haul.screened_by_size = screen.by_size if self.measures else {}
        self.haul.obstacle = self.haul.obstacle or screen.error
        if screen.unconfirmed:
            self.suspect(Candidate(Recipe(), screen.unconfirmed), str(screen.unconfirmed.reason))
        if screen.unsimplified:
            self.certify(Candidate(Recipe(), screen.unsimplified), thorough=False)
        return found

    def certify(self, case: Candidate, *, thorough: bool) -> None:
        """Judge the whole goal at a failure, then look for a simpler one and for a worse one."""
        if self.aimed is not self.whole:
            case = replace(case, trial=Tester(self.goal).judge(case.trial.values))
        if not case.fails:
            return
        self.began = time.monotonic()
        cases = _SHRINKING_CASES if thorough else 10 * bool(case.recipe.tapes)
        simplest = shrink(self.allowance(self.whole, cases, 1.5), case)
        worse = self.allowance(self.whole, self.plan.cases // 2 * thorough, 2)
        worst = climbing.climb(worse, case, Moves(self.generator, orders=3))
        for found in filter(is_storable, (simplest, case, worst)):
            self.haul.add(Haul(simplest=self.find(found)))
        if not self.haul.simplest:
            self.haul.obstacle = "a case fails, but has no exact form to store"


def explore(goal: Goal, variation: Variation, plan: Round, *, thorough: bool = True) -> Haul:
    """`goal` is already altered; the variation is only recorded in certificates."""
    explorer = _Explorer(goal, variation, plan)
    methods = {"climb": explorer.optimise, "scalar": explorer.scalar, "screen": explorer.screen}
    if (best := methods[plan.method]()) and best.fails:
        explorer.certify(best, thorough=thorough and plan.method != "screen")
    elif explorer.tightest:
        explorer.haul.lead = explorer.find(explorer.tightest)
        explorer.measure(records_only=False, until=time.monotonic() + plan.stretching)
        if MAGNITUDES in plan.stretched:
            explorer.magnify(explorer.tightest)
        elif plan.stretched and explorer.tightest.trial.ratio:
            explorer.stretch(explorer.tightest)
        explorer.haul.tightest[str(plan.aim)] = explorer.find(explorer.tightest)
    if plan.seeks_witnesses and not explorer.haul.simplest:
        explorer.seek_witnesses()
    return explorer.haul


def settle(goal: Goal, variation: Variation, instance: Mapping[str, Any]) -> Haul:
    """One given case; any variable that it leaves out is as small as it can be."""
    explorer = _Explorer(goal, variation, Round(0))
    case = explorer.allowance(explorer.whole, 1, 1)(Recipe(fixed=instance))
    if case and case.fails and is_storable(case):
        explorer.haul.add(Haul(simplest=explorer.find(case)))
    return explorer.haul


def work(subject: Subject, plan: Round) -> Haul:
    return explore(goal_for(subject), subject.variation, plan)
