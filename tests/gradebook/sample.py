"""A small assignment and class, graded by a stand-in that reads the score from the answer."""

from autograder.gradebook import Mark
from autograder.lms import Attempt
from autograder.notebook.cells import Cell, Notebook
from autograder.results import (
    Outline,
    QuestionOutline,
    QuestionResult,
    RubricItem,
    SubmissionResult,
)
from autograder.text import text

RUBRIC = (RubricItem("idea", 3, "States the idea."), RubricItem("rigour", 2, "Proves $k^m$ is pd."))
OUTLINE = Outline(
    "hw",
    "Homework",
    (
        QuestionOutline("code", "code", 10, "Some code", model_answer="def code(): ..."),
        QuestionOutline("essay", "written", 5, "An essay", RUBRIC, "The *model* answer."),
    ),
)
FINGERPRINT = "a"


def attempt(student, code=10, essay="An essay.", **details):
    notebook = Notebook((Cell("code", str(code)), Cell("markdown", essay)))
    return Attempt(student, f"{student}.ipynb", "readable", notebook.digest, notebook, **details)


def judge(notebook, factor=1):
    code, essay = (cell.source for cell in notebook.cells)
    score = float(code) * factor
    status, reasons = ("correct", ()) if score == 10 else ("wrong", (text("It is off."),))
    waiting = (text("A TA will mark this."),)
    return {
        "code": QuestionResult(status, score, 10, reasons, answer=code),
        "essay": QuestionResult("needs_review", None, 5, waiting, answer=essay),
    }


def record(course, *attempts, place="download", fingerprint=FINGERPRINT):
    course.assignments.save(OUTLINE, "hw", fingerprint)
    return course.attempts.record("hw", ([each] for each in attempts), place)


def grade(course, *attempts, place="download", fingerprint=FINGERPRINT, factor=1):
    """Record and grade, and return the jobs that were due."""
    record(course, *attempts, place=place, fingerprint=fingerprint)
    jobs = list(course.results.stale("hw", fingerprint))
    for job in jobs:
        questions = judge(job.notebook, factor)
        course.results.save(job, SubmissionResult("graded", questions=questions))
    return jobs


def totals(course, assignment="hw"):
    return {key: found.score for key, found in course.gradebook.last_graded(assignment).items()}


def mark(course, student, question="essay", **fields):
    answer = course.gradebook.grade("hw", student).questions[question].result.answer
    versions = {student: course.marks.versions("hw", question).get(student, 0)}
    course.marks.save("hw", question, Mark(answer=answer, author="ta-1", **fields), versions)


def configure(course, settings):
    (course.folder / "settings.toml").write_text(settings, encoding="utf-8")
