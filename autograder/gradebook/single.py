"""Grades one attempt and stores nothing: for the Python API, Otter and Gradescope."""

from collections.abc import Iterable
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.gradebook.grades import Student, StudentGrade, assess
from autograder.grading.grader import open_grader
from autograder.lms import Attempt
from autograder.results import SubmissionResult
from autograder.sandbox import Limits


def grade_attempt(
    assignment: Assignment,
    attempt: Attempt,
    seed: bytes,
    limits: Limits,
    hidden: Iterable[Path] = (),
    allow_unsandboxed: bool = False,
) -> StudentGrade:
    if attempt.notebook:
        with open_grader(assignment, limits, hidden, allow_unsandboxed) as grader:
            result = grader.grade(attempt.notebook, seed)
    else:
        is_ambiguous = attempt.status == "ambiguous"
        result = SubmissionResult("ambiguous" if is_ambiguous else "unreadable", attempt.message)
    student = Student(attempt.student, attempt.name, attempt.email)
    return assess(assignment.outline(), result, student)
