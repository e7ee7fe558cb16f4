"""The cases of each part of a conclusion, and the sizes that they cover."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verify import reals
from verify.kernel.goals import Goal
from verify.kernel.sorts import INT
from verify.kernel.terms import IMPLIES, has, parts
from verify.numeric.values import Entries
from verify.proof.attempts import contradictory
from verify.search.trials import Trial


@dataclass
class Coverage:
    """The least and the greatest value of each integer variable."""

    ends: dict[str, tuple[int, int]] = field(default_factory=dict)
    only_zero: dict[str, bool] = field(default_factory=dict)  # whether a vector was always 0

    def note(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if type(value) is int:
                low, high = self.ends.get(name, (value, value))
                self.ends[name] = min(low, value), max(high, value)
            elif self.only_zero.get(name, True):
                self.only_zero[name] = type(value) is Entries and _is_zero(value)


def _is_zero(vector: Entries) -> bool:
    return all(reals.is_exact(entry) and entry == 0 for entry in vector.values)


@dataclass
class Tally:
    """A part that asserts several things has as many cases as the least tested of them.

    Cases that differ only in variables that the part does not read count once.
    """

    tested: Counter[int] = field(default_factory=Counter)  # by assertion
    certain: Counter[int] = field(default_factory=Counter)
    coverage: Coverage = field(default_factory=Coverage)
    obstacles: Counter[str] = field(default_factory=Counter)
    counted: set[tuple[int, Hashable]] = field(default_factory=set)
    is_closed: bool = False  # it reads no variable, so one case is all that there are

    @property
    def cases(self) -> int:
        return min(self.tested.values(), default=0)

    @property
    def confirmed(self) -> int:
        return min(self.certain.values(), default=0)

    def note(self, trial: Trial, part: str) -> bool:
        """Whether it tests something at values where that had not been tested."""
        tried, identity, before = trial.parts[part], trial.identity(part), len(self.counted)
        for place, tested in enumerate(tried.tested):
            if is_new := tested and (place, identity) not in self.counted:
                self.counted.add((place, identity))
            self.tested[place] += is_new
            self.certain[place] += is_new and tried.certain
        if any(tried.tested):
            self.coverage.note(trial.values)
            self.is_closed = not identity
        if tried.obstacle:
            self.obstacles[tried.obstacle] += 1
        return len(self.counted) > before


def coverage(goal: Goal, covered: Coverage) -> dict[str, list[int]]:
    integers = (v.name for v in goal.variables if v.term.sort is INT)
    return {name: list(covered.ends[name]) for name in integers if name in covered.ends}


def degenerate(goal: Goal, part: str, tally: Tally) -> str | None:
    """An integer that was only ever 0 or 1, though the statement speaks of larger ones.

    Or else a vector that was only ever 0.
    """
    claim, ends = goal.parts[part], coverage(goal, tally.coverage)
    premise = {"its premise": parts(claim)[0]} if has(claim, IMPLIES) else {}
    for variable in goal.variables:
        low, high = ends.get(variable.name, (-1, -1))
        if 0 <= low <= high <= 1:
            larger = {**goal.given, **premise, "a larger size": variable.term >= 2}
            if not contradictory(replace(goal, given=larger)):
                return f"its only cases have {variable.name} {'=' if low == high else '≤'} {high}"
    zero = (v.name for v in goal.variables if tally.coverage.only_zero.get(v.name))
    return next((f"its only cases have {name} = 0" for name in zero if not premise), None)
