"""Splitting, selection on validation rows, and one look at the test rows."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, cpu_count, delayed  # type: ignore[import-untyped]
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from verify.experiments.methods import METHODS, Rows, Task, select, squared_error
from verify.experiments.teacher import random_inputs, random_teacher

TEST_ROWS, VALIDATION_ROWS = 154, 114
TEACHER_ATOMS, TEACHER_NOISE, TEACHER_HELD_OUT = 8, 0.1, (2000, 500)
MOST_PROCESSES = 4  # each may hold a kernel matrix of 5000 rows

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    train: Rows
    validation: Rows
    test: Rows

    @classmethod
    def cut(cls, X: np.ndarray, y: np.ndarray, test: int, validation: int, train: int) -> Split:
        """The first rows are for testing, the next for validation, the next for training."""
        ends = np.cumsum([test, validation, train])
        parts = list(zip(np.split(X, ends), np.split(y, ends), strict=True))
        return cls(train=parts[2], validation=parts[1], test=parts[0])

    def standardised(self) -> Split:
        """In the units of the training rows."""
        inputs = StandardScaler().fit(self.train[0])
        level, spread = self.train[1].mean(), self.train[1].std() or 1.0
        parts = self.train, self.validation, self.test
        return Split(*((inputs.transform(X), (y - level) / spread) for X, y in parts))


@dataclass(frozen=True)
class Curves:
    """For each method, arrays with a row for each size and a column for each seed."""

    sizes: Sequence[int]
    errors: dict[str, np.ndarray]
    parameters: dict[str, np.ndarray]

    def mean(self, method: str) -> np.ndarray:
        return np.asarray(self.errors[method].mean(axis=1))

    def deviation(self, method: str) -> np.ndarray:
        return np.asarray(self.errors[method].std(axis=1, ddof=1))

    def best(self, methods: Sequence[str], row: int) -> str:
        return min(methods, key=lambda method: self.mean(method)[row])


def energy_split(table: np.ndarray, n: int, seed: int) -> Split:
    shuffled = table[np.random.default_rng(seed).permutation(len(table))]
    return Split.cut(shuffled[:, :-1], shuffled[:, -1], TEST_ROWS, VALIDATION_ROWS, n)


def teacher_split(n: int, seed: int) -> Split:
    """Each seed has its own teacher, and a larger training set extends a smaller one."""
    inputs, noise = np.random.default_rng(seed).spawn(2)
    X = random_inputs(sum(TEACHER_HELD_OUT) + n, inputs)
    signal = random_teacher(TEACHER_ATOMS, seed).evaluate(X)
    y = signal + TEACHER_NOISE * signal[: TEACHER_HELD_OUT[0]].std() * noise.normal(size=len(X))
    return Split.cut(X, y, *TEACHER_HELD_OUT, n)


def learning_curves(
    split_for: Callable[[int, int], Split], sizes: Sequence[int], seeds: int, quick: bool
) -> Curves:
    """The splits run in parallel processes, except in the quick version."""
    parallel = Parallel(1 if quick else min(cpu_count(), MOST_PROCESSES), return_as="generator")
    results = parallel(
        delayed(_scores)(split_for(n, seed), seed, quick) for n in sizes for seed in range(seeds)
    )
    scores = np.zeros((2, len(METHODS), len(sizes), seeds))
    for index, result in enumerate(results):
        row, seed = divmod(index, seeds)
        scores[:, :, row, seed] = np.transpose(result)
        log.info("  n = %d, seed %d", sizes[row], seed)
    errors, parameters = (dict(zip(METHODS, part, strict=True)) for part in scores)
    return Curves(sizes, errors, parameters)


def _scores(raw: Split, seed: int, quick: bool) -> list[tuple[float, float]]:
    """The test error and parameter count of each method's selected model."""
    split = raw.standardised()
    task = Task(split.train, split.validation, seed, quick)
    with threadpool_limits(1):  # so that sums run in one order on any number of cores
        fits = [select(method, task) for method in METHODS.values()]
        return [(squared_error(fit.model, split.test), fit.parameters or np.nan) for fit in fits]
