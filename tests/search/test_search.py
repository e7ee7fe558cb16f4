"""The search finds planted errors, and only those."""

import json
import math
import signal
import subprocess
import sys
import time
from fractions import Fraction

import pytest

from verify.language import loading
from verify.run import replay
from verify.search.attack import Effort, attack
from verify.search.planning import Planner
from verify.search.rounds import Haul, explore
from verify.search.variants import Variation
from verify.system.errors import UsageError


def counted(result, variation=None, seed=0, rounds=12, cases=200):
    """A search bounded by counts, so that load cannot change it."""
    variation = variation or Variation()
    goal = variation.apply(result.goal)
    haul, planner = Haul(), Planner(goal, seed)
    while planner.rounds < rounds and not haul.simplest:
        job = planner.next(haul, cases, math.inf)
        found = explore(goal, variation, job.round)
        planner.learn(job, found)
        haul.add(found)
    return haul


@pytest.mark.parametrize("id", ["vbkl.lemma-30", "vbkl.lemma-26", "bkl.lemma-13"])
def test_sharp_bounds_fall_to_a_millionth_and_no_sooner(target, id):
    result = loading.find(id)
    tightened = counted(result, Variation(scale="0.999999"), cases=60)
    assert replay.check(tightened.simplest.certificate).valid
    assert replay.check(tightened.worst.certificate).valid
    printed = counted(result, Variation(scale="1"), rounds=2, cases=60)
    assert printed.simplest is None
    assert printed.extremiser.ratio == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_climbing_finds_a_narrow_peak_beside_a_tight_bound(specimen, seed):
    assert counted(specimen("peak"), seed=seed, rounds=30).simplest.part == "peak"


def test_sampling_alone_misses_that_peak(specimen):
    assert attack(specimen("peak").goal, Effort(50, 500)).failure is None


def test_sizes_grow_until_a_claim_fails(specimen):
    haul = counted(specimen("long"), rounds=30)
    assert int(haul.simplest.witness["n"]) > 12
    assert haul.simplest.complexity <= haul.worst.complexity
    assert haul.worst.ratio >= haul.simplest.ratio > 1


def test_a_run_shrinks_its_counterexample_whatever_the_seed(specimen):
    found = [attack(specimen("false").goal, Effort(20, 50, 0, 60), seed) for seed in range(3)]
    assert len({str(evidence.failure.witness) for evidence in found}) == 1
    assert Fraction(found[0].failure.witness["x"]) in (3, 4)


def test_a_stored_counterexample_stays_as_written(specimen):
    evidence = attack(specimen("false").goal, Effort(5, 5), 0, [{"x": "1234/7"}])
    assert evidence.failure.witness == {"x": "1234/7"}


def test_the_climb_of_a_run_gets_tighter(specimen):
    goal = Variation(claim="a(1) * (3/5 - a(1)) * 97 / (1 + a(1)) <= 100").apply(
        specimen("peak").goal
    )
    plain, climbed = (attack(goal, Effort(4, 0, 0, n)).tightest.ratio for n in (0, 40))
    assert climbed > plain


def trend(haul, size):
    return next(t for t in haul.trends() if t.size == size)


def test_growth_tells_an_unbounded_ratio_from_a_bounded_one(specimen):
    unbounded = counted(specimen("unbounded"), rounds=1, cases=500)
    assert trend(unbounded, "n").growing
    assert trend(unbounded, "n").exponent == pytest.approx(0.5, abs=0.2)
    assert unbounded.simplest is None
    assert not trend(counted(specimen("bounded"), rounds=8, cases=30), "n").growing


@pytest.mark.parametrize(
    ("name", "variation", "false"),
    [
        ("cube", Variation(drop=("small",)), True),
        ("means", Variation(drop=("signs",)), False),
        ("false", Variation(where=("x <= 2",)), False),
        ("false", Variation(where=("x <= 2",), drop=("x",)), True),
        ("false", Variation(scale="2", where=("x <= 4",)), False),
        ("false", Variation(where=("x == 2 + 1/10^30",)), True),
        ("cauchy", Variation(claim="a(1)^2 <= a(2)^2"), True),
        ("cauchy", Variation(set=("n=3",), scale="0.999"), True),
        ("long", Variation(set=("n=12",)), False),
        ("long", Variation(set=("n=13",)), True),
        ("bounded", Variation(set=("C=1.5",)), True),
        ("bounded", Variation(explicit=True), False),
    ],
)
def test_variants(specimen, name, variation, false):
    haul = counted(specimen(name), variation, rounds=2)
    assert haul.cases
    assert bool(haul.simplest) is false
    assert not false or replay.check(haul.simplest.certificate).valid


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("bounded", ["--scale", "0.5"], "unspecified"),
        ("sorts", ["--scale", "0.5"], "no bound"),
        *(("cube", ["--scale", s], "positive") for s in ("0", "-1", "nan", "1/0", "", "1e9999")),
        ("cube", ["--drop", "large"], "'small'"),
        ("cube", ["--where", "y > 0"], "y is no variable"),
        ("cube", ["--where", "x + 1"], "not a statement"),
        ("cube", ["--claim", "x <"], "column"),
        ("cube", ["--set", "x"], "NAME=VALUE"),
        ("cauchy", ["--set", "n=1/2"], "integer"),
        ("cube", ["--budget", "nan"], "--budget"),
        ("cube", ["--state", "."], "folder"),
    ],
)
def test_bad_usage_names_its_cause(cli, target, name, options, cause):
    with pytest.raises(UsageError, match=cause):
        cli("search", target(name), *options)


def test_the_command_refutes_and_writes_a_certificate(cli, target, tmp_path):
    path = tmp_path / "found.json"
    status, (found,) = cli("search", target("means"), "--scale", "0.999", "--certificate", path)
    assert (status, found["verdict"], found["id"]) == (1, "refuted", "specimen.means[scale=0.999]")
    assert json.loads(path.read_text()) == found["certificate"]
    assert cli("replay", path)[0] == 0


def test_numbers_alone_get_the_scalar_search(cli, target):
    status, (found,) = cli("search", target("bounded"), "--set", "C=2 - 1/10^13", "--budget", 60)
    assert status == 1
    assert int(found["witness"]["n"]) > 10**13


def test_a_case_counts_once_across_rounds_and_resumes(cli, tmp_path):
    (source := tmp_path / "few_cases.py").write_text(
        "from verify import Claim, Integer, Real, between, result\n"
        "@result('few.cases', 'Five integers')\n"
        "def few(n: Integer, unused: Real):\n"
        "    return Claim(given={'small': between(-2, n, 2)}, holds=n * n <= 4)\n"
    )
    arguments = "search", f"{source}::few.cases", "--budget", 1, "--state", tmp_path / "state.json"
    assert [cli(*arguments)[1][0]["cases"] for _ in range(2)] == [5, 5]


def test_no_valid_case_is_no_success(cli, target):
    status, (found,) = cli("search", target("cube"), "--where", "x > 2", "--budget", 0.5)
    assert status == 3
    assert found["verdict"] in ("vacuous", "undecided")


def test_a_search_resumes_only_from_its_own_state(cli, target, tmp_path):
    path = tmp_path / "state.json"
    arguments = "search", target("cauchy"), "--budget", 1, "--state", path
    (status, (first,)), (_, (second,)) = cli(*arguments), cli(*arguments)
    assert (status, first["best_ratio"]) == (0, 1)
    assert second["cases"] > first["cases"] > 0
    assert second["seconds"] > first["seconds"]
    with pytest.raises(UsageError, match="it is a search of"):
        cli(*arguments, "--scale", "2")
    state = json.loads(path.read_text())
    state["haul"]["simplest"] = state["haul"]["tightest"]["0"]
    for content, cause in ((json.dumps(state), "does not replay"), ("notes", "not a saved")):
        path.write_text(content)
        with pytest.raises(UsageError, match=cause):
            cli(*arguments)
        assert path.read_text() == content


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_the_best_find(target, tmp_path):
    path = tmp_path / "state.json"
    options = ["--budget", "600", "--state", path, "--jobs", "1", "--json"]
    command = [sys.executable, "-m", "verify", "search", target("cauchy"), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while not path.exists() and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            (found,) = json.loads(process.communicate(timeout=60)[0])["results"]
        finally:
            process.kill()
    assert found["interrupted"] and process.returncode == 130
    assert found["best_ratio"] == 1
    assert json.loads(path.read_text())["haul"]["cases"] == found["cases"]


def test_the_same_work_runs_on_a_local_dask_cluster(cli, target):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        options = "--scale", "0.999", "--budget", 60, "--scheduler", cluster.scheduler_address
        status, (found,) = cli("search", target("cauchy"), *options)
        assert cluster.scheduler.n_tasks > 0
    assert status == 1
    assert replay.check(found["certificate"]).valid
