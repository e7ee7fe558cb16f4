"""A search of one statement, as rounds shared among workers until the budget is spent."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import json
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

from verify.kernel.records import Verdict
from verify.proof.attempts import contradictory
from verify.run import replay
from verify.search import certificates
from verify.search.planning import Job, Planner, Reach
from verify.search.recipes import Recipe
from verify.search.rounds import Find, Haul, Subject, goal_for, work
from verify.system import workers
from verify.system.errors import UsageError
from verify.system.files import write_atomically

STATE_SCHEMA = 1
LARGEST_STATE = 50_000_000
_GRACE = 1.0  # seconds past the budget, for a round to hand in what it has
_CASES_A_SECOND = 1_500


class Pool(Protocol):
    jobs: int

    def submit(
        self, key: int, function: Callable[..., Any], *arguments: Any, timeout: float | None = None
    ) -> None: ...
    def __iter__(self) -> Iterator[tuple[int, Any]]: ...


def _contradictory(subject: Subject) -> bool:
    return contradictory(goal_for(subject))


class Hunt:
    def __init__(self, subject: Subject, seed: int = 0) -> None:
        self.subject, self.goal = subject, goal_for(subject)
        self.planner, self.haul = Planner(self.goal, seed), Haul()
        self.seconds, self.interrupted, self.vacuous = 0.0, False, False
        self.crash: str | None = None  # why a round stopped, other than by the clock

    @property
    def verdict(self) -> Verdict:
        if self.haul.simplest:
            return Verdict.REFUTED
        if self.haul.undefined:
            return Verdict.UNDEFINED
        if self.haul.cases:
            return Verdict.TESTED
        return Verdict.VACUOUS if self.vacuous else Verdict.UNDECIDED

    def run(
        self, pool: Pool, budget: float, after_round: Callable[[float], object] = lambda _: None
    ) -> None:
        """Ends early at a counterexample or on Ctrl-C, and keeps what it has either way."""
        began, before = time.monotonic(), self.seconds
        with self._until_interrupted():
            for _ in self._rounds(pool, began + budget, min(max(budget / 16, 0.3), 4.0)):
                self.seconds = before + time.monotonic() - began
                if self.interrupted:
                    return
                after_round(time.monotonic() - began)
            if not self.haul.cases and not self.haul.undefined:
                self.vacuous = workers.call(_contradictory, self.subject, timeout=0.7) is True

    @contextlib.contextmanager
    def _until_interrupted(self) -> Iterator[None]:
        """Python drops an exception that arrives during a fork, so the signal is also noted."""

        def interrupt(*_: object) -> None:
            self.interrupted = True
            raise KeyboardInterrupt

        with contextlib.ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    stack.callback(signal.signal, number, signal.signal(number, interrupt))
            with contextlib.suppress(KeyboardInterrupt):
                yield

    def _rounds(self, pool: Pool, deadline: float, usual: float) -> Iterator[None]:
        running: dict[int, Job] = {}
        keys = itertools.count()

        def submit() -> None:
            seconds = min(usual, max(deadline - time.monotonic(), 0.05))
            job = self.planner.next(self.haul, int(usual * _CASES_A_SECOND), seconds)
            if job.round.method == "scalar":  # here, so that each forked worker inherits it
                importlib.import_module("verify.search.scalar")
            left = max(deadline - time.monotonic(), 0)
            plan = replace(job.round, seconds=min(job.round.seconds, max(left, 0.05)), doublings=24)
            plan = replace(plan, stretching=min(5 * usual, left - seconds))
            limit = min(
                (8 if plan.stretched or plan.seeks_witnesses else 4) * max(usual, plan.seconds)
                + 1.5,
                left + _GRACE,
            )
            running[key := next(keys)] = job
            pool.submit(key, work, self.subject, plan, timeout=limit)

        if self.haul.simplest:
            return
        for _ in range(pool.jobs):
            submit()
        for key, answer in pool:
            job, finished = running.pop(key), isinstance(answer, Haul)
            if finished:
                self.haul.add(answer)
            else:
                self.haul.obstacle = self.haul.obstacle or f"a round stopped: {answer.message}"
                self.crash = self.crash if answer.timed_out else answer.message
            if finished or time.monotonic() < deadline:  # the end of the budget says nothing of it
                self.planner.learn(job, answer if finished else None)
            yield
            settled = self.haul.simplest or (not self.goal.variables and self.haul.cases)
            if not settled and time.monotonic() < deadline:
                submit()

    def summary(self) -> dict[str, Any]:
        haul, shown = self.haul, self.haul.simplest or self.haul.undefined
        tightest = haul.worst or haul.extremiser
        stated = self.goal.constant is not None
        constant = self.goal.constant if stated else 1
        return {
            "id": self.goal.id,
            "verdict": self.verdict.value,
            "statement": certificates.statement_text(self.goal),
            **_shown(shown),
            "worst": _shown(haul.worst) | {"ratio": haul.worst.ratio} if haul.worst else None,
            "suspect": haul.suspect.witness if haul.suspect else None,
            "suspect_reason": haul.suspect and (haul.suspect.reason or "it seems false"),
            "best_ratio": tightest.ratio if tightest else None,
            "extremiser": tightest.witness if tightest else None,
            "constant": str(constant) if self.goal.unspecified else None,
            "growth": [asdict(trend) for trend in haul.trends(stated=stated)],
            "cases": haul.cases,
            "untested": [name for name, was in haul.reached.items() if not (was or shown)],
            "screened": haul.screened,
            "seconds": round(self.seconds, 2),
            "interrupted": self.interrupted,
            "message": shown.reason if shown else None if haul.cases else self._why_no_case(),
        }

    def _why_no_case(self) -> str:
        if self.vacuous:
            return "the hypotheses contradict each other"
        return f"no valid case: {self.haul.obstacle or 'no sample met the hypotheses'}"

    def _heading(self) -> dict[str, Any]:
        fingerprint = certificates.fingerprint(self.goal.id, self.goal.formula)
        return {
            "schema": STATE_SCHEMA,
            "kind": "search",
            "id": self.goal.id,
            "fingerprint": fingerprint,
        }

    def save(self, path: Path) -> None:
        state = self._heading() | {
            "seconds": self.seconds,
            "rounds": self.planner.rounds,
            "reach": {axis: asdict(reach) for axis, reach in self.planner.reach.items()},
            "haul": asdict(replace(self.haul, seen=set())) | {"seen": sorted(self.haul.seen)},
        }
        write_atomically(path, json.dumps(state, ensure_ascii=False) + "\n")

    def resume(self, path: Path) -> None:
        """Refuses a file that is not this search's own, so that it is never overwritten."""
        problem = "it is not a saved search"
        with contextlib.suppress(
            ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError
        ):
            state = json.loads(path.read_bytes()) if path.stat().st_size <= LARGEST_STATE else {}
            problem = self._mismatch(state) or self._restore(state)
        if problem:
            raise UsageError(f"cannot resume from {path}: {problem}")

    def _mismatch(self, state: dict[str, Any]) -> str:
        reasons = {
            "kind": "it is not a saved search",
            "schema": f"this version reads schema {STATE_SCHEMA}",
            "id": f"it is a search of {str(state.get('id'))[:100]}",
        }
        heading, goal = self._heading(), self.goal
        same = certificates.has_fingerprint(goal.id, goal.formula, state.get("fingerprint"))
        otherwise = "" if same else "the statement has changed"
        return next((why for k, why in reasons.items() if state.get(k) != heading[k]), otherwise)

    def _restore(self, state: dict[str, Any]) -> str:
        stored = state["haul"]
        finds = {
            k: _find(stored[k]) for k in ("simplest", "worst", "undefined", "suspect") if stored[k]
        }
        for find in filter(None, (finds.get("simplest"), finds.get("worst"))):
            checked = workers.call(replay.check, find.certificate, timeout=60)
            if not (
                isinstance(checked, replay.Replay) and checked.valid and checked.id == self.goal.id
            ):
                return "its counterexample does not replay"
            find.witness = (find.certificate or {})["witness"]
        tightest = {aim: _find(find) for aim, find in stored["tightest"].items()}
        haul = Haul(**stored | finds | {"tightest": tightest})
        reach = {axis: Reach(**fields) for axis, fields in state["reach"].items()}
        for recipe in filter(None, (r.best for r in reach.values())):
            Recipe.from_json(recipe)
        self.haul.add(haul)
        self.planner = Planner(self.goal, self.planner.seed, int(state["rounds"]), reach)
        self.seconds = float(state["seconds"])
        return ""


def _find(stored: dict[str, Any]) -> Find:
    Recipe.from_json(stored["recipe"])
    return Find(**stored)


def _shown(find: Find | None) -> dict[str, Any]:
    keys = ("witness", "part", "sides", "certificate")
    return {key: getattr(find, key) if find else None for key in keys}
