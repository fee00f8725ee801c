import ast
import importlib
import json
import re
import shutil
from pathlib import Path

import pytest

from autograder.authoring import written
from autograder.authoring.master import given_cells, read_master, untranslated
from autograder.authoring.sections import section
from autograder.errors import UserError
from autograder.notebook.statements import statements
from autograder.release.template import build_template
from tests.authoring.scaffolded import edit
from tests.release.shipped import ROOT, each_template, read_notebook


def comparable(content):
    # Otter rewrites the tests with `ast.unparse`, whose quoting depends on Python's version.
    notebook = json.loads(content)
    tests = notebook["metadata"]["otter"]["tests"]
    tests.update({name: ast.dump(ast.parse(source)) for name, source in tests.items()})
    return notebook


@pytest.mark.slow  # the next test compares the cells without running Otter
@each_template
def test_the_committed_template_is_current(master, lang, template):
    built = build_template(master, lang)
    assert list(built) == [template.name]
    assert comparable(template.read_bytes()) == comparable(built[template.name]), "make templates"


@each_template
def test_the_template_has_the_masters_cells_all_translated(master, lang, template):
    cells = [
        (
            cell["cell_type"],
            re.sub(r"<!-- (BEGIN|END) QUESTION -->\s*", "", cell["source"]),
            "otter_answer_cell" in cell["metadata"].get("tags", ()),
        )
        for cell in read_notebook(template)["cells"]
        if not cell["source"].startswith(("# Initialize Otter", "grader.check("))
    ]
    given = [(cell.kind, cell.source, cell.role == "answer") for cell in given_cells(master, lang)]
    assert given == [cell for cell in cells if cell[1]], "make templates"
    assert untranslated(master, "zh") == []


@each_template
def test_a_template_holds_no_solution(master, lang, template):
    notebook = read_notebook(template)
    tests = notebook["metadata"]["otter"]["tests"].values()
    handed_out = "\n".join([*(cell["source"] for cell in notebook["cells"]), *tests])
    solutions = importlib.import_module(f"solutions.{master.stem}")
    source = (ROOT / "solutions" / f"{master.stem}.py").read_text(encoding="utf-8")
    secrets = [
        ast.unparse(node)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Return | ast.Assign)
    ]
    for question in {cell.question for cell in given_cells(master)} - {None}:
        if isinstance(answer := getattr(solutions, question, None), str):
            secrets += answer.strip().split("\n\n")
    # Anything shorter, such as `n = len(y)`, gives nothing away.
    secrets = [secret for secret in secrets if len(secret) > 35]
    assert secrets
    assert [secret for secret in secrets if secret in handed_out] == []


@each_template
def test_answer_cells_are_stubs(master, lang, template):
    for cell in given_cells(master, lang):
        if cell.role == "answer" and cell.kind == "code":
            [stub] = [each for each in statements(cell.source) if not each.is_import]
            assert stub.is_stub or stub.source == "..."


@each_template
def test_there_is_no_hidden_test_and_no_output(master, lang, template):
    notebook = read_notebook(template)
    assert not any("hidden=True" in t for t in notebook["metadata"]["otter"]["tests"].values())
    assert not any(cell.get("outputs") for cell in notebook["cells"] + read_master(master)["cells"])


def test_a_further_question_comes_before_otters_own_export_cell(tmp_path):
    master = Path(shutil.copytree(ROOT / "assignments/hw2", tmp_path / "hw2"), "hw2.ipynb")
    edit(master, "export_cell: false", "export_cell: true")
    further = section(written("why", title="Why?", rubric={"a": (1, "A")}, model_answer="So."))
    cells = json.loads(build_template(master, "zh", further)["hw2.ipynb"])["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    [at] = [index for index, source in enumerate(sources) if "Why?" in source and "`why`" in source]
    assert "show_my_proof()" in sources[at - 1] and "grader.export(" in sources[at + 3]


def test_a_master_that_otter_refuses_is_named(tmp_path):
    notebook = read_master(ROOT / "assignments/hw1/hw1.ipynb")
    notebook["cells"][0]["source"] += "\nno_such_setting: true"
    (tmp_path / "quiz.ipynb").write_text(json.dumps(notebook))
    with pytest.raises(UserError, match=r"quiz\.ipynb.*no_such_setting"):
        build_template(tmp_path / "quiz.ipynb")
