from dataclasses import replace

from autograder.feedback.as_text import grade_text, question_text
from autograder.gradebook import Mark, assess
from autograder.gradebook.grades import assess_question
from autograder.results import Example, QuestionResult, RubricItem, SubmissionResult
from autograder.text import text
from tests.gradebook.sample import OUTLINE


def test_a_whole_grade():
    example = Example("code(1)\n", text("2"), text("3"))
    questions = {
        "code": QuestionResult("wrong", 10 / 3, 10, (text("Off."),), text("n?"), example=example),
        "essay": QuestionResult("needs_review", None, 5, (text("A TA will mark this."),)),
    }
    result = SubmissionResult("graded", None, questions, (text("Cell 2 failed."),))
    grade = assess(OUTLINE, result, marks={"essay": Mark(("idea",), "{Why}?")})
    assert grade_text(grade).split("\n\n") == [
        "Score: 6.33/15",
        "code: 3.33/10\nOff.\nHint: n?\nTry this in your notebook:\ncode(1)\n"
        "Yours gives: 2\nIt should give: 3",
        "essay: 3/5\n✓ States the idea. (3)\n✗ Proves $k^m$ is pd. (2)\nTA's comment: {Why}?",
        "Cell 2 failed.",
    ]


def test_a_deduction_is_shown_only_when_it_is_ticked_and_never_as_a_success():
    essay = replace(OUTLINE.questions[1], rubric=(RubricItem("sign", -1, "A sign is wrong."),))
    result = QuestionResult("needs_review", None, 5)
    for ticked, shown in ((), ""), (("sign",), "✗ A sign is wrong. (-1)"):
        assert question_text(assess_question(essay, result, Mark(ticked))) == shown


def test_a_submission_with_no_score_says_only_why():
    grade = assess(OUTLINE, SubmissionResult("unreadable", text("Only a PDF.")))
    assert grade_text(grade) == grade_text(grade, short=True) == "Only a PDF."
