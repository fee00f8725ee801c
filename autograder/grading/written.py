"""Finding written answers by their place and their words, since cell metadata gets lost."""

import re
from collections.abc import Mapping, Sequence

from autograder.authoring.master import PLACEHOLDER
from autograder.authoring.questions import WrittenQuestion
from autograder.grading.template import Template, plain
from autograder.intake import Notebook
from autograder.results import QuestionResult
from autograder.text import text

_END = "<!-- END QUESTION -->"
_SHORTEST_STRAY = 80  # characters: less is a name or a heading, not a misplaced answer
_LONGEST = 100_000


class WrittenAnswers:
    def __init__(self, template: Template, notebook: Notebook, ids: Sequence[str]) -> None:
        self._template = template
        self._cells = dict(enumerate(notebook.cells, start=1))
        self._own = template.own_prose(notebook)
        self._given_lines = {line for source in template.prose for line in source.split("\n")}
        self._starts = {name: start for name in ids if (start := self._start(name))}
        self._places = {name: self._place(start) for name, start in self._starts.items()}

    def result(self, question: WrittenQuestion, variable: str) -> QuestionResult:
        """`variable` is the text of a string with the question's id, if the notebook has one."""
        reasons = [text("A TA will mark this answer.")]
        answer = self._words(self._places.get(question.id, {})) or variable.strip()
        if not answer:
            claimed = {number for place in self._places.values() for number in place}
            answer = self._words({n: s for n, s in self._own.items() if n not in claimed})
            if len(answer) < _SHORTEST_STRAY:
                reason = text("There is no answer in the Markdown cell below the question.")
                return QuestionResult("missing", 0, question.points, (reason,))
            reasons.append(text("Its cell was empty, so the TA sees the notebook's other notes."))
        if len(answer) > _LONGEST:
            reasons.append(text("Only the first {count} characters are kept.", count=_LONGEST))
        return QuestionResult(
            "needs_review", None, question.points, tuple(reasons), answer=answer[:_LONGEST]
        )

    def _start(self, name: str) -> int | None:
        """The question's prompt; or a cell that names it; or the last given cell before it."""
        prompts, earlier = set(), set()
        for edition in self._template.editions:
            at = [i for i, c in enumerate(edition) if c.question == name and c.role == "prompt"]
            prompts |= {plain(edition[index].source) for index in at[-1:]}
            before = [cell for cell in edition[: at[0] if at else 0] if cell.kind == "markdown"]
            earlier |= {plain(cell.source) for cell in before[-1:] if cell.role != "answer"}
        prose = {n: plain(c.source) for n, c in self._cells.items() if c.kind != "code"}
        heading = re.compile(rf"[^\n]*\b{name}\b")
        for found in (
            [n for n, source in prose.items() if source.startswith(tuple(prompts))],
            [n for n, source in self._own.items() if heading.match(source)],
            [n for n, source in prose.items() if source in earlier],
        ):
            if found:
                # A copied prompt may have an empty answer below it.
                return max(found, key=lambda n: len(self._words(self._place(n, stop_at=found))))
        return None

    def _place(self, start: int, stop_at: Sequence[int] | None = None) -> dict[int, str]:
        """The student's cells from `start` up to the next part of the template."""
        stops = set(self._starts.values() if stop_at is None else stop_at) - {start}
        place, code = {}, {}
        for number in range(start, len(self._cells) + 1):
            cell = self._cells[number]
            source, end, _ = (
                cell.source.partition(_END) if number > start else (cell.source, "", "")
            )
            is_given = plain(source) in self._template.prose and plain(source) != PLACEHOLDER
            if number in stops or (number > start and is_given):
                break
            if cell.kind != "code":
                place[number] = plain(source)
            elif _is_prose(source):
                code[number] = f"````text\n{source}\n````"
            if end:
                break
        return place if self._words(place) else place | code

    def _words(self, cells: Mapping[int, str]) -> str:
        """The cells' text, less the lines that the template gave."""
        lines = "\n\n".join(cells.values()).replace(PLACEHOLDER, "").split("\n")
        # A short line, such as `$$`, can be the student's even though the template has it too.
        own = [line for line in lines if len(line) < 12 or line not in self._given_lines]
        return "\n".join(own).strip()


def _is_prose(code: str) -> bool:
    """Whether a code cell reads as sentences: the cell's type was changed, or it is comments."""
    sentences = re.search(r"(?:[A-Za-z]+[,.]? ){8}|[\u4e00-\u9fff]{8}", code)
    return bool(sentences) and not re.search(
        r"^\s*(def|import|grader)\b|^\w+ *= *[r'\"]", code, re.M
    )
