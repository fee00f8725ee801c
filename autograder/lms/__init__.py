"""Downloads, rosters and grade sheets: those of each LMS, and plain folders and class lists.

`submissions` reads them. It is not imported here, because `--help` imports this package.
"""

from autograder.lms.attempt import Attempt
from autograder.lms.roster import Roster, RosterEntry

__all__ = ["Attempt", "Roster", "RosterEntry"]
