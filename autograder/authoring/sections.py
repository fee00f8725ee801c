"""A section of the master for a question that it does not ask, so that a new one works at once."""

from typing import Any

from autograder.authoring.kinds.base import Question, paragraphs
from autograder.notebook.cells import Cell
from autograder.text import Text


def section(question: Question) -> list[dict[str, Any]]:
    """The statement's source is a `Text`, which `read_master` puts in the student's language."""
    statement, *answers = question.ask()
    heading = Text("### `{id}`: {title}", {"id": question.id, "title": Text(question.title)})
    prompt = paragraphs(heading, statement if isinstance(statement, Text) else Text(statement))
    manual = "\nmanual: true" if question.is_prose else ""
    return [
        _cell("raw", f"# BEGIN QUESTION\nname: {question.id}{manual}"),
        _cell("markdown", prompt),
        *(cell for answer in answers for cell in _solution(answer)),
        _cell("raw", "# END QUESTION"),
    ]


def _solution(answer: Cell) -> list[dict[str, Any]]:
    """A block for each cell, as Otter moves a written answer's place to the top of its block."""
    begin, end = _cell("raw", "# BEGIN SOLUTION"), _cell("raw", "# END SOLUTION")
    return [begin, _cell(answer.kind, answer.source), end]


def _cell(kind: str, source: str | Text) -> dict[str, Any]:
    never_run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source} | never_run
