"""A class whose results are given outright, for the tests of the pages."""

from dataclasses import replace

from bs4 import BeautifulSoup

from autograder.results import QuestionResult, SubmissionResult
from autograder.text import Text
from tests.gradebook.sample import FINGERPRINT, attempt, record

RIGHT = QuestionResult("correct", 10, 10, answer="def code(): return 1")


def wrong(*reasons, **fields):
    return replace(QuestionResult("wrong", 4, 10, tuple(map(Text, reasons))), **fields)


def essay(answer):
    return QuestionResult("needs_review", None, 5, (Text("A TA will mark this."),), answer=answer)


def graded(code=RIGHT, words="An essay.", **fields):
    return SubmissionResult("graded", questions={"code": code, "essay": essay(words)}, **fields)


def enrol(course, results, **details):
    record(course, *(attempt(student, **details) for student in results))
    for job in list(course.results.stale("hw", FINGERPRINT)):
        course.results.save(job, results[job.student])


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text().split())
