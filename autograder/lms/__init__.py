"""Downloads, rosters and grade sheets: those of each LMS, and plain folders and class lists.

The names below are imported on first use, so that `--help` can read `registry` at no cost.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.lms.attempt import Attempt as Attempt
    from autograder.lms.roster import Roster as Roster
    from autograder.lms.roster import RosterEntry as RosterEntry
    from autograder.lms.submissions import Submissions as Submissions
    from autograder.lms.submissions import read_roster as read_roster
    from autograder.lms.submissions import read_submissions as read_submissions
    from autograder.lms.submissions import read_upload as read_upload
else:

    def __getattr__(name: str) -> object:
        if name in ("Attempt", "Roster", "RosterEntry", "Submissions") or name.startswith("read_"):
            return getattr(import_module("autograder.lms.submissions"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
