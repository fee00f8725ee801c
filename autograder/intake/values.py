"""What the intake hands on: a student's attempts and the notebooks in them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from autograder.text import Text

CellKind = Literal["code", "markdown", "raw"]
AttemptStatus = Literal["readable", "unreadable", "ambiguous"]


@dataclass(frozen=True)
class Cell:
    """One cell. Its source has LF newlines and can always be encoded as UTF-8."""

    kind: CellKind
    source: str


@dataclass(frozen=True)
class Notebook:
    """Cells in their submitted positions, and the helper `.py` files that came with them."""

    cells: tuple[Cell, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By path relative to the notebook, with `/` and never `..`."""

    @property
    def digest(self) -> str:
        """SHA-256 of the cells and files, so that outputs and metadata make no difference."""
        cells = [(cell.kind, cell.source) for cell in self.cells]
        files = sorted((path, data.hex()) for path, data in self.files.items())
        return hashlib.sha256(json.dumps([cells, files]).encode()).hexdigest()


@dataclass(frozen=True)
class Attempt:
    """What one student handed in at one time."""

    student: str
    source: str
    """The file as submitted, relative to the download."""
    status: AttemptStatus
    digest: str
    """Of the notebook, or of the submitted bytes where there is no notebook."""
    notebook: Notebook | None = None
    message: Text | None = None
    """Why the attempt is not readable."""
    name: str = ""
    email: str = ""
    submitted_at: datetime | None = None
    """With a time zone, and only from the LMS's own record: a student controls any other time."""
    late: bool = False
    """The LMS flagged the attempt as late."""
    order: int | None = None
    """Where the LMS numbers uploads, this grows with each, also from one download to the next."""
    has_namesake: bool = False
    """Someone else in the same download has this name, so it identifies nobody."""
    wrong_assignment: bool = False
    """It is unreadable because it is not an attempt at this assignment at all."""
