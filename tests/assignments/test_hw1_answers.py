"""hw1's hidden cases, on right and wrong answers in many styles."""

import json
from itertools import product, zip_longest

import pytest

from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.loading import load_assignment
from autograder.grading.grader import Grader
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits, Sandbox
from tests.release.shipped import ROOT

pytestmark = pytest.mark.slow

HW1 = load_assignment("hw1")
QUESTIONS = [question.id for question in HW1.questions if isinstance(question, CodeQuestion)]
ANSWERS = [
    answer
    for name in ("answers.json", "hw1_more_answers.json")
    for answer in json.loads((ROOT / "tests/samples" / name).read_bytes())
]


@pytest.fixture(scope="module")
def results():
    """Each answer's results under two seeds. A notebook holds one answer to each question."""
    found = {answer["id"]: [] for answer in ANSWERS}
    by_question = [[a for a in ANSWERS if a["question"] == question] for question in QUESTIONS]
    with Sandbox() as sandbox:
        grader = Grader(HW1, sandbox, Limits())
        for number, row in enumerate(zip_longest(*by_question)):
            answers = [answer for answer in row if answer]
            sources = ["import numpy as np", *(answer["code"] for answer in answers)]
            notebook = Notebook(tuple(Cell("code", source) for source in sources), {})
            for seed in range(2):
                graded = grader.grade(notebook, bytes([number, seed]))
                for answer in answers:
                    found[answer["id"]].append(graded.questions[answer["question"]])
    return found


def test_each_code_question_has_right_and_wrong_answers():
    assert {(a["question"], a["correct"]) for a in ANSWERS} == set(
        product(QUESTIONS, [True, False])
    )


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["id"])
def test_an_answer_gets_its_verdict_and_the_names_of_its_mistakes(results, answer):
    first, second = results[answer["id"]]
    for result in first, second:
        assert (result.status == "correct") == answer["correct"]
        assert (result.score == result.max_score) == answer["correct"]
        if "mistakes" in answer:
            assert list(result.mistakes) == answer["mistakes"]
        elif answer["common"] and not answer["correct"]:
            assert result.mistakes
