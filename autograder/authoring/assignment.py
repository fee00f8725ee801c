"""A loaded assignment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.bundle import Bundle
from autograder.authoring.dropping import CellJson
from autograder.authoring.handouts import handouts_in
from autograder.authoring.kinds.base import Question
from autograder.authoring.master import read_translations
from autograder.authoring.printing import shorten
from autograder.notebook.cells import GivenCell
from autograder.results import Outline
from autograder.text import LANGUAGES


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    folder: Path
    master: Path
    appendix: tuple[CellJson, ...]  # sections for the questions that the master does not ask
    questions: tuple[Question, ...]
    dropped: tuple[str, ...]  # the ids of those that its `Points` leaves out
    given: Mapping[str, tuple[GivenCell, ...]]  # the student's template, by language
    sources: Mapping[str, Path]  # the files of the modules that define it, by module name
    bundle: Bundle
    earlier_prose: tuple[str, ...] = ()  # Markdown cells that only earlier releases have

    @property
    def question_ids(self) -> tuple[str, ...]:
        return tuple(question.id for question in self.questions)

    @property
    def handouts(self) -> dict[str, Path]:
        """The files for students, by their paths below `files/`."""
        return handouts_in(self.bundle.handouts)

    @property
    def secret_paths(self) -> tuple[Path, ...]:
        """What a student's code must not read."""
        return (self.folder, *self.sources.values())

    def mentions_of_dropped(self) -> list[str]:
        """A sentence for each cell of the template that still names a dropped question."""
        found = []
        for name in self.dropped:
            for cell in self.given["en"]:
                start = "`" if cell.kind == "markdown" else r"(?<![\w.])"
                if re.search(rf"{start}{re.escape(name)}\b", cell.source):
                    place = f"the cell that starts {shorten(cell.source, 40)!r}"
                    place = f"question {cell.question}" if cell.question else place
                    found.append(
                        f"{name} is dropped, but {place} still mentions it. "
                        f"Edit that in {self.master.name}."
                    )
        return list(dict.fromkeys(found))

    def outline(self) -> Outline:
        questions = tuple(question.outline() for question in self.questions)
        translations = {
            lang: read_translations(self.folder / lang, cells=False)
            for lang in LANGUAGES
            if lang != "en"
        }
        return Outline(self.name, self.title, questions, translations)
