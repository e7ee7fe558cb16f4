"""Jobs in processes that can be killed. A crash or a hang is that job's `Failure`, and no more.

Each job has a process of its own. On Linux it is forked and inherits all that is imported;
elsewhere the job's function and arguments must pickle. What a job prints goes to standard error.
"""

from __future__ import annotations

import ctypes
import gc
import math
import mmap
import multiprocessing
import os
import platform
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Self, TypeVar

from verify.system.errors import explain

Key = TypeVar("Key")
Value = TypeVar("Value")

_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MADV_HUGEPAGE = 14
_Z3_BYTES = 30 << 20
_LONGEST_WAIT = 3600.0  # the system's wait takes no infinite time


@dataclass(frozen=True)
class Failure:
    message: str
    timed_out: bool = False


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def die_with(parent: int | None) -> None:
    """Have Linux kill this process when its parent ends, even in a loop that holds the GIL."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    if sys.platform == "linux":
        die_with(parent.pid)
    else:

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def _keep_freed_memory() -> None:
    """Each z3 context takes megabytes, which glibc would fetch from the system and hand back."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _Z3_BYTES + mmap.PAGESIZE)
        libc.mallopt(_M_TRIM_THRESHOLD, 8 * _Z3_BYTES)
        # With huge pages, the first context costs a few page faults instead of thousands.
        libc.malloc.restype = ctypes.c_void_p
        block = libc.malloc(_Z3_BYTES)
        libc.madvise(ctypes.c_void_p(block & -mmap.PAGESIZE), _Z3_BYTES, _MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(block))


def attempt(function: Callable[..., Value], *arguments: Any) -> Value | Failure:
    try:
        return function(*arguments)
    except BaseException as error:
        return Failure(explain(error), timed_out=isinstance(error, TimeoutError))


def _work(answer: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    _die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for z3 to return
    _keep_freed_memory()
    gc.freeze()  # a job makes millions of small terms, and few cycles
    gc.set_threshold(5_000_000)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if unpicklable := attempt(answer.send, attempt(function, *arguments)):
        answer.send(unpicklable)


class _Job:
    def __init__(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], timeout: float | None
    ) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.answer, writer = context.Pipe(duplex=False)
        self.process = context.Process(
            target=_work, args=(writer, function, arguments), daemon=True
        )
        with writer, warnings.catch_warnings():  # libraries' idle threads hold no lock of ours
            warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
            self.process.start()
        self.timeout = math.inf if timeout is None else timeout
        self.deadline = time.monotonic() + self.timeout

    @property
    def is_over(self) -> bool:
        return self.answer.poll() or time.monotonic() >= self.deadline

    def finish(self) -> Any:
        try:
            if self.answer.poll():
                return self.answer.recv()
            return Failure(f"it did not finish in {self.timeout:g} s", timed_out=True)
        except (EOFError, OSError):
            self.process.join(timeout=1)
            return Failure(f"its worker process died (exit code {self.process.exitcode})")
        except Exception as error:  # its answer could not be unpickled
            return Failure(explain(error))
        finally:
            self.answer.close()
            self.process.kill()
            self.process.join()


class Workers(Generic[Key]):
    """Submit jobs, then iterate over (key, value or Failure) as they finish; more may be added.

    Leaving the `with` block kills whatever still runs. One thread starts and reaps every process:
    `multiprocessing` can lose track of a process that two threads wait for.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or available_cores()
        self._waiting: deque[tuple[Key, Callable[..., Any], Any, float | None]] = deque()
        self._running: dict[_Job, Key] = {}
        self._others = set(multiprocessing.active_children())

    def submit(
        self, key: Key, function: Callable[..., Any], *arguments: Any, timeout: float | None = None
    ) -> None:
        self._waiting.append((key, function, arguments, timeout))

    @property
    def has_room(self) -> bool:
        return len(self._waiting) + len(self._running) < self.jobs

    def __iter__(self) -> Iterator[tuple[Key, Any]]:
        while self._waiting or self._running:
            while self._waiting and len(self._running) < self.jobs:
                key, function, arguments, timeout = self._waiting.popleft()
                self._running[_Job(function, arguments, timeout)] = key
            left = min(job.deadline for job in self._running) - time.monotonic()
            wait([job.answer for job in self._running], min(left, _LONGEST_WAIT))
            if job := next((job for job in self._running if job.is_over), None):
                yield self._running.pop(job), job.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Not only those in `_running`: Ctrl-C may come between starting one and noting it.
        ours = set(multiprocessing.active_children()) - self._others
        for process in ours:
            process.kill()
        for process in ours:
            process.join()


def call(
    function: Callable[..., Value], *arguments: Any, timeout: float | None = None
) -> Value | Failure:
    """One job."""
    return each(function, [arguments], jobs=1, timeout=timeout)[0]


def each(
    function: Callable[..., Value],
    arguments: Iterable[tuple[Any, ...]],
    *,
    jobs: int | None = None,
    timeout: float | None = None,
) -> list[Value | Failure]:
    """One job for each tuple of arguments; the answers come in the same order."""
    with Workers[int](jobs) as workers:
        for place, given in enumerate(arguments):
            workers.submit(place, function, *given, timeout=timeout)
        answers = dict(iter(workers))
    return [answers[place] for place in range(len(answers))]
