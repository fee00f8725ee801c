import json
from dataclasses import asdict

import pytest

from autograder.api import UserError, grade
from autograder.authoring.shipped import SHIPPED_ROOT
from tests.cli.running import in_process
from tests.lms.making import code, write, zipped

WRONG = code("def sample_variance(x):\n    return np.var(x)")


def test_a_result_has_the_fields_of_the_json_export(scaffold, tmp_path, capsys):
    notebook = write(tmp_path / "class", {"student-01.ipynb": WRONG}) / "student-01.ipynb"
    result = grade(scaffold, notebook)
    assert (result.student, result.score, result.max_score) == ("student-01", 5, 10)
    assert result.questions["sample_variance"].mistakes == ["divides_by_n"]

    in_process("grade", scaffold, notebook, "--course", tmp_path / "course")
    capsys.readouterr()
    in_process("export", "stats", "--format", "json", "--course", tmp_path / "course")
    (exported,) = json.loads(capsys.readouterr().out)
    ours = asdict(result)
    for record in exported, ours:
        assert "divides by n" in record["questions"]["sample_variance"].pop("feedback")
    assert ours == exported


def test_a_folder_is_one_student_and_unreadable_work_has_no_score(scaffold, tmp_path):
    files = {
        "work.ipynb": code("from mine import *"),
        "mine.py": "def sample_variance(x): return x.var(ddof=1)",
    }
    assert grade(str(scaffold), write(tmp_path / "student-01", files), seed=3).score == 10
    result = grade(scaffold, write(tmp_path, {"cut.ipynb": WRONG[:50]}) / "cut.ipynb")
    assert (result.status, result.score, result.questions) == ("unreadable", None, {})


@pytest.mark.parametrize("path", ["hw2", "hw2/hw2.ipynb"])
def test_another_assignments_notebook_is_not_a_zero(path):
    result = grade("hw1", SHIPPED_ROOT / "student_templates" / path)
    assert (result.status, result.score) == ("unreadable", None)
    assert "the questions of hw2" in result.message


def test_a_class_and_a_wrong_path_are_refused(scaffold, tmp_path):
    write(tmp_path, {"class.zip": zipped({"student-01.ipynb": WRONG, "student-02.ipynb": WRONG})})
    with pytest.raises(UserError, match="holds a class"):
        grade(scaffold, tmp_path / "class.zip")
    with pytest.raises(UserError, match="Check the path"):
        grade(scaffold, tmp_path / "absent.ipynb")
