import json
from pathlib import Path

import pytest

from autograder.lms.submissions import read_upload
from autograder.notebook.cells import Cell, GivenCell, Notebook
from tests.lms.making import GOOD, IDS, OTHER, cells, code, document, ipynb, write, zipped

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
    [(rb"ex72_proof = r\"\"\"", rb"ex72_proof = r\"\"\"1. k is pd"), (b"_Type your answer", b"So")],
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


def test_data_goes_with_the_code_that_names_it(submit):
    source = 'import util\nload("data/x.npy", "big.csv", "set.zip", "a.ipynb")\n%run b.ipynb'
    goes = {"util.py": b"open('y.txt')", "y.txt": b"1", "data/x.npy": b"\x93\0"}
    goes |= {"set.zip": zipped({"z": ""}), "b.ipynb": code("z = 1")}
    stays = {"big.csv": "0" * 5_000_001, "x.np": "", "report.pdf": "", "a.ipynb": TEMPLATE}
    files = {"hw1.ipynb": code(source + "\n# See report.pdf", ONE_ANSWER)} | goes | stays
    notebook = submit({f"in/{name}": data for name, data in files.items()} | {"y.txt": ""}).notebook
    assert notebook.files == goes
    assert set(notebook.left_out) == {*stays, "../y.txt", "set.zip/z"}


def test_data_of_any_size_leaves_the_notebook_readable(tmp_path):
    write(tmp_path, {"hw1.ipynb": code("open('a.csv'), open('b.zip')", ONE_ANSWER)})
    for name in ("a.csv", "b.zip"):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(300_000_000)
    assert read_upload(tmp_path, IDS, "s1").notebook.left_out == ("a.csv", "b.zip")


def test_a_draft_with_fewer_answers_is_not_set_aside_by_a_count(submit):
    attempt = submit({"hw1.ipynb": GOOD, "mine.ipynb": code(ONE_ANSWER)})
    assert attempt.status == "ambiguous"
    assert set(attempt.not_graded) == {"hw1.ipynb", "mine.ipynb"}


def test_shared_ids_or_no_answers_do_not_make_the_wrong_assignment(submit, tmp_path):
    others = {"hw0": [*IDS, "svm_dual", "nystrom"]}
    helper = "def nystrom(): return f()"
    for notebook in (code("def gram(): ..."), code(ONE_ANSWER, helper)):
        assert submit({"a.ipynb": notebook}, other_assignments=others).status == "readable"
    write(tmp_path, {"a.ipynb": ipynb([Cell("markdown", "Why?\n"), Cell("markdown", "So.")])})
    given = {"en": [GivenCell("markdown", "Why?", "prompt", "essay")]}
    assert read_upload(tmp_path, ["essay"], "s1", given=given).status == "readable"


def test_a_templates_starter_code_is_no_answer(submit):
    given = {"en": [GivenCell("code", ONE_ANSWER, "answer", "gram")]}
    assert submit({"a.ipynb": GOOD, "b.ipynb": code(ONE_ANSWER)}, given=given).source == "a.ipynb"


@pytest.mark.parametrize(
    "main", [{"a.ipynb": code("from b import *")}, {"a.py": "from b import *"}]
)
def test_answers_may_all_be_in_a_helper(submit, main):
    expected = Notebook((Cell("code", "from b import *"),), {"b.py": ONE_ANSWER.encode()})
    assert submit(main | {"b.py": ONE_ANSWER}).notebook == expected


def test_a_name_in_chinese_prose_counts_as_a_mention(submit):
    assert submit({"a.ipynb": ipynb([Cell("markdown", "实现gram函数")])}).status == "readable"


def test_another_assignment_is_named(submit):
    others = {"hw2": ["svm_dual", "nystrom", "gram"], "hw3": ["gp_mean"]}
    theirs = ["def svm_dual(): return f()", "def nystrom(): return f()"]
    wrong = submit({"a.ipynb": code(ONE_ANSWER, *theirs)}, other_assignments=others)
    assert "the questions of hw2" in str(wrong.message)
    assert wrong.wrong_assignment
    assert not submit({"a.ipynb": code("1"), "hw1.ipynb": GOOD[:99]}).wrong_assignment
    both = ipynb([*cells(), *(Cell("code", source) for source in theirs)])
    for right in (both, code(ONE_ANSWER)):
        assert submit({"a.ipynb": right}, other_assignments=others).status == "readable"
