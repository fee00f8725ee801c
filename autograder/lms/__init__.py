"""Files, archives, LMS downloads and rosters, read into attempts."""

from autograder.lms.attempt import Attempt
from autograder.lms.roster import Roster, RosterEntry, read_roster
from autograder.lms.submissions import Submissions, read_submissions, read_upload

__all__ = [
    "Attempt",
    "Roster",
    "RosterEntry",
    "Submissions",
    "read_roster",
    "read_submissions",
    "read_upload",
]
