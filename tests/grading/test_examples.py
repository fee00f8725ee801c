"""An example, pasted into the student's notebook, gives what the page says that it gives."""

import ast
import inspect
import json
import re
import warnings
from contextlib import suppress

import numpy as np
import pytest

from autograder.audit.samples import read_samples
from autograder.authoring import Case, question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.loading import load_assignment
from autograder.authoring.printing import brief, literal
from autograder.grading.code import grade_function
from autograder.grading.trials import trusted_caller
from tests.release.shipped import ROOT

pytestmark = pytest.mark.slow

SHIPPED = [load_assignment("hw1"), load_assignment("hw2")]
QUESTIONS = {q.id: (a, q) for a in SHIPPED for q in a.questions if isinstance(q, CodeQuestion)}
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?|nan|inf")


def wrong_samples(name):
    assignment, _ = QUESTIONS[name]
    yield from (each.source for each in read_samples(assignment)[name] if not each.is_right)
    for file in ("answers.json", "hw1_more_answers.json"):
        for each in json.loads((ROOT / "tests/samples" / file).read_bytes()):
            if each["question"] == name and not each["correct"]:
                yield each["code"]


def notebook(source):
    """The globals of a notebook with this answer, and with right answers to the other questions."""
    names = {"np": np} | {name: asked.reference for name, (_, asked) in QUESTIONS.items()}
    exec(source, names)
    return names


def pasted(snippet, names):
    """What the snippet prints, a line for each value, or the error that it raises."""
    printed = []
    names["print"] = printed.append
    before = dict(names)
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(snippet, names)
    except Exception as error:
        return type(error).__name__
    assert names.keys() - {"_example", "__warningregistry__"} <= before.keys()
    assert all(names[name] is value for name, value in before.items())
    return "\n".join(map(brief, printed))


def says(claim, output):
    """Whether the claim starts with the output's numbers, or else quotes the output."""
    numbers = np.array(NUMBER.findall(output), float)
    claimed = np.array(NUMBER.findall(str(claim))[: len(numbers)], float)
    if not numbers.size:
        return output in str(claim)
    return numbers.shape == claimed.shape and np.allclose(numbers, claimed, 1e-5, 1e-10, True)


def graded(asked, function):
    return grade_function(asked, trusted_caller(asked, function), b"seed", lambda _: None)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_wrong_sample_has_an_example_that_reproduces(name):
    _, asked = QUESTIONS[name]
    for source in wrong_samples(name):
        names = notebook(source)
        result = graded(asked, names[name])
        if result.status == "correct":  # it changes an argument, which only the sandbox sees
            continue
        if result.example is None:  # on any one input, rounding decides whether these fail
            assert name in ("min_norm_alpha", "negative_direction", "features_from_gram"), source
            assert "It fails on:" in " ".join(map(str, result.reasons))
            continue
        snippet, got, expected = vars(result.example).values()
        output = pasted(snippet, names)
        if "depend on rounding" in str(got):
            assert not says(expected, output), source
        else:
            assert says(got, output), source
        assert str(got) != str(expected), source
        assert says(expected, pasted(snippet, notebook(""))), source


def test_with_a_stand_in_yours_is_what_the_students_own_code_gives(grade):
    source = (
        "import numpy as np\n"
        "def gram(k, X, Z): return np.array([[k(x, z) + 1 for z in Z] for x in X])\n"
        "def predict(k, X_train, alpha, X_new): return 2 * gram(k, X_new, X_train) @ alpha"
    )
    shown = grade(source).questions["predict"].example
    assert says(shown.got, pasted(shown.snippet, notebook(source)))
    assert "once your earlier answers are right" in str(shown.got)


def test_an_example_hides_no_name_error(grade):
    source = "def rkhs_norm_squared(G, a): return a @ K @ a"
    shown = grade(source).questions["rkhs_norm_squared"].example
    assert "NameError" in str(shown.got)
    assert pasted(shown.snippet, notebook(source)) == "NameError"


def test_an_endless_loop_has_an_example(grade):
    result = grade("def ridge_alpha(K, y, lam):\n    while True: pass").questions["ridge_alpha"]
    assert result.status == "timeout"
    assert "ridge_alpha(K, y, lam)" in result.example.snippet
    assert "still running" in str(result.example.got)


def test_a_changed_argument_is_printed(grade):
    source = "def rkhs_norm_squared(K, alpha):\n    K *= alpha\n    return alpha @ K.sum(1)"
    shown = grade(source).questions["rkhs_norm_squared"].example
    assert str(shown.got) == "a changed `K`"
    assert pasted(shown.snippet, notebook(source)) != pasted(shown.snippet, notebook(""))


def test_digits_that_rounding_decides_are_not_quoted():
    def total(rng):
        yield Case("a matrix", K=rng.normal(size=(2, 2)))

    asked = question(lambda K: K.sum(), points=1)(total)
    shown = graded(asked, lambda K: 100 + (K.sum() * 1e12) % 1).example
    assert str(shown.got).endswith("are not. The numbers depend on rounding or chance.")


def test_an_input_is_shown_without_float_noise():
    def total(rng):
        yield Case("a vector", x=np.array([0.1 + 0.2, 1 / 3]))

    shown = graded(question(lambda x: x.sum(), points=1)(total), lambda x: 0.0).example
    assert "x = np.array([0.3, 0.3333333333333333])" in shown.snippet


def test_where_no_example_is_small_enough_the_class_is_named():
    def total(rng):
        yield Case("short", x=rng.normal(size=3))
        yield Case("long", x=rng.normal(size=5000))

    asked = question(lambda x: x.sum(), points=1)(total)
    result = graded(asked, lambda x: x[:100].sum())
    assert result.example is None
    assert "It fails on: long." in map(str, result.reasons)


def test_a_literal_rebuilds_arrays_wherever_they_are():
    value = {
        "a": [np.array([np.nan, -np.inf])],
        "b": (np.zeros((0, 2), int),),
        "c": np.float32([1]),
    }
    assert repr(eval(literal(value))) == repr(value)


@pytest.mark.parametrize("name", QUESTIONS)
def test_no_hint_quotes_what_the_reference_computes(name):
    _, asked = QUESTIONS[name]
    computed = set()
    for node in ast.walk(ast.parse(inspect.getsource(asked.reference))):
        if isinstance(node, ast.Return | ast.Assign | ast.AnnAssign):
            value = node.value
            while isinstance(value, ast.Call) and ast.unparse(value.func) == "float":
                value = value.args[0]
            # A single operation, such as `len(y)`, gives nothing away.
            if sum(isinstance(each, ast.Call | ast.BinOp) for each in ast.walk(value)) > 1:
                computed.add(ast.unparse(value))
    said = [asked.hint, *(each for m in asked.mistakes for each in (m.reason, m.hint))]
    for code in re.findall("`([^`]*)`", " ".join(map(str, said))):
        with suppress(SyntaxError):
            code = ast.unparse(ast.parse(code))
        assert not any(expression in code for expression in computed)
