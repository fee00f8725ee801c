from dataclasses import replace

import pytest

from autograder.authoring.new import new_assignment
from autograder.authoring.shipped import shipped_folders
from autograder.errors import UserError
from autograder.gradebook.origins import assignment_folder, origin_of
from tests.gradebook.sample import OUTLINE

SHIPPED = shipped_folders()["hw1"]


@pytest.fixture
def own(tmp_path, monkeypatch):
    """An instructor's own `hw1`, in the working directory."""
    new_assignment(tmp_path / "mine/hw1")
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine/hw1"


def graded_with(course, origin):
    course.assignments.save(replace(OUTLINE, name="hw1"), origin, "")


def test_a_first_run_says_that_it_took_the_folder_here(own, tmp_path):
    folder, notice = assignment_folder("hw1", tmp_path / "course")
    assert (folder, "not the shipped" in notice) == (own, True)


@pytest.mark.parametrize(
    "origin", [origin_of(SHIPPED), "/venv/lib/autograder/shipped/assignments/hw1"]
)
def test_a_folder_here_does_not_displace_the_shipped_one(course, own, origin):
    graded_with(course, origin)
    folder, notice = assignment_folder("hw1", course.folder)
    assert (folder, "give ./hw1" in notice) == (SHIPPED, True)
    folder, notice = assignment_folder("./hw1", course.folder)
    assert (folder, "last graded" in notice) == (own, True)


def test_the_shipped_one_does_not_displace_a_folder(course, own, monkeypatch):
    graded_with(course, origin_of(own))
    assert assignment_folder("hw1", course.folder) == (own, "")
    monkeypatch.chdir(course.folder)
    assert assignment_folder("hw1", course.folder) == (own, "")
    own.rename(own.with_name("moved"))
    with pytest.raises(UserError, match="no longer there"):
        assignment_folder("hw1", course.folder)
