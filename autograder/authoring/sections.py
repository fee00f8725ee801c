"""Generates the notebook's cells for a question that the master does not ask."""

from autograder.authoring.dropping import CellJson
from autograder.authoring.kinds.base import Question, paragraphs
from autograder.notebook.cells import Cell
from autograder.text import Text


def section(question: Question) -> list[CellJson]:
    """The question's cells. The statement is left as a `Text`, for `read_master` to translate."""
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


def _solution(answer: Cell) -> list[CellJson]:
    """One cell in a solution block of its own: Otter moves Markdown to the top of a shared one."""
    begin, end = _cell("raw", "# BEGIN SOLUTION"), _cell("raw", "# END SOLUTION")
    return [begin, _cell(answer.kind, answer.source), end]


def _cell(kind: str, source: str | Text) -> CellJson:
    never_run: CellJson = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source} | never_run
