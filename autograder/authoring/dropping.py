"""A master notebook without the questions that its assignment has dropped."""

import ast
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from autograder.authoring.points import listed_questions, questions_tree
from autograder.notebook.statements import statements

CellJson = dict[str, Any]


def dropped_questions(
    cells: Sequence[CellJson], owners: Sequence[str | None], folder: Path
) -> set[str]:
    """The master's questions that `POINTS` leaves out, and the starter once its code is deleted.

    `owners` has, for each cell, the question whose section it lies in.
    """
    listed, code = listed_questions(folder), ast.unparse(questions_tree(folder))
    starters = {o for o, cell in zip(owners, cells, strict=True) if o and "starter" in _tags(cell)}
    deleted = {name for name in starters if not re.search(rf"\b{name}\b", code)}
    return deleted if listed is None else deleted | (set(filter(None, owners)) - listed)


def without_questions(
    cells: Sequence[CellJson], owners: Sequence[str | None], dropped: Collection[str]
) -> list[CellJson]:
    """The cells without the sections of the `dropped` questions.

    An `otter_ignore` cell that uses a dropped answer, such as a plot, goes too, with the Markdown
    cell just above it. The numbers in the questions' headings close up.
    """
    gone = {index for index, owner in enumerate(owners) if owner in dropped}
    for index, cell in enumerate(cells):
        is_extra = not owners[index] and "otter_ignore" in _tags(cell)
        if is_extra and cell["cell_type"] == "code" and _uses(cell["source"], dropped):
            has_caption = index and cells[index - 1]["cell_type"] == "markdown"
            gone |= {index, index - 1} if has_caption else {index}
    before = list(dict.fromkeys(filter(None, owners)))
    for number, name in enumerate((name for name in before if name not in dropped), start=1):
        own = (cell for cell, owner in zip(cells, owners, strict=True) if owner == name)
        if prompt := next((cell for cell in own if cell["cell_type"] == "markdown"), None):
            heading = rf"\A(#+ [^\d\n`]*){before.index(name) + 1}(?!\d)"
            prompt["source"] = re.sub(heading, rf"\g<1>{number}", prompt["source"])
    return [cell for index, cell in enumerate(cells) if index not in gone]


def _tags(cell: CellJson) -> list[str]:
    return list(cell.get("metadata", {}).get("tags", ()))


def _uses(source: str, names: Collection[str]) -> bool:
    return any(not statement.uses.isdisjoint(names) for statement in statements(source))
