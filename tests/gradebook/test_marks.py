from dataclasses import replace

import pytest

from autograder.errors import UserError
from autograder.gradebook import Conflict, Mark, Override
from tests.gradebook.sample import FINGERPRINT, OUTLINE, RUBRIC, attempt, grade, mark, totals


def essay(course, student="s1"):
    return course.gradebook.grade("hw", student).questions["essay"]


@pytest.fixture(autouse=True)
def two_students(course):
    grade(course, attempt("s1"), attempt("s2"))


def test_unmarked_is_not_zero_and_zero_is_marked(course):
    found = course.gradebook.grade("hw", "s1")
    assert (found.score, found.pending, essay(course).score) == (10, ["essay"], None)
    mark(course, "s1", items=())
    assert (essay(course).status, essay(course).score, essay(course).reasons) == ("reviewed", 0, ())


def test_marks_survive_a_regrade_and_a_resubmission_of_other_answers(course):
    mark(course, "s1", items=("idea",), comment="Good.")
    mark(course, "s2", "code", override=Override(8, "Copied a solver."))
    grade(course, attempt("s1", 4), fingerprint="b", factor=0.5)
    assert totals(course) == {"s1": 2 + 3, "s2": 8}
    assert essay(course).comment == "Good."


def test_a_mark_on_a_changed_answer_needs_a_person(course):
    mark(course, "s1", items=("idea",), comment="Good.")
    grade(course, attempt("s1", essay="Another."))
    found = essay(course)
    assert (found.status, found.score, found.comment) == ("needs_review", None, "")
    assert found.outdated_mark.answer == "An essay."
    mark(course, "s1", items=("idea",))
    assert (essay(course).score, essay(course).outdated_mark) == (3, None)


@pytest.mark.parametrize(
    ("given", "change"),
    [
        ({"items": ("idea",)}, {"rubric": RUBRIC[1:]}),
        ({"override": Override(5, "Yes")}, {"points": 4}),
    ],
)
def test_a_mark_that_no_longer_fits_the_question_needs_a_person(course, given, change):
    mark(course, "s1", **given)
    questions = (OUTLINE.questions[0], replace(OUTLINE.questions[1], **change))
    course.assignments.save(replace(OUTLINE, questions=questions), "hw", FINGERPRINT)
    assert essay(course).status == "needs_review"


def test_a_comment_alone_keeps_the_automatic_score(course):
    mark(course, "s1", "code", comment="Neat.")
    found = course.gradebook.grade("hw", "s1").questions["code"]
    assert (found.status, found.score, found.comment) == ("correct", 10, "Neat.")


def test_a_comment_alone_does_not_hold_back_the_score_of_a_fix(course):
    grade(course, attempt("s1", 4))
    mark(course, "s1", "code", comment="Look at line 2.")
    grade(course, attempt("s1", 10, essay="Again."))
    found = course.gradebook.grade("hw", "s1").questions["code"]
    assert (found.status, found.score, found.comment) == ("correct", 10, "")
    assert found.outdated_mark.comment == "Look at line 2."


def test_undo_does_not_move_a_mark_onto_a_new_answer(course):
    mark(course, "s1", items=("idea",))
    grade(course, attempt("s1", essay="Another."))
    mark(course, "s1")
    with pytest.raises(Conflict):
        course.marks.undo("hw", "s1", "essay", 0, "ta-2")
    course.marks.undo("hw", "s1", "essay", course.marks.versions("hw", "essay")["s1"], "ta-2")
    assert (essay(course).score, essay(course).outdated_mark.author) == (None, "ta-1")
    assert course.history.of("hw", "s1")[0].author == "ta-2"


def test_clearing_a_mark_keeps_its_history(course):
    mark(course, "s1", items=("idea",))
    mark(course, "s1")
    assert essay(course).status == "needs_review"
    changes = [(c.author, c.description) for c in course.history.of("hw", "s1")[:2]]
    assert changes == [("ta-1", "Cleared the mark."), ("ta-1", "Rubric: idea.")]


def test_a_second_ta_gets_a_notice_and_none_of_the_group_is_saved(course):
    mark(course, "s2", items=("idea",))
    with pytest.raises(Conflict, match=r"ta-1 saved a mark.*idea"):
        course.marks.save("hw", "essay", Mark((), answer="An essay."), {"s1": 0, "s2": 0})
    assert (essay(course, "s1").score, essay(course, "s2").score) == (None, 3)


def test_an_answer_that_changed_while_open_is_not_marked(course):
    grade(course, attempt("s1", essay="Another."))
    with pytest.raises(Conflict, match="answer changed"):
        course.marks.save("hw", "essay", Mark((), answer="An essay."), {"s1": 0})


def test_new_rubric_points_reach_everyone_and_outlast_a_regrade(course):
    mark(course, "s1", items=("idea",))
    mark(course, "s2", items=("idea", "rigour"))
    course.marks.set_points("hw", "essay", {"idea": (3, 4)}, "ta-1")
    grade(course)
    assert (essay(course, "s1").score, essay(course, "s2").score) == (4, 5)
    with pytest.raises(Conflict):
        course.marks.set_points("hw", "essay", {"rigour": (2, 1), "idea": (3, 1)}, "ta-2")
    assert [item.points for item in essay(course).outline.rubric] == [4, 2]


@pytest.mark.parametrize(
    "bad",
    [
        {"items": ("nonsense",)},
        {"override": Override(6, "Too many.")},
        {"override": Override(float("nan"), "Not a number.")},
        {"override": Override(3, " ")},
        {"comment": "x" * 5001},
    ],
)
def test_a_bad_mark_is_refused(course, bad):
    with pytest.raises(UserError):
        mark(course, "s1", **bad)
    assert course.marks.of("hw", "s1") == {}


def test_reusable_comments(course):
    for comment in ("Why?", "Good.", "Why?"):
        course.marks.keep_comment("hw", "essay", comment)
    assert course.marks.comments("hw", "essay") == ["Why?", "Good."]
    course.marks.drop_comment("hw", "essay", "Why?")
    assert course.marks.comments("hw", "essay") == ["Good."]
