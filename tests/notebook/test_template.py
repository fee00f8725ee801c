from autograder.notebook.cells import Cell, GivenCell, Notebook
from autograder.notebook.template import Template

GIVEN = [
    GivenCell("code", "import numpy as np", "setup", None),
    GivenCell("code", "SCALE = 2", "other", None),
    GivenCell("code", "def helper():\n    return SCALE", "other", None),
    GivenCell("code", "def show():\n    pass\n\nshow()", "other", None),
    GivenCell("code", "def f():\n    ...", "answer", "f"),
]


def numbers_run(answer):
    sources = [*(cell.source for cell in GIVEN[:-1]), answer, 'grader.check("f")']
    notebook = Notebook(tuple(Cell("code", source) for source in sources), {})
    return list(Template({"en": GIVEN}).cells_to_run(notebook))


def test_untouched_cells_run_only_when_an_answer_needs_them():
    assert numbers_run("def f():\n    ...  ") == [0]
    assert numbers_run("def f():\n    return 1") == [0, 5]
    assert numbers_run("def f():\n    return helper()") == [0, 2, 3, 5]
