"""Finding written answers by their place and their words, since cell metadata gets lost."""

import re
from collections.abc import Collection, Iterable, Sequence

from autograder.authoring.master import PLACEHOLDER
from autograder.authoring.questions import WrittenQuestion
from autograder.grading.template import Template, plain
from autograder.intake import Cell, Notebook
from autograder.pictures import set_aside
from autograder.results import QuestionResult
from autograder.text import text

_END = "<!-- END QUESTION -->"
# Less is a name or a heading, not a misplaced answer. In bytes, as Chinese needs fewer characters.
_SHORTEST_STRAY = 80
_LONGEST = 100_000
_SENTENCE = re.compile(
    r"\b(?:[A-Za-z]+[,.]? ){8}|[\u4e00-\u9fff]{8}|\A\s*%%(?:latex|markdown|html)"
)


class WrittenAnswers:
    def __init__(self, template: Template, notebook: Notebook, ids: Sequence[str]) -> None:
        self._template = template
        self._cells = dict(enumerate(notebook.cells, start=1))
        self._own = template.own_prose(notebook)
        self._starts = {name: start for name in ids if (start := self._start(name))}
        stops = self._starts.values()
        self._places = {name: self._place(start, stops) for name, start in self._starts.items()}

    def result(self, question: WrittenQuestion, variable: str) -> QuestionResult:
        """`variable` is the text of a string with the question's id, if the notebook has one."""
        reasons = [text("A TA will mark this answer.")]
        answer = _joined([*self._places.get(question.id, {}).values(), variable.strip()])
        if not answer:
            claimed = {number for place in self._places.values() for number in place}
            answer = _joined(self._words(s) for n, s in self._own.items() if n not in claimed)
            if len(answer.encode()) < _SHORTEST_STRAY:
                reason = text("There is no answer in the Markdown cell below the question.")
                return QuestionResult("missing", 0, question.points, (reason,))
            reasons.append(text("Its cell was empty, so the TA sees the notebook's other notes."))
        answer = set_aside(answer)[0]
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
        origins = {n: self._origin(c) for n, c in self._cells.items() if c.kind != "code"}
        heading = re.compile(rf"[^\n]*\b{name}\b")
        for found in (
            [n for n, origin in origins.items() if origin in prompts],
            [n for n, source in self._own.items() if heading.match(source)],
            [n for n, origin in origins.items() if origin in earlier],
        ):
            if found:
                # A copied prompt may have an empty answer below it.
                return max(found, key=lambda n: len(_joined(self._place(n, found).values())))
        return None

    def _place(self, start: int, stops: Collection[int]) -> dict[int, str]:
        """The student's words by cell, from `start` up to the next question."""
        place = {}
        for number in range(start, len(self._cells) + 1):
            cell = self._cells[number]
            if cell.kind == "code":
                if self._is_prose(cell.source):
                    place[number] = f"````text\n{cell.source}\n````"
            elif number > start and (number in stops or self._origin(cell) in self._template.asks):
                # Otter puts a question's end mark in the cell that follows it.
                if ours := self._words(cell.source.rpartition(_END)[0]):
                    place[number] = ours
                break
            else:
                place[number] = self._words(cell.source)
        return place

    def _origin(self, cell: Cell) -> str | None:
        return self._template.prose.origin(plain(cell.source))

    def _words(self, source: str) -> str:
        return self._template.prose.own_words(plain(source.replace(PLACEHOLDER, "")))

    def _is_prose(self, code: str) -> bool:
        """Whether a code cell reads as sentences: its type was changed, or it holds text."""
        if self._template.is_given_code(code) or not _SENTENCE.search(code):
            return False
        answers = "|".join(self._template.question_ids)
        return not re.search(rf"^\s*(def|import|grader|{answers})\b", code, re.MULTILINE)


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
