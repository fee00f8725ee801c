"""The shipped assignments' masters and committed templates."""

import ast
import json
import runpy
from pathlib import Path

import pytest

from autograder.audit.tables import read_tables
from autograder.authoring.loading import load_assignment
from autograder.authoring.master import given_cells
from autograder.gradebook import Course
from autograder.release.build import release
from autograder.release.template import templates

ROOT = Path(__file__).parents[2]

each_template = pytest.mark.parametrize(
    ("master", "lang", "template"),
    [
        pytest.param(
            master, lang, ROOT / "student_templates" / folder / master.name, id=str(folder)
        )
        for master, lang, folder in templates(ROOT / "assignments")
    ],
)


def read_notebook(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def solved(master, lang, template):
    """The template with each stub replaced by its reference solution."""
    path = ROOT / "solutions" / f"{master.stem}.py"
    answers = [cell.question for cell in given_cells(master, lang) if cell.role == "answer"]
    # A value has no reference to paste, so its first right sample serves.
    samples = read_tables(master.with_name("sample_answers.toml"))
    code, shared = {name: samples[name]["right"][0] for name in answers if name in samples}, []
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        name = node.targets[0].id if isinstance(node, ast.Assign) else getattr(node, "name", None)
        if name in answers:
            code[name] = ast.unparse(node)
        else:
            shared.append(ast.unparse(node))
    notebook = read_notebook(template)
    cells = [c for c in notebook["cells"] if "otter_answer_cell" in c["metadata"].get("tags", ())]
    for cell, name in zip(cells, answers, strict=True):
        if cell["cell_type"] == "markdown":
            cell["source"] = runpy.run_path(path)[name]
        elif "pyplot" in cell["source"]:
            cell["source"] += "\nplt.plot([0, 1])"
        else:
            cell["source"], shared = "\n".join([*shared, code[name]]), []
    return notebook


def released(tmp_path, name="hw1", lang="en", is_checked=False):
    """The students' folder, its zip and the autograder zip, for a course in `tmp_path`.

    Running the public checks on the references takes seconds, so a test has to ask for it.
    """
    with Course.open(tmp_path / "course") as course, pytest.MonkeyPatch.context() as patch:
        if not is_checked:
            patch.setattr("autograder.release.build.rejected_references", lambda assignment: {})
        return release(load_assignment(name), course, lang, tmp_path / "release")
