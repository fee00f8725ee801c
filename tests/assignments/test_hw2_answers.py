"""hw2's hidden cases and public checks, on right and wrong answers in many styles."""

import re
from itertools import groupby, product, zip_longest
from typing import NamedTuple

import numpy as np
import pytest

from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.loading import load_assignment
from autograder.grading.code import scored_trials, verdict
from autograder.grading.grader import Grader
from autograder.grading.trials import trusted_caller
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits, Sandbox
from solutions import hw2
from tests.release.shipped import ROOT
from tests.release.test_public_checks import complaint


class Answer(NamedTuple):
    label: str
    mistake: str
    why: str
    code: str
    question: str


ANSWERS = [
    Answer(*fields)
    for fields in re.findall(
        r"^## (right|wrong) ?([\w ]*): (.*)\n(def (\w+).*\n(?: .*\n)+)",
        (ROOT / "tests/samples/hw2_answers.txt").read_text(encoding="utf-8"),
        re.MULTILINE,
    )
]


def each(answers):
    return pytest.mark.parametrize("answer", answers, ids=lambda a: f"{a.question}: {a.why}")


@pytest.fixture(scope="module")
def grader():
    with Sandbox() as sandbox:
        yield Grader(load_assignment("hw2"), sandbox, Limits())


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
        assert " ".join(result.mistakes) == answer.mistake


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
    trials = scored_trials(question, trusted_caller(question, series), b"")
    assert verdict(question, trials).status == "correct"


@pytest.mark.parametrize(
    ("proof", "right"),
    [
        (hw2.tail_proof, True),
        (
            """
            1. k is pd by hypothesis
            2. for m >= 0: k^(m+2) / (m+2)! is pd by power from 1
            3. for N >= 0: sum(k^(m+2) / (m+2)!, m, 0, N) is pd by sum from 2
            4. limit(sum(k^(m+2) / (m+2)!, m, 0, N), N) = e^k - k - 1 by calculation
            5. e^k - k - 1 is pd by limit from 3, 4
            """,
            True,
        ),
        (
            """
            1. exp(k) - 1 - k >= 0 by calculation
            2. exp(k) - 1 - k is pd by comparison from 1
            """,
            False,
        ),
        (hw2.tail_proof.replace("2, oo", "1, oo").replace(">= 2", ">= 1"), False),
    ],
    ids=["series", "partial sums", "pointwise bound", "one term too many"],
)
def test_the_tail_proof(grader, proof, right):
    notebook = Notebook((Cell("code", f"tail_proof = {proof!r}"),), {})
    result = grader.grade(notebook, b"").questions["tail_proof"]
    assert result.status == ("correct" if right else "wrong")
