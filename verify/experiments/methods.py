"""The competing methods. Each offers candidates, and none is ever given a test row."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_approximation import RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from verify.experiments.dnvs import fit_dnvs
from verify.ladders.learn import BKLRegressor, VBKLRegressor

Rows = tuple[np.ndarray, np.ndarray]
GAMMAS = (0.003, 0.01, 0.03, 0.1, 0.3)
RIDGES = (1e-6, 1e-4, 1e-3, 1e-2, 1e-1)
KERNEL_SEARCH_ROWS = 1000


@dataclass(frozen=True)
class Task:
    train: Rows
    validation: Rows
    seed: int
    quick: bool = False


@dataclass(frozen=True)
class Fit:
    model: Any
    parameters: int | None = None


Method = Callable[[Task], Iterator[Fit]]


def squared_error(model: Any, rows: Rows) -> float:
    return float(np.mean((model.predict(rows[0]) - rows[1]) ** 2))


def select(method: Method, task: Task) -> Fit:
    return min(method(task), key=lambda fit: squared_error(fit.model, task.validation))


def _brownian(estimator: Any, candidates: list[dict[str, Any]], task: Task) -> Iterator[Fit]:
    if task.quick:
        candidates = [candidates[0] | {"n_fits": 1, "max_iter": 200}]
    for settings in candidates:
        model = estimator(**settings, random_state=task.seed).fit(*task.train)
        yield Fit(model, model.n_parameters_)


def dnvs(task: Task) -> Iterator[Fit]:
    widths, steps = ((32,), 200) if task.quick else ((32, 64, 128), 1500)
    for width in widths:
        model = fit_dnvs(task.train, task.validation, width=width, steps=steps, seed=task.seed)
        yield Fit(model, sum(array.size for array in model.arrays))


def _kernel_method(build: Callable[..., Any], task: Task) -> Iterator[Fit]:
    """Exact kernel fits are cubic in n, so on a large table only the first rows set the kernel."""
    X, y = (part[:KERNEL_SEARCH_ROWS] for part in task.train)
    stride = 2 if task.quick else 1
    gamma, ridge = min(
        product(GAMMAS[::stride], RIDGES[::stride]),
        key=lambda pair: squared_error(build(*pair, task).fit(X, y), task.validation),
    )
    yield Fit(build(gamma, ridge, task).fit(*task.train))


def _kernel_ridge(kernel: str, gamma: float, ridge: float, task: Task) -> Any:
    return KernelRidge(kernel=kernel, gamma=gamma, alpha=ridge)


def _fourier_features(gamma: float, ridge: float, task: Task) -> Any:
    count = 100 if task.quick else 512
    features = RBFSampler(gamma=gamma, n_components=count, random_state=task.seed)
    return make_pipeline(features, Ridge(ridge))


def boosting(task: Task) -> Iterator[Fit]:
    shapes = [(8, 5)] if task.quick else product((4, 8, 16), (2, 10))
    for leaves, leaf_size in shapes:
        model = HistGradientBoostingRegressor(
            max_iter=50 if task.quick else 500,
            max_leaf_nodes=leaves,
            min_samples_leaf=leaf_size,
            random_state=task.seed,
        )
        yield Fit(model.fit(*task.train))


# The paper's model: one fit, penalised by its total variation alone.
AS_PRINTED = [
    {"width": width, "cells": cells, "max_iter": steps, "alpha": 8}
    | {"sparsity": 0, "smoothness": 0, "n_fits": 1}
    for width, (cells, steps) in product((8, 16, 32), ((24, 1000), (12, 1000), (24, 250)))
]
THREE_FITS: dict[str, Any] = {"n_fits": 3}
WITH_OUR_PENALTIES = [THREE_FITS, THREE_FITS | {"cells": 48, "smoothness": 0.0005, "alpha": 1}]
LADDERS = [THREE_FITS, THREE_FITS | {"smoothness": 0.002, "alpha": 1}]

METHODS: dict[str, Method] = {
    "VBKL": partial(_brownian, VBKLRegressor, AS_PRINTED),
    "DNVS": dnvs,
    "KRR": partial(_kernel_method, partial(_kernel_ridge, "rbf")),
    "RBF": partial(_kernel_method, _fourier_features),
    "Laplacian KRR": partial(_kernel_method, partial(_kernel_ridge, "laplacian")),
    "Boosting": boosting,
    "VBKL+": partial(_brownian, VBKLRegressor, WITH_OUR_PENALTIES),
    "BKL+": partial(_brownian, BKLRegressor, LADDERS),
}
IN_THE_PAPER = ("VBKL", "DNVS", "KRR", "RBF")
BASELINES = ("DNVS", "KRR", "RBF", "Laplacian KRR", "Boosting")
