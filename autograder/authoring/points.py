"""The optional table in `questions.py` that says which questions are asked, and for how much."""

import ast
from collections.abc import Collection, Mapping
from pathlib import Path
from types import ModuleType

from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.kinds.base import FROM_TABLE, Question
from autograder.authoring.shipped import ENTRY_FILE
from autograder.errors import UserError


class Points(dict[str, float]):
    """`POINTS = Points(gram=10, predict=5)`. Deleting an entry drops that question."""


def questions_tree(folder: Path) -> ast.Module:
    """The folder's `questions.py`, parsed and not run."""
    path = folder / ENTRY_FILE
    return ast.parse(path.read_bytes() if path.is_file() else "", path)


def listed_questions(folder: Path) -> set[str] | None:
    """The ids in the table, or None without one."""
    for statement in questions_tree(folder).body:
        match statement:
            case ast.Assign([ast.Name("POINTS")], ast.Call(ast.Name("Points"), [], keywords)):
                return {keyword.arg for keyword in keywords if keyword.arg}
    return None


def with_points(
    module: ModuleType, defined: Mapping[str, Question], in_master: Collection[str]
) -> dict[str, Question]:
    """The questions to ask, each with its points.

    One that the table leaves out is dropped, unless it is new: it has points of its own, and no
    section in the master.
    """
    path = Path(module.__file__ or "")
    table = next((it for it in vars(module).values() if isinstance(it, Points)), None)
    if table is not None and table.keys() != listed_questions(path.parent):
        raise UserError(f"{path}: write the table as POINTS = Points(first=10, second=5).")
    for name, points in (table or {}).items():
        if name not in defined:
            raise DefinitionError(name, "POINTS lists it, but it is not defined or imported here")
        defined[name].set_points(points)
    unset = [name for name, question in defined.items() if question.points is FROM_TABLE]
    if table is None:
        if unset:
            raise DefinitionError(unset[0], "it needs points, as in points=10")
        return dict(defined)
    dropped = {*unset, *in_master} - table.keys()
    if not defined.keys() - dropped:
        raise UserError(f"{path}: POINTS lists no question.")
    return {name: question for name, question in defined.items() if name not in dropped}
