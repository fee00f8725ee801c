"""The released bundle in a real kernel, from the first cell to the grade of its exported zip."""

import shutil
import threading
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.shipped import shipped_folders
from autograder.release.autograder_zip import grade_upload
from tests.release.shipped import each_template, released, solved

pytestmark = pytest.mark.slow


def run_all(path):
    """Run a notebook as JupyterLab does, and return each code cell's source and outputs."""
    notebook = nbformat.read(path, 4)
    done = threading.Event()

    def keep_saving():  # `grader.export` waits for the front end to save the notebook
        while not done.wait(0.1):
            path.touch()

    threading.Thread(target=keep_saving).start()
    try:
        NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    finally:
        done.set()
    return [(cell.source, cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]


def shown(outputs):
    return "".join(it.get("text") or it.get("data", {}).get("text/plain", "") for it in outputs)


def grade_export(folder, autograder, tmp_path):
    [exported] = folder.glob("*.zip")
    (tmp_path / "upload").mkdir(exist_ok=True)
    shutil.move(exported, tmp_path / "upload/export.zip")
    zipfile.ZipFile(autograder).extractall(tmp_path / "source")
    return grade_upload(tmp_path / "source", tmp_path / "upload", "student-01")[0]


@pytest.mark.parametrize("name", shipped_folders())
def test_a_blank_notebook_runs_and_earns_nothing(name, tmp_path):
    folder, _, autograder = released(tmp_path, name)
    for source, outputs in run_all(folder / f"{name}.ipynb"):
        assert not any(output.get("name") == "stderr" for output in outputs), source
        if source.startswith("grader.check"):
            assert shown(outputs).startswith("✗"), source
    grade = grade_export(folder, autograder, tmp_path)
    assert {question.status for question in grade.questions.values()} == {"missing"}
    assert grade.notes == ()


@each_template
def test_a_solved_notebook_passes_its_checks_and_earns_full_marks(master, lang, template, tmp_path):
    folder, _, autograder = released(tmp_path, master.parent, lang)
    # The work is saved under another name, beside the blank notebook.
    path = folder / "mine.ipynb"
    nbformat.write(nbformat.from_dict(solved(master, lang, folder / master.name)), path)
    for source, outputs in run_all(path):
        assert not any(output.get("name") == "stderr" for output in outputs), source
        if source.startswith("grader.check"):
            assert ("All test cases passed" if lang == "en" else "全部通过") in shown(outputs)
        elif "pyplot" in source:
            assert any("image/png" in output.get("data", {}) for output in outputs), source
        elif "proofcheck" in source:
            assert "✓" in shown(outputs) and not {"✗", "?"} & set(shown(outputs))
            assert any("一" <= letter <= "鿿" for letter in shown(outputs)) == (lang == "zh")
    grade = grade_export(folder, autograder, tmp_path)
    for name, question in grade.questions.items():
        written = question.outline.kind == "written"
        assert question.status == ("needs_review" if written else "correct"), name
