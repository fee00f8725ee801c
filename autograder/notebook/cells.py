"""A student's notebook, and the cells that the template gave them, as frozen values."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

CellKind = Literal["code", "markdown", "raw"]
SETUP_CELL = 0  # the number under which the master's set-up runs; a student's cells start at 1
PLACEHOLDER = "_Type your answer here, replacing this text._"  # Otter's, for a written answer
PLACEHOLDERS = {"en": PLACEHOLDER, "zh": "_请在此作答，并删去这行文字。_"}
# Otter puts these in the Markdown cells around a question that a person marks.
BEGIN_MARK, END_MARK = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"


@dataclass(frozen=True)
class Cell:
    """One cell. Its source has LF newlines and can always be encoded as UTF-8."""

    kind: CellKind
    source: str
    output: str = ""
    """What it printed and drew, as Markdown. Kept only within a question that a person marks."""

    @property
    def stored(self) -> tuple[str, ...]:
        """The fields, less an empty output: older digests and gradebooks have only two."""
        return (self.kind, self.source, self.output) if self.output else (self.kind, self.source)


@dataclass(frozen=True)
class Notebook:
    """Cells in their submitted positions, and the files that go with them."""

    cells: tuple[Cell, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By path relative to the notebook, with `/` and never `..`."""
    left_out: tuple[str, ...] = ()
    """The paths of files that were handed in too, but are not in `files`."""

    @property
    def code(self) -> dict[int, str]:
        """The code cells by their number among all cells, from 1."""
        return {n: cell.source for n, cell in enumerate(self.cells, 1) if cell.kind == "code"}

    @property
    def handed_in(self) -> tuple[str, ...]:
        """The paths of all the files that came with the notebook."""
        return (*self.files, *self.left_out)

    @property
    def digest(self) -> str:
        """SHA-256 of the cells and files, so that metadata and other outputs make no difference."""
        cells = [cell.stored for cell in self.cells]
        files = sorted((path, data.hex()) for path, data in self.files.items())
        return hashlib.sha256(json.dumps([cells, files]).encode()).hexdigest()


Role = Literal["setup", "prompt", "answer", "other"]


@dataclass(frozen=True)
class GivenCell:
    kind: Literal["code", "markdown"]
    source: str
    role: Role
    question: str | None
    is_needed: bool = True
    """False if the master marks it for Otter to ignore, as it does a cell that only plots."""


def python_source(data: bytes) -> str:
    """A helper file's text, for analysis only: the sandbox is given its bytes."""
    return data.decode("utf-8-sig", "replace")


def python_sources(files: Mapping[str, bytes]) -> dict[str, str]:
    """The text of each `.py` file, by its path."""
    return {path: python_source(data) for path, data in files.items() if path.endswith(".py")}
