"""Splitting, selection on validation rows, and one look at the test rows."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from verify.experiments.methods import METHODS, Rows, Task, select, squared_error
from verify.experiments.teacher import random_inputs, random_teacher

TEST_ROWS, VALIDATION_ROWS = 154, 114
TEACHER_ATOMS, TEACHER_NOISE, TEACHER_HELD_OUT = 8, 0.1, (2000, 500)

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
    errors, parameters = ({m: np.zeros((len(sizes), seeds)) for m in METHODS} for _ in range(2))
    for row, n in enumerate(sizes):
        log.info("  n = %d", n)
        for seed in range(seeds):
            split = split_for(n, seed).standardised()
            for name, method in METHODS.items():
                # One thread sums in the same order on any number of cores.
                with threadpool_limits(1):
                    fit = select(method, Task(split.train, split.validation, seed, quick))
                    errors[name][row, seed] = squared_error(fit.model, split.test)
                parameters[name][row, seed] = fit.parameters or np.nan
    return Curves(sizes, errors, parameters)
