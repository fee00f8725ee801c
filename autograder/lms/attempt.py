"""What a student handed in at one time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from autograder.notebook.cells import Notebook
from autograder.text import Text

AttemptStatus = Literal["readable", "unreadable", "ambiguous"]


@dataclass(frozen=True)
class Attempt:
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
    group: str = ""
    """The group whose work the LMS says this is. Each member may have an equal attempt."""
    not_graded: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For the staff: the other notebooks that came with it, and why each is not graded."""
