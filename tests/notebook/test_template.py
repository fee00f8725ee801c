from autograder.notebook.cells import Cell, GivenCell, Notebook
from autograder.notebook.template import Template

STUB = "import math\ndef f():\n    K = ...\n    return K"
GIVEN = [
    GivenCell("code", "import numpy as np", "setup", None),
    GivenCell("code", "from statistics import *", "other", None),
    GivenCell("code", STUB, "answer", "f"),
    GivenCell("code", "show()", "other", None, is_needed=False),
]


def cells_to_run(*sources):
    notebook = Notebook(tuple(Cell("code", source) for source in sources))
    return Template({"en": GIVEN}).cells_to_run(notebook)


def test_every_cell_runs_but_an_unchanged_one_that_is_not_needed():
    assert list(cells_to_run(*(cell.source for cell in GIVEN))) == [0, 1, 2, 3]
    assert list(cells_to_run("show()  \n", "show(3)")) == [0, 2]


def test_an_unchanged_stub_gives_way_to_an_answer_in_another_cell():
    assert cells_to_run(STUB)[1] == STUB
    assert cells_to_run("def f(): return 1", STUB)[2] == "import math\n\n\n"
