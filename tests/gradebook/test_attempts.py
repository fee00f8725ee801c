from dataclasses import replace
from datetime import UTC, datetime

import pytest

from autograder.errors import UserError
from autograder.lms import Attempt, Roster, RosterEntry
from autograder.notebook.cells import Cell, Notebook
from autograder.text import text
from tests.gradebook.sample import FINGERPRINT, OUTLINE, attempt, grade, mark, record, totals

MONDAY, TUESDAY = datetime(2020, 3, 2, tzinfo=UTC), datetime(2020, 3, 3, tzinfo=UTC)


def test_an_attempt_comes_back_whole(course):
    notebook = Notebook((Cell("code", "λ = '核'\0"),), {"lib/helper.py": b"\xff\x00"})
    sent = replace(
        attempt("007", name="Zoë", email="z@example.org", submitted_at=MONDAY, late=True, order=4),
        notebook=notebook,
    )
    record(course, sent)
    assert course.attempts.counting("hw", "007") == sent


def test_equal_notebooks_keep_their_own_left_out_files(course):
    def leaving(student, *left_out):
        sent = attempt(student)
        return replace(sent, notebook=replace(sent.notebook, left_out=left_out))

    sent = [leaving("s1", "big.csv"), leaving("s2"), leaving("s3", "a.pdf"), leaving("s4", "b")]
    grade(course, *sent)
    course.students.drop("hw", ["s4"])
    assert [course.attempts.counting("hw", each.student) for each in sent[:3]] == sent[:3]
    assert grade(course, *sent[:3]) == []
    due = grade(course, leaving("s1"), leaving("s2", "big.csv"))
    assert [job.notebook.left_out for job in due] == [(), ("big.csv",)]


def test_a_file_name_that_is_not_unicode_is_kept(course):
    grade(course, attempt("s\udcff"), attempt("s\udcfe"))
    assert list(totals(course).values()) == [10, 10]


def test_a_huge_number_in_a_file_name_does_not_stop_the_batch(course):
    grade(course, attempt("s1", order=10**30))
    assert totals(course) == {"s1": 10}


def test_the_last_attempt_counts_and_the_others_are_kept(course):
    record(course)
    for _ in range(2):
        course.attempts.record("hw", [[attempt("s1", 9), attempt("s1", 4)]])
    assert len(grade(course)) == 1
    assert totals(course) == {"s1": 4}
    assert len(course.attempts.of("hw", "s1")) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [({"order": 5}, {"order": 12}), ({"submitted_at": MONDAY}, {"submitted_at": TUESDAY})],
)
def test_the_lms_order_wins_whichever_download_comes_first(course, old, new):
    grade(course, attempt("s1", 8, **new))
    assert record(course, attempt("s1", 3, **old)).older == ["s1"]
    assert totals(course) == {"s1": 8}


def test_an_old_download_does_not_bring_back_an_old_attempt(course):
    grade(course, attempt("s1", 3), place="week1.zip")
    grade(course, attempt("s1", 8), place="week2.zip")
    for place in ("week1.zip", "copy of week1.zip", "copy of week1.zip"):
        grade(course, attempt("s1", 3), place=place)
        assert totals(course) == {"s1": 8}


def test_a_file_changed_back_in_place_counts_again(course):
    grade(course, attempt("s1", 3))
    grade(course, attempt("s1", 8))
    assert grade(course, attempt("s1", 3)) == []
    assert totals(course) == {"s1": 3}


def test_a_student_absent_from_a_later_download_keeps_the_grade(course):
    grade(course, attempt("s1", 3))
    grade(course, attempt("s2", 8))
    assert totals(course) == {"s1": 3, "s2": 8}


def test_staff_can_choose_an_earlier_attempt_until_a_new_one_comes(course):
    broken = Attempt("s1", "s1.pdf", "unreadable", "bytes", message=text("Only a PDF."))
    grade(course, attempt("s1", 7))
    grade(course, broken)
    found = course.gradebook.grade("hw", "s1")
    assert (found.status, found.score, str(found.message)) == ("unreadable", None, "Only a PDF.")
    course.attempts.choose("hw", "s1", course.attempts.of("hw", "s1")[1].id, "ta-1")
    grade(course, broken)
    assert totals(course) == {"s1": 7}
    grade(course, attempt("s1", 9))
    assert totals(course) == {"s1": 9}


def test_a_classmates_attempt_cannot_be_chosen(course):
    grade(course, attempt("s1"), attempt("s2"))
    with pytest.raises(UserError, match="not this student's"):
        course.attempts.choose("hw", "s1", course.attempts.of("hw", "s2")[0].id, "ta-1")


def test_the_roster_is_remembered_and_nobody_is_lost(course):
    course.students.set_roster(Roster((RosterEntry("s1", "One"), RosterEntry("s2", "Two"))), "hw")
    grade(course, attempt("S1"), attempt("visitor", 4))
    found = [(g.student.id, g.status, g.score) for g in course.gradebook.grades("hw")]
    assert found == [("s1", "graded", 10), ("s2", "missing", None), ("visitor", "graded", 4)]
    assert course.gradebook.warnings("hw") == ["Graded, but not on the roster: visitor."]


def test_marks_follow_their_work_when_the_roster_is_corrected(course):
    grade(course, attempt("101", 1), attempt("102", 2))
    mark(course, "101", items=("idea",))
    for first, second in ("ab", "ba"):
        entries = RosterEntry(first, aliases=("101",)), RosterEntry(second, aliases=("102",))
        course.students.set_roster(Roster(entries), "hw")
        assert totals(course) == {first: 4, second: 2}
    assert grade(course) == []
    assert course.gradebook.grade("hw", "101").student.id == "b"


def test_namesakes_stay_two_people(course):
    course.students.set_roster(Roster((RosterEntry("s1", "Same Name"),)), "hw")
    grade(course, attempt("101", 1, name="Same Name"), attempt("102", 2, name="Same Name"))
    assert totals(course) == {"101": 1, "102": 2, "s1": None}


def test_two_spellings_of_one_id_are_one_student(course):
    course.students.set_roster(Roster((RosterEntry("s1", email="one@example.org"),)), "hw")
    grade(course, attempt("s1", 1))
    mark(course, "s1", items=("idea",))
    grade(course, attempt("one@example.org", 2))
    assert totals(course) == {"s1": 5}


def test_a_name_that_fits_two_students_lists_them(course):
    record(course, attempt("s1", email="pair@example.edu"), attempt("s2", email="pair@example.edu"))
    with pytest.raises(UserError, match="several students: s1, s2"):
        course.gradebook.grade("hw", "pair@example.edu")


def test_unknown_names_are_refused(course):
    grade(course, attempt("s1"))
    with pytest.raises(UserError, match="it has: hw"):
        course.gradebook.grades("hw9")
    with pytest.raises(UserError, match="no student"):
        course.gradebook.grade("hw", "s9")


def misfit(student, **details):
    message = text("The wrong assignment.")
    return Attempt(
        student, "a", "unreadable", "x", message=message, wrong_assignment=True, **details
    )


@pytest.mark.parametrize(("ours", "theirs"), [({"order": 1}, {"order": 2}), ({}, {})])
def test_another_assignments_notebook_never_displaces_an_attempt(course, ours, theirs):
    grade(course, attempt("s1", 7, **ours))
    passed_over = record(course, misfit("s1", **theirs), misfit("s2", **theirs))
    assert passed_over.wrong_assignment == ["s1"]
    assert course.gradebook.grade("hw", "s2").status == "unreadable"
    grade(course, attempt("s2", 8, **ours))
    course.attempts.record("hw", [[attempt("s3", 9, **ours), misfit("s3", **theirs)]])
    grade(course)
    assert totals(course) == {"s1": 7, "s2": 8, "s3": 9}


def test_nor_does_it_under_another_spelling_of_the_id(course):
    course.students.set_roster(Roster((RosterEntry("s1"),)), "hw")
    grade(course, attempt("s1", 7), misfit("S1"))
    assert totals(course) == {"s1": 7}


def test_each_assignment_keeps_its_own_roster(course):
    def start(name):
        course.assignments.save(replace(OUTLINE, name=name), name, FINGERPRINT)
        course.attempts.record(name, [[attempt("201")]])

    start("unlisted")
    course.students.set_roster(Roster((RosterEntry("101", "One", "a@example.org"),)), "hw")
    grade(course, attempt("101"))
    before = course.gradebook.last_graded("hw")
    course.students.set_roster(Roster((RosterEntry("201", "One"), RosterEntry("202"))), "second")
    for name in ("second", "third", "unlisted"):
        start(name)
    grade(course, attempt("101"))
    assert course.gradebook.last_graded("hw") == before
    assert list(totals(course, "second")) == list(totals(course, "third")) == ["201", "202"]
    assert list(totals(course, "unlisted")) == ["201"]


def test_a_name_that_the_roster_gives_another_id_is_pointed_out(course):
    names = {"11": "Wang Wu", "12": "Li Na", "13": "Li Na", "14": "Zhao Liu"}
    course.students.set_roster(Roster(RosterEntry(*each) for each in names.items()), "hw")
    sent = {"11": "lina", "12": "wangwu", "13": "nali", "14": "nickname"}
    grade(course, *(attempt(key, name=name) for key, name in sent.items()))
    (warning,) = course.gradebook.warnings("hw")
    assert warning.endswith(
        ": lina is graded as 11 (Wang Wu) and not as 12, "
        "wangwu is graded as 12 (Li Na) and not as 11."
    )


def test_dropping_students_loses_no_marks_by_accident(course):
    grade(course, attempt("s1"), attempt("slip"), attempt("marked", 2))
    mark(course, "marked", items=("idea",))
    with pytest.raises(UserError, match="--with-marks"):
        course.students.drop("hw", ["slip", "marked"])
    assert totals(course) == {"s1": 10, "slip": 10, "marked": 5}
    course.students.drop("hw", ["slip", "marked"], with_marks=True)
    assert totals(course) == {"s1": 10}
    assert course.attempts.counting("hw", "s1").notebook == attempt("s1").notebook
    grade(course, attempt("marked", 2))
    assert totals(course) == {"s1": 10, "marked": 2}
