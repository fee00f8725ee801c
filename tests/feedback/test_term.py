import json
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.feedback.exports import export
from autograder.feedback.term import term
from autograder.gradebook.exceptions import Grant
from autograder.lms import Roster, RosterEntry
from autograder.results import SubmissionResult
from tests.gradebook.sample import OUTLINE, attempt, configure, judge

# The names are not in the order of the deadlines.
SETTINGS = """
timezone = "Europe/Paris"
slip_days = 3
[assignments.z]
deadline = 2020-01-10 20:00:00
late.percent_per_day = 10
[assignments.a]
deadline = 2020-02-10 20:00:00
late.percent_per_day = 10
"""


def assign(course, name, *attempts, roster=()):
    course.assignments.save(replace(OUTLINE, name=name, questions=OUTLINE.questions[:1]), name, "f")
    if roster:
        course.students.set_roster(Roster(RosterEntry(*each) for each in roster), name)
    course.attempts.record(name, ([each] for each in attempts))
    for job in list(course.results.stale(name, "f")):
        course.results.save(job, SubmissionResult("graded", questions=judge(job.notebook)))


def at(student, day):
    return attempt(student, submitted_at=datetime.fromisoformat(f"2020-{day}T12:00Z"))


def from_moodle(number, code, name=""):
    source = f"{name}_{number}_assignsubmission_file/hw.ipynb"
    return replace(attempt(number, code, name=name), source=source)


def rows(course):
    return {row["student"]: row for row in json.loads(term(course, "json").text)}


def test_slip_days_go_in_deadline_order_and_not_on_excused_work(course):
    assign(course, "z", at("s1", "01-12"), at("s2", "01-12"), at("s3", "01-01"))
    assign(course, "a", at("s1", "02-12"), at("s2", "02-12"), at("=s4", "02-01"))
    configure(course, SETTINGS)
    work = course.gradebook.grade("z", "s2").work
    course.exceptions.grant("z", "s2", Grant("excuse", "Ill.", "ta-1", work=work), 10)
    assert term(course, "csv").text.splitlines() == [
        "student,name,email,z,a,score,max_score,slip_days_used,slip_days_left,not_final",
        "'=s4,,,,10,10,20,0,3,z: not in its class",
        "s1,,,10,9,19,20,3,0,",
        "s2,,,EX,10,10,10,2,1,",
        "s3,,,10,,10,20,0,3,a: not in its class",
    ]
    exported = json.loads(export(course, "a", "json").text)[1]
    assert [exported[key] for key in ("score", "late_days", "slip_days")] == [9, 2, 1]


def test_an_unknown_time_leaves_later_late_work_open(course):
    assign(course, "z", attempt("s1", late=True, order=1))
    assign(course, "a", at("s1", "02-12"))
    configure(course, SETTINGS)
    assert rows(course)["s1"]["assignments"]["a"]["not_final"] == ["late, time unknown"]


@pytest.mark.parametrize("has_worksheets", [True, False])
def test_moodles_numbers_never_join(course, has_worksheets):
    for name, numbers in {"a": "12", "b": "21"}.items():
        people = list(zip(numbers, ("One", "Two"), (3, 5), strict=True))
        roster = [(n, who, f"{who}@example.org") for n, who, _ in people if has_worksheets]
        assign(course, name, *(from_moodle(n, code, who) for n, who, code in people), roster=roster)
    assert {row["name"]: row["score"] for row in rows(course).values()} == {"One": 6, "Two": 10}


def test_ids_join_through_aliases_and_names_alone_do_not(course):
    first = [("11", "Same Name", "", ("s1",)), ("12", "Same Name", "", ("11",)), ("13", "Third")]
    assign(course, "a", attempt("11", 1), attempt("12", 2), roster=first)
    second = [("s1", "Same Name"), ("12", "Same Name"), ("99", "Third")]
    assign(course, "b", attempt("s1", 3), attempt("12", 5), roster=second)
    found = {student: (row["score"], row["final"]) for student, row in rows(course).items()}
    assert found == {"11": (4, True), "12": (7, True), "13": (0, False), "99": (0, False)}
    assert term(course, "csv").notes[-1].endswith(": 13, 99.")


def test_work_that_is_unreadable_or_not_due_is_not_final(course):
    broken = replace(attempt("s1"), status="unreadable", notebook=None)
    assign(course, "a", broken, roster=[("s1",), ("s2",)])
    configure(course, "assignments.a.deadline = 2999-01-01 00:00:00Z")
    causes = [row["assignments"]["a"]["not_final"] for row in rows(course).values()]
    assert causes == [["unreadable"], ["not due yet"]]
