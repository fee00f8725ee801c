import csv
import io
import json

import pytest

from autograder.errors import UserError
from autograder.feedback.exports import export
from autograder.feedback.records import student_record
from autograder.gradebook import Course, Override, assess
from autograder.lms import Roster, RosterEntry
from autograder.results import Outline, QuestionOutline, QuestionResult, SubmissionResult
from tests.gradebook.sample import attempt, configure, grade, mark, record

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,hw (77)
    Points Possible,,,,,15
One,101,,,A,
Two,102,,,A,
Three,103,,,A,
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 101,One,Submitted,,15.00,Yes,-,-,
Participant 102,Two,Submitted,,15.00,Yes,-,-,
"""


@pytest.fixture
def course(tmp_path):
    with Course.open(tmp_path / "course") as course:
        roster = [RosterEntry(f"s{n}", f"=Name {n}", aliases=(f"10{n}",)) for n in (1, 2, 3)]
        course.students.set_roster(Roster(roster), "hw")
        grade(course, attempt("101", 10), attempt("102", 2.5, late=True))
        mark(course, "s1", items=("idea",), comment="Why is it pd?")
        yield course


def rows(exported):
    return list(csv.DictReader(io.StringIO(exported.text)))


def sheet(course, content):
    path = course.folder.parent / "sheet.csv"
    path.write_text(content)
    return path


def test_json_keeps_the_contract(course):
    marked, unmarked, missing = json.loads(export(course, "hw", "json").text)
    contract = ("student", "status", "message", "score", "max_score")
    assert [marked[key] for key in contract] == ["s1", "graded", "", 13, 15]
    essay = marked["questions"]["essay"]
    assert (essay["status"], essay["score"], essay["max_score"]) == ("reviewed", 3, 5)
    assert essay["feedback"].endswith("TA's comment: Why is it pd?")
    assert (unmarked["score"], unmarked["pending"]) == (2.5, ["essay"])
    assert unmarked["questions"]["essay"]["score"] is None
    assert unmarked["questions"]["code"] == {
        "status": "wrong",
        "score": 2.5,
        "max_score": 10,
        "mistakes": [],
        "feedback": "It is off.",
        "details": {"classes": {}},
    }
    assert (missing["status"], missing["score"]) == ("missing", None)
    assert missing["message"]


def test_even_a_missing_proof_has_a_first_invalid_step():
    outline = Outline("hw", "", (QuestionOutline("p", "proof", 5, ""),))
    result = SubmissionResult("graded", questions={"p": QuestionResult("missing", 0, 5)})
    details = student_record(assess(outline, result)).questions["p"].details
    assert details["first_invalid_step"] is None


def test_csv_leaves_unmarked_cells_empty_and_keeps_text_as_text(course):
    found = rows(export(course, "hw", "csv"))
    cells = [(row["score"], row["code"], row["essay"], row["pending"]) for row in found]
    assert cells == [("13", "10", "3", ""), ("2.5", "2.5", "", "essay"), ("", "", "", "")]
    assert found[0]["name"] == "'=Name 1"


@pytest.mark.parametrize(("form", "content"), [("canvas", CANVAS), ("moodle", MOODLE)])
def test_a_sheet_is_refused_while_totals_are_not_final(course, form, content):
    record(course, attempt("103"))
    with pytest.raises(UserError, match=r"s2 \(essay\), s3 \(not graded\).* review.* grade` again"):
        export(course, "hw", form, sheet=sheet(course, content))


def test_a_canvas_sheet_as_it_stands(course):
    record(course, attempt("103"))
    exported = export(course, "hw", "canvas", sheet=sheet(course, CANVAS), allow_unmarked=True)
    assert [row["hw (77)"] for row in rows(exported)] == ["15", "13", "2.5", ""]
    assert "not final" in exported.notes[0]


def test_a_moodle_sheet_has_the_penalty_and_short_comments(course):
    mark(course, "s2", override=Override(2.5, "Half there."))
    policy = "[assignments.hw]\ndeadline = 2020-01-01T12:00:00Z\nlate.percent_per_day = 20\n"
    configure(course, policy)
    with pytest.raises(UserError, match=r"s2 \(late, time unknown\)") as refusal:
        export(course, "hw", "moodle", sheet=sheet(course, MOODLE))
    assert f"[assignments.hw.submitted] in {course.folder / 'settings.toml'}" in str(refusal.value)
    assert "kernelgrade review" not in str(refusal.value)
    configure(course, policy + "submitted.s2 = 2020-01-01T13:00:00Z")
    found = rows(export(course, "hw", "moodle", sheet=sheet(course, MOODLE)))
    assert [row["Grade"] for row in found] == ["13", "4"]
    assert found[1]["Feedback comments"].split("<br>") == [
        "Score: 4/15",
        "Late by 1 day(s): 1 of 5 points (20%) were taken off.",
        "code: 2.5/10 It is off.",
        "essay: 2.5/5 A TA set this score: Half there.",
    ]
    chinese = rows(export(course, "hw", "moodle", sheet=sheet(course, MOODLE), lang="zh"))
    assert chinese[0]["Feedback comments"].startswith("得分：13/15")


def test_options_that_do_not_fit_the_format(course):
    with pytest.raises(UserError, match="--sheet"):
        export(course, "hw", "moodle")
    with pytest.raises(UserError, match="--sheet"):
        export(course, "hw", "csv", sheet=sheet(course, CANVAS))
