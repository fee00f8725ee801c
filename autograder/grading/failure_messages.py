"""What a student is told when their code passes a limit, or a cell fails."""

import re

from autograder.authoring.printing import shorten
from autograder.calls import Stopped
from autograder.sandbox import CellProblem
from autograder.text import Text, text

_PLACE_OF_SYNTAX_ERROR = re.compile(r" \([^()]+, line \d+\)$")
_REASONS = {
    "time": text("It ran out of time. Look for an endless loop, a wait or needless work."),
    "memory": text("It ran out of memory. Look for a very large array."),
    "output": text("It printed more than the limit. Look for a `print` inside a loop."),
    "input": text("It waited for keyboard input, and nobody types during grading."),
    "exit": text("It told Python to exit."),
    "crash": text("It crashed Python."),
}


def stop_reason(stop: Stopped) -> Text:
    if stop.cause == "forbidden":
        return text("It uses `{name}`, which this question does not allow.", name=stop.used)
    return _REASONS[stop.cause]


def place_of(problem: CellProblem) -> int | str:
    """The helper file or else the cell that has the failed line."""
    return problem.file or problem.cell


def cell_problem(problem: CellProblem) -> Text:
    if problem.file:
        place = text("`{file}`, line {line}", file=problem.file, line=problem.line)
    else:
        place = text("Cell {cell}, line {line}", cell=problem.cell, line=problem.line)
    if isinstance(problem.outcome, Stopped):
        return text(
            "{place} was stopped. {reason}", place=place, reason=stop_reason(problem.outcome)
        )
    message = _PLACE_OF_SYNTAX_ERROR.sub("", shorten(problem.outcome.message, 200))
    error = f"{problem.outcome.types[0]}: {message}"
    return text("{place} failed with `{error}`.", place=place, error=error)
