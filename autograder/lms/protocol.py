"""What the engine asks of an LMS, and the values that pass between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Protocol

from autograder.errors import UserError
from autograder.lms.files import Entry
from autograder.lms.parcels import Parcels, Recipient
from autograder.lms.roster import Roster
from autograder.lms.sheets import FilledSheet, SheetRequest
from autograder.lms.tables import Table
from autograder.lms.uploads import Upload


@dataclass(frozen=True)
class Download:
    """The entries at the top of a folder or zip, and what helps to tell whose they are."""

    entries: list[Entry]
    assignment: str = ""
    """The name that students' notebooks come with."""
    roster: Roster = field(default_factory=Roster)
    graded: Collection[str] = ()
    """The ids under which earlier downloads had work that could be read."""
    layout: str | None = None
    """The instructor's `--layout`."""
    zone: tzinfo | None = None
    """The course's time zone, for times that are written without one."""
    archive: Entry | None = None
    """The zip that was given, if this is its top."""


@dataclass
class Layout:
    """Whose files are whose. Every entry of the download is in one of the first three fields."""

    students: dict[str, list[Upload]] = field(default_factory=dict)
    """Each student's uploads, oldest first."""
    strays: dict[Entry, str] = field(default_factory=dict)
    """What belongs to no student, and why."""
    sections: list[Entry] = field(default_factory=list)
    """Folders and zips of several students, each to be read as a download of its own."""
    notes: list[str] = field(default_factory=list)
    """What the instructor should know."""


class Lms(Protocol):
    """One LMS. A class that inherits from this need only write what its LMS has."""

    sheet_has_comments: bool = False
    """Whether its sheet needs the text of the feedback, which is slow to load."""

    def read_download(self, download: Download) -> Layout | None:
        """None if the download is not this LMS's. Raises UserError where it has two readings."""

    def is_header(self, row: list[str]) -> bool:
        """Whether the row may be the header of this LMS's class list."""
        return False

    def read_roster(self, table: Table) -> Roster | None:
        """None if the table is not this LMS's."""
        return None

    def fill_sheet(self, request: SheetRequest) -> FilledSheet:
        """The file that this LMS imports grades from. Needed only with `has_sheet`."""
        raise UserError("This LMS has no grade sheet. Export with --format csv.")

    def address_feedback(self, recipients: Sequence[Recipient], by_group: bool) -> Parcels:
        """The names in the zip of feedback that this LMS takes. Needed only with `takes_zip`."""
        raise UserError("This LMS takes no zip of feedback.")
