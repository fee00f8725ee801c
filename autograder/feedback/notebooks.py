"""A student's notebook as it was graded, with the feedback in cells of its own."""

import json
from collections import defaultdict
from collections.abc import Sequence

from autograder.authoring.kinds.base import KINDS
from autograder.feedback.as_markdown import question_markdown, quoted, sentence
from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.notebook.cells import Cell, Notebook
from autograder.notebook.definitions import Definitions
from autograder.notebook.feedback_cells import marked
from autograder.notebook.pictures import set_aside
from autograder.text import Catalogue, Text, text

_TOP = 0  # in place of a cell's number: above the first cell
_LINES_SOUGHT = 20
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def feedback_notebook(
    notebook: Notebook | None, grade: StudentGrade, heading: Sequence[Text], catalogue: Catalogue
) -> str:
    """The text of an `.ipynb`. `heading` goes on top, and other feedback below each answer.

    Without a notebook, as when the upload was unreadable, it has only the feedback.
    """
    notebook = notebook or Notebook(())
    about = text(
        "This is your notebook as it was graded, without most outputs. Feedback is below each "
        "answer. Where it numbers a cell, feedback cells are not counted."
    )
    lines = [*heading, *([about] if notebook.cells else []), *grade.notes]
    below = defaultdict[int, list[str]](list)
    below[_TOP].append(quoted("\n\n".join(sentence(line, catalogue) for line in lines)))
    definitions = Definitions.of(notebook)
    for question in grade.questions.values():
        below[_place(question, notebook, definitions)].append(
            question_markdown(question, catalogue)
        )
    cells = []
    for number, own in enumerate([None, *notebook.cells]):
        cells += [own] if own else []
        cells += [Cell("markdown", marked(feedback)) for feedback in below[number]]
    document = {
        "cells": [_as_json(cell, index) for index, cell in enumerate(cells)],
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False)


def _place(question: QuestionGrade, notebook: Notebook, definitions: Definitions) -> int:
    """The number of the cell in which the answer ends, or else the top."""
    if KINDS[question.outline.kind].is_prose:
        return _end_of_write_up(question.result.answer, notebook)
    found = definitions.last.get(question.outline.id)
    return found.place if found and isinstance(found.place, int) else _TOP


def _end_of_write_up(answer: str, notebook: Notebook) -> int:
    """The number of the cell in which a write-up ends, found by matching its last lines."""
    lines = [line.strip() for line in answer.splitlines() if any(map(str.isalnum, line))]
    # An answer has the cells' outputs too, and a label for each picture.
    texts = [set_aside(f"{cell.source}\n{cell.output}")[0] for cell in notebook.cells]
    places: list[int] = []
    for line in reversed(lines[-_LINES_SOUGHT:]):
        candidates = places or range(1, len(texts) + 1)
        places = [number for number in candidates if line in texts[number - 1]] or places
    return max(places, default=_TOP)


def _as_json(cell: Cell, index: int) -> dict[str, object]:
    kept = {"output_type": "display_data", "data": {"text/markdown": cell.output}, "metadata": {}}
    outputs = [kept] if cell.output else []
    code = {"execution_count": None, "outputs": outputs} if cell.kind == "code" else {}
    return {
        "cell_type": cell.kind,
        "id": f"cell-{index}",
        "metadata": {},
        "source": cell.source.splitlines(keepends=True),
        **code,
    }
