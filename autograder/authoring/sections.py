"""A notebook section for a question that the master does not ask, so a new one works at once."""

import inspect

from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.proof import ProofQuestion
from autograder.authoring.master import CellJson


def section(question: Question) -> list[CellJson]:
    """A code question's statement is the docstring of its reference."""
    heading = f"### `{question.id}`: {question.title}"
    config = f"# BEGIN QUESTION\nname: {question.id}"
    if isinstance(question, CodeQuestion):
        statement = inspect.getdoc(question.reference) or ""
        signature = f"{question.id}({', '.join(question.parameters)})"
        prompt = f"{heading}\n\nWrite `{signature}`.\n\n{statement}"
        answer = _cell("code", f"def {signature}:\n    ...")
    elif isinstance(question, ProofQuestion):
        prompt = f"{heading}\n\nIn the string `{question.id}`, prove `{question.goal}`."
        answer = _cell("code", f'{question.id} = """\n"""')
    else:
        config += "\nmanual: true"
        prompt, answer = heading, _cell("markdown", "The model answer is in the solutions.")
    return [
        _cell("raw", config),
        _cell("markdown", prompt.strip()),
        _cell("raw", "# BEGIN SOLUTION"),
        answer,
        _cell("raw", "# END SOLUTION"),
        _cell("raw", "# END QUESTION"),
    ]


def _cell(kind: str, source: str) -> CellJson:
    never_run: CellJson = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source} | never_run
