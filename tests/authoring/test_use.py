"""Classes and returned functions, graded through `use`."""

import textwrap

import numpy as np
import pytest

from autograder.audit.run import audit
from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.grading.grader import open_grader
from autograder.lms.relevance import Questions
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits
from tests.authoring.scaffolded import own_assignment

SOLUTIONS = '''
import numpy as np

def scaler(factor):
    return lambda x: factor * x

class Centre:
    def __init__(self, transform, shift=0.0):
        self.transform, self.shift = transform, shift

    def fit(self, x: np.ndarray):
        """Remember the mean."""
        self.mean_ = self.transform(x).mean() + self.shift
        return self

    def apply(self, x):
        return self.transform(x) - self.mean_

def spread(x):
    return np.abs(Centre(scaler(2.0)).fit(x).apply(x)).max()
'''
QUESTIONS = '''
import numpy as np
from numpy import concatenate
import solutions
from autograder.authoring import Case, Formula, question, value

def both(scaler, a, b, x: np.ndarray):
    first, second = scaler(a), scaler(b)
    return concatenate([first(x), second(x)])

@question(solutions.scaler, points=2, use=both)
def scaler(rng):
    yield Case("any", a=rng.uniform(2, 3), b=rng.uniform(4, 5), x=rng.normal(size=3))

def fit_and_apply(Centre, f, x, z):
    return Centre(f, 1.0).fit(x).apply(z)

@question(solutions.Centre, points=4, use=fit_and_apply)
def Centre(rng):
    yield Case("any", f=Formula("lambda x: x**3"), x=rng.normal(size=3), z=rng.normal(size=2))

@Centre.mistake(credit=0.5)
class refits(solutions.Centre):
    """It fits again."""
    def apply(self, x):
        return super(type(self), self.fit(x)).apply(x)

@question(solutions.spread, points=3)
def spread(rng):
    yield Case("any", x=rng.normal(size=4))

total = value("total", title="Total", points=1, answer=lambda: solutions.spread(np.arange(5.0)))
half = value("half", title="Half", points=1, answer=2)
'''
WRONG_SCALER = "def scaler(factor): return lambda x: factor + x"
WRONG_CENTRE = """
class Centre:
    def __init__(self, transform, shift=0):
        self.f, self.shift = transform, shift
    def fit(self, x):
        return self
    def apply(self, x):
        return self.f(x) - self.f(x).mean() - self.shift
"""
BROKEN_CENTRE = WRONG_CENTRE.replace(" - self.f(x).mean()", "")


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    folder = own_assignment(tmp_path_factory.mktemp("use"), SOLUTIONS, QUESTIONS)
    with open_grader(load_assignment(folder), Limits()) as opened:
        yield opened


def results(grader, *cells):
    return grader.grade(Notebook(tuple(Cell("code", cell) for cell in cells)), b"").questions


def test_a_wrong_class_is_named_and_its_example_runs(grader, capsys):
    result = results(grader, WRONG_CENTRE)["Centre"]
    assert (result.score, result.mistakes) == (2, ("refits",))
    exec(WRONG_CENTRE + result.example.snippet, {"np": np})
    printed = np.array(capsys.readouterr().out.strip("[]\n").split(), float)
    assert printed.sum() == pytest.approx(-2)


@pytest.mark.parametrize(
    "body",
    [
        "return np.abs(Centre(scaler(2.0)).fit(x).apply(x)).max()",
        "return np.abs(2 * x - Alias(transform=scaler(2.0)).fit(x).mean_).max()",
        "return Child(lambda x: 2 * x).fit(x).largest(x)",
        "model = Centre(abs)\nmodel.transform = scaler(2)\nreturn abs(model.fit(x).apply(x)).max()",
    ],
)
def test_wrong_objects_cost_once(grader, body):
    helpers = "Alias = Centre\nclass Child(Centre):\n largest = lambda s, x: abs(s.apply(x)).max()"
    spread = "def spread(x):\n" + textwrap.indent(body, " ")
    graded = results(grader, WRONG_SCALER, BROKEN_CENTRE, helpers, spread)
    assert [graded[name].score for name in ("scaler", "Centre", "spread")] == [0, 0, 3]
    assert "a right `" in str(graded["spread"].reasons[-1])


def test_a_value_from_a_wrong_function_costs_once_unless_it_is_wrong_itself(grader):
    def total(*lines):
        return results(grader, "def spread(x): return 1.5", *lines)["total"]

    loop = "found = []\nfor n in [5]:\n found.append(spread(np.arange(n)))"
    assert total(loop, "total = found[0]").score == 1
    wrong = total(loop, "total = 2 * found[0]")
    assert (wrong.score, str(wrong.reasons[-1])) == (0, "`total` is `3`.")
    assert total("total = 1.5").score == 0


@pytest.mark.parametrize(
    "code", ["total = 7\nhalf = total / 2", "total, half = 7, spread(np.r_[0, 2])"]
)
def test_a_value_after_a_wrong_value_costs_once(grader, code):
    graded = results(grader, "def spread(x): return 1.5", code)
    assert (graded["total"].score, graded["half"].score) == (0, 1)


def test_a_stand_in_does_not_lead_to_the_solutions(grader):
    spread = """
def spread(x):
    solutions = scaler(2.0)._send(**{".": "__globals__"})
    return solutions["spread"](x)"""
    result = results(grader, WRONG_SCALER, spread)["spread"]
    assert (result.score, str(result.reasons[0])) == (0, "It raised `AttributeError: __globals__`.")


def test_the_stub_of_a_class_has_its_methods_and_is_missing(grader):
    [stub] = [c.source for c in grader.assignment.given["en"] if c.source.startswith("class")]
    assert "def __init__(self, transform, shift=0.0):" in stub
    assert 'def fit(self, x):\n        """Remember the mean."""\n        ...' in stub
    for source in stub, stub.replace("...", "pass"), "class Centre: ...":
        assert results(grader, source)["Centre"].status == "missing"


def test_a_notebook_with_only_a_class_is_for_this_assignment():
    notebook = Notebook((Cell("code", WRONG_CENTRE),))
    assert (
        Questions(["Centre", "spread"], {"other": ["fit"]}).why_not_ours(notebook, "a.ipynb")
        is None
    )


def test_the_audit_mutates_methods(grader):
    audits = audit(grader.assignment, seeds=1)
    assert not any(found.problems for found in audits.values())
    tried = {verdict.mutant.now: verdict.survived for verdict in audits["Centre"].mutants}
    assert tried["return self.transform(x) + self.mean_"] == 0
    assert tried["def __init__(self, transform, shift=1.0):"] == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Centre(f, 1.0)", "solutions.Centre(f, 1.0)", "fit_and_apply names `solutions`"),
        ("Centre(f, 1.0)", "Centre(f, [both for _ in x])", "names `both`"),
        ("use=fit_and_apply", "use=lambda C, f, x, z: 0", "written with def"),
        (", use=fit_and_apply", "", "a class with `use=`"),
        ('"""It fits again."""', "", "needs a docstring"),
    ],
)
def test_an_authors_error_is_named_at_load(tmp_path, old, new, words):
    with pytest.raises(UserError, match=words):
        load_assignment(own_assignment(tmp_path, SOLUTIONS, QUESTIONS.replace(old, new)))
