"""Many small jobs, several to a process, since starting one costs as much as such a job."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from verify.system.workers import Failure, Workers, attempt

LARGEST = 240  # in units of a small job


def _in_turn(jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    return [attempt(job) for job in jobs]


class Batches:
    """Like `Workers`. If a batch crashes or hangs, each of its jobs is run again on its own."""

    def __init__(self, workers: Workers[tuple[str, ...]], timeout: float) -> None:
        self._workers, self._timeout = workers, timeout
        self._jobs: dict[str, Callable[[], Any]] = {}
        self._waiting: deque[tuple[str, int]] = deque()

    def submit(self, key: str, job: Callable[[], Any], *, size: int | None) -> None:
        """A job of no stated size has a process to itself."""
        self._jobs[key] = job
        if size is None:
            self._start(key)
        else:
            self._waiting.append((key, size))

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        self._fill()
        for keys, outcomes in self._workers:
            if not isinstance(outcomes, Failure):
                yield from zip(keys, outcomes, strict=True)
            elif len(keys) == 1:
                yield keys[0], outcomes
            else:
                for key in keys:
                    self._start(key)
            self._fill()

    def _fill(self) -> None:
        while self._waiting and self._workers.has_room:
            total = sum(size for _, size in self._waiting)
            room = min(total // (2 * self._workers.jobs) + 1, LARGEST)  # so that all end together
            keys = []
            while self._waiting and room > 0:
                key, size = self._waiting.popleft()
                keys.append(key)
                room -= size
            self._start(*keys)

    def _start(self, *keys: str) -> None:
        jobs = [self._jobs[key] for key in keys]
        self._workers.submit(keys, _in_turn, jobs, timeout=self._timeout)
