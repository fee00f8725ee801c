"""Failures that come from our side, and that may not happen on the student's machine."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import PurePosixPath

from autograder.calls import Lack, Outcome, Raised
from autograder.notebook.cells import Notebook
from autograder.text import Text, text

# Student code is denied these on purpose, so failing to import one is no obstacle.
_WITHHELD = ("assignments", "autograder", "questions", "solutions")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Obstacle:
    reason: Text  # for the student
    advice: str  # for the staff; the same for all who met it, so that they are listed together


def obstacle_in(outcome: Outcome, notebook: Notebook) -> Obstacle | None:
    return (
        _obstacle(outcome.lack, notebook) if isinstance(outcome, Raised) and outcome.lack else None
    )


def absent_library(package: str, notebook: Notebook) -> Obstacle | None:
    """The obstacle of a package that we lack, where the student's `try` hid the failed import."""
    is_theirs = any(
        PurePosixPath(path).parts[0] in (package, f"{package}.py") for path in notebook.files
    )
    if is_theirs or package in sys.modules or find_spec(package):
        return None
    return _obstacle(Lack("library", package), notebook)


def absent_script(path: str, notebook: Notebook) -> Obstacle | None:
    """The obstacle, if any, of a `%run` that did not find its file."""
    return _obstacle(Lack("file", path), notebook)


def _obstacle(lack: Lack, notebook: Notebook) -> Obstacle | None:
    name = PurePosixPath(lack.name.replace("\\", "/")).name[:_LONGEST_NAME]
    match lack.kind:
        case "library" if name not in _WITHHELD:
            return Obstacle(
                text("It may need the module `{name}`, which the grader does not have.", name=name),
                f"An answer imports {name}, which was neither handed in nor installed. If it is a "
                "library that you allow, install it and grade again.",
            )
        case "file" if any(PurePosixPath(p).name == name for p in notebook.handed_in):
            return Obstacle(
                text("It needs your file `{name}`, which the grader could not give it.", name=name),
                f"An answer reads {name}, which was handed in but is not there for it to read.",
            )
        case "process":
            return Obstacle(
                text("It starts another process, which the grader does not allow."),
                "An answer starts another process, which the sandbox does not allow.",
            )
        case "network":
            return Obstacle(
                text("It uses the network, which the grader does not have."),
                "An answer uses the network, which the sandbox does not allow.",
            )
        case "python":
            return Obstacle(
                text("It may need a newer Python than the grader's."),
                "An answer may need a newer Python. Grade again with one, or mark it by hand.",
            )
    return None


def stopped_cell(cell: int) -> Obstacle:
    return Obstacle(
        text("It needs lines of cell {cell} below one that the grader stopped.", cell=cell),
        "An answer needs lines below one that passed a limit. Raise the limit, or mark it by hand.",
    )


def skipped_cell(name: str) -> Obstacle:
    return Obstacle(
        text("It uses `{name}`, from a given cell that the grader skips.", name=name),
        f"An answer uses {name}, from a cell that the master tags otter_ignore. Remove the tag "
        "and grade again.",
    )
