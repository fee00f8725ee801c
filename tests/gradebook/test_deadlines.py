from datetime import datetime

import pytest

from tests.gradebook.sample import attempt, configure, grade, totals

POLICY = """
timezone = "Europe/Paris"
[assignments.hw]
deadline = 2020-03-28 12:00:00
late = {percent_per_day = 10, max_percent = 30, grace_minutes = 5}
"""


def at(time):
    return {"submitted_at": datetime.fromisoformat(time)}


@pytest.mark.parametrize(
    ("time", "score"),
    [
        ("2020-03-28T11:05:00Z", 10),
        ("2020-03-28T11:05:01Z", 9),
        ("2020-03-28T19:05:00+08:00", 10),
        ("2020-03-29T12:05:00+02:00", 9),  # 23 hours on, across the change to summer time
        ("2020-03-29T12:05:01+02:00", 8),
        ("2020-06-01T00:00:00Z", 7),
    ],
)
def test_each_started_day_costs_a_share(course, time, score):
    grade(course, attempt("s1", **at(time)))
    assert totals(course) == {"s1": 10}
    configure(course, POLICY)
    assert totals(course) == {"s1": score}


def test_an_extension_by_id_or_email_and_a_mistyped_one(course):
    late = at("2020-03-30T00:00:00Z")
    grade(course, *(attempt(s, email=f"{s}@example.org", **late) for s in ("007", "s2", "s3")))
    extended = (f'"{name}" = "2020-04-01 12:00"' for name in ("007", "S2@example.org", "s33"))
    configure(course, POLICY + "[assignments.hw.extensions]\n" + "\n".join(extended))
    assert totals(course) == {"007": 10, "s2": 10, "s3": 8}
    assert [warning.split(": ")[1] for warning in course.gradebook.warnings("hw")] == ["s33."]


def test_a_late_flag_without_a_time_needs_a_person_under_a_policy(course):
    grade(course, attempt("s1", late=True, order=1))
    assert course.gradebook.grade("hw", "s1").unfinished == ["essay"]
    configure(course, POLICY)
    assert course.gradebook.grade("hw", "s1").unfinished == ["essay", "late, time unknown"]
    assert "[assignments.hw.submitted]" in course.gradebook.warnings("hw")[0]
    configure(course, POLICY + "submitted.s1 = 2020-03-28 20:00:00")
    found = course.gradebook.grade("hw", "s1")
    assert (found.unfinished, found.score, course.gradebook.warnings("hw")) == (["essay"], 9, [])


def test_work_already_held_before_an_extended_deadline_is_on_time(course):
    grade(course, attempt("s1", late=True, order=1))
    configure(course, POLICY + "extensions.s1 = 2999-01-01 00:00:00")
    assert not course.gradebook.grade("hw", "s1").lateness.unknown


def test_work_with_no_time_is_on_time_and_the_instructor_is_told(course):
    grade(course, attempt("s1"))
    configure(course, POLICY + "[assignments.hw7]")
    assert totals(course) == {"s1": 10}
    assert [warning.split(": ")[1] for warning in course.gradebook.warnings("hw")] == [
        "hw7.",
        "s1.",
    ]


@pytest.mark.parametrize("deadline", ["2020-10-24 20:00:00", "2020-10-24 18:00:00Z"])
@pytest.mark.parametrize(("clock", "days"), [("19:30", 1), ("20:15", 1), ("20:16", 2)])
def test_a_late_day_is_25_hours_when_the_clocks_go_back(course, deadline, clock, days):
    grade(course, attempt("s1", **at(f"2020-10-25T{clock}+01:00")))
    settings = POLICY.replace("2020-03-28 12:00:00", deadline)
    configure(course, settings.replace("grace_minutes = 5", "grace_minutes = 15"))
    assert course.gradebook.grade("hw", "s1").lateness.days == days


def test_a_worksheets_time_is_added_later_kept_and_never_given_to_newer_work(course):
    def time():
        return course.attempts.counting("hw", "s1").submitted_at

    first, second = at("2020-03-01T00:00Z"), at("2020-03-30T00:00Z")
    grade(course, attempt("s1"))
    assert grade(course, attempt("s1", **first)) == grade(course, attempt("s1")) == []
    assert time() == first["submitted_at"]
    grade(course, attempt("s1", 9, **first))
    assert time() is None
    assert grade(course, attempt("s1", 9, **second)) == []
    assert time() == second["submitted_at"]


@pytest.mark.parametrize(
    ("first", "is_late"),
    [(at("2020-03-29T11:00Z"), True), ({"late": True}, True), (at("2020-03-27T11:00Z"), False)],
)
@pytest.mark.parametrize("has_old_worksheet", [True, False])
def test_untimed_work_after_late_work_is_late(course, first, is_late, has_old_worksheet):
    configure(course, POLICY)
    grade(course, attempt("a", 5, **first))
    grade(course, attempt("a", **(first if has_old_worksheet else {})))
    assert ("late, time unknown" in course.gradebook.grade("hw", "a").unfinished) == is_late
    assert ("Taken as on time" in str(course.gradebook.warnings("hw"))) != is_late
    grade(course, attempt("a", **at("2020-03-30T09:00Z")))
    assert totals(course) == {"a": 8}
