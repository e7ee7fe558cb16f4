"""Asking z3 whether premises entail a goal."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from verify.kernel.encoding import Problem, Script
from verify.kernel.terms import Term

# Work is limited by z3's own count, never by the clock, so load cannot change an answer.
# A short attempt is a guess that another follows, or one of the many questions of a search.
WORK = {"smt-short": 25_000, "smt": 400_000}
WORK |= {"nlsat-short": 60_000, "nlsat": 1_500_000, "nlsat-long": 30_000_000}

# Called with the SMT-LIB text of each problem that z3 found unsatisfiable.
OBSERVERS: list[Callable[[str], None]] = []


def new_solver(*, pure: bool) -> Any:
    """In a context of its own, so that earlier problems cannot steer it."""
    import z3

    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", context).solver() if pure else z3.SimpleSolver(context)
    solver.set("ctrl_c", False)
    return solver


def _seconds(engine: str) -> int:
    """Many times what the work takes, for when z3 all but stops counting it."""
    return 15 + WORK[engine] // 100_000


def _solver_for(engine: str) -> Any:
    solver = new_solver(pure=engine.startswith("nlsat"))
    solver.set("rlimit", WORK[engine], "timeout", 1000 * _seconds(engine), "model", False)
    if engine == "smt-short":  # this probe can take seconds, and hardly counts as work
        solver.set("arith.nl.nra_check_assignment", False)
    return solver


def _check(solver: Any, engine: str) -> str:
    import z3

    start = time.monotonic()
    with suppress(z3.Z3Exception):  # raised by some tactics when the work runs out
        if (answer := str(solver.check())) != "unknown":
            return answer
    if time.monotonic() - start >= _seconds(engine):
        # An error, and not an open step: the clock must not decide a verdict.
        raise TimeoutError("z3 did not stop on the nonlinear arithmetic: take a smaller step")
    return "unknown"


class _Shared:
    """One solver for a series of problems, which parses each of their terms once."""

    def __init__(self) -> None:
        self._idle: tuple[Any, Script] | None = None

    def answer(self, formulas: Sequence[Term], level: int) -> str:
        """Most steps need no law, and the laws are half of a problem, so they come second."""
        solver, script = self._open()
        asserted = dict.fromkeys(map(script.name, formulas))
        answer = _ask(solver, script.asserting(asserted))
        if answer == "unknown":
            (solver, script), asserted = self._open(), {}
        if answer != "unsat":
            whole = Problem(formulas, level, script).assertions
            if rest := [assertion for assertion in whole if assertion not in asserted]:
                answer = _ask(solver, script.asserting(rest))
        if answer != "unknown":
            solver.pop()
            self._idle = solver, script
        return answer

    def _open(self) -> tuple[Any, Script]:
        # A solver that raised or ran out of work is not put back: z3 may hang in undoing it.
        solver, script = self._idle or self._new()
        self._idle = None
        solver.push()
        return solver, script

    def _new(self) -> tuple[Any, Script]:
        solver = _solver_for("smt-short")
        solver.set("arith.nl.optimize_bounds", False)  # it breeds huge rationals, and is uncounted
        return solver, Script()


def _ask(solver: Any, text: str) -> str:
    solver.from_string(text)  # its parser keeps declarations, also past a `pop`
    return _check(solver, "smt-short")


_SHARED: ContextVar[_Shared | None] = ContextVar("shared solver", default=None)


@contextmanager
def shared_solver() -> Iterator[None]:
    """Inside, easy problems share a solver, which is several times as fast.

    Whether it runs out of work can depend on the problems before. So a full attempt that it leaves
    open is asked again on its own, and a proof that is to be stored is made outside.
    """
    token = _SHARED.set(_Shared())
    try:
        yield
    finally:
        _SHARED.reset(token)


@lru_cache(maxsize=2048)  # a new certificate is replayed at once, and asks the very same again
def _alone(text: str, engine: str) -> str:
    solver = _solver_for(engine)
    solver.from_string(text)
    return _check(solver, engine)


def entails(premises: Sequence[Term], goal: Term, method: str) -> str:
    """z3's answer to "premises and not goal". A method is a key of WORK and a level: "smt/1"."""
    engine, level = method.split("/")
    formulas, pure = [*premises, ~goal], engine.startswith("nlsat")

    def text() -> str:
        script = Script(pure=pure)
        return script.asserting(Problem(formulas, int(level), script).assertions)

    shared = None if pure else _SHARED.get()
    answer = shared.answer(formulas, int(level)) if shared else "unknown"
    if answer == "unknown" and not (shared and engine == "smt-short"):
        answer = _alone(text(), engine)
    if answer == "unsat":
        for observe in OBSERVERS:
            observe(text())
    return answer
