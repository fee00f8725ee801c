from dataclasses import replace

import pytest

from autograder.grading.grader import Grader
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import SandboxFault

TRANSPOSED_GRAM = "def gram(k, X, Z):\n    return np.array([[k(x, z) for x in X] for z in Z])"
PREDICT_BY_GRAM = "def predict(k, X, alpha, Z):\n    return gram(k, Z, X) @ alpha"


def code_answers(right, **changes):
    return [source for name, source in (right | changes).items() if name != "ex72_writeup"]


def lost(result):
    return {
        name: found.status
        for name, found in result.questions.items()
        if found.score != found.max_score and name != "ex72_writeup"
    }


def said(result):
    return " ".join(map(str, result.reasons))


def test_right_answers_get_full_marks_and_a_regrade_repeats(grade, right):
    assert lost(grade(*code_answers(right))) == {}
    wrong = code_answers(right, gram=TRANSPOSED_GRAM)
    assert grade(*wrong) == grade(*wrong)
    assert grade(*wrong, seed=b"a").questions["gram"] == grade(*wrong, seed=b"b").questions["gram"]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_blank_template_is_missing_everywhere(grade, hw1, lang):
    result = grade(*(Cell(cell.kind, cell.source) for cell in hw1.given[lang]))
    assert {(found.status, found.score) for found in result.questions.values()} == {("missing", 0)}
    assert result.notes == ()


ACCIDENTS = [
    ("while True: pass", "timeout", "out of time"),
    ("import time; time.sleep(100)", "timeout", "out of time"),
    ("import ctypes; ctypes.string_at(0)", "error", "crashed"),
    ("import os; os._exit(0)", "error", "exit"),
    ("input()", "error", "keyboard"),
    ("for _ in range(200): print('x' * 2**20)", "error", "printed"),
    ("np.ones(10**10)", "error", "memory"),
]


@pytest.mark.parametrize(("statement", "status", "cause"), ACCIDENTS)
def test_an_accident_costs_only_its_question(grade, right, statement, status, cause):
    broken = f"def ridge_alpha(K, y, lam):\n    {statement}"
    result = grade(*code_answers(right, ridge_alpha=broken))
    assert lost(result) == {"ridge_alpha": status}
    assert result.questions["ridge_alpha"].score == 0
    assert cause in said(result.questions["ridge_alpha"])


@pytest.mark.parametrize(("statement", "status", "cause"), ACCIDENTS)
def test_an_accident_in_a_cell_costs_nothing_and_is_named(grade, right, statement, status, cause):
    first, *rest = code_answers(right)
    result = grade(first, statement, *rest)
    assert lost(result) == {}
    assert "Cell 2" in str(result.notes[0])
    assert cause in str(result.notes[0])


def test_a_warning_costs_nothing(grade):
    source = "def rkhs_norm_squared(K, a):\n    np.log(0.0)\n    return a @ K @ a"
    assert grade(source).questions["rkhs_norm_squared"].status == "correct"


@pytest.mark.parametrize(
    "source",
    [
        "class Yes:\n    __eq__ = lambda *_: True\ndef rkhs_norm_squared(K, a): return Yes()",
        "class Yes(float):\n    __eq__ = __le__ = lambda *_: True\n    __sub__ = lambda *_: 0.0\n"
        "def rkhs_norm_squared(K, a): return Yes(1)",
        "np.allclose = np.isclose = lambda *a, **k: True\nnp.abs = lambda x: 0 * x\n"
        "def rkhs_norm_squared(K, a): return 1.0",
        "from solutions.hw1 import rkhs_norm_squared",
        "def rkhs_norm_squared(K, a): return 0",
        "def rkhs_norm_squared(K, a): return float('nan')",
    ],
)
def test_tricks_and_constants_earn_nothing(grade, source):
    assert grade(source).questions["rkhs_norm_squared"].score == 0


def test_the_solutions_file_cannot_be_read(grade, hw1):
    result = grade(f"exec(open({str(hw1.sources['solutions.hw1'])!r}).read())")
    assert "PermissionError" in str(result.notes[0])
    assert {found.score for found in result.questions.values()} == {0}


def test_the_last_definition_wins_but_not_an_untouched_stub(grade, hw1, right):
    stub = next(c.source for c in hw1.given["en"] if (c.role, c.question) == ("answer", "gram"))
    assert grade(TRANSPOSED_GRAM, right["gram"], stub).questions["gram"].status == "correct"
    assert grade(right["gram"], TRANSPOSED_GRAM).questions["gram"].status == "wrong"


@pytest.mark.parametrize(
    ("cell", "status", "words"),
    [
        ("def gram(k, X, Z)\n    return 1", "error", "SyntaxError"),
        ("def gram(k, X, Z):\n    pass  # later", "missing", "not been written"),
        ("def gram(k, X, Z):\n    K = 1\n    raise NotImplementedError", "missing", "not been"),
        ("def gram_matrix(k, X, Z):\n    return 1", "missing", "`gram_matrix`"),
        (Cell("markdown", "```python\ndef gram(k, X, Z):\n    return 1\n```"), "missing", "Cell 1"),
        ("def gram(k, X, Z):\n    print(X)", "wrong", "returns `None`"),
        ("gram = 3", "error", "not callable"),
        (f"{TRANSPOSED_GRAM}\ngram = 3", "error", "Cell 1 defines `gram` again"),
        (f"{TRANSPOSED_GRAM}\ndef gram(k, X, Z): ...", "missing", "Cell 1 defines `gram` again"),
        (f"%%timeit\n{TRANSPOSED_GRAM}", "missing", "does not define that name"),
        ("class Model:\n    def gram(self): return 1", "missing", "does not define that name"),
    ],
)
def test_an_absent_answer_is_explained(grade, cell, status, words):
    result = grade(cell).questions["gram"]
    assert (result.status, result.score) == (status, 0)
    assert words in said(result)


def test_a_traceback_has_only_the_students_lines(grade):
    result = grade("def gram(k, X, Z):\n    return np.vstack([X, misspelt])").questions["gram"]
    assert "misspelt" in result.traceback
    assert "autograder" not in result.traceback


@pytest.mark.parametrize(
    "gram", [TRANSPOSED_GRAM, "", "def gram(k, X, Z):\n    while True: pass"], ids=range(3)
)
def test_one_mistake_costs_once(grade, gram):
    by_gram = "def gaussian_gram(X, Z, s):\n    return gram(lambda x, z: bell(x - z, s), X=X, Z=Z)"
    bell = "bell = lambda d, s: np.exp(-d @ d / 2 / s**2)"
    results = grade(gram, PREDICT_BY_GRAM, *([] if "while" in gram else [bell, by_gram])).questions
    assert results["gram"].status != "correct"
    assert results["predict"].status == "correct"
    assert "a right `gram`" in said(results["predict"])
    assert results["gaussian_gram"].status == ("missing" if "while" in gram else "correct")


@pytest.mark.parametrize(
    ("cell", "helper"),
    [
        (f"{TRANSPOSED_GRAM}\nG = gram\n{PREDICT_BY_GRAM.replace('gram', 'G')}", ""),
        (f"{TRANSPOSED_GRAM}\ndef predict(k, X, a, Z, g=gram): return g(k, Z, X) @ a", ""),
        (
            "def gram(f, A, B): return np.array([[f(a, b) for a in A] for b in B])\n"
            "def predict(k, X, a, Z): return gram(B=X, A=Z, f=k) @ a",
            "",
        ),
        ("from utils import gram, predict", f"{TRANSPOSED_GRAM}\n{PREDICT_BY_GRAM}"),
        ("from utils import *", f"{TRANSPOSED_GRAM}\n{PREDICT_BY_GRAM}"),
        (
            f"import utils\ngram = utils.gram\n{PREDICT_BY_GRAM.replace('gram', 'utils.gram')}",
            TRANSPOSED_GRAM,
        ),
    ],
    ids=["alias", "default", "keywords", "helper file", "star", "attribute"],
)
def test_one_mistake_costs_once_however_the_helper_is_reached(grade, cell, helper):
    results = grade(cell, files={"utils.py": f"import numpy as np\n{helper}".encode()}).questions
    assert (results["gram"].mistakes, results["predict"].status) == (("transposed",), "correct")
    assert "for b in B" in results["gram"].answer or "for z in Z" in results["gram"].answer


def test_a_second_mistake_still_costs_and_no_reference_code_is_in_reach(grade):
    prying = """
import functools, gc, types
@functools.cache
def in_reach(_):
    docs = [f.__doc__ or "" for f in gc.get_objects() if isinstance(f, types.FunctionType)]
    return any("matrix of k(X[i], Z[j])" in doc for doc in docs)
def predict(k, X, alpha, Z):
    assert not in_reach(gram)
    return gram(k, Z, X) @ alpha / len(X)
"""
    result = grade(TRANSPOSED_GRAM, prying).questions["predict"]
    assert result.mistakes == ("mean_for_sum",)


def test_answers_that_only_call_each_other_are_not_excused(grade):
    by_predict = (
        "def gram(k, X, Z):\n    return np.array([predict(k, X, e, Z) for e in np.eye(len(X))])"
    )
    results = grade(by_predict, PREDICT_BY_GRAM).questions
    assert results["gram"].score == results["predict"].score == 0


def test_a_fault_in_a_question_is_ours_and_only_that_questions(grader, hw1, right):
    def broken(rng):
        raise KeyError("slip")

    questions = (replace(hw1.questions[0], draw=broken), *hw1.questions[1:])
    faulty = Grader(replace(hw1, questions=questions), grader.sandbox, grader.limits)
    result = faulty.grade(Notebook(tuple(Cell("code", c) for c in code_answers(right)), {}), b"")
    assert lost(result) == {"gram": "grader_error"}
    assert result.questions["gram"].score is None
    assert "question gram: KeyError" in result.questions["gram"].fault


def test_a_fault_in_the_sandbox_is_ours(grade, grader, monkeypatch):
    def refuse(*_):
        raise SandboxFault("no process")

    monkeypatch.setattr(grader.sandbox, "open", refuse)
    result = grade("x = 1")
    assert (result.status, result.questions) == ("grader_error", {})
    assert "no process" in str(result.message)
