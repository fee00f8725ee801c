import json

import pytest

from autograder.authoring.loading import load_assignment
from autograder.authoring.public_checks import rejected_references
from autograder.errors import UserError

QUESTIONS = """
from autograder.authoring import Case, proof, question

def doubled(x):
    return 2 * x

def ask(name):
    def draw(rng):
        yield Case("one", x=1.0)
    draw.__name__ = name
    return question(doubled, points=1)(draw)

right, wrong, crashes, secret = map(ask, ["right", "wrong", "crashes", "secret"])
shown = proof("shown", title="", points=1, goal="k is pd", model_answer="1. k is pd by hypothesis")
"""


def cell(kind, source, *tags, output=None):
    outputs = [{"output_type": "stream", "name": "stdout", "text": output}] if output else []
    return {"cell_type": kind, "source": source, "metadata": {"tags": tags}, "outputs": outputs}


def write_assignment(folder, ok_format, checks):
    cells = [
        cell("raw", f"# ASSIGNMENT CONFIG\ntests:\n    ok_format: {ok_format}"),
        cell("code", "%matplotlib inline\nfrom proofcheck import check\nTWO = 2"),
        cell("code", "open('written', 'w').close()"),
        cell("code", "TWO = 3", "otter_ignore"),
    ]
    for name, check in checks.items():
        cells += [
            cell("raw", f"# BEGIN QUESTION\nname: {name}"),
            *(cell("raw", "# BEGIN SOLUTION"), cell("code", f"{name} = ...")),
            *(cell("raw", "# END SOLUTION"), cell("raw", "# BEGIN TESTS"), check),
            *(cell("raw", "# END TESTS"), cell("raw", "# END QUESTION")),
        ]
    (folder / "questions.py").write_text(QUESTIONS)
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (folder / "quiz.ipynb").write_text(json.dumps(notebook))
    return load_assignment(folder)


def test_checks_that_are_functions(tmp_path):
    checks = {
        "right": "def test(right, TWO):\n    assert right(1) == TWO",
        "wrong": "def test(wrong):\n    assert wrong(1) == 3, 'It should\\nbe 3.'",
        "secret": "# HIDDEN\ndef test(secret):\n    assert False",
        "shown": "def test(env):\n    assert 'hypothesis' in env['shown'] and env['check']",
    }
    checks = {name: cell("code", source) for name, source in checks.items()}
    rejected = rejected_references(write_assignment(tmp_path, False, checks))
    assert list(rejected) == ["wrong"]
    assert rejected["wrong"].endswith("AssertionError: It should be 3.")
    assert not (tmp_path / "written").exists()


def test_checks_that_are_doctests(tmp_path):
    checks = {
        "right": cell("code", "right(TWO)", output="4"),
        "wrong": cell("code", "x = 1\nwrong(x)", output="3"),
        "crashes": cell("code", "doubled(1)\nx = 2"),
    }
    rejected = rejected_references(write_assignment(tmp_path, True, checks))
    assert list(rejected) == ["wrong", "crashes"]
    assert rejected["wrong"].endswith("wrong(x) Expected: 3 Got: 2")
    assert rejected["crashes"].endswith("NameError: name 'doubled' is not defined")


def test_a_check_that_otter_cannot_read_is_named(tmp_path):
    assignment = write_assignment(tmp_path, False, {"right": cell("code", "assert right(1)")})
    with pytest.raises(UserError, match=r"quiz\.ipynb could not run.*question right"):
        rejected_references(assignment)
