"""A notebook means what it means in Jupyter, and what our side lacks costs the student nothing."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.grading.grader import Grader
from autograder.notebook.cells import Cell, GivenCell, Notebook

SAMPLES = json.loads((Path(__file__).parents[1] / "samples/notebooks.json").read_bytes())
NORM = "rkhs_norm_squared"
RIGHT = f"def {NORM}(K, a):\n    return a @ K @ a"
WRONG = f"def {NORM}(K, a):\n    return a @ a"
STUB = f"def {NORM}(K, a):\n    ..."


def using(expression):
    return f"def {NORM}(K, a):\n    return {expression}"


def said(result):
    return " ".join(map(str, result.reasons))


@pytest.fixture
def norm(grader, hw1):
    """The result for one question, with further cells in the template if they are `given`."""

    def run(*cells, given=(), **options):
        (question,) = (each for each in hw1.questions if each.id == NORM)
        short = replace(hw1, questions=(question,), given={"en": (*hw1.given["en"], *given)})
        notebook = Notebook(tuple(Cell("code", source) for source in cells), **options)
        return Grader(short, grader.sandbox, grader.limits).grade(notebook, b"").questions[NORM]

    return run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_a_sample_gets_its_outcome(grade, sample):
    files = {name: content.encode() for name, content in sample.get("files", {}).items()}
    result = grade(*sample["cells"], files=files).questions[sample["question"]]
    is_full = result.score == result.max_score
    assert {
        "full": is_full,
        "zero": result.score == 0,
        "full or needs_review": is_full or result.status == "needs_review",
        "full, or the feedback names the cell that rebinds": is_full or "Cell 3" in said(result),
    }[sample["outcome"]]


def test_given_cells_run_whatever_names_they_bind(norm):
    sources = ["from math import *", "OPTS = {'power': 1}", "OPTS['power'] = 2"]
    given = [GivenCell("code", source, "other", None) for source in sources]
    answer = using("fsum(a * (K @ a)) * OPTS['power'] / 2")
    assert norm(*sources, answer, given=given).status == "correct"


def test_an_answer_that_needs_a_skipped_cell_goes_to_a_person(norm):
    given = [GivenCell("code", "ONE = 1", "other", None, is_needed=False)]
    result = norm("ONE = 1", using("ONE * a @ K @ a"), given=given)
    assert (result.status, "otter_ignore" in result.fault) == ("needs_review", True)


def test_a_given_stub_that_returns_something_is_no_answer(norm):
    stub = using("a @ a  # change this")
    assert norm(stub, given=[GivenCell("code", stub, "answer", NORM)]).status == "missing"


@pytest.mark.parametrize("failure", ["assert False", "old attempt:", "1 / 0"])
def test_a_draft_below_a_failure_replaces_nothing(norm, failure):
    result = norm(RIGHT, f"{failure}\n{WRONG}")
    assert (result.status, result.answer) == ("correct", RIGHT)
    assert norm(f"{failure}\n{RIGHT}").status == "correct"
    result = norm(WRONG, f"{failure}\n{RIGHT}")
    assert (result.score, result.answer) == (0, WRONG)
    assert "Cell 2, line 1 failed" in said(result)


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ([using("sum(a * (K @ a))"), "sum = 0"], "sum"),
        (
            ["def dot(a, b): return a @ b\n" + using("dot(a, K @ a)"), "from math import e as dot"],
            "dot",
        ),
        ([using("max(a @ K @ a, 0.5 - 1)"), "from numpy import max"], "max"),
        (["def dot(a, b): return a @ b\n" + using("dot(a, K @ a)"), "dot = 3"], "dot"),
        (
            ["def dot(a, b): return a @ b\n" + using("dot(a, K @ a)"), "def dot(a, b): return 1"],
            "dot",
        ),
        (["ONE = 1\n" + using("ONE * a @ K @ a"), "for ONE in range(3): pass"], "ONE"),
        ([using("np.dot(a, K @ a)"), "np = 3"], "np"),
    ],
)
def test_the_cell_that_rebinds_a_name_is_pointed_out(norm, cells, name):
    assert re.search(rf"Cell 2 (defines|gives Python's own) `{name}`", said(norm(*cells)))


POOL = "import multiprocessing\n" + using("multiprocessing.Pool(2).map(abs, [a @ K @ a])[0]")


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        (["import absent", using("absent.norm(K, a)")], {}, "imports absent"),
        ([f"def {NORM}(K, a):\n    import absent"], {}, "imports absent"),
        (["import absent", "C = absent.one()", "D = C", using("D * a @ K @ a")], {}, "absent"),
        (["from absent import *", using("norm(K, a)")], {}, "absent"),
        ([STUB, "from absent import *"], {}, "absent"),
        ([f"from absent import {NORM}"], {}, "absent"),
        (["from absent import jit", f"@jit\n{RIGHT}"], {}, "absent"),
        ([WRONG, f"import absent\n{RIGHT}"], {}, "absent"),
        (["T = {}", "import absent\nT[0] = 1", using("T[0] * a @ K @ a")], {}, "absent"),
        (
            [f"from mine import {NORM}"],
            {"files": {"mine.py": f"import absent\n{using('absent.norm(K, a)')}".encode()}},
            "absent",
        ),
        (["C = np.load('big.npy')", using("C * a @ K @ a")], {"left_out": ("big.npy",)}, "big.npy"),
        ([using("np.loadtxt('/drive/c.txt') * a @ K @ a")], {"files": {"c.txt": b"1"}}, "c.txt"),
        (
            ["try: import absent\nexcept ImportError: absent = None", using("absent.f(K)")],
            {},
            "absent",
        ),
        (["%run /content/h.py"], {"files": {"h.py": RIGHT.encode()}}, "h.py"),
        ([POOL], {}, "another process"),
        (["import math", using("math.from_the_future(a, K @ a)")], {}, "newer Python"),
        ([WRONG, f"while True: pass\n{RIGHT}"], {}, "passed a limit"),
    ],
)
def test_what_our_side_lacks_goes_to_a_person(norm, cells, options, words):
    result = norm(*cells, **options)
    assert (result.status, result.score) == ("needs_review", None)
    assert words in result.fault


@pytest.mark.parametrize(
    "cells",
    [
        [
            "from google.colab import drive\nimport numpy as np\nnp.random.seed(0)",
            using("np.dot(a, a)"),
        ],
        ["import absent", "np.save('x', absent.x)", using("np.dot(a, a)")],
        ["import absent", using("misspelt")],
        ["import absent as np", "import numpy as np", using("np.dot(a, a)")],
        ["from absent import *", STUB],
        ["try: from absent import bar\nexcept ImportError: bar = abs", using("bar(a @ a)")],
        ["import scipy.nothing", using("scipy.nothing.norm(K, a)")],
        [using("np.load('never-handed-in.npy')")],
        [f"from solutions.hw1 import {NORM}"],
    ],
)
def test_what_our_side_lacks_excuses_no_mistake_of_the_students(norm, cells):
    assert norm(*cells).score == 0


def test_syntax_of_a_newer_python_is_never_a_zero(norm):
    result = norm("type Vec = np.ndarray", RIGHT.replace("a):", "a: Vec):"))
    assert result.status in ("correct", "needs_review")


def test_an_answer_that_a_later_cell_removes_is_pointed_out(norm):
    assert "a later `del`" in said(norm(RIGHT, f"del {NORM}"))


def test_the_reference_stands_in_only_for_an_earlier_answer(grade):
    by_later = (
        "def gram(k, X, Z):\n    return np.array([predict(k, X, e, Z) for e in np.eye(len(X))])"
    )
    assert grade(by_later).questions["gram"].score == 0


def test_an_answer_that_calls_one_for_a_person_is_still_graded(grade):
    results = grade(
        "from absent import bar",
        "def gram(k, X, Z):\n    return np.array([[k(x, z) for z in Z] for x in bar(X)])",
        "def predict(k, X, alpha, Z):\n    return gram(k, Z, X) @ alpha",
    ).questions
    assert (results["gram"].status, results["predict"].status) == ("needs_review", "correct")
