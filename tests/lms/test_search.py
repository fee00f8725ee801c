import json
from pathlib import Path

import pytest

from autograder.notebook.cells import Cell, Notebook
from tests.lms.making import GOOD, OTHER, cells, code, document, ipynb, zipped

TEMPLATE = (Path(__file__).parents[2] / "student_templates/hw1/hw1.ipynb").read_bytes()
ONE_ANSWER = "def gram(k):\n    return k(1)"

BESIDE = {
    "a copy": {"hw1 (1).ipynb": GOOD},
    "a copy, run again": {"b.ipynb": json.dumps(document([*cells(), Cell("code", "")]))},
    "its export zip": {"hw1.zip": zipped({"hw1.ipynb": GOOD})},
    "the template": {"a.ipynb": TEMPLATE, "z.ipynb": TEMPLATE},
    "a scratch notebook": {"Untitled.ipynb": code("print(1)")},
    "a scratch answer": {"Untitled.ipynb": code(ONE_ANSWER)},
    "broken files": {"Untitled.ipynb": b"", "old.ipynb": GOOD[:99], "data.zip": b"PK"},
    "a checkpoint": {".ipynb_checkpoints/hw1-checkpoint.ipynb": OTHER},
    "macOS's clutter": {"__MACOSX/hw1.ipynb": OTHER, "._hw1.ipynb": b"\0\5", ".DS_Store": b"\0"},
    "other exports": {"hw1.pdf": b"%PDF", "hw1.html": "<html>", "hw1.py": ONE_ANSWER},
}


@pytest.mark.parametrize("what", BESIDE)
def test_the_notebook_is_told_from_what_lies_beside_it(submit, what):
    files = {"hw1.ipynb": GOOD} | BESIDE[what]
    for upload in (files, {"all.zip": zipped(files)}):
        assert submit(upload).notebook.cells[:5] == cells()


def test_two_plausible_notebooks_are_ambiguous(submit):
    attempt = submit({"hw1.ipynb": GOOD, "hw1 (2).ipynb": OTHER})
    assert (attempt.status, attempt.notebook) == ("ambiguous", None)
    assert "hw1 (2).ipynb, hw1.ipynb" in str(attempt.message)


def test_answers_split_over_two_notebooks_are_ambiguous(submit):
    parts = {"a.ipynb": code(ONE_ANSWER), "b.ipynb": ipynb(cells()[2:])}
    assert submit(parts).status == "ambiguous"


@pytest.mark.parametrize("name", ["mine.ipynb", "mine.py"])
def test_one_answer_is_a_submission_even_beside_the_template(submit, name):
    mine = code(ONE_ANSWER) if name.endswith("ipynb") else ONE_ANSWER
    assert submit({name: mine, "hw1.ipynb": TEMPLATE}).source == name


@pytest.mark.parametrize("names", ["ab", "ba"])
@pytest.mark.parametrize(
    ("blank", "answer"),
    [(rb"ex72_proof = \"\"\"", rb"ex72_proof = \"\"\"1. k is pd"), (b"_Type your answer", b"So")],
)
def test_a_proof_or_a_write_up_alone_is_told_from_the_template(submit, names, blank, answer):
    mine, template = (f"{name}.ipynb" for name in names)
    assert submit({mine: TEMPLATE.replace(blank, answer), template: TEMPLATE}).source == mine


@pytest.mark.parametrize("folder", [".venv", "env"])
def test_a_virtual_environment_counts_for_nothing(submit, folder):
    files = {f"{folder}/lib/{n}.ipynb": "" for n in range(2001)} | {f"{folder}/pyvenv.cfg": ""}
    assert submit({"a.zip": zipped(files | {"hw1.ipynb": GOOD})}).notebook.cells == cells()


def test_the_template_alone_is_readable(submit):
    assert submit({"hw1.ipynb": TEMPLATE}).status == "readable"


@pytest.mark.parametrize("rest", [{"a.ipynb": TEMPLATE}, {"helper.py": ONE_ANSWER}])
def test_a_lesser_file_is_not_graded_in_place_of_a_broken_notebook(submit, rest):
    assert "hw1.ipynb is cut off" in str(submit({"hw1.ipynb": GOOD[:-9]} | rest).message)


def test_helpers_are_what_the_notebook_loads(submit):
    helpers = {"util.py": b"from lib.deep import x", "lib/deep.py": b"x = 1", "my-run.py": b""}
    ignored = {"unused.py": "", "proofcheck/__init__.py": "", "tests/gram.py": "", ".OTTER_LOG": ""}
    notebook = code("import util, proofcheck, tests\n%run my-run.py", ONE_ANSWER)
    files = {"hw1.ipynb": notebook} | helpers | ignored
    archive = zipped({f"deep/er/{name}": data for name, data in files.items()})
    assert submit({"a.zip": archive}).notebook.files == helpers


@pytest.mark.parametrize(
    "main", [{"a.ipynb": code("from b import *")}, {"a.py": "from b import *"}]
)
def test_answers_may_all_be_in_a_helper(submit, main):
    expected = Notebook((Cell("code", "from b import *"),), {"b.py": ONE_ANSWER.encode()})
    assert submit(main | {"b.py": ONE_ANSWER}).notebook == expected


def test_a_name_in_chinese_prose_counts_as_a_mention(submit):
    assert submit({"a.ipynb": ipynb([Cell("markdown", "实现gram函数")])}).status == "readable"


def test_the_assignment_that_fits_clearly_better_is_named(submit):
    others = {"hw2": ["svm_dual", "nystrom", "gram"], "hw3": ["gp_mean"]}
    theirs = ["def svm_dual(): return f()", "def nystrom(): return f()"]
    wrong = submit({"a.ipynb": code(ONE_ANSWER, *theirs)}, other_assignments=others)
    assert "the questions of hw2" in str(wrong.message)
    assert wrong.wrong_assignment
    assert not submit({"a.ipynb": code("1"), "hw1.ipynb": GOOD[:99]}).wrong_assignment
    both = ipynb([*cells(), *(Cell("code", source) for source in theirs)])
    for right in (both, code(ONE_ANSWER)):
        assert submit({"a.ipynb": right}, other_assignments=others).status == "readable"
