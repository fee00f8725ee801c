"""Finds written answers by their place and their words, since cell metadata gets lost."""

import re
from collections.abc import Collection, Iterable, Sequence

from autograder.notebook.cells import BEGIN_MARK, END_MARK, PLACEHOLDERS, Cell, Notebook
from autograder.notebook.outputs import fenced
from autograder.notebook.template import Template, normalised

_SHORTEST_STRAY = 40  # bytes; less is a student's name, not a misplaced answer
_SENTENCE = re.compile(
    r"\b(?:[A-Za-z]+[,.]? ){8}|[\u4e00-\u9fff]{8}|\A\s*%%(?:latex|markdown|html)"
)
_PROSE_MAGIC = re.compile(r"\s*%%(?:latex|markdown|html).*")
_PLACEHOLDER = re.compile("|".join(map(re.escape, PLACEHOLDERS.values())))
_PROGRAM = re.compile(r"^[ \t]*(def |import |grader\b)", re.MULTILINE)


class WriteUps:
    """A notebook's answers to the questions in `ids`, which are answered in prose."""

    def __init__(self, template: Template, notebook: Notebook, ids: Sequence[str]) -> None:
        self._template = template
        self._cells = dict(enumerate(notebook.cells, start=1))
        self._own = template.own_prose(notebook)
        self._origins = {
            number: template.prose.origin(normalised(cell.source))
            for number, cell in self._cells.items()
            if cell.kind != "code"
        }
        starts = {name: start for name in ids if (start := self._start(name))}
        self._places = {name: self._place(start, starts.values()) for name, start in starts.items()}

    def below_question(self, name: str) -> str:
        """All that the student wrote between this question and the next."""
        return _joined(self._places.get(name, {}).values())

    def markdown_below(self, name: str) -> str:
        """The student's Markdown under a question that asks for its answer in a code cell."""
        start = self._start(name)
        if start is None or self._origins[start] not in self._template.prompts:
            return ""
        place = self._place(start, ())
        return _joined(words for n, words in place.items() if self._cells[n].kind != "code")

    def elsewhere(self, name: str) -> str:
        """The student's other prose. If the question is gone, that includes other answers."""
        places = self._places.values() if name in self._places else ()
        claimed = {number for place in places for number in place}
        notes = _joined(self._words(s) for n, s in self._own.items() if n not in claimed)
        body = re.sub(r"(?m)^#.*", "", notes).strip()
        return notes if len(body.encode()) >= _SHORTEST_STRAY else ""

    def _start(self, name: str) -> int | None:
        """The question's prompt; or a cell that names it; or the last given cell before it."""
        prompts, earlier = set(), set()
        for edition in self._template.editions:
            at = [i for i, c in enumerate(edition) if c.question == name and c.role == "prompt"]
            prompts |= {normalised(edition[index].source) for index in at[-1:]}
            before = [cell for cell in edition[: at[0] if at else 0] if cell.kind == "markdown"]
            earlier |= {normalised(cell.source) for cell in before[-1:] if cell.role != "answer"}
        named = re.compile(rf"[^\n]*\b{name}\b", re.ASCII)
        naming = [n for n, source in self._own.items() if named.match(source)]
        for found in (
            [n for n, origin in self._origins.items() if origin in prompts],
            [n for n in naming if self._own[n].startswith(("#", "*"))],
            naming,
            [n for n, origin in self._origins.items() if origin in earlier],
        ):
            if found:
                # A copied prompt may have an empty answer below it.
                return max(found, key=lambda n: len(_joined(self._place(n, found).values())))
        return None

    def _place(self, start: int, stops: Collection[int]) -> dict[int, str]:
        """The student's words by cell, from `start` up to the next question."""
        place = {}
        after = range(start + 1, len(self._cells) + 1)
        end = next((n for n in after if END_MARK in self._cells[n].source), 0)
        # Up to Otter's end mark, the cells are this question's, whatever their type.
        is_marked = BEGIN_MARK in self._cells[start].source
        for number in range(start, len(self._cells) + 1):
            cell = self._cells[number]
            if cell.kind == "code":
                if shown := self._code_cell(cell, is_marked and number < end):
                    place[number] = shown
            elif number > start and (
                number in stops or self._origins[number] in self._template.prompts
            ):
                # Otter puts a question's end mark in the cell that follows it.
                if ours := self._words(cell.source.rpartition(END_MARK)[0]):
                    place[number] = ours
                break
            else:
                place[number] = self._words(cell.source)
        return place

    def _words(self, source: str) -> str:
        return self._template.prose.own_words(normalised(_PLACEHOLDER.sub("", source)))

    def _code_cell(self, cell: Cell, is_in_place: bool) -> str:
        """Its code and its saved outputs, as far as they are part of the write-up."""
        if not self._holds_words(cell.source, is_in_place):
            given = self._template.unchanged(cell.source)
            return cell.output if given and given.role != "answer" else ""
        if magic := _PROSE_MAGIC.match(cell.source):
            return cell.source[magic.end() :].strip()
        return _joined([fenced(cell.source), cell.output])

    def _holds_words(self, code: str, is_in_place: bool) -> bool:
        """Whether a code cell is part of the write-up: by its place, or by its sentences."""
        answers = "|".join(self._template.question_ids)
        if self._template.unchanged(code) or re.search(rf"(?m)^({answers}) *=", code):
            return False
        if is_in_place:
            return bool(code.strip())
        return bool(_SENTENCE.search(code)) and not _PROGRAM.search(code)


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
