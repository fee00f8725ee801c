"""A released notebook ends with the export cell, whether or not its master has one."""

import json

from autograder.api import grade
from autograder.authoring.loading import load_assignment
from autograder.release.student_bundle import student_files
from autograder.release.student_tools import export_cell
from tests.authoring.scaffolded import own_assignment

PLOT = """
from autograder.authoring import written
why = written("why", title="Why?", rubric={"a": (1, "A")}, model_answer="So.", plot=True)
"""


def test_it_is_added_and_is_not_taken_for_an_answer(tmp_path):
    folder = own_assignment(tmp_path, "", PLOT)
    notebook = student_files(load_assignment(folder), "en")["own.ipynb"]
    assert "grader.export(" in json.loads(notebook)["cells"][-1]["source"][-1]
    (tmp_path / "blank.ipynb").write_bytes(notebook)
    results = grade(folder, tmp_path / "blank.ipynb").questions
    assert results["why"].status == results["sample_variance"].status


def test_it_is_not_added_twice_and_has_a_grader_to_call():
    assert export_cell(["grader.export(pdf=False)"]) is None
    assert export_cell([]).startswith("import selfcheck\ngrader = ")
