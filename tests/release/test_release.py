"""The released files, and the autograder zip under `otter run` and in Gradescope's layout."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

from autograder.api import grade
from autograder.errors import UserError
from autograder.release import gradescope, versions
from autograder.release.student_tools import export_cell
from autograder.release.template import read_files
from solutions import hw1
from tests.release.shipped import ROOT, read_notebook, released, solved

FORGOT_N = "def ridge_alpha(K, y, lam): return np.linalg.solve(K + lam * np.eye(len(y)), y)"


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    return released(tmp_path_factory.mktemp("released"), is_checked=True)


@pytest.fixture
def root(paths, tmp_path):
    """A copy of Gradescope's `/autograder`, with nothing submitted yet."""
    root = tmp_path / "autograder"
    zipfile.ZipFile(paths[2]).extractall(root / "source")
    (root / "submission").mkdir()
    (root / "results").mkdir()
    users = [{"email": "student-01@example.org", "id": 1, "name": "student-01"}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))
    return root


def notebook(*extra):
    """The solved notebook, with more code cells at its end."""
    content = solved(
        ROOT / "assignments/hw1/hw1.ipynb", "en", ROOT / "student_templates/hw1/hw1.ipynb"
    )
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content["cells"] += [{**blank, "source": source} for source in extra]
    return json.dumps(content)


def snooping(pattern):
    """A cell that loses `predict` its marks if it finds and reads a file that matches."""
    return f"""
import glob
for path in glob.glob({str(pattern)!r}):
    open(path).close()
    predict = None
"""


def run(*command, cwd, **environment):
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )


def scores(results):
    return {test["name"]: test.get("score") for test in results["tests"]}


def on_gradescope(root, **options):
    code = gradescope.main(str(root), "after_published", **options)
    return code, json.loads((root / "results/results.json").read_bytes())


def test_the_bundle_holds_what_students_need_and_nothing_secret(paths):
    folder, bundle, autograder = paths
    files = read_files(folder)
    with zipfile.ZipFile(bundle) as archive:
        assert {n.removeprefix("hw1/"): archive.read(n) for n in archive.namelist()} == files
    tops = {name.partition("/")[0] for name in files}
    assert tops == {
        "README.md",
        "requirements.txt",
        "check_versions.py",
        "hw1.ipynb",
        "selfcheck",
        "proofcheck",
    }
    secret = zipfile.ZipFile(autograder).read("course/secret")
    for content in files.values():
        assert secret not in content and hw1.ex72_proof.strip().encode() not in content
        assert b"import autograder" not in content and b"from autograder" not in content
    assert b"| `ridge_alpha` | 15 |" in files["README.md"]
    assert autograder.stat().st_mode & 0o077 == 0


def test_the_zip_carries_the_grader_but_no_other_assignment(paths):
    archive = zipfile.ZipFile(paths[2])
    [wheel] = [name for name in archive.namelist() if name.endswith(".whl")]
    names = zipfile.ZipFile(io.BytesIO(archive.read(wheel))).namelist()
    assert "autograder/release/gradescope.py" in names
    assert not any("hw2" in name or "shipped/" in name for name in names + archive.namelist())
    assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111


def test_everything_asks_for_the_versions_of_the_grader(paths):
    pin, python = f"numpy=={np.__version__}", "{}.{}".format(*sys.version_info)
    archive, readme = zipfile.ZipFile(paths[2]), (paths[0] / "README.md").read_text()
    assert pin in (paths[0] / "requirements.txt").read_text().split()
    assert pin in readme.split() and f"Python {python}" in readme
    assert pin in archive.read("constraints.txt").decode().split()
    assert archive.read("python-version").decode() == python


def test_the_first_cell_speaks_only_of_versions_that_differ(paths, tmp_path, monkeypatch, capsys):
    def run_first_cell(folder):
        monkeypatch.chdir(folder)
        exec(read_notebook(paths[0] / "hw1.ipynb")["cells"][0]["source"], names := {})
        assert list(names) == ["__builtins__"]
        return capsys.readouterr().out.splitlines()

    assert run_first_cell(paths[0]) == []
    row = f"  numpy: you have 1.26.4, the grader has {np.__version__}"
    monkeypatch.setattr(np, "__version__", "1.26.4")
    assert run_first_cell(paths[0])[1:] == [row]
    assert run_first_cell(tmp_path) == []


def test_the_staff_are_told_of_versions_that_changed_since_the_release(paths, monkeypatch):
    course = paths[0].parents[1] / "course"
    assert versions.changes_since_release(course, "hw1") == []
    released_with = versions.PYTHON
    monkeypatch.setattr(versions, "PYTHON", "4.0")
    [warning] = versions.changes_since_release(course, "hw1")
    assert f"has Python 4.0 (released with {released_with})." in warning
    assert versions.changes_since_release(course, "hw2") == []


@pytest.fixture
def no_bundle(monkeypatch):
    """Spares a test the seconds of `otter assign`."""
    monkeypatch.setattr("autograder.release.build.student_files", lambda *_: {"a.ipynb": b""})


def test_nothing_is_released_if_a_public_check_rejects_the_reference(scaffold, tmp_path, no_bundle):
    master = scaffold / "stats.ipynb"
    master.write_text(master.read_text().replace("isclose(value, 7)", "isclose(value, 8)"))
    with pytest.raises(UserError, match=r"sample_variance: .*the estimate is 7"):
        released(tmp_path, scaffold, is_checked=True)
    assert not (tmp_path / "release").exists()


def test_a_folder_that_cannot_be_written_is_named(tmp_path, no_bundle):
    (tmp_path / "release").touch()
    with pytest.raises(UserError, match=r"Cannot write .*release"):
        released(tmp_path)


def test_otter_run_gives_the_scores_of_grade_and_runs_nothing_itself(paths, tmp_path):
    class Log:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    with zipfile.ZipFile(tmp_path / "student-01.zip", "w") as export:
        secret = tmp_path / "*/autograder/source/course/secret"
        export.writestr("hw1.ipynb", notebook(FORGOT_N, touch, snooping(secret)))
        export.writestr(".OTTER_LOG", pickle.dumps(Log()))
        export.writestr("ipykernel_launcher.py", touch)
    otter = [sys.executable, "-m", "otter", "run", "-a", paths[2], "student-01.zip"]
    ran = run(*otter, cwd=tmp_path, TMPDIR=str(tmp_path))
    assert ran.returncode == 0, ran.stderr
    assert not (tmp_path / "ran").exists()
    results = json.loads((tmp_path / "results.json").read_bytes())

    graded = grade("hw1", tmp_path / "student-01.zip").questions
    assert scores(results) == {name: it.score or 0 for name, it in graded.items()}
    assert 0 < scores(results)["ridge_alpha"] < 15 and scores(results)["predict"] == 5
    assert results["tests"][-1]["max_score"] == 0 and "ex72_writeup" in results["output"]


@pytest.mark.slow
def test_otter_run_writes_no_score_for_work_that_it_did_not_grade(paths, tmp_path):
    (tmp_path / "hw1.ipynb").write_text(notebook())
    shutil.copy(paths[2], tmp_path / "broken.zip")
    with zipfile.ZipFile(tmp_path / "broken.zip", "a") as broken:
        broken.writestr("assignments/hw1/zh/broken.toml", "not toml")
    ran = run(sys.executable, "-m", "otter", "run", "-a", "broken.zip", "hw1.ipynb", cwd=tmp_path)
    assert ran.returncode and "broken.toml" in ran.stderr
    assert not (tmp_path / "results.json").exists()


@pytest.mark.parametrize("isolation", ["landlock", "user"])
def test_run_autograder(root, isolation):
    if isolation == "user" and os.geteuid() != 0:
        pytest.skip("only root can run a submission as another user")
    # As on Gradescope, where anybody can enter `/autograder`.
    with tempfile.TemporaryDirectory(dir="/tmp") as top:
        Path(top).chmod(0o755)
        root = Path(shutil.move(root, top))
        Path(top, "opt/kernelgrade").mkdir(parents=True)
        Path(top, "opt/kernelgrade/venv").symlink_to(sys.prefix)
        private = ["source/solutions/hw1.py", "source/course/secret", "submission_metadata.json"]
        cells = [snooping(root / name) for name in private]
        (root / "submission/hw1.ipynb").write_text(notebook(FORGOT_N, *cells))
        script = root / "source/run_autograder"
        ran = run("bash", script, cwd=root, KERNELGRADE_ROOT=top, KERNELGRADE_ISOLATION=isolation)
        assert ran.returncode == 0, ran.stderr
        results = json.loads((root / "results/results.json").read_bytes())
    tests = {test["name"]: test for test in results["tests"]}
    assert tests["predict"]["score"] == 5
    assert results["score"] == 75 + tests["ridge_alpha"]["score"] < 90
    assert "Try this in your notebook" in tests["ridge_alpha"]["output"]
    assert not {"score", "max_score"} & tests["ex72_writeup"].keys()
    assert "`ex72_writeup` waits for a TA" in results["output"]
    assert {test["visibility"] for test in tests.values()} == {"after_published"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no files"),
        ({"hw1.pdf": "%PDF"}, "only a PDF"),
        ({"hw1.ipynb": '{"cells": ['}, "hw1.ipynb"),
        ({"a.ipynb": notebook("a = 1"), "b.ipynb": notebook("b = 1")}, "More than one"),
        ({"hw1.ipynb": (ROOT / "student_templates/hw2/hw2.ipynb").read_text()}, "questions of hw2"),
    ],
    ids=["empty", "pdf", "cut off", "two", "another assignment"],
)
def test_a_broken_upload_is_explained_at_once(root, files, words):
    for name, content in files.items():
        (root / "submission" / name).write_text(content)
    code, results = on_gradescope(root)
    assert (code, results["visibility"]) == (0, "visible")
    assert words in results["output"] and "submit again" in results["output"]


def test_the_receipt_names_missing_answers_in_the_language_of_the_release(root):
    manifest = root / "source/kernelgrade.json"
    manifest.write_text(manifest.read_text().replace('"en"', '"zh"'))
    shutil.copy(ROOT / "student_templates/hw1/zh/hw1.ipynb", root / "submission")
    _, results = on_gradescope(root)
    assert "已成功读取" in results["output"] and "ridge_alpha" in results["output"]


@pytest.mark.parametrize(
    ("file", "addition", "words"),
    [
        ("assignments/hw1/questions.py", "1 / 0", "not been graded yet"),
        ("solutions/hw1.py", "gram.__code__ = (lambda k, X, Z: 1 / 0).__code__", "not your fault"),
    ],
    ids=["loading", "one question"],
)
def test_a_fault_of_the_grader_is_no_zero(root, capsys, file, addition, words):
    (root / "submission/hw1.ipynb").write_text(notebook())
    with (root / "source" / file).open("a") as broken:
        broken.write(f"\n{addition}\n")
    code, results = on_gradescope(root)
    assert code == 1 and "score" not in results
    [test] = results["tests"]
    assert (test["score"], test["max_score"], test["visibility"]) == (0, 0, "after_published")
    assert "not a zero" in test["name"]
    assert words in results["output"]
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_the_memory_limit_fits_the_container_and_the_cell_for_colab_costs_nothing(paths, root):
    colab = (paths[0] / "README.md").read_text().split("```python\n")[1].split("```")[0]
    greedy = (
        "def rkhs_norm_squared(K, alpha): np.empty(600 * 2**20, 'u1'); return alpha @ K @ alpha"
    )
    (root / "submission/hw1.ipynb").write_text(notebook(colab, greedy))
    assert on_gradescope(root)[1]["score"] < 90
    assert on_gradescope(root, container_mb="2048")[1]["score"] == 90


def test_nothing_runs_unconfined_unless_that_was_asked_for(root, monkeypatch, capsys):
    monkeypatch.setattr("autograder.release.autograder_zip.available_isolation", lambda: "none")
    monkeypatch.delenv("KERNELGRADE_ISOLATION", raising=False)
    assert on_gradescope(root)[0] == 1
    assert "cannot sandbox" in capsys.readouterr().err


def test_an_instructors_own_assignment_is_released_and_graded(root, scaffold, tmp_path):
    (scaffold / "questions.py").write_text(
        "from autograder.authoring import written\n"
        'why = written("why", title="Why?", rubric={"a": (1, "A")}, model_answer="So.", plot=True)'
    )
    folder, _, autograder = released(tmp_path, scaffold)
    assert not (folder / "proofcheck").exists()
    assert "sample_variance" not in (folder / "stats.ipynb").read_text()
    last_cell = read_notebook(folder / "stats.ipynb")["cells"][-1]["source"]
    assert "grader.export(" in last_cell

    shutil.rmtree(scaffold)
    shutil.rmtree(root / "source")
    zipfile.ZipFile(autograder).extractall(root / "source")
    shutil.copy(folder / "stats.ipynb", root / "submission")
    code, results = on_gradescope(root)
    assert (code, scores(results)) == (0, {"why": 0})  # the export cell is not taken for an answer


def test_the_export_cell_is_not_added_twice_and_has_a_grader_to_call():
    assert export_cell(["grader.export(pdf=False)"]) is None
    assert export_cell([]).startswith("import selfcheck\ngrader = ")
