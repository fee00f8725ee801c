"""A section of the master for a question that it does not ask, so that a new one works at once."""

from typing import Any

from autograder.authoring.kinds.base import Question


def section(question: Question) -> list[dict[str, Any]]:
    statement, *answers = question.ask()
    manual = "\nmanual: true" if question.is_prose else ""
    return [
        _cell("raw", f"# BEGIN QUESTION\nname: {question.id}{manual}"),
        _cell("markdown", f"### `{question.id}`: {question.title}\n\n{statement}".strip()),
        _cell("raw", "# BEGIN SOLUTION"),
        *(_cell(answer.kind, answer.source) for answer in answers),
        _cell("raw", "# END SOLUTION"),
        _cell("raw", "# END QUESTION"),
    ]


def _cell(kind: str, source: str) -> dict[str, Any]:
    never_run: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source} | never_run
