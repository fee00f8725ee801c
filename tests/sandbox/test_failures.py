"""Going on after a failure may add a name, and never replace one."""

import pytest

from autograder.calls import Lack, Returned, Undefined
from tests.sandbox.helpers import SHORT, kind, numbered, problems, value

GIVEN = "import os, numpy as np\nOPTS = {'ddof': 1}\nn = 1\ndef f(): return sum([n, OPTS['ddof']])"


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("def f(): return 0", ("f",)),
        ("del f", ("f",)),
        ("n += 1", ("n",)),
        ("sum = 0", ("sum",)),
        ("OPTS['ddof'] = 0", ("OPTS",)),
        ("OPTS.update(ddof=0)", ("OPTS",)),
        ("alias = OPTS\nalias.clear()", ("OPTS",)),
        ("np.pi = 3", ("np",)),
        ("def g():\n    global n\n    n = 5\ng()", ("n",)),
        ("import numpy as np\nOPTS = {'ddof': 1}\nnp.random.seed(0)\nm = n\nm += 1", ()),
    ],
)
def test_a_draft_below_a_failure_replaces_nothing(sandbox, draft, kept):
    with sandbox.open(numbered(GIVEN, f"assert False\n{draft}\n1 / 0")) as session:
        assert [problem.kept for problem in session.problems] == [kept, ()]
        assert session.call("f", [()]) == [Returned(2)]


@pytest.mark.parametrize("failure", ["1 / 0", "input()", "while True: pass", "os._exit(1)"])
def test_names_are_protected_from_the_failure_to_the_end_of_its_cell(sandbox, failure):
    cell = f"n = 2\n{failure}\nn = 3\nnew = [1]\n{failure}\nnew = new + [2]\nnew.append(n)"
    with sandbox.open(numbered(GIVEN, cell, "n *= 10"), limits=SHORT) as session:
        assert (value(session, "n"), value(session, "new")) == (20, [1, 2, 2])
        assert session.problems[0].kept == ("n",)


@pytest.mark.parametrize("cell", ["n = 2\nnew = 3\nold attempt:", "  n = 2\n   \nnew = 3\n  n = 4"])
def test_a_cell_that_does_not_parse_is_protected_from_its_start(sandbox, cell):
    with sandbox.open(numbered(GIVEN, cell)) as session:
        assert (value(session, "n"), session.problems[0].kept) == (1, ("n",))


@pytest.mark.parametrize("use", ["from lib.helper import *", "%run lib/helper.py"])
@pytest.mark.parametrize(
    ("failure", "expected"),
    [
        ("import not_installed", "ModuleNotFoundError"),
        ("b = = 2", "SyntaxError"),
        ("while True: pass", "time"),
        ("__import__('os')._exit(1)", "exit"),
    ],
)
def test_a_helper_file_gets_the_same_leniency(sandbox, use, failure, expected):
    files = {"lib/helper.py": f"a = 1\n{failure}\nb = 2\nn = 3".encode()}
    with sandbox.open(numbered(GIVEN, "%pwd", use), files, SHORT) as session:
        assert problems(session) == [(3, 2, expected)]
        assert (session.problems[0].file, session.problems[0].kept) == ("lib/helper.py", ("n",))
        assert [value(session, name) for name in "abn"] == [1, 2, 1]


def test_a_script_replaces_what_it_does_in_jupyter(sandbox):
    files = {"script.py": b"n = 2\nassert False\nn = 3"}
    with sandbox.open(numbered(GIVEN, "%run script\nOPTS = 4"), files) as session:
        assert (value(session, "n"), value(session, "OPTS")) == (2, 4)


def test_a_helper_first_imported_in_a_call_adds_its_problems(sandbox):
    cells = numbered("def f():\n    import helper\n    return helper.a", "pass")
    with sandbox.open(cells, {"helper.py": b"import not_installed\na = 1"}) as session:
        assert session.call("f", [()]) == [Returned(1)]
        (problem,) = session.problems
        assert session.read("helper") == Undefined()
    assert (problem.cell, problem.file, kind(problem.outcome)[:6]) == (1, "helper.py", "Module")
    assert problem.outcome.lack == Lack("library", "not_installed")
