"""Which of a student's files is the notebook that they meant to hand in."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from autograder.errors import Unreadable
from autograder.lms.companions import is_script, with_companions
from autograder.lms.files import File, Unpacked, listed
from autograder.lms.notebook_files import is_notebook, read_text
from autograder.lms.relevance import Questions, mentioned
from autograder.notebook.cells import PLACEHOLDERS, Cell, Notebook
from autograder.notebook.definitions import Definitions
from autograder.notebook.ipynb import notebook_cells
from autograder.notebook.scripts import script_cells
from autograder.text import Text, text

MAX_NOTEBOOKS = 50

_UNWRITTEN = {Cell("markdown", words) for words in PLACEHOLDERS.values()}
_SCRATCH = re.compile(r"untitled|未命名|scratch", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    """A notebook or script that could be read, and is for this assignment."""

    path: PurePosixPath
    file: File
    notebook: Notebook
    questions: Questions

    @cached_property
    def answered(self) -> set[str]:
        return self.questions.answered(self.notebook)

    @cached_property
    def content(self) -> list[Cell]:
        cells = self.notebook.cells
        return [Cell(cell.kind, cell.source.strip()) for cell in cells if cell.source.strip()]

    @property
    def is_scratch(self) -> bool:
        return bool(_SCRATCH.match(self.path.name))

    def sets_aside(self, other: "Candidate") -> str:
        """Why this is graded and not the other; empty if there is no such reason."""
        if other.content == self.content:
            is_copy = other.notebook.files.items() <= self.notebook.files.items()
            return f"It is a copy of {self.path}." if is_copy else ""
        if other.path in (self.path.parent / helper for helper in self.notebook.files):
            return f"It is a helper of {self.path}."
        # `answered` sees only code, so a written answer shows as a cell that the other lacks.
        adds_cells = set(other.content) - _UNWRITTEN < set(self.content)
        if not other.answered and (self.answered or adds_cells):
            return f"It has no answer in code, and {self.path} is the student's work."
        if other.is_scratch and not self.is_scratch and other.answered < self.answered:
            return f"It is a scratch notebook, and {self.path} answers its questions and more."
        return ""


class Search:
    """Reads every notebook of an upload. `found` are those that no rule sets aside."""

    def __init__(self, unpacked: Unpacked, questions: Questions) -> None:
        self._questions = questions
        self._unpacked = unpacked
        self._files = unpacked.files
        self._unreadable = dict(unpacked.unreadable)
        self._not_ours: dict[File, Text] = {}
        self._script_errors: list[Text] = []
        self._reasons: dict[File, str] = {}
        self._notebooks = [path for path, file in self._files.items() if is_notebook(file)]
        if len(self._notebooks) > MAX_NOTEBOOKS:
            raise Unreadable(
                text(
                    "The submission has more than the limit of {limit} notebooks. Submit only one.",
                    limit=MAX_NOTEBOOKS,
                )
            )
        self._scripts = list(filter(is_script, self._files))
        unpacked.count(sum(self._files[path].size for path in (*self._notebooks, *self._scripts)))
        self.found = self._choose()

    def files(self) -> list[File]:
        return [*self._files.values(), *self._unreadable]

    def not_graded(self) -> dict[str, str]:
        """Each notebook and broken zip but the one that is graded, with the reason."""
        reasons = self._reasons | {
            file: str(why) for file, why in (self._not_ours | self._unreadable).items()
        }
        graded = self.found[0].file if len(self.found) == 1 else None
        files = [*(self._files[path] for path in self._notebooks), *self._unreadable]
        files += [candidate.file for candidate in self.found]
        fallback = "It is one of several files that could be the submission."
        return {str(file.path): reasons.get(file, fallback) for file in files if file != graded}

    def is_wrong_assignment(self) -> bool:
        """Whether nothing was found because the notebooks, all readable, are for something else."""
        return bool(self._not_ours) and not self._unreadable

    def why_none(self) -> Text:
        """The student's message where nothing was found."""
        if reasons := [*self._unreadable.values(), *self._not_ours.values(), *self._script_errors]:
            return reasons[0]
        if not self._files:
            return text("The submission has no files.")
        if all(path.suffix.lower() == ".pdf" for path in self._files):
            return text(
                "The submission has only a PDF ({files}). Submit the `.ipynb` notebook.",
                files=listed(self._files),
            )
        return text(
            "The submission has no notebook, only {files}. Submit the `.ipynb` file.",
            files=listed(self._files),
        )

    def _choose(self) -> list[Candidate]:
        found = self._read(self._notebooks)
        helpers = {each.path.parent / name for each in found for name in each.notebook.files}
        if set(self._scripts) - helpers and not any(each.answered for each in found):
            scripts = self._read(self._scripts[:MAX_NOTEBOOKS])
            if answering := [script for script in scripts if script.answered]:
                reason = f"It has no answer in code, and {answering[0].path} has."
                self._reasons |= {candidate.file: reason for candidate in found}
            found = answering or found or scripts
        kept: list[Candidate] = []
        for candidate in found:
            if not any(self._sets_aside(other, candidate) for other in kept):
                kept = [other for other in kept if not self._sets_aside(candidate, other)]
                kept.append(candidate)
        if len(kept) == 1 and any(self._may_hold_more(file, kept[0]) for file in self._unreadable):
            self._reasons[kept[0].file] = "A file that cannot be read may be the submission."
            return []
        return kept

    def _sets_aside(self, winner: Candidate, other: Candidate) -> bool:
        if reason := winner.sets_aside(other):
            self._reasons[other.file] = reason
        return bool(reason)

    def _may_hold_more(self, broken: File, only: Candidate) -> bool:
        """Whether the broken file may be the real work, so that grading `only` would be unfair."""
        if not only.answered:
            return True
        if not broken.size or _SCRATCH.match(broken.path.name):
            return False
        if only.is_scratch or only.path.suffix.lower() == ".py":
            return True
        if broken in self._unpacked.unreadable:  # a zip, which may be data
            return False
        asked = set(self._questions.ids).intersection(Definitions.of(only.notebook).last)
        with suppress(Unreadable):
            asked |= mentioned(self._questions.ids, read_text(broken))
        return not asked <= only.answered

    def _read(self, paths: list[PurePosixPath]) -> list[Candidate]:
        found = []
        for path in paths:
            file = self._files[path]
            try:
                script = read_text(file) if path in self._scripts else ""
                # Some browsers save a notebook's JSON as `.py`.
                if script and not script.lstrip().startswith("{"):
                    cells = script_cells(script, path.name)
                else:
                    cells = notebook_cells(file.read(), path.name)
                notebook = with_companions(path, cells, self._unpacked.beside(path))
            except Unreadable as error:
                # A script that cannot be read is no broken submission: an empty __init__.py is one.
                if path in self._scripts:
                    self._script_errors.append(error.message)
                else:
                    self._unreadable[file] = error.message
                continue
            if why := self._questions.why_not_ours(notebook, path.name):
                self._not_ours[file] = why
            else:
                found.append(Candidate(path, file, notebook, self._questions))
        return found
