"""What the staff grant one student: a score, an excuse, an extension or extra credit."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from autograder.errors import UserError
from autograder.gradebook.columns import MAX_TEXT, dump_time, load_time
from autograder.gradebook.database import Database
from autograder.gradebook.history import History

Kind = Literal["score", "excuse", "extension", "extra"]
TITLES: dict[Kind, str] = {
    "score": "Score",
    "excuse": "Excuse",
    "extension": "Extension",
    "extra": "Extra credit",
}
# Each of these stands in place of the work's own total, so a student has at most one.
IN_PLACE_OF_WORK: tuple[Kind, ...] = ("score", "excuse")


@dataclass(frozen=True)
class Grant:
    """One exception, for one student and one assignment."""

    kind: Kind
    reason: str
    author: str
    points: float = 0  # of a score or extra credit
    until: datetime | None = None  # of an extension
    work: str = ""  # the digest of the attempt that counted when it was granted

    def __str__(self) -> str:
        if self.until:
            return f"Extension until {self.until:%Y-%m-%d %H:%M %Z}"
        return TITLES[self.kind] + ("" if self.kind == "excuse" else f" of {self.points:g}")


class Exceptions:
    def __init__(self, database: Database, history: History) -> None:
        self._db = database
        self._history = history

    def of(self, assignment: str) -> dict[str, dict[Kind, Grant]]:
        """By student, and then by kind."""
        found = defaultdict[str, dict[Kind, Grant]](dict)
        for student, kind, reason, author, points, until, work in self._db.run(
            """SELECT student, kind, reason, author, points, until, work FROM exceptions
               WHERE assignment = ? ORDER BY student, kind""",
            assignment,
        ):
            found[student][kind] = Grant(kind, reason, author, points, load_time(until), work)
        return dict(found)

    def grant(self, assignment: str, student: str, grant: Grant, maximum: float) -> None:
        """Keep the grant, in place of any of its kind. `maximum` is the assignment's points."""
        _check(grant, maximum)
        with self._db.transaction():
            if grant.kind in IN_PLACE_OF_WORK:
                for kind in set(IN_PLACE_OF_WORK) - {grant.kind}:
                    self._remove(assignment, student, kind, grant.author)
            self._db.run(
                "REPLACE INTO exceptions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(assignment, student, grant.kind, grant.reason, grant.author),
                *(grant.points, dump_time(grant.until), grant.work),
            )
            change = f"{grant}, because “{grant.reason}”."
            self._history.add(assignment, change, student=student, author=grant.author)

    def withdraw(self, assignment: str, student: str, kind: Kind, author: str) -> None:
        with self._db.transaction():
            if not self._remove(assignment, student, kind, author):
                raise UserError("That exception has already been withdrawn.")

    def _remove(self, assignment: str, student: str, kind: Kind, author: str) -> bool:
        rows = self._db.run(
            "DELETE FROM exceptions WHERE assignment = ? AND student = ? AND kind = ? RETURNING 1",
            *(assignment, student, kind),
        )
        if rows:
            change = f"Withdrew the {TITLES[kind].lower()}."
            self._history.add(assignment, change, student=student, author=author)
        return bool(rows)


def _check(grant: Grant, maximum: float) -> None:
    if not grant.reason.strip():
        raise UserError("Give a reason. The student will read it.")
    if len(grant.reason) > MAX_TEXT:
        raise UserError(f"Shorten the reason to {MAX_TEXT} characters.")
    if grant.kind == "score" and not 0 <= grant.points <= maximum:
        raise UserError(f"Give a score from 0 to {maximum:g}. For more, add extra credit.")
    if grant.kind == "extra" and not 0 < grant.points < math.inf:
        raise UserError("Give the extra credit as a number of points above 0.")
