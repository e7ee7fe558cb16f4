from dataclasses import replace

import numpy as np
import pytest

from verify.experiments import approximation, learning, printed, protocol
from verify.experiments.arithmetic import arithmetic, pooled_deviation
from verify.experiments.dnvs import fit_dnvs
from verify.experiments.energy_data import read_energy
from verify.experiments.gradients import Risk
from verify.experiments.methods import Fit, Task, select
from verify.ladders import VBKLRegressor


def failures(claims):
    return {claim.id for claim in claims if claim.mark == "not reproduced"}


def test_the_pooled_deviation_is_that_of_the_union():
    groups = np.random.default_rng(0).exponential(size=(6, 5))
    pooled = pooled_deviation(groups.mean(axis=1), groups.std(axis=1, ddof=1), 5)
    assert pooled == pytest.approx(groups.std(ddof=1))


def test_only_three_deviations_of_table_5_disagree_with_the_other_tables():
    expected = {f"training-deviation-{method}" for method in ("vbkl", "dnvs", "rbf")}
    assert failures(arithmetic(quick=True).claims) == expected


def test_a_planted_misprint_is_found(monkeypatch):
    monkeypatch.setattr(printed, "PATHS", ((32, 16, 2, 8, 16), *printed.PATHS[1:]))
    assert {"median-paths", "vbkl-parameter-means"} <= failures(arithmetic(quick=True).claims)


def test_a_sampler_that_does_not_converge_is_noticed(monkeypatch):
    sample = approximation.sample_atoms
    monkeypatch.setattr(approximation, "sample_atoms", lambda F, M, seed: sample(F, 8, seed))
    assert failures(approximation.refinement(quick=True).claims) == {"sampling"}


def test_the_marks_follow_the_errors():
    def curves(factor):
        steps = np.array([-1, 0, 1])
        errors = {
            method: np.array([mean + spread * steps for mean, spread in cells])
            for method, cells in printed.ENERGY_ERRORS.items()
        }
        errors["VBKL"] *= factor
        counts = {"VBKL": np.ones((3, 1)), "DNVS": np.array(printed.PARAMETER_RATIOS)[:, None]}
        return protocol.Curves(printed.ENERGY_SIZES, errors, counts)

    assert not failures([*learning.table_4_claims(curves(1)), *learning.energy_claims(curves(1))])
    assert failures(learning.table_4_claims(curves(0.01))) >= {"error-vbkl-100", "error-vbkl-250"}
    assert failures(learning.energy_claims(curves(0.01))) >= {"energy-last-250", "wins-500"}


def test_the_split_is_disjoint_and_scaled_by_the_training_rows():
    table = np.arange(768.0)[:, None] * np.ones(9)
    split, order = (
        protocol.energy_split(table, 250, seed=3),
        np.random.default_rng(3).permutation(768),
    )
    assert split.test[1].tolist() == order[:154].tolist()
    assert split.validation[1].tolist() == order[154:268].tolist()
    assert split.train[1].tolist() == order[268:518].tolist()
    expected = (order[:154] - order[268:518].mean()) / order[268:518].std()
    assert split.standardised().test[0][:, 0] == pytest.approx(expected)
    assert split.standardised().test[1] == pytest.approx(expected)


def test_selection_goes_by_validation_error():
    split = protocol.teacher_split(50, seed=0).standardised()
    fits = [
        Fit(VBKLRegressor(n_fits=1, max_iter=50, random_state=0).fit(*rows))
        for rows in (split.train, split.validation)
    ]
    task = Task(split.train, split.validation, seed=0)
    assert select(lambda _: iter(fits), task) is fits[1]
    assert select(lambda _: iter(fits), replace(task, validation=split.train)) is fits[0]


def test_the_relu_network_learns_within_its_bounds():
    X = np.random.default_rng(0).normal(size=(200, 2))
    rows = X, np.abs(X[:, 0])
    network = fit_dnvs(rows, rows, width=32, steps=400, seed=0)
    assert np.mean((network.predict(X) - rows[1]) ** 2) < 0.01
    assert max(np.abs(w).sum(axis=0).max() for w in network.weights[1:-1]) <= 1 + 1e-5


def test_automatic_differentiation_agrees_with_small_differences():
    random = np.random.default_rng(0)
    risk = Risk.at_a_random_model(random)
    direction = random.normal(size=risk.point.shape)
    assert risk.derivative(direction) == pytest.approx(risk.difference(direction, 1e-8), rel=1e-5)
    rounded = risk.in_precision(np.float32)
    assert rounded._risk(rounded.point, rounded.point).value.dtype == np.float32


@pytest.mark.parametrize(("n", "table_4"), [(100, 0.0517), (250, 0.0072), (500, 0.0048)])
def test_the_defaults_match_table_4_on_unscaled_inputs(real_table, n, table_4):
    split = protocol.energy_split(read_energy(real_table), n, seed=11)
    model = VBKLRegressor(random_state=0).fit(*split.train)
    assert (
        np.mean((model.predict(split.test[0]) - split.test[1]) ** 2)
        < table_4 * split.train[1].var()
    )
