"""Time and memory of the estimators at their defaults, and their errors on the Energy table.

python benchmarks/estimators.py [--energy-data FILE] [--largest ROWS]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from sklearn.datasets import make_friedman1

from verify.experiments.energy_data import read_energy
from verify.experiments.methods import squared_error
from verify.experiments.protocol import energy_split
from verify.experiments.teacher import random_inputs, random_teacher
from verify.ladders.compression import compress
from verify.ladders.learn import BKLRegressor, VBKLRegressor

ESTIMATORS = (VBKLRegressor, BKLRegressor)
SIZES = (500, 12_500, 25_000, 50_000, 100_000)
OTHER_SEEDS = range(5, 15)  # the experiments use 0 to 4


def seconds(action: Callable[[], object], repeats: int) -> float:
    """Processor time, which a busy machine disturbs less. Everything here uses one thread."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return median(times)


def peak_megabytes(action: Callable[[], object]) -> float:
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def scaling(largest: int) -> None:
    X, y = make_friedman1(largest, 8, noise=1, random_state=0)
    first = seconds(partial(VBKLRegressor(max_iter=1).fit, X[:10], y[:10]), 1)
    print(f"Compiling, or loading compiled code: {first:.1f} s")
    for estimator in ESTIMATORS:
        for n in (size for size in SIZES if size <= largest):
            elapsed = seconds(
                partial(estimator(random_state=0).fit, X[:n], y[:n]), 5 if n < 1000 else 1
            )
            # Tracing is slow, and every step allocates the same arrays.
            peak = peak_megabytes(partial(estimator(max_iter=5).fit, X[:n], y[:n]))
            print(
                f"{estimator.__name__:14} n = {n:7,}: {elapsed:6.2f} s, {peak:5.1f} MB", flush=True
            )


def evaluation() -> None:
    teacher, points = random_teacher(64, seed=0), random_inputs(2000, np.random.default_rng(0))
    for m in (16, 1024, 65_536):
        approximant = compress(teacher, points, M=32, m=m, draws=1).approximant
        elapsed = seconds(partial(approximant.evaluate, points), 21)
        print(f"Compressed, M = 32, m = {m:6,}: {1000 * elapsed:.1f} ms for {len(points):,} points")


def defaults_on_energy(path: Path) -> None:
    table = read_energy(path)
    for estimator in ESTIMATORS:
        for n in (100, 250, 500):
            errors = []
            for seed in OTHER_SEEDS:
                split = energy_split(table, n, seed)
                model = estimator(random_state=seed).fit(*split.train)
                errors.append(squared_error(model, split.test) / split.train[1].var())
            summary = f"mean {np.mean(errors):.4f}, worst {max(errors):.4f}"
            print(f"{estimator.__name__:14} n = {n}: test MSE / Var(y): {summary}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--energy-data", type=Path)
    parser.add_argument("--largest", type=int, default=SIZES[-1])
    options = parser.parse_args()
    scaling(options.largest)
    evaluation()
    if options.energy_data:
        defaults_on_energy(options.energy_data)
