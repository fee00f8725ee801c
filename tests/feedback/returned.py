"""A class read from real files, graded by a stand-in, and the commands run in this process."""

import re

from autograder.cli.commands import app
from autograder.lms.submissions import read_submissions
from autograder.notebook.cells import Cell
from autograder.results import QuestionResult, SubmissionResult
from autograder.text import text
from tests.gradebook.sample import FINGERPRINT, OUTLINE
from tests.lms.making import ipynb


def work(score, start=""):
    """A notebook that earns `score` for its code, and 5 for its essay."""
    return ipynb(
        [Cell("code", f"{start}\ndef code():\n    return {score}"), Cell("markdown", "An essay.")]
    )


def take_in(course, download, roster=None):
    course.assignments.save(OUTLINE, "hw", FINGERPRINT)
    if roster:
        course.students.set_roster(roster, "hw")
    attempts = read_submissions(download, ["code"], assignment="hw", roster=roster)
    course.attempts.record("hw", attempts, str(download))
    for job in list(course.results.stale("hw", FINGERPRINT)):
        source = "\n".join(job.notebook.code.values())
        score = float(re.search(r"return (\d+)", source)[1])
        reason = text("It raised `{error}`.", error=f"Reason{score:g}")
        questions = {
            "code": QuestionResult("wrong", score, 10, (reason,), answer=source),
            "essay": QuestionResult("correct", 5, 5, answer="An essay."),
        }
        course.results.save(job, SubmissionResult("graded", questions=questions))


def run(course, command, *arguments):
    app([command, *map(str, arguments), "--course", str(course.folder)], standalone_mode=False)
