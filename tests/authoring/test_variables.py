"""`value` and `choice`."""

import json
from itertools import combinations

import numpy as np
import pytest

from autograder.authoring import choice, same, value
from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.loading import load_assignment
from autograder.authoring.public_checks import rejected_references
from autograder.grading.grader import open_grader
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits
from tests.authoring.scaffolded import own_assignment

OPTIONS = {"a": "One", "b": "Two", "c": "Three", "d": "Four"}
QUESTIONS = f"""
from autograder.authoring import choice, value
which = choice("which", title="Which?", points=4, options={OPTIONS}, answer={{"a", "c"}})
rate = value("rate", title="The rate", points=2, answer=lambda: 0.37)
names = value("names", title="The names", points=2, answer=["x", "y"])
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    folder = own_assignment(tmp_path_factory.mktemp("variables"), "", QUESTIONS)
    with open_grader(load_assignment(folder), Limits()) as grader:
        yield lambda code: grader.grade(Notebook((Cell("code", code),)), b"").questions


@pytest.mark.parametrize(
    ("name", "status", "answers"),
    [
        ("which", "correct", ["{'a', 'c'}", "('C', 'a')", "'ac'", "'(A), c.'", "['ａ', 'c', 'c']"]),
        ("which", "correct", ["np.array(['a', 'c'])"]),
        ("which", "wrong", ["'abcd'", "['a']", "'z'", "3", "print"]),
        ("which", "missing", ["...", "None", "[]", "''", "set()"]),
        ("which", "needs_review", ["'a and c'", "['One', 'Three']"]),
        ("rate", "correct", ["np.float32(0.37)", "np.array(0.37)"]),
        ("rate", "wrong", ["0.38", "'0.37'", "[0.37, 0.37]", "np.nan", "lambda: 0.37"]),
        ("rate", "missing", ["...", "None"]),
        ("rate", "error", ["1 / 0"]),
        ("names", "correct", ["('x', 'y')", "np.array(['x', 'y'])"]),
        ("names", "wrong", ["['y', 'x']", "np.zeros((2, 2))"]),
    ],
)
def test_answers(grade, name, status, answers):
    results = [grade(f"{name} = {answer}")[name] for answer in answers]
    assert [result.status for result in results] == [status] * len(answers)
    assert all(result.score == 0 for result in results if result.status == "wrong")


def test_partial_credit_is_the_share_found_less_the_share_misled():
    question = choice("q", title="", points=6, options=OPTIONS, answer=["a", "c"], partial=True)
    ticks = ["".join(each) for size in range(1, 5) for each in combinations(OPTIONS, size)]
    scores = {each: score for each in ticks if (score := question.verdict(each).score)}
    assert scores == {"ac": 6, "a": 3, "c": 3, "abc": 3, "acd": 3}


def test_a_single_choice_takes_one_letter():
    question = choice("q", title="", points=2, options=OPTIONS, answer="B", partial=True)
    assert [question.verdict(each).score for each in ("b", ["B"], "ab", "a")] == [2, 2, 0, 0]


@pytest.mark.parametrize("answer", ["e", "ac", [], list(OPTIONS), None])
def test_a_choice_needs_a_possible_answer(answer):
    with pytest.raises(DefinitionError, match="some, and not all"):
        choice("q", title="", points=1, options=OPTIONS, answer=answer)


def test_a_value_is_computed_once_and_names_its_mistakes():
    calls = []
    question = value(
        "q", title="", points=4, answer=lambda: calls.append(1) or np.ones(2), judge=same(rtol=0.01)
    )

    @question.mistake(credit=0.25)
    def doubled():
        """It is doubled."""
        return 2 * np.ones(2)

    results = [question.verdict(answer) for answer in ([1, 1.005], [2, 2.01], [3, 3])]
    assert [(each.score, each.mistakes) for each in results] == [
        (4, ()),
        (1, ("doubled",)),
        (0, ()),
    ]
    assert (calls, list(question.flaws())) == ([1], [])

    @question.mistake()
    def harmless():
        """It is not wrong."""
        return np.ones(2)

    assert list(question.flaws()) == ["The mistake harmless gets full marks."]


def test_a_check_or_given_cell_that_gives_the_answer_away_is_caught(tmp_path):
    # By id: the answer, the stub's value, and the check.
    sections = {
        "fair_range": (0.37, "...", "0 < {} < 1"),
        "fair_grid": (0.37, "...", "{} in GRID"),
        "fair_letters": ({"a", "c"}, "...", "set({}) <= set('abcd')"),
        "pinned": (0.37, "...", "abs({} - 0.37) < 0.01"),
        "pinned_word": ("rbf", "...", "{} == 'rbf'"),
        "counted": ({"a", "c"}, "...", "len({}) == 2"),
        "filled_in": (0.37, "0.37", "{} > 0"),
        "asserted": (0.37, "...\nassert asserted == 0.37", "{} > 0"),
    }
    questions, cells = (
        "from autograder.authoring import choice, value\n",
        [("code", "GRID = .37, 8")],
    )
    for name, (answer, stub, check) in sections.items():
        kind, options = (
            ("choice", f"options={OPTIONS}") if isinstance(answer, set) else ("value", "")
        )
        questions += (
            f"{name} = {kind}({name!r}, title='', points=1, answer={answer!r}, {options})\n"
        )
        test = f"def test_{name}({name}, GRID):\n    assert {check.format(name)}"
        cells += [("raw", f"# BEGIN QUESTION\nname: {name}"), ("raw", "# BEGIN SOLUTION")]
        cells += [("code", f"{name} = {stub}"), ("raw", "# END SOLUTION"), ("raw", "# BEGIN TESTS")]
        cells += [("code", test), ("raw", "# END TESTS"), ("raw", "# END QUESTION")]
    master = own_assignment(tmp_path, "", questions) / "own.ipynb"
    notebook = json.loads(master.read_bytes())
    notebook["cells"][3:3] = [
        {"cell_type": kind, "source": source, "metadata": {}, "outputs": []}
        for kind, source in cells
    ]
    master.write_text(json.dumps(notebook))
    caught = rejected_references(load_assignment(master.parent))
    assert caught.keys() == {name for name in sections if not name.startswith("fair")}
    assert not any("rejects the reference" in problem for problem in caught.values())
