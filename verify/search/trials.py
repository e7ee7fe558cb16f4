"""Judging a goal at one choice of values."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

from verify import reals
from verify.kernel.goals import Goal
from verify.kernel.sorts import INT
from verify.kernel.terms import (
    AND,
    EQ,
    FORALL,
    GE,
    GT,
    IMPLIES,
    LE,
    LT,
    TRUE,
    App,
    Term,
    Var,
    body_of,
    has,
    parts,
)
from verify.language import kinds
from verify.numeric import codec, shapes
from verify.numeric.assertions import Assertions
from verify.numeric.evaluate import Case, Program
from verify.numeric.measures import MonteCarlo
from verify.numeric.ranges import lower, upper
from verify.numeric.sampling import Draw
from verify.printing import describe
from verify.reals import Ball, Undecided, Undefined


class Outcome(StrEnum):
    INVALID = "invalid"  # a hypothesis fails, or is not certain
    UNSETTLED = "unsettled"  # the conclusion could not be evaluated
    VACUOUS = "vacuous"  # the conclusion holds, but no wrong one could have failed
    HOLDS = "holds"
    CONSISTENT = "consistent"  # it could have failed, and did not; as for an equality in Arb
    SUSPECT = "suspect"  # it fails by Monte Carlo or at a trial constant, which refutes nothing
    FAILS = "fails"
    UNDEFINED = "undefined"


VALID = (Outcome.HOLDS, Outcome.CONSISTENT, Outcome.SUSPECT, Outcome.FAILS)
SATISFYING = (*VALID, Outcome.UNSETTLED, Outcome.VACUOUS)  # the hypotheses are met
CLOSER_LOOKS = (50, 10)  # multiples of the usual Monte Carlo draws
CLOSER_FUEL = 4


@dataclass(frozen=True)
class PartTrial:
    tested: tuple[bool, ...]  # for each thing that the part asserts, whether it could have failed
    certain: bool = False  # the part is certainly true
    obstacle: str | None = None  # why something was not tested
    reads: frozenset[str] = frozenset()  # the variables that it mentions, or tried inside a set


def identities(values: Mapping[str, Any]) -> dict[str, Hashable]:
    """Keys that are equal just where the values are. Each keeps its hash, which is costly."""
    keys: dict[str, Hashable] = {}
    for name, value in values.items():
        try:
            keys[name] = frozenset([(name, value)])
        except TypeError:  # an object of a user's that cannot be hashed
            keys[name] = name, repr(value)
    return keys


def _hash(value: Any) -> int:
    try:
        return hash((2 * value,) if reals.is_exact(value) else value)  # -1 has the hash of -2
    except TypeError:
        return hash(repr(value))


@dataclass(frozen=True)
class Trial:
    outcome: Outcome
    values: Mapping[str, Any]
    part: str | None = None  # the part that failed
    ratio: float | None = None  # the largest of smaller side / larger side; above 1 is a failure
    sides: tuple[str, str] | None = None  # of the relation that failed, or the tightest
    reason: str | None = None
    estimated: bool = False
    unmet: str | None = None  # the first hypothesis that is not certainly true
    parts: Mapping[str, PartTrial] = field(default_factory=dict)

    @cached_property
    def _identities(self) -> dict[str, Hashable]:
        return identities(self.values)

    def identity(self, part: str | None = None) -> Hashable:
        """What tells this case from others: for a part, only the values that it read."""
        names = self.values if part is None else self.parts[part].reads
        return frozenset(key for name, key in self._identities.items() if name in names)

    @property
    def fingerprint(self) -> int:
        """A hash of the values that some part read. For numbers, every process gets the same."""
        read = frozenset[str]().union(*(part.reads for part in self.parts.values()))
        return hash(
            tuple(_hash(x) if name in read else 0 for name, x in sorted(self.values.items()))
        )

    @property
    def witness(self) -> dict[str, Any]:
        return {
            name: str(value) if type(value) is int else codec.encode(value)
            for name, value in self.values.items()
        }


def asserted_relations(formula: Term) -> Iterator[App]:
    """The numeric relations that a conclusion asserts, as opposed to those that guard them."""
    if has(formula, AND):
        for part in parts(formula):
            yield from asserted_relations(part)
    elif has(formula, IMPLIES):
        yield from asserted_relations(parts(formula)[1])
    elif has(formula, FORALL):
        yield from asserted_relations(body_of(parts(formula)[0]))
    elif (
        isinstance(formula, App)
        and has(formula, LE, LT, GE, GT, EQ)
        and formula.args[0].sort.is_number
    ):
        yield formula


def _at_least(x: Any) -> float:
    """The middle of a wide enclosure may exceed 1 where the relation holds."""
    return float(x.arb.lower() if isinstance(x, Ball) else x)


def _ratio(relation: App, a: Any, b: Any) -> float | None:
    if has(relation, EQ):
        return None
    small, large = (a, b) if has(relation, LE, LT) else (b, a)
    small, large = lower(small), upper(large)
    try:
        if isinstance(small, float) or isinstance(large, float):
            return math.inf if isinstance(small, float) and small > 0 else None
        if isinstance(small, int | Fraction | Ball) and isinstance(large, int | Fraction | Ball):
            if large > 0:
                return _at_least(reals.divide(small, large))
            return _at_least(reals.divide(large, small)) if small < 0 and large < 0 else None
    except (Undecided, OverflowError):
        pass
    return None


def show_number(x: Any) -> str:
    if lower(x) is not x:
        low, high = show_number(lower(x)), show_number(upper(x))
        return low if low == high else f"between {low} and {high}"
    if isinstance(x, float):
        return "∞" if x > 0 else "-∞"
    if reals.is_exact(x) and max(abs(x.numerator), x.denominator) < 10**15:
        return str(x)
    return (
        f"≈ {reals.to_arb(x).str(18, radius=False)}"
        if reals.is_exact(x) or isinstance(x, Ball)
        else "…"
    )


class Tester:
    trial_constant = Fraction(1)

    def __init__(
        self, goal: Goal, bits: int = reals.WORKING_BITS, program: Program | None = None
    ) -> None:
        self.goal, self.bits = goal, bits
        self.variables = [v for v in (*goal.variables, *goal.probes) if v is not goal.unspecified]
        self.program = program or Program(
            relation for part in goal.parts.values() for relation in asserted_relations(part)
        )
        self.assertions = {name: Assertions(self.program, f) for name, f in goal.parts.items()}
        named = {
            f"the hypothesis that {v.name} is {describe.kind_of(v)}": v for v in goal.variables
        }
        self.hypotheses = {
            name: v.hypothesis for name, v in named.items() if v.hypothesis is not TRUE
        }
        self.hypotheses |= {f"the hypothesis {name!r}": f for name, f in goal.given.items()}

    def sample(self, draw: Draw, fixed: Mapping[str, Any] | None = None) -> dict[str, Any] | None:
        """Values for all the variables, or None if these draws build nothing."""
        case = Case(self.program, {})
        with reals.precision(self.bits):
            for variable in self.variables:
                try:
                    given = fixed and variable.name in fixed
                    value = (
                        fixed[variable.name]
                        if fixed and given
                        else kinds.sample(variable, draw, case)
                    )
                except (Undecided, Undefined):
                    if variable in self.goal.probes:
                        continue
                    return None
                case.values[variable.term] = of_sort(variable.term, value)
        return {var.name: value for var, value in case.values.items()}

    def _case(self, values: Mapping[str, Any]) -> Case:
        bound = {
            v.term: of_sort(v.term, values[v.name]) for v in self.variables if v.name in values
        }
        return Case(self.program, bound)

    def require_sorts(self, values: Mapping[str, Any], whose: str) -> None:
        shapes.require_sorts(self._case(values).values, f"{whose} of {self.goal.id}")

    def judge(self, values: Mapping[str, Any]) -> Trial:
        trial = self.judge_case(case := self._case(values))
        case.forget()
        return trial

    def judge_closely(self, values: Mapping[str, Any]) -> Trial:
        """With many more Monte Carlo draws: as many as can be afforded."""
        for multiple in CLOSER_LOOKS:
            case = self._case(values)
            case.fuel *= CLOSER_FUEL
            with MonteCarlo.scrutinised(multiple):
                trial = self.judge_case(case)
            if case.fuel >= 0:
                break
        return trial

    def judge_case(self, case: Case) -> Trial:
        values = {var.name: value for var, value in case.values.items()}
        estimates, unmet = MonteCarlo.estimates_made, None
        with reals.precision(self.bits):
            try:
                if constant := self.goal.unspecified:
                    chosen = self.goal.constant
                    case.values[constant.term] = (
                        self.trial_constant if chosen is None else case(chosen)
                    )
                for unmet, hypothesis in self.hypotheses.items():
                    if not case(hypothesis):
                        return Trial(Outcome.INVALID, values, unmet=unmet)
            except Undecided as reason:
                return Trial(Outcome.INVALID, values, reason=str(reason), unmet=unmet)
            except Undefined as reason:
                outcome = Outcome.INVALID if self._guessed(estimates) else Outcome.UNDEFINED
                return Trial(outcome, values, reason=f"in a hypothesis: {reason}", unmet=unmet)
            return self._conclude(case, values, estimates)

    def _guessed(self, estimates: int) -> bool:
        """Whether a lack of value may be due to an estimate, or to a trial value of a constant."""
        arbitrary = self.goal.unspecified is not None and self.goal.constant is None
        return arbitrary or MonteCarlo.estimates_made > estimates

    def _depends_on_the_constant(self, part: Term) -> bool:
        """A part that fails without it, under hypotheses without it, fails for every constant."""
        constant = self.goal.unspecified
        others = [v.hypothesis for v in self.goal.variables if v is not constant]
        stated = (part, *others, *self.goal.given.values())
        return constant is not None and any(constant.term in formula.free for formula in stated)

    def _conclude(self, case: Case, values: Mapping[str, Any], estimates: int) -> Trial:
        tried: dict[str, PartTrial] = {}
        certain, why = True, None
        for name, part in self.goal.parts.items():
            case.read = set(part.free)
            try:
                truth = case(part)
            except Undecided as reason:
                certain, why = False, str(reason)
                tried[name] = PartTrial((False,) * len(self.assertions[name].places), obstacle=why)
                continue
            except Undefined as reason:
                outcome = Outcome.UNSETTLED if self._guessed(estimates) else Outcome.UNDEFINED
                return Trial(outcome, values, name, reason=str(reason))
            estimated = MonteCarlo.estimates_made > estimates
            if truth is not None and not truth:
                doubtful = estimated or self._depends_on_the_constant(part)
                outcome = Outcome.SUSPECT if doubtful else Outcome.FAILS
                last = case.sides[-1][1:] if case.sides else None
                sides = (show_number(last[0]), show_number(last[1])) if last else None
                tried[name] = PartTrial(
                    (True,) * len(self.assertions[name].places), reads=self._read(case)
                )
                ratio = self._tightest(case)
                return Trial(outcome, values, name, ratio, sides, None, estimated, parts=tried)
            tried[name] = self._tried(name, case, certain=bool(truth) and not estimated)
            certain &= tried[name].certain
        if not any(True in part.tested for part in tried.values()):
            outcome = Outcome.UNSETTLED if why else Outcome.VACUOUS
            obstacle = why or next((part.obstacle for part in tried.values()), None)
            return Trial(outcome, values, reason=obstacle, parts=tried)
        outcome, ratio = Outcome.HOLDS if certain else Outcome.CONSISTENT, self._tightest(case)
        estimated = MonteCarlo.estimates_made > estimates
        return Trial(outcome, values, ratio=ratio, reason=why, estimated=estimated, parts=tried)

    def _tried(self, part: str, case: Case, *, certain: bool) -> PartTrial:
        recorded = len(case.sides)
        tested, obstacle = self.assertions[part].tested_by(case)
        del case.sides[recorded:]
        return PartTrial(tested, certain, obstacle, self._read(case))

    def _read(self, case: Case) -> frozenset[str]:
        constant, read = self.goal.unspecified, case.read
        if constant and constant.term in read and self.goal.constant is not None:
            read = read | self.goal.constant.free
        return frozenset(var.name for var in read)

    def _tightest(self, case: Case) -> float | None:
        ratios = (_ratio(*sides) for sides in case.sides)
        return max((ratio for ratio in ratios if ratio is not None), default=None)


def of_sort(var: Var, value: Any) -> Any:
    if var.sort.is_number and not isinstance(value, Ball):
        if isinstance(value, float | bool) or not isinstance(value, int | Fraction | str):
            raise TypeError(f"{var.name} must be an exact number, not {value!r}")
        value = Fraction(value)
    if var.sort is INT:
        if isinstance(value, Ball) or value.denominator != 1:
            raise TypeError(f"{var.name} must be an integer, not {value}")
        return int(value)
    return value
