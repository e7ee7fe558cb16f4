"""Jobs in processes that can be killed. A crash or a hang is that job's `Failure`, and no more.

Each job has a process of its own, so its answer cannot depend on the jobs before it. On Linux the
process is forked and inherits all that is imported; elsewhere its function and arguments must
pickle. What a job prints goes to standard error.
"""

from __future__ import annotations

import ctypes
import gc
import mmap
import multiprocessing
import os
import platform
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from verify.errors import explain

Key = TypeVar("Key")
Value = TypeVar("Value")

_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MADV_HUGEPAGE = 14
_Z3_BYTES = 30 << 20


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


def _work(function: Callable[..., Value], *arguments: Any) -> Value | Failure:
    _die_with_parent()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for z3 to return
    _keep_freed_memory()
    gc.freeze()  # a job makes millions of small terms, and few cycles
    gc.set_threshold(1_000_000)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return attempt(function, *arguments)


def attempt(function: Callable[..., Value], *arguments: Any) -> Value | Failure:
    try:
        return function(*arguments)
    except BaseException as error:
        return Failure(explain(error), timed_out=isinstance(error, TimeoutError))


def _start(function: Callable[..., Any], arguments: Any, timeout: float | None) -> Future[Any]:
    from pebble import concurrent

    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # Pebble's annotations name `mp_context`, which it ignores.
    launch: Any = concurrent.process(timeout=timeout, context=context)  # type: ignore[call-overload]
    with warnings.catch_warnings():  # the only other threads are Pebble's, which wait on pipes
        warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
        future: Future[Any] = launch(_work)(function, *arguments)
    return future


def _outcome(future: Future[Any], timeout: float | None) -> Any:
    from pebble import ProcessExpired

    try:
        return future.result()
    except TimeoutError:
        return Failure(f"it did not finish in {timeout:g} s", timed_out=True)
    except ProcessExpired as death:
        return Failure(f"its worker process died (exit code {death.exitcode})")
    except Exception as error:  # its answer could not be pickled
        return Failure(explain(error))


class Workers(Generic[Key]):
    """Submit jobs, then iterate over (key, value or Failure) as they finish; more may be added.

    Leaving the `with` block kills whatever still runs.
    """

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or available_cores()
        self._waiting: deque[tuple[Key, Callable[..., Any], Any, float | None]] = deque()
        self._running: dict[Future[Any], tuple[Key, float | None]] = {}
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
                self._running[_start(function, arguments, timeout)] = key, timeout
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                key, timeout = self._running.pop(future)
                yield key, _outcome(future, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Cancelling a future instead would race with a job that is just finishing.
        for process in set(multiprocessing.active_children()) - self._others:
            process.kill()
        wait(self._running, timeout=5)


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
