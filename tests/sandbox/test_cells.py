import pytest

from autograder.calls import Returned, Undefined
from tests.sandbox.helpers import numbered, problems, value


@pytest.mark.parametrize(
    "source",
    [
        "x = 0\nx = 1",
        "%matplotlib inline\n%load_ext autoreload\n!pip install nothing\nx = 1",
        "pip install nothing\nx = 1",
        "if True:\n    !ls\n    files = !ls\n    x = 1",
        "%%time\nx = 1",
        "\n%%capture out\n%pip install nothing\nx = 1",
        "from IPython import get_ipython\nget_ipython().run_line_magic('timeit', '1')\nx = 1",
        "%time x = 1",
        "x = %time 2 - 1",
        "def f(a):\n    b = %time a\n    return b\nx = f(1)",
        "%timeit while True: pass\n%debug\n%pdb on\n%ls\nx = 1",
        "%env A=1\nimport os\nx = int(os.environ['A'])",
        "y = 1\n%store y\ndel y\n%store -r y\nx = y",
        "y = 0\n%reset -f\nx = int('y' not in dir())",
        "import os\nos.mkdir('a')\n%cd a\nx = int(os.getcwd().endswith('a'))",
        "len?\nx = 1",
        "    y = 1\n    x = y",
        "y = 1\r\nx = y\r\n",
        "display(3)\nget_ipython().run_line_magic('matplotlib', 'inline')\nx = 1",
        "from IPython.display import Markdown, display\ndisplay(Markdown('a'))\nx = 1",
        "%pylab inline\nx = int(dot(np.ones(1), ones(1))) if plt else 0",
        "import asyncio\nx = await asyncio.sleep(0, 1)",
        "if __name__ == '__main__':\n    x = 1",
        "from __future__ import annotations\nimport dataclasses\n"
        "@dataclasses.dataclass\nclass A:\n    a: Unknown = 1\nx = A().a",
        "import otter\ngrader = otter.Notebook('a.ipynb')\ngrader.check('q')\nx = 1",
        "from proofcheck import check\nimport otter.api\nprint(check('').ok)\nx = 1",
        "import warnings, numpy as np\nwarnings.warn('a')\nnp.ones(1) / 0\nx = 1",
        "import inspect\ndef f(): pass\nx = inspect.getsource(f).count('pass')",
        "import sys\nsys.stdout.buffer.write(b'a')\nprint('核', file=sys.stderr)\nx = 1",
        "import matplotlib.pyplot as plt\nplt.title('$a$')\nplt.savefig('a')\nplt.show()\nx = 1",
    ],
)
def test_what_runs_in_jupyter_runs_here(sandbox, source):
    with sandbox.open({1: source}) as session:
        assert problems(session) == []
        assert value(session, "x") == 1


def test_a_failing_statement_loses_only_itself(sandbox):
    with sandbox.open({4: "a = 1\nfrom google.colab import drive\nreturn 3\nb = a + 1"}) as session:
        assert problems(session) == [(4, 2, "ModuleNotFoundError"), (4, 3, "SyntaxError")]
        assert value(session, "b") == 2


def test_blocks_that_parse_are_salvaged_from_a_broken_cell(sandbox):
    source = '''\
        %matplotlib inline
        def broken(x:
            return (x
        @staticmethod
        def whole():
            return 1 / 0
        proof = """
        leaked = 1
        """
        if proof:
            a = [
        1]
        else:
            a = 0
        b = = 2
        '''
    with sandbox.open(numbered(source, "c = '\0'\nd = 1")) as session:
        assert [problem[0] for problem in problems(session)] == [1, 1, 2]
        assert problems(session)[1] == (1, 15, "SyntaxError")
        assert value(session, "proof") == "\nleaked = 1\n"
        assert (value(session, "a"), value(session, "d")) == ([1], 1)
        assert session.read("leaked") == session.read("broken") == Undefined()
        assert "line 6, in whole" in session.call("whole", [()])[0].traceback


def test_a_cell_in_another_language_is_not_run(sandbox):
    with sandbox.open(numbered("%%bash\nx=1\necho $x")) as session:
        assert (session.read("x"), problems(session)) == (Undefined(), [])


def test_helper_files_can_be_written_imported_and_run(sandbox):
    cells = numbered(
        "import given, package.inner, fractions",
        "%%writefile written.py\nb = 2",
        "%%writefile -a written.py\nc = 3",
        "import written\n%run written.py\nx = given.a + written.b + c + fractions.Fraction(4)",
    )
    files = {"given.py": b"a = 1", "package/inner.py": b"", "fractions.py": b"1 / 0"}
    with sandbox.open(cells, files) as session:
        assert value(session, "x") == 10


def test_results_of_cells_are_kept_and_never_formatted(sandbox):
    slow = "class Slow:\n    def __repr__(self):\n        while True: pass\nSlow()"
    cells = numbered("2", "3", "4;", "x = _, __, Out[1]", slow, "5", "display(__)\ny = _, _6")
    with sandbox.open(cells) as session:
        assert (value(session, "x"), value(session, "y")) == ((3, 2, 2), (5, 5))
        assert session.problems == []


@pytest.mark.parametrize(
    "cells",
    [
        ["%run helper.py", "x = name"],
        ["run helper", "x = name"],
        ["%load_ext autoreload\n%autoreload 1\n%aimport helper", "x = helper.name"],
        [
            "%load_ext autoreload\n%autoreload 2",
            "%%writefile other.py\ndef f(): return 'old'",
            "from other import f",
            "%%writefile other.py\ndef f(): return 'helper.py'",
            "x = f()",
        ],
    ],
)
def test_magics_load_a_helper_file(sandbox, cells):
    files = {"helper.py": b"import os\nname = os.path.basename(__file__)"}
    with sandbox.open(numbered(*cells), files) as session:
        assert value(session, "x") == "helper.py"


def test_captured_output_has_its_name_and_a_helper_its_docstring(sandbox):
    cells = numbered("%%capture out\nimport helper", "out.show()\nx = helper.__doc__")
    with sandbox.open(cells, {"helper.py": b"'first'\n'second'"}) as session:
        assert (value(session, "x"), session.problems) == ("first", [])


def test_a_file_with_an_impossible_name_is_left_out(sandbox, tmp_path):
    names = [
        str(tmp_path / "outside"),
        "../outside",
        "a\0",
        "a" * 300,
        "a/" * 990 + "a",
        "b",
        "b/c",
    ]
    with sandbox.open({1: "import os\nx = os.listdir()"}, dict.fromkeys(names, b"")) as session:
        assert value(session, "x") == ["b"]
    assert list(tmp_path.iterdir()) == []


def test_a_traceback_shows_only_the_students_lines(sandbox):
    cells = {3: "%%time\nimport helper\ndef f():\n    return helper.invert([[0]])"}
    files = {"helper.py": b"import numpy as np\ndef invert(K):\n    return np.linalg.inv(K)"}
    with sandbox.open(cells, files) as session:
        (outcome,) = session.call("f", [()])
    assert (outcome.types[:2], outcome.message) == (
        ("LinAlgError", "ValueError"),
        "Singular matrix",
    )
    assert outcome.traceback.splitlines() == [
        'File "<cell 3>", line 4, in f',
        "    return helper.invert([[0]])",
        'File "helper.py", line 3, in invert',
        "    return np.linalg.inv(K)",
    ]


def test_a_regrade_draws_the_same_random_numbers(sandbox):
    source = """
        import random, numpy as np
        x = random.random(), np.random.rand(), np.random.default_rng().random(), hash("a")
        """
    with sandbox.open(numbered(source)) as first, sandbox.open(numbered(source)) as second:
        assert value(first, "x") == value(second, "x")


def test_one_submission_leaves_nothing_for_the_next(sandbox):
    sandbox.open(numbered("import numpy\nnumpy.pi = 3\nopen('left', 'w').close()")).close()
    with sandbox.open(numbered("import numpy, os\nx = numpy.pi > 3, os.listdir()")) as session:
        assert session.read("x") == Returned((True, []))
