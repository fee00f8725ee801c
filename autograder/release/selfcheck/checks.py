"""Runs a public check, and says what went wrong without showing the check's own code."""

import inspect
import linecache
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from .settings import setting, text


@dataclass(frozen=True, repr=False)
class Verdict:
    passed_all: bool
    message: str

    def __repr__(self) -> str:
        return self.message


def run_check(question: str, names: dict[str, Any]) -> Verdict:
    """Run a question's public check on `names`, the notebook's global variables."""
    test = setting("tests").get(question)
    if test is None:
        return Verdict(False, text("`{name}` has no public check.", name=question))
    run = _run_functions if isinstance(test, str) else _run_doctests
    if complaint := run(question, test, names):
        return Verdict(False, f"✗ {question}: {complaint}")
    passed = text("All test cases passed. Your mark comes from other, random cases.")
    return Verdict(True, f"✓ {question}: {passed}")


def _run_functions(question: str, source: str, names: dict[str, Any]) -> str:
    from otter.test_files import ExceptionTestFile  # slow to import

    for case in ExceptionTestFile.from_string(source).test_cases:
        for name in inspect.signature(case.body.test_func).parameters:
            if name != "env" and name not in names:
                return _not_run(name)
        try:
            case.body.call_func(names)
        except Exception as error:
            return case.failure_message or _explained(error, names)
    return ""


def _run_doctests(question: str, test: dict[str, Any], names: dict[str, Any]) -> str:
    from otter.test_files import OKTestFile

    checks = OKTestFile.from_spec(test)
    checks.run(names)
    for result in checks.test_case_results:
        if not result.passed:
            if question not in names:
                return _not_run(question)
            # A doctest's report ends with the error, or with what was expected and printed.
            report = result.message.strip()
            ending = report.rpartition("\n")[2].strip()
            is_printed = "Exception raised:" not in report and "Expected" in report
            details = report[report.rfind("Expected") :] if is_printed else ending
            return str(result.test_case.failure_message or details.removeprefix("AssertionError: "))
    return ""


def _not_run(name: str) -> str:
    return text("`{name}` is not defined yet. Run the cell above, then this one.", name=name)


def _explained(error: Exception, names: dict[str, Any]) -> str:
    """The hint of a failed assertion, or else the error and the student's line that led to it."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, AssertionError) and not _is_students(frames[-1][0], names):
        return str(error).strip() or text("The result is not the right one.")
    lines = [text("It raised `{error}`.", error=f"{type(error).__name__}: {error}")]
    for frame, line in [pair for pair in frames if _is_students(pair[0], names)][-1:]:
        lines.append(text("In `{name}`, on line {line}:", name=frame.f_code.co_name, line=line))
        lines.append(f"    {linecache.getline(frame.f_code.co_filename, line).strip()}")
    return "\n".join(lines)


def _is_students(frame: FrameType, names: dict[str, Any]) -> bool:
    file = Path(frame.f_code.co_filename)
    return frame.f_globals is names or (file.suffix == ".py" and file.parent == Path.cwd())
