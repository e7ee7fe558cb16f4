"""Time the hot paths of `verify.ladders`. Exits 1 if a target is missed.

Run: python benchmarks/ladders.py
"""

import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from verify import ladders

SORT_RATIO_TARGET = 2.5
SCAN_SECONDS_TARGET = 2.0


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of several runs, which other load disturbs least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def quadratic_form(n: int = 10**6) -> bool:
    values, weights = np.random.default_rng(0).standard_normal((2, n))
    work = partial(ladders.quadratic_form, values, weights)
    form, sort = seconds(work, 9), seconds(partial(np.argsort, values), 9)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"quadratic_form, n = {n}: {form:.3f} s, {form / sort:.2f} times argsort", end=", ")
    print(f"{peak / n:.0f} bytes a value")
    return form <= SORT_RATIO_TARGET * sort


def tree_scan(n: int = 2000) -> bool:
    rng = random.Random(0)
    trees = {
        "path": ladders.path_tree(n),
        "star": ladders.star_tree(n),
        "random": ladders.prufer_tree([rng.randrange(n) for _ in range(n - 2)]),
    }
    weights = {
        "integers": [rng.randint(-1000, 1000) for _ in range(n)],
        "fractions": [Fraction(rng.randint(-99, 99), rng.randint(1, 99)) for _ in range(n)],
    }
    slowest = 0.0
    for shape, tree in trees.items():
        for kind, masses in weights.items():
            taken = seconds(partial(ladders.tree_scan, tree.edges, masses), 2)
            print(f"tree_scan, {shape} on {n} vertices, {kind}: {taken:.2f} s")
            slowest = max(slowest, taken)
    return slowest <= SCAN_SECONDS_TARGET


if __name__ == "__main__":
    sys.exit(0 if all([quadratic_form(), tree_scan()]) else 1)
