import socket
import sys

import pytest

from autograder.calls import Lack
from autograder.sandbox.isolation import PACKAGE
from tests.sandbox.helpers import needs_confinement, numbered

PROCESS = Lack("process")


def lacks(sandbox, source):
    """Of the source as a cell, and as the body of a function."""
    function = "def f():\n    " + source.replace("\n", "\n    ")
    with sandbox.open(numbered("import os", source, function)) as session:
        return [session.problems[0].outcome.lack, session.call("f", [()])[0].lack]


@pytest.mark.parametrize(
    ("source", "lack"),
    [
        ("import not_installed.part", Lack("library", "not_installed")),
        ("import numpy.nothing", None),
        ("from numpy import nothing", None),
        ("try: import absent\nexcept ImportError: raise ValueError", Lack("library", "absent")),
        ("open('data/a.csv')", Lack("file", "data/a.csv")),
        ("open(os.path.abspath('a.csv'))", Lack("file", "a.csv")),
        ("import numpy; numpy.loadtxt('a b.txt')", Lack("file", "a b.txt")),
        ("import pandas; pandas.read_json('a.json')", Lack("file", "a.json")),
        ("%run absent.py", Lack("file", "absent.py")),
        ("import math; math.added_later", Lack("python")),
        ("from itertools import added_later", Lack("python")),
        ("[].nothing", None),
        ("%nothing", None),
        ("%load_ext absent\n%its_magic", Lack("library", "absent")),
    ],
)
def test_an_error_says_what_our_side_lacks(sandbox, source, lack):
    assert lacks(sandbox, source) == [lack] * 2


def test_an_unknown_magic_is_put_down_to_the_missing_extension(sandbox):
    with sandbox.open(numbered("%load_ext absent", "%%its_magic\nx")) as session:
        assert session.problems[1].outcome.lack == Lack("library", "absent")


@needs_confinement
@pytest.mark.parametrize(
    ("source", "lack"),
    [
        ("os.fork() or os._exit(0)", PROCESS),
        ("os.system('true')", PROCESS),
        ("import subprocess; subprocess.run(['true'])", PROCESS),
        ("import multiprocessing; multiprocessing.Pool(2)", PROCESS),
        ("import concurrent.futures as c; c.ProcessPoolExecutor(2).submit(int).result()", PROCESS),
        (f"open({str(PACKAGE / 'calls.py')!r})", None),
    ],
)
def test_a_refused_process_is_a_lack_and_a_hidden_file_is_none(sandbox, source, lack):
    assert lacks(sandbox, source) == [lack] * 2


@needs_confinement
def test_the_network_is_a_lack(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        source = f"import urllib.request; urllib.request.urlopen({url!r})"
        assert lacks(sandbox, source) == [Lack("network")] * 2


def test_a_lack_passes_through_a_stand_in(sandbox):
    student = {1: "def f(): return apply(lambda: open('a.csv'))"}
    with sandbox.open({1: "def apply(g): g()"}) as right, sandbox.open(student) as session:
        (outcome,) = session.call("f", [()], {"apply": right.function("apply")})
    assert outcome.lack == Lack("file", "a.csv")


def test_syntax_is_a_lack_only_if_a_newer_python_accepts_it(sandbox):
    newer = {
        '%%time\n%pwd\nx = f"{"a"}"': (3, 12),
        "def f[T](x: T): return x": (3, 12),
        "type X = int": (3, 12),
        "x = t'{1}'": (3, 14),
        "try: pass\nexcept KeyError, OSError: pass": (3, 14),
    }
    wrong = ["x = = 1", "print 'a'", r"x = 'C:\Users', f'{1}'", "f(a=1, 2)", "x = f'{'", "x = '\0'"]
    with sandbox.open(numbered(*wrong, *newer)) as session:
        found = [problem.outcome.lack for problem in session.problems]
    too_new = [Lack("python") for version in newer.values() if sys.version_info < version]
    assert found == [None] * len(wrong) + too_new
