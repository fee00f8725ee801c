"""Which of a student's files is the notebook that they meant to hand in."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from autograder.errors import Unreadable
from autograder.lms.files import MB, File, Unpacked
from autograder.lms.notebook_files import is_notebook, read_text
from autograder.lms.relevance import Questions
from autograder.notebook.cells import PLACEHOLDER, Cell, Notebook
from autograder.notebook.ipynb import notebook_cells
from autograder.notebook.scripts import script_cells
from autograder.text import Text, text

MAX_HELPER_BYTES = 5 * MB
MAX_NOTEBOOKS = 50

# These come with the template, so they are not the student's work.
_HANDED_OUT = {"tests", "proofcheck", "proofcheck.py"}
_LOADS_CODE = re.compile(r"\bimport|%run|%load|\.py\b|sys\.path")
_LISTED_FILES = 5
_UNWRITTEN = Cell("markdown", PLACEHOLDER)


@dataclass(frozen=True)
class Candidate:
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

    def supersedes(self, other: "Candidate") -> bool:
        """The other is a copy of this, its helper, an untouched template or a scratch notebook."""
        if other.content == self.content:
            return other.notebook.files.items() <= self.notebook.files.items()
        if other.path in (self.path.parent / helper for helper in self.notebook.files):
            return True
        if not other.answered and set(other.content) - {_UNWRITTEN} < set(self.content):
            return True  # a written answer has no name by which `answered` could know it
        return other.answered < self.answered and 2 * len(other.answered) < len(self.answered)


class Search:
    def __init__(self, unpacked: Unpacked, questions: Questions) -> None:
        self._questions = questions
        self._files = unpacked.files
        self._faults = dict(unpacked.faults)
        self._rejections: list[Text] = []
        self._misfits: list[PurePosixPath] = []
        self._notebooks = [path for path, file in self._files.items() if is_notebook(file)]
        self._scripts = [
            path
            for path in self._files
            if path.suffix.lower() == ".py" and _HANDED_OUT.isdisjoint(path.parts)
        ]
        if len(self._notebooks) > MAX_NOTEBOOKS:
            raise Unreadable(
                text(
                    "The submission has more than the limit of {limit} notebooks. Submit only one.",
                    limit=MAX_NOTEBOOKS,
                )
            )

    def files(self) -> list[File]:
        return [*self._files.values(), *self._faults]

    def plausible(self) -> list[Candidate]:
        """The notebooks that may be the submission; `.py` files only where none has an answer."""
        found = self._read(self._notebooks)
        if self._scripts and not any(candidate.answered for candidate in found):
            scripts = self._read(self._scripts[:MAX_NOTEBOOKS])
            found = [script for script in scripts if script.answered] or found or scripts
        kept: list[Candidate] = []
        for candidate in found:
            if not any(other.supersedes(candidate) for other in kept):
                kept = [*(other for other in kept if not candidate.supersedes(other)), candidate]
        return [] if len(kept) == 1 and self._may_be_in_broken_file(kept[0]) else kept

    def _may_be_in_broken_file(self, only: Candidate) -> bool:
        """Grading a scratch notebook in place of a broken one would be a low mark for no reason."""
        if any(file.size for file in self._faults):
            return 2 * len(only.answered) < len(self._questions.ids)
        return bool(self._faults) and not only.answered

    def is_wrong_assignment(self) -> bool:
        """Where nothing is plausible: whether the work could be read, and is for something else."""
        return bool(self._misfits) and not self._faults

    def why_none(self) -> Text:
        if reasons := [*self._faults.values(), *self._rejections]:
            return reasons[0]
        if not self._files:
            return text("The submission has no files.")
        if all(path.suffix.lower() == ".pdf" for path in self._files):
            return text(
                "The submission has only a PDF ({files}). Submit the `.ipynb` notebook.",
                files=listed(list(self._files)),
            )
        return text(
            "The submission has no notebook, only {files}. Submit the `.ipynb` file.",
            files=listed(list(self._files)),
        )

    def _read(self, paths: list[PurePosixPath]) -> list[Candidate]:
        found = []
        for path in paths:
            file = self._files[path]
            try:
                content = read_text(file)
                # Some browsers save a notebook's JSON as `.py`.
                if path in self._scripts and not content.lstrip().startswith("{"):
                    cells = script_cells(content, path.name)
                else:
                    cells = notebook_cells(content, path.name)
                notebook = Notebook(cells, self._helpers(path, cells))
            except Unreadable as fault:
                # A script that is no notebook is most often a helper, such as an empty __init__.py.
                if path in self._scripts:
                    self._rejections.append(fault.message)
                else:
                    self._faults[file] = fault.message
                continue
            if misfit := self._questions.misfit(notebook, path.name):
                self._rejections.append(misfit)
                self._misfits.append(path)
            else:
                found.append(Candidate(path, file, notebook, self._questions))
        return found

    def _helpers(self, path: PurePosixPath, cells: tuple[Cell, ...]) -> dict[str, bytes]:
        """The modules and packages beside a notebook that it names, or that those name in turn."""
        unused = {
            script.relative_to(path.parent): self._files[script]
            for script in self._scripts
            if script != path and script.is_relative_to(path.parent)
        }
        helpers: dict[str, bytes] = {}
        room = MAX_HELPER_BYTES
        pending = [cell.source for cell in cells if cell.kind == "code"]
        while unused and pending:
            lines = " ".join(filter(_LOADS_CODE.search, pending.pop().splitlines()))
            words = set(re.findall(r"\w+", lines))
            for helper in list(unused):
                if words.issuperset(re.findall(r"\w+", helper.parts[0].removesuffix(".py"))):
                    file = unused.pop(helper)
                    if (room := room - file.size) < 0:
                        raise Unreadable(
                            text(
                                "The helper files of {file} are larger than the limit of "
                                "{limit} MB.",
                                file=path.name,
                                limit=MAX_HELPER_BYTES // MB,
                            )
                        )
                    helpers[str(helper)] = data = file.read()
                    pending.append(data.decode(errors="replace"))
        return helpers


def listed(paths: list[PurePosixPath]) -> str:
    names = [str(path) for path in paths[:_LISTED_FILES]]
    return ", ".join(names if len(paths) <= _LISTED_FILES else [*names, "…"])
