"""Running the master's public checks on the reference solutions, with Otter's own test runner."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder import proof
from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.loading import load_assignment
from autograder.authoring.master import copy_folder, read_master
from autograder.errors import UserError

_SECONDS = 300


def rejected_references(assignment: Assignment) -> dict[str, str]:
    """One sentence for each question whose public check fails on its reference, by question id.

    The notebook's cells may print, plot and write files, so they run in a process of their own and
    in a copy of the assignment's folder.
    """
    failed = f"The public checks of {assignment.master} could not run"
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        settings = {"MPLBACKEND": "agg", "IPYTHONDIR": scratch, "TMPDIR": scratch}
        try:
            run = subprocess.run(
                [sys.executable, "-X", "utf8", "-P", "-m", __name__, assignment.folder, report],
                env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise UserError(
                f"{failed} within {_SECONDS} s. Tag slow cells that they do not need otter_ignore."
            ) from None
        if not report.exists():
            reason = run.stderr.strip().rpartition("\n")[2] or "a cell ended Python"
            raise UserError(f"{failed}: {reason}")
        return dict(json.loads(report.read_bytes()))


def _run_notebook(assignment: Assignment, scratch: Path) -> dict[str, str]:
    """Run the template from the top, as a student would who gave each reference as the answer."""
    folder = copy_folder(assignment.master, scratch / "notebook")
    shutil.copytree(Path(proof.__file__).parent, folder / "proofcheck", dirs_exist_ok=True)
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    checks, shell = _public_checks(assignment, scratch), _shell()
    questions = {question.id: question for question in assignment.questions}
    rejected = {}
    for name, cells in groupby(assignment.given["en"], lambda cell: cell.question):
        if not checks:
            break
        for cell in cells:
            if cell.kind == "code" and cell.is_needed:
                shell.run_cell(cell.source)
            if name and cell.role == "answer":
                _answer(questions[name], shell)
        if name in checks:
            _answer(questions[name], shell)  # the question may have no answer cell
            check = checks.pop(name)
            check.run(shell.user_ns)
            if failures := [it.message for it in check.test_case_results if not it.passed]:
                rejected[name] = f"Its public check rejects the reference: {_one_line(failures[0])}"
    return rejected


def _public_checks(assignment: Assignment, scratch: Path) -> dict[str, Any]:
    """The test file that `otter assign` gives students for each question, by question id."""
    import nbformat
    from otter.assign.assignment import Assignment as OtterConfig
    from otter.assign.notebook_transformer import NotebookTransformer
    from otter.assign.tests_manager import AssignmentTestsManager
    from otter.test_files import create_test_file

    config = OtterConfig()
    config.master, config.lang = Path(assignment.master.name).resolve(), "python"
    master = nbformat.from_dict(read_master(assignment.master))  # type: ignore[no-untyped-call]
    notebook = NotebookTransformer(config, AssignmentTestsManager(config)).transform_notebook(
        master
    )
    notebook.write_tests(scratch, include_hidden=False, force_files=True)
    return {path.stem: create_test_file(str(path), None) for path in scratch.glob("*.py")}


def _shell() -> Any:
    from IPython.core.interactiveshell import InteractiveShell

    shell: Any = InteractiveShell.instance()
    shell.enable_gui = lambda gui=None: None  # `%matplotlib` calls it, and the base class has none
    return shell


def _answer(question: Question, shell: Any) -> None:
    # The function alone, so that a check cannot rely on other names in the solutions' file.
    if isinstance(question, CodeQuestion):
        shell.user_ns[question.id] = question.reference
    else:
        for cell in question.model_cells():
            shell.run_cell(cell)


def _one_line(message: str) -> str:
    """Otter's report of a failed case, without its heading and the log of examples that passed."""
    failure = message.partition("\n")[2].split("*" * 70)[:2][-1].partition("\nTrying:")[0]
    lines = failure.strip().splitlines()
    if "Exception raised:" in lines:
        lines = [*lines[: lines.index("Exception raised:") + 1], lines[-1]]
    return " ".join(" ".join(lines).split())


if __name__ == "__main__":
    _, source, output = map(Path, sys.argv)
    output.write_text(json.dumps(_run_notebook(load_assignment(source), output.parent)))
