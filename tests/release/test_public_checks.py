"""hw1's public checks, as the student's template carries them."""

import ast
import json
from functools import cache

import numpy as np
import pytest

from solutions import hw1
from tests.release.shipped import ROOT, read_notebook

SAMPLES = json.loads((ROOT / "tests/samples/answers.json").read_bytes())


@cache
def public_check(question, template):
    tests = read_notebook(ROOT / "student_templates" / template)["metadata"]["otter"]["tests"]
    function = ast.parse(tests[question]).body[-1]
    function.decorator_list = []
    exec(ast.unparse(function), names := {})
    return names[function.name]


def complaint(question, code, template="hw1/hw1.ipynb"):
    """The message of the public check, or None if the answer passes it."""
    check = public_check(question, template)
    exec(code, answers := {**vars(hw1), "np": np})
    try:
        with np.errstate(all="ignore"):
            check(answers[question])
    except Exception as error:
        return str(error)
    return None


@pytest.mark.parametrize("template", ["hw1/hw1.ipynb", "hw1/zh/hw1.ipynb"])
def test_every_right_answer_passes(template):
    right = [(sample["question"], sample["code"]) for sample in SAMPLES if sample["correct"]]
    references = [(question, "") for question in dict(right)]
    assert [answer for answer in right + references if complaint(*answer, template)] == []


def test_every_common_wrong_answer_fails():
    wrong = [sample for sample in SAMPLES if sample["common"] and not sample["correct"]]
    assert wrong
    assert [s["id"] for s in wrong if complaint(s["question"], s["code"]) is None] == []


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("gram", "k, X, Z: None", "Replace the ..."),
        ("gram", "k, X, Z: [[k(x, z) for x in X] for z in Z]", "not (2, 3)"),
        ("gaussian_gram", "X, Z, s: gram(lambda x, z: np.exp(-(x-z)@(x-z)/2/s), X, Z)", "squared"),
        ("gaussian_gram", "X, Z, s: gram(lambda x, z: np.exp(-(x-z)@(x-z)/s/s), X, Z)", "twice"),
        ("ridge_alpha", "K, y, lam: np.linalg.solve(K + lam * np.eye(len(y)), y)", "mean"),
        ("ridge_alpha", "K, y, lam: np.linalg.solve(K + lam * len(y), y)", "every entry"),
        ("min_norm_alpha", "K, y: np.linalg.solve(K, y)", "although K is singular"),
        ("min_norm_alpha", "K, y: np.linalg.pinv(K) @ y", "raise ValueError"),
        ("rkhs_norm_squared", "K, a: np.sqrt(a @ K @ a)", "its square"),
    ],
)
def test_a_slip_gets_its_own_message(question, answer, words):
    assert words in complaint(question, f"{question} = lambda {answer}")
