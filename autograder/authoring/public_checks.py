"""Running the master's public checks on the reference solutions, with Otter's own test runner."""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder import proof
from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.base import Question, as_plain_data
from autograder.authoring.kinds.choice import ChoiceQuestion
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.value import ValueQuestion
from autograder.authoring.loading import load_assignment
from autograder.authoring.master import copy_folder, read_master
from autograder.errors import UserError
from autograder.notebook.statements import Statement, statements

_SECONDS = 300
_LONGEST_LIST = 100


def rejected_references(assignment: Assignment) -> dict[str, str]:
    """A sentence for each question whose check rejects its reference, or gives its answer away.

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
    variables = {n for n, q in questions.items() if isinstance(q, ValueQuestion | ChoiceQuestion)}
    rejected, every_check = {}, {}
    for name, cells in groupby(assignment.given["en"], lambda cell: cell.question):
        if not checks and not variables:
            break
        for cell in cells:
            if cell.kind == "code" and cell.is_needed:
                shell.run_cell(cell.source)
            if name and cell.role == "answer":
                if name in variables and _is_answered(questions[name], shell):
                    rejected[name] = "A given cell holds its answer."
                _answer(questions[name], shell)
        if name in checks:
            _answer(questions[name], shell)  # the question may have no answer cell
            check = every_check[name] = checks.pop(name)
            check.run(shell.user_ns)
            if failures := [it.message for it in check.test_case_results if not it.passed]:
                rejected[name] = f"Its public check rejects the reference: {_one_line(failures[0])}"
    given = [s for c in assignment.given["en"] if c.kind == "code" for s in statements(c.source)]
    for name in variables - rejected.keys():
        if _is_given_away(questions[name], every_check.get(name), given, shell):
            rejected[name] = (
                "Its public check or a given `assert` tells the right answer from wrong ones. "
                "Check only its type and shape."
            )
    return rejected


def _is_answered(question: Question, shell: Any) -> bool:
    variable = as_plain_data(shell.user_ns.get(question.id))
    if (
        variable is None
        or variable is ...
        or not isinstance(question, ValueQuestion | ChoiceQuestion)
    ):
        return False
    result = question.verdict(variable)
    return result is not None and result.status == "correct"


def _is_given_away(question: Question, check: Any, given: Sequence[Statement], shell: Any) -> bool:
    asserts = [s for s in given if isinstance(s.tree, ast.Assert) and question.id in s.uses]

    def accepts(answer: Any) -> bool:
        namespace = shell.user_ns | {question.id: answer}
        try:
            for each in asserts:
                exec(each.source, namespace)
        except Exception:
            return False
        if check:
            check.test_case_results.clear()
            check.run(namespace)
        return not check or all(result.passed for result in check.test_case_results)

    # A check such as `best in LAMS` refuses most values, but not the other ones that it lists.
    sources = [each.source for each in asserts] + ([Path(check.path).read_text()] if check else [])
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    for variable in list(shell.user_ns.values()):
        with suppress(TypeError):
            constants += list(variable) if len(variable) <= _LONGEST_LIST else []
    return accepts(shell.user_ns.get(question.id)) and question.is_given_away(accepts, constants)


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
