"""Files that a release wrote still open. They are never regenerated: a new schema adds a folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(params=sorted(Path(__file__).parent.glob("schema-*")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))


pytestmark = pytest.mark.usefixtures("stored")


def output_of(command):
    arguments = [sys.executable, "-m", "verify", *command.split(), "--json"]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def read(name):
    return json.loads(Path(name).read_bytes())


def holds_all_of(new, old):
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


def test_certificates_replay():
    assert [row["valid"] for row in output_of("replay certificates")["results"]] == [True] * 5


def test_a_report_opens_whole():
    rendered = output_of("report --from report.json --out again")
    assert holds_all_of(rendered, read("report.json"))


def test_a_baseline_still_passes_a_refuted_result():
    verdicts = {row["id"]: row["verdict"] for row in output_of("run own")["results"]}
    assert verdicts == {"stored.cube": "refuted", "stored.square": "proved"}


def test_a_search_resumes():
    """With too little time to find as many cases afresh."""
    stored = read("search-state.json")["haul"]
    command = "search vbkl.lemma-30 --budget 0.01 --jobs 1 --state search-state.json"
    (found,) = output_of(command)["results"]
    assert found["cases"] >= stored["cases"]
    assert found["best_ratio"] == stored["tightest"]["0"]["ratio"]


def test_a_claim_file_is_read():
    (row,) = output_of("check --file claims.toml")["results"]
    assert (row["id"], row["verdict"]) == ("square", "proved")
