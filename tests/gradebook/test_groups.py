from dataclasses import replace
from datetime import UTC, datetime

from autograder.gradebook import Override
from autograder.lms import Roster, RosterEntry
from tests.gradebook.sample import OUTLINE, attempt, configure, grade, mark, record, totals


def enrol(course, **groups):
    record(course)
    course.students.set_roster(Roster(RosterEntry(s, group=g) for s, g in groups.items()), "hw")


def on(day):
    return datetime(2020, 3, day, tzinfo=UTC)


def test_a_group_is_graded_and_marked_once(course):
    enrol(course, a="G", b="G", c="", d="H")
    assert len(grade(course, attempt("b", 7), attempt("c", 5))) == 2
    mark(course, "a", items=("idea",))
    assert totals(course) == {"a": 10, "b": 10, "c": 5, "d": None}
    assert course.attempts.counting("hw", "a").student == "b"
    assert "Rubric: idea." in [change.description for change in course.history.of("hw", "a")]


def test_canvas_may_name_another_member_the_next_time(course):
    enrol(course, a="G", b="G")
    grade(course, attempt("b", 7, order=90))
    mark(course, "b", items=("idea",))
    assert grade(course, attempt("a", 7, order=90)) == []
    assert (totals(course), course.gradebook.warnings("hw")) == ({"a": 10, "b": 10}, [])
    grade(course, attempt("a", 9, order=95))
    grade(course, attempt("b", 7, order=90), place="old")
    assert totals(course) == {"a": 12, "b": 12}
    assert "G (that of a)" in course.gradebook.warnings("hw")[0]


def test_different_work_in_no_known_order_waits_for_a_choice(course):
    enrol(course, a="G", b="G")
    assert grade(course, attempt("a", 7), attempt("b", 9)) == []
    assert {each.status for each in course.gradebook.grades("hw")} == {"ambiguous"}
    assert "G (a, b)" in course.gradebook.warnings("hw")[0]
    (kept,) = (each for each in course.attempts.of("hw", "a") if each.source == "b.ipynb")
    course.attempts.choose("hw", "a", kept.id, "ta-1")
    grade(course, attempt("a", 7), attempt("b", 9))
    assert (totals(course), course.gradebook.warnings("hw")) == ({"a": 9, "b": 9}, [])


def test_what_the_lms_gave_a_group_stays_when_a_member_moves(course):
    enrol(course, a="G", b="G", c="H")
    assert len(grade(course, attempt("a", 7, group="G"), attempt("b", 7, group="G"))) == 1
    mark(course, "a", items=("idea",))
    enrol(course, a="H", b="G", c="H")
    assert totals(course) == {"a": None, "b": 10, "c": None}
    assert course.history.of("hw", "a")[0].description == "Group: G → H."
    others = (attempt(student, 2, "Another.", group="H") for student in "ac")
    grade(course, attempt("b", 8, group="G"), *others)
    mark(course, "a", items=("rigour",))
    assert totals(course) == {"a": 4, "b": 11, "c": 4}


def test_gradescopes_groups_need_no_roster_and_may_part(course):
    def both(code, day):
        return [attempt(s, code, group=f"n{day}", order=day, submitted_at=on(day)) for s in "ab"]

    assert len(grade(course, *both(5, 1))) == 1
    mark(course, "a", items=("idea",))
    grade(course, *both(6, 2))
    assert totals(course) == {"a": 9, "b": 9}
    _, earlier = course.attempts.of("hw", "b")
    course.attempts.choose("hw", "b", earlier.id, "ta-1")
    assert totals(course) == {"a": 8, "b": 8}
    grade(course, attempt("a", 1, order=3, submitted_at=on(3)))
    mark(course, "a", override=Override(0, "Alone."))
    assert totals(course) == {"a": 1, "b": 8}


def test_an_extension_is_one_members_and_a_given_time_is_the_groups(course):
    enrol(course, a="G", b="G")
    grade(course, attempt("a", late=True, order=1))
    configure(
        course,
        """[assignments.hw]
        deadline = 2020-03-01 12:00:00Z
        late.percent_per_day = 10
        submitted.a = 2020-03-02 13:00:00Z
        extensions.b = 2020-03-02 12:00:00Z""",
    )
    assert totals(course) == {"a": 8, "b": 9}


def test_the_next_assignment_inherits_the_students_and_not_the_groups(course):
    enrol(course, a="G", b="G")
    course.assignments.save(replace(OUTLINE, name="hw2"), "hw2", "a")
    course.attempts.record("hw2", [[attempt("a")]])
    assert [each.status for each in course.gradebook.grades("hw2")] == ["grader_error", "missing"]
