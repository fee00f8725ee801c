"""Each assignment's roster, and which student each sender of a download is."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from autograder.errors import UserError
from autograder.gradebook.columns import dump
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.lms import Attempt, Roster, RosterEntry

# The key in `notebooks` of an attempt's own copy. A digest does not cover `Notebook.left_out`, so
# an attempt that left files out cannot share its row with a classmate's equal notebook.
OWN_COPY = "attempts.digest || '/' || attempts.id"
_LATEST = ""  # in place of an assignment's name


class Students:
    def __init__(self, database: Database, history: History) -> None:
        self._db = database
        self._history = history

    def set_roster(self, roster: Roster, assignment: str) -> None:
        """Replace this assignment's roster, and the one that new assignments start from.

        Attempts, results and marks follow whoever sent the work.
        """
        with self._db.transaction():
            for owner in (assignment, _LATEST):
                self._db.run("DELETE FROM roster WHERE assignment = ?", owner)
                for entry in roster.entries:
                    self._db.run(
                        "INSERT INTO roster VALUES (?, ?, ?, ?, ?)",
                        *(owner, entry.id, entry.name, entry.email, dump(entry.aliases)),
                    )
            self._part_from_groups(roster, assignment)
            self.match(assignment)

    def _part_from_groups(self, roster: Roster, assignment: str) -> None:
        """Rename work that was recorded under a group's number, which a student may have too."""
        for number, name in self.names(assignment).items():
            is_own = roster.find(number) in roster.named(name)
            if roster.members(name) and not (is_own or number.startswith(f"{name}_")):
                self._db.run(
                    """UPDATE OR IGNORE senders SET lms_id = ?1, student = ?1
                       WHERE assignment = ?2 AND lms_id = ?3""",
                    *(f"{name}_{number}", assignment, number),
                )

    def inherit_roster(self, assignment: str) -> None:
        """An assignment with no roster and no work yet starts from the latest roster given."""
        self._db.run(
            """INSERT INTO roster SELECT ?1, id, name, email, aliases FROM roster
               WHERE assignment = ?2 AND NOT EXISTS (SELECT 1 FROM roster WHERE assignment = ?1)
               AND NOT EXISTS (SELECT 1 FROM senders WHERE assignment = ?1)""",
            *(assignment, _LATEST),
        )

    def entries(self, assignment: str) -> list[RosterEntry]:
        rows = self._db.run(
            "SELECT id, name, email, aliases FROM roster WHERE assignment = ?", assignment
        )
        return [RosterEntry(key, name, email, tuple(json.loads(a))) for key, name, email, a in rows]

    def roster(self, assignment: str) -> Roster:
        """The assignment's roster, or the one that it will start from."""
        is_new = not self.names(assignment)
        return Roster(self.entries(assignment) or (self.entries(_LATEST) if is_new else ()))

    def names(self, assignment: str) -> dict[str, str]:
        """The name that the downloads gave with each id."""
        rows = self._db.run("SELECT lms_id, name FROM senders WHERE assignment = ?", assignment)
        return {row["lms_id"]: row["name"] for row in rows}

    def with_readable_work(self, assignment: str) -> set[str]:
        """Their ids, as the downloads had them."""
        rows = self._db.run(
            """SELECT lms_id FROM senders JOIN attempts ON sender = senders.id
               WHERE assignment = ? AND status = 'readable'""",
            assignment,
        )
        return {lms_id for (lms_id,) in rows}

    def match(self, assignment: str) -> None:
        """Give each sender their roster id, or else their own. Call it in a transaction."""
        entries = self.entries(assignment)
        if not entries:
            return
        roster = Roster(entries)
        senders = self._db.run("SELECT * FROM senders WHERE assignment = ?", assignment)
        attempts = list(map(_identity, senders))
        matches = [roster.match(attempt) for attempt in attempts]
        claims = Counter(entry.id for entry in matches if entry)
        for sender, attempt, entry in zip(senders, attempts, matches, strict=True):
            if entry and claims[entry.id] > 1:
                # They may be namesakes, so a name alone must not make them one student.
                entry = roster.match(replace(attempt, has_namesake=True))
            student = entry.id if entry else attempt.student
            if student != sender["student"]:
                self._db.run("UPDATE senders SET student = ? WHERE id = ?", student, sender["id"])
                change = "The roster gave this work its present student id."
                self._history.add(assignment, change, sender=sender["id"])

    def contradictions(self, assignment: str) -> list[str]:
        """Work whose id is one student's on the roster, and whose name is another's."""
        roster = Roster(self.entries(assignment))
        names = {entry.id: entry.name for entry in roster.entries}
        found = []
        for name, student in self._db.run(
            "SELECT name, student FROM senders WHERE assignment = ? ORDER BY student", assignment
        ):
            named = {entry.id for entry in roster.named(name)}
            if named and student in names and student not in named:
                found.append(
                    f"{name} is graded as {student} ({names[student]}) and not as {min(named)}"
                )
        return found

    def drop(self, assignment: str, students: Collection[str], with_marks: bool = False) -> None:
        """Delete the students' work on an assignment: of all of them, or of none."""
        with self._db.transaction():
            for student in students:
                self._drop(assignment, student, with_marks)
            self._db.run(
                f"""DELETE FROM notebooks WHERE digest NOT IN
                    (SELECT digest FROM attempts UNION SELECT {OWN_COPY} FROM attempts)"""
            )
            self.match(assignment)
            self._history.add(assignment, f"Dropped the work of {', '.join(students)}.")

    def _drop(self, assignment: str, student: str, with_marks: bool) -> None:
        senders = "SELECT id FROM senders WHERE assignment = ?1 AND student = ?2"
        attempts = f"SELECT id FROM attempts WHERE sender IN ({senders})"
        if not self._db.run(senders, assignment, student):
            raise UserError(f"{student} has no work in {assignment}, and is only on its roster.")
        marks = f"SELECT 1 FROM marks WHERE sender IN ({senders})"
        if not with_marks and self._db.run(marks, assignment, student):
            raise UserError(
                f"A TA has marked the work of {student}, so nobody was dropped. "
                "To delete the marks too, add --with-marks."
            )
        for rows in (
            *(f"{table} WHERE attempt IN ({attempts})" for table in ("answers", "results")),
            *(
                f"{table} WHERE sender IN ({senders})"
                for table in ("sightings", "marks", "history", "attempts")
            ),
            f"senders WHERE id IN ({senders})",
        ):
            self._db.run(f"DELETE FROM {rows}", assignment, student)


def _identity(sender: sqlite3.Row) -> Attempt:
    """An attempt with only what a roster matches on."""
    known = {column: sender[column] for column in ("name", "email", "has_namesake")}
    return Attempt(sender["lms_id"], source="", status="readable", digest="", **known)
