import json

import pytest

from autograder.authoring.master import given_cells, read_master, untranslated
from autograder.authoring.translation import cell_key, translate_code
from autograder.errors import UserError
from autograder.notebook.cells import PLACEHOLDER, GivenCell

QUESTION = ("raw", "# BEGIN QUESTION\nname: why\nmanual: true")
END = ("raw", "# END QUESTION")
HAND_IN = ("markdown", "## Hand in")
EXPORT = ("code", "grader.export(pdf=False)")


def write_master(folder, *cells, catalogue=""):
    (folder / "zh").mkdir(exist_ok=True)
    (folder / "zh/notebook.toml").write_text(catalogue, encoding="utf-8-sig")
    cells = [{"cell_type": kind, "source": [source], "metadata": {}} for kind, source in cells]
    (folder / "quiz.ipynb").write_text(json.dumps({"cells": cells}))
    return folder / "quiz.ipynb"


def test_a_written_solution_gives_way_to_one_placeholder(tmp_path):
    master = write_master(
        tmp_path,
        ("code", "## Ignore ##\nscratch = 1"),
        QUESTION,
        ("markdown", "Why?"),
        ("raw", "# BEGIN SOLUTION"),
        ("markdown", "Because."),
        ("markdown", "And so on."),
        ("raw", "# END SOLUTION"),
        END,
    )
    assert given_cells(master) == (
        GivenCell("markdown", "Why?", "prompt", "why"),
        GivenCell("markdown", PLACEHOLDER, "answer", "why"),
    )
    assert untranslated(master, "zh") == [cell_key("Why?")]


@pytest.mark.parametrize(
    ("metadata", "is_needed"),
    [
        ({"tags": ["otter_ignore"]}, False),
        ({"otter": {"ignore": True}}, False),
        ({"tags": ["plot"], "otter": {"ignore": False}}, True),
    ],
)
def test_a_cell_that_otter_ignores_is_not_needed(tmp_path, metadata, is_needed):
    cell = {"cell_type": "code", "source": "show()", "metadata": metadata}
    (tmp_path / "quiz.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert [cell.is_needed for cell in given_cells(tmp_path / "quiz.ipynb")] == [is_needed]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([QUESTION, END], [HAND_IN, EXPORT]),
        ([QUESTION, END, ("code", "plot()")], [HAND_IN, ("markdown", "Thank you.")]),
        ([QUESTION, END], [("code", "grader.check_all()"), EXPORT]),
        ([("markdown", "# Quiz"), ("code", "import numpy")], [HAND_IN, EXPORT]),
        ([("markdown", "# Quiz")], []),
    ],
)
def test_a_further_question_goes_before_the_closing_cells(tmp_path, before, after):
    further = {"cell_type": "markdown", "source": "Why not?"}
    cells = read_master(write_master(tmp_path, *before, *after), "en", [further])["cells"]
    assert cells.index(further) == len(before)


def test_editing_the_english_makes_its_translation_missing(tmp_path):
    catalogue = f"[cells]\n{cell_key('Add the two numbers up.')} = '求和。'"
    master = write_master(tmp_path, ("markdown", "Add the two\r\nnumbers up."), catalogue=catalogue)
    assert read_master(master, "zh")["cells"][0]["source"] == "求和。"
    assert untranslated(master, "zh") == []
    write_master(tmp_path, ("markdown", "Add the two numbers twice."), catalogue=catalogue)
    assert untranslated(master, "zh") == [cell_key("Add the two numbers twice.")]


@pytest.mark.parametrize(
    ("english", "translated"),
    [
        ('σ = "# no"  # yes', 'σ = "# no"  # YES'),
        ('def f():\n    """a\n\n    b\n    """', 'def f():\n    """A\n\n    B"""'),
        ("def f():\n    'say \"a\"'", 'def f():\n    """SAY "A\\""""'),
        ('assert x == "é", ("a" "b")', 'assert x == "é", ("AB")'),
        ("print(f'{{a}} {X:.1}', end='b')", "print(f\"{{A}} {X:.1}\", end='b')"),
        ('%time é = 1\ncheck(p, lang="en")', '%time é = 1\ncheck(p, lang="zh")'),
        ("%%bash\nls -l .  # list", "%%bash\nls -l .  # list"),
        ("# HIDDEN\nx", "# HIDDEN\nx"),
    ],
)
def test_only_the_words_of_a_code_cell_are_translated(english, translated):
    assert translate_code(english, str.upper, "zh") == translated


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([QUESTION], "END QUESTION"),
        ([END], "cell 1.*out of place"),
        ([QUESTION, QUESTION], "cell 2.*out of place"),
        ([("raw", "# BEGIN QUESTION")], "name:"),
        ([("code", "x = 1  # SOLUTION")], "only the stub"),
    ],
)
def test_a_broken_master_is_named_with_the_cause(tmp_path, cells, words):
    with pytest.raises(UserError, match=rf"quiz\.ipynb.*{words}"):
        given_cells(write_master(tmp_path, *cells))


@pytest.mark.parametrize("content", ["", "{", "[]", "{}", '{"cells": [3]}'])
def test_a_file_that_is_no_notebook_is_named(tmp_path, content):
    (tmp_path / "quiz.ipynb").write_text(content)
    with pytest.raises(UserError, match=r"quiz\.ipynb is not a notebook"):
        read_master(tmp_path / "quiz.ipynb")


def test_a_broken_catalogue_is_named(tmp_path):
    with pytest.raises(UserError, match=r"notebook\.toml"):
        read_master(write_master(tmp_path, catalogue="not toml"), "zh")
