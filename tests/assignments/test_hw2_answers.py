"""hw2's hidden cases and public checks, on right and wrong answers in many styles."""

import re
from itertools import groupby, product, zip_longest
from typing import NamedTuple

import numpy as np
import pytest

from autograder.audit.samples import read_samples
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.loading import load_assignment
from autograder.grading.code import grade_function
from autograder.grading.grader import Grader
from autograder.grading.trials import trusted_caller
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits, Sandbox
from tests.release.test_public_checks import complaint

pytestmark = pytest.mark.slow


class Answer(NamedTuple):
    label: str
    mistake: str
    why: str
    code: str
    question: str


HW2 = load_assignment("hw2")
FIRST_LINE = re.compile(r"# (?:([\w ]+): )?(.*)")  # the names of its mistakes, if any, and why
ANSWERS = [
    Answer(
        "right" if sample.is_right else "wrong",
        *FIRST_LINE.match(sample.source).groups(""),
        sample.source,
        question.id,
    )
    for question in HW2.questions
    if isinstance(question, CodeQuestion)
    for sample in read_samples(HW2)[question.id]
]


def each(answers):
    return pytest.mark.parametrize("answer", answers, ids=lambda a: f"{a.question}: {a.why}")


@pytest.fixture(scope="module")
def grader():
    with Sandbox() as sandbox:
        yield Grader(HW2, sandbox, Limits())


@pytest.fixture(scope="module")
def results(grader):
    """Each answer's results under two seeds. A notebook holds one answer to each question."""
    found = {answer: [] for answer in ANSWERS}
    by_question = [list(group) for _, group in groupby(ANSWERS, lambda answer: answer.question)]
    for number, row in enumerate(zip_longest(*by_question)):
        answers = [answer for answer in row if answer]
        sources = ["import numpy as np", *(answer.code for answer in answers)]
        notebook = Notebook(tuple(Cell("code", source) for source in sources), {})
        for seed in range(2):
            graded = grader.grade(notebook, bytes([number, seed]))
            for answer in answers:
                found[answer].append(graded.questions[answer.question])
    return found


def test_each_code_question_has_right_and_wrong_answers(grader):
    code = [q.id for q in grader.assignment.questions if isinstance(q, CodeQuestion)]
    assert {(a.question, a.label) for a in ANSWERS} == set(product(code, ["right", "wrong"]))


@each(ANSWERS)
def test_an_answer_gets_its_verdict_and_the_name_of_its_mistake(results, answer):
    for result in results[answer]:
        assert (result.status == "correct") == (answer.label == "right")
        assert (result.score == result.max_score) == (answer.label == "right")
        named = " ".join(result.mistakes)
        # From NumPy 2.5, `eig` returns a complex type for any matrix.
        is_complex_eig = "eig(" in answer.code and named == f"{answer.mistake} complex_result"
        assert named == answer.mistake or is_complex_eig


@each([a for a in ANSWERS if a.label == "right" or a.mistake not in ("", "fails_one_class")])
def test_the_public_check_passes_right_answers_and_stops_named_mistakes(answer):
    passes = complaint(answer.question, answer.code, "hw2/hw2.ipynb") is None
    assert passes == (answer.label == "right")


def test_a_series_long_enough_for_the_tolerance_is_right(grader):
    def series(x, z, s):
        m = np.arange(1.0, {1: 500_000, 2: 200}[s])
        weights = 2 * m ** (-2 * s)
        return [[1 + weights @ np.cos(2 * np.pi * (a - b) * m) for b in z] for a in x]

    [question] = (q for q in grader.assignment.questions if q.id == "periodic_sobolev_gram")
    result = grade_function(question, trusted_caller(question, series), b"", lambda _: None)
    assert result.status == "correct"
