"""What `kernelgrade grade` keeps and prints, also when it is given the wrong path."""

import pytest

from autograder.authoring.loading import load_assignment
from autograder.cli.grade import run_grade
from autograder.errors import UserError
from autograder.gradebook import Course
from autograder.gradebook.staff_files import find_submissions
from autograder.results import QuestionResult, SubmissionResult
from tests.cli.running import in_process
from tests.lms.lms_sheets import MOODLE_GROUPS, MOODLE_GROUPS_GERMAN
from tests.lms.making import code, write

RIGHT = code("def rkhs_norm_squared(K, a): return a @ K @ a")
ELSE = code("def something_else(): return 1")


@pytest.fixture
def grade(tmp_path, capsys, monkeypatch):
    """Runs the command with a stand-in for the sandbox, which takes a second to start."""
    questions = dict.fromkeys(load_assignment("hw1").question_ids, QuestionResult("missing", 0, 5))
    questions["rkhs_norm_squared"] = QuestionResult("correct", 5, 5)
    result = SubmissionResult("graded", questions=questions)
    monkeypatch.setattr("autograder.gradebook.run.grade_task", lambda setup, task: result)

    def run(download, roster=None):
        run_grade("hw1", tmp_path / download, tmp_path / "course", roster, jobs=1)
        printed = capsys.readouterr()
        with Course.open(tmp_path / "course") as course:
            scores = {each.student.id: each.score for each in course.gradebook.grades("hw1")}
        return scores, printed.out + printed.err

    return run


def test_another_assignments_download_replaces_no_attempt(tmp_path, grade):
    write(tmp_path / "right", {"a_1_10_hw1.ipynb": RIGHT, "b_2_11_hw1.ipynb": RIGHT})
    wrong = {"a_1_20_hw2.ipynb": ELSE, "b_2_21_hw2.ipynb": b"", "c_3_22_hw2.ipynb": ELSE}
    write(tmp_path / "wrong", wrong)
    scores, printed = grade("wrong")
    assert scores == {"1": None, "2": None, "3": None}
    assert "Nothing has changed" not in printed
    right = {"1": 5, "2": 5, "3": None}
    assert grade("right")[0] == right
    scores, printed = grade("wrong")
    assert scores == right
    assert "the download of another assignment" in printed
    scores, printed = grade("wrong/a_1_20_hw2.ipynb")
    assert scores == right
    assert "another assignment was set aside" in printed


def test_real_work_among_wrong_notebooks_is_graded(tmp_path, grade):
    write(tmp_path / "class", {"s1.ipynb": ELSE, "s2.ipynb": ELSE, "s3.ipynb": b""})
    grade("class")
    write(tmp_path / "class", {"s3.ipynb": RIGHT, "s4.ipynb": ELSE})
    assert grade("class")[0] == {"s1": None, "s2": None, "s3": 5, "s4": None}


def test_the_cause_follows_the_file(tmp_path, grade):
    for content, cause in (b"", "empty"), (ELSE, "none of the questions"), (b"", "empty"):
        write(tmp_path / "class", {"s1.ipynb": content})
        assert cause in grade("class")[1]


def test_nothing_has_changed_only_if_nothing_has(tmp_path, grade):
    write(tmp_path, {"class/s1.ipynb": RIGHT, "roster.csv": "id,name\ns1,One\n"})
    roster = tmp_path / "roster.csv"
    printed = [grade("class", each)[1] for each in (None, None, roster, roster)]
    write(tmp_path, {"class/s1.ipynb": b""})
    printed.append(grade("class")[1])
    assert ["Nothing has changed" in each for each in printed] == [False, True, False, True, False]
    assert "1 score(s) moved" in printed[-1]


def test_every_notebook_that_is_not_graded_is_named(tmp_path, grade):
    others = ["s1/Untitled.ipynb", "late/s2.ipynb", "late/s3.ipynb"]
    write(tmp_path / "class", {"s1/hw1.ipynb": RIGHT} | dict.fromkeys(others, ELSE))
    scores, printed = grade("class")
    assert scores == {"s1": 5, "late": None}
    assert all(f"Not graded: {name}." in printed for name in others)
    assert "--layout" in printed


def test_a_large_class_gets_a_summary_and_a_file_with_every_name(tmp_path, grade):
    students = [f"student-{number:02}" for number in range(60)]
    write(tmp_path / "class", {f"{student}.ipynb": b"" for student in students})
    write(tmp_path / "class", {"s1/hw1.ipynb": RIGHT, "s1/Untitled.ipynb": ELSE})
    _, printed = grade("class")
    log = tmp_path / "course/hw1-grade.log"
    assert len(printed.splitlines()) < 15
    assert all(words in printed for words in ("60 unreadable", "empty", str(log)))
    listed = log.read_text(encoding="utf-8")
    assert all(name in listed for name in (*students, "Not graded: s1/Untitled.ipynb."))


def test_a_groups_work_leaves_the_participant_with_its_number(tmp_path, grade):
    write(
        tmp_path, {"class/Team A_12_assignsubmission_file/a.ipynb": RIGHT, "w.csv": MOODLE_GROUPS}
    )
    assert "For group work" in grade("class")[1]
    scores, printed = grade("class", tmp_path / "w.csv")
    assert scores == {"10": 5, "11": 5, "12": None, "13": None, "Team A_12": 5}
    assert "10 (Submitted for grading - 3 days late)" in printed
    assert grade("class")[0] == scores


@pytest.mark.parametrize(("folder", "partner"), [("Team A_12", 5), ("Student 10_10", None)])
def test_a_translated_column_is_of_groups_only_if_folders_have_its_names(
    tmp_path, grade, folder, partner
):
    notebook = f"class/{folder}_assignsubmission_file/a.ipynb"
    write(tmp_path, {notebook: RIGHT, "w.csv": MOODLE_GROUPS_GERMAN})
    assert grade("class", tmp_path / "w.csv")[0] == {"10": 5, "11": partner, "12": None, "13": None}


def test_our_own_files_are_no_students(tmp_path):
    ours = [
        *("course/settings.toml", "courses/old/gradebook.sqlite", "courses/old/secret"),
        *("release/hw1-student/hw1.ipynb", "release/hw1-autograder.zip", "venv/pyvenv.cfg"),
        *("pages/report.html", "pages/students/s1.html"),
    ]
    theirs = ["s2/hw1-student/hw1.ipynb", "s2/pyvenv.cfg"]
    write(tmp_path, dict.fromkeys([*ours, "s1.ipynb", *theirs], RIGHT))
    hw1, course = load_assignment("hw1"), tmp_path / "course"
    assert [each.student for (each,) in find_submissions(tmp_path, hw1, course)] == ["s1", "s2"]
    for path in ("course", "release", "release/hw1-autograder.zip", "pages", "venv"):
        with pytest.raises(UserError, match="submissions"):
            find_submissions(tmp_path / path, hw1, course)


def test_a_student_made_by_mistake_is_dropped(tmp_path, grade):
    write(tmp_path, {"class/s1.pdf": "", "class/syllabus.pdf": ""})
    grade("class")
    assert in_process("drop", "hw1", "Syllabus", "--course", tmp_path / "course") == 0
    with Course.open(tmp_path / "course") as course:
        assert [student.id for student in course.gradebook.students("hw1")] == ["s1"]
