"""`new`, the pytest plugin and the notebook display."""

from latex2mathml.converter import convert

from verify import Claim, Positive, Result, sqrt


def test_a_new_folder_is_proved_and_passes_pytest(project):
    assert project.cli("new", "my paper").returncode == 0
    assert (project.root / "my paper/.github/workflows/verify.yml").exists()
    finished = project.python("-m", "pytest", "-v", "my paper")
    assert "my.lemma-1 PASSED" in finished.stdout
    assert "2 passed" in finished.stdout


def test_new_overwrites_nothing(project):
    (project.root / "README.md").write_text("mine")
    assert project.cli("new", ".").returncode == 2
    assert project.cli("new", "other", "--from", "no.such-id").returncode == 2
    assert [(p.name, p.read_text()) for p in project.root.iterdir()] == [("README.md", "mine")]


def test_a_copy_has_ids_of_its_own(project):
    assert project.cli("new", "copy", "--from", "bkl.lemma-12").returncode == 0
    _, _, results = project.run("copy::my.lemma-12", "bkl.lemma-12")
    assert results["my.lemma-12"]["verdict"] == results["bkl.lemma-12"]["verdict"] == "proved"


def test_a_copy_has_definitions_of_its_own(project):
    assert project.cli("new", "copy", "--from", "lemma.box-members").returncode == 0
    results = project.run("copy", "lemma.box-members")[2]
    assert {result["verdict"] for result in results.values()} == {"proved"}
    assert "definition.box" in results["lemma.box-members"]["rests_on"]
    assert "definition.my-box" in results["lemma.my-box-members"]["rests_on"]


def test_pytest_follows_the_baseline(project):
    project.write("a.py", project.square("my.known", 1))
    project.run(".", "--accept")
    project.write("b.py", project.square("my.new", 1))
    project.write("c.py", project.square("my.broken"), "def (:\n")
    out = project.python("-m", "pytest", "-v", "a.py", "b.py", "c.py").stdout
    for part in ("my.known PASSED", "my.new FAILED", "my.broken FAILED", "counterexample: x = "):
        assert part in out
    assert "Refuted, as the baseline records: my.known" in out


def test_the_plugin_leaves_other_projects_alone(project):
    (project.root / "tool.py").write_text("raise SystemExit(result('not ours'))\n")
    (project.root / "test_a.py").write_text(
        "import sys\n"
        "def test_a():\n"
        "    assert 'pytest_bkl_verify' in sys.modules and 'verify' not in sys.modules\n"
    )
    assert project.python("-m", "pytest").returncode == 0


def test_a_result_is_typeset_and_its_title_stays_text():
    def root(x: Positive) -> Claim:
        return Claim(holds=sqrt(x) > 0)

    latex = Result("my.root", r"$5 \input{x} <b>", root)._repr_latex_()
    assert "<msqrt>" in convert(latex.strip("$"))
    assert r"\input" not in latex
    assert "<b>" not in latex
