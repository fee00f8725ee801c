"""Files, archives, LMS downloads and rosters, read into attempts."""

from autograder.intake.roster import Roster, RosterEntry, read_roster
from autograder.intake.submissions import Submissions, read_submissions, read_upload
from autograder.intake.values import Attempt, Cell, Notebook

__all__ = [
    "Attempt",
    "Cell",
    "Notebook",
    "Roster",
    "RosterEntry",
    "Submissions",
    "read_roster",
    "read_submissions",
    "read_upload",
]
