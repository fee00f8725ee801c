"""Stock Otter and stock nbgrader, each in a venv of its own, on the same notebooks and cases."""

import compileall
import json
import pickle
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import autograder.proof
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.written import WrittenQuestion
from autograder.calls import Formula, Returned
from autograder.grading.draws import own_draw
from autograder.notebook.template import Template
from tests.benchmark.measuring import measure

LIBRARIES = ["ipykernel", "lark", "matplotlib", "numpy", "scipy", "sympy"]
OTTER_TEST = """from otter.test_files import test_case
OK_FORMAT = False
name = "{name}"
points = {points}

@test_case(hidden=True)
def test_hidden({name}):
    import hidden
    hidden.check("{name}", {name})
"""


def installed(root, name, requirement):
    """The folder of a venv's commands. pip compiles the bytecode as it installs."""
    venv = root / name
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", requirement, *LIBRARIES], check=True)
        (venv / "ready").touch()
    return venv / "bin"


def in_venv(commands, work, *command):
    """So that the kernel, which is started as `python`, is the venv's too, and finds the tests."""
    paths = f"PATH={commands}:/usr/bin:/bin", f"PYTHONPATH={work / 'library'}"
    return ["env", *paths, "OPENBLAS_NUM_THREADS=1", *command]


def without_start(runs, start, work):
    """A small sample would overstate the cost of starting, so the peers are not charged for it."""
    usage = measure(*runs, cwd=work)
    usage.seconds -= measure(start, cwd=work).seconds
    return usage


def write_hidden_tests(assignment, folder):
    def plain(call, want):
        arguments = [v.source if isinstance(v, Formula) else v for v in call.values()]
        return arguments, want.value if isinstance(want, Returned) else None

    cases = {
        question.id: [
            list(map(plain, case.calls, case.expected)) for case in own_draw(question, b"")
        ]
        for question in assignment.questions
        if isinstance(question, CodeQuestion)
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hidden.pickle").write_bytes(pickle.dumps(cases))
    shutil.copy(Path(__file__).with_name("hidden.py"), folder)
    shutil.copytree(Path(autograder.proof.__file__).parent, folder / "proofcheck")
    compileall.compile_dir(folder, quiet=1)


def automatic(assignment):
    return [q for q in assignment.questions if not isinstance(q, WrittenQuestion)]


def time_otter(assignment, notebooks, root, work, jobs):
    """Its usage, and the (student, question) pairs that it gave full marks."""
    commands = installed(root, "otter", "otter-grader[grading]==7.0.*")
    write_hidden_tests(assignment, work / "library")
    (work / "tests").mkdir()
    for question in automatic(assignment):
        test = OTTER_TEST.format(name=question.id, points=question.points)
        (work / "tests" / f"{question.id}.py").write_text(test)
    measure(in_venv(commands, work, "otter", "generate", "--no-requirements"), cwd=work)
    copies = [work / "class" / path.stem / assignment.master.name for path in notebooks]
    for path, copy in zip(notebooks, copies, strict=True):
        copy.parent.mkdir(parents=True)
        copy.write_text(json.dumps(trimmed(assignment, path)))
    loop = in_venv(commands, work, "python", "-P", Path(__file__).with_name("otter_loop.py"))
    usage = without_start([[*loop, *copies[job::jobs]] for job in range(jobs)], loop, work)
    return usage, {
        (copy.parent.name, name)
        for copy in copies
        for name in copy.with_name("passed.txt").read_text().split()
    }


def time_nbgrader(assignment, notebooks, root, work, jobs):
    """nbgrader has no parallel mode, so each core gets a course with its share of the class."""
    commands = installed(root, "nbgrader", "nbgrader==0.9.*")
    name, runs = assignment.name, []
    template = for_nbgrader(assignment, notebooks[0])
    write_hidden_tests(assignment, work / "library")
    for job in range(jobs):
        course = work / str(job)
        (course / "source" / name).mkdir(parents=True)
        (course / "source" / name / f"{name}.ipynb").write_text(template)
        nbgrader = in_venv(commands, work, "env", "-C", course, "nbgrader")
        for path in notebooks[job::jobs]:
            folder = course / "submitted" / path.stem / name
            folder.mkdir(parents=True)
            (folder / f"{name}.ipynb").write_text(for_nbgrader(assignment, path))
        runs.append(nbgrader)
    measure(*([*run, "generate_assignment", name] for run in runs), cwd=work)
    grading = [[*run, "autograde", name] for run in runs]
    usage = without_start(grading, [*runs[0], "--version"], work)
    query = """SELECT student_id, base_cell.name FROM grade
               JOIN base_cell ON base_cell.id = cell_id
               JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
               JOIN submitted_assignment AS handed ON handed.id = submitted_notebook.assignment_id
               WHERE auto_score > 0"""
    books = map(sqlite3.connect, work.glob("*/gradebook.db"))
    return usage, {row for book in books for row in book.execute(query)}


def trimmed(assignment, path):
    """The notebook without the code that kernelgrade skips, or Otter's cells, which it makes inert.

    Their outputs stay, so that every grader reads as much.
    """
    notebook, template = json.loads(path.read_bytes()), Template(assignment.given)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        given = template.unchanged(source)
        is_skipped = not given.is_needed if given else re.search(r"\b(otter|grader)\.", source)
        if cell["cell_type"] == "code" and is_skipped:
            cell["source"] = []
    return notebook | {"cells": [c for c in notebook["cells"] if c["source"] or c.get("outputs")]}


def for_nbgrader(assignment, path):
    """The same notebook, with nbgrader's test cells at its end."""
    notebook = trimmed(assignment, path)
    for question in automatic(assignment):
        marks = {"grade": True, "solution": False, "locked": True, "task": False}
        marks |= {"grade_id": question.id, "points": question.points, "schema_version": 3}
        source = f"import hidden\nhidden.check({question.id!r}, {question.id})"
        test = {"cell_type": "code", "execution_count": None, "outputs": [], "source": source}
        notebook["cells"].append(test | {"metadata": {"nbgrader": marks}})
    return json.dumps(notebook)
