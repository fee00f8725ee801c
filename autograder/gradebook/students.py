"""Each assignment's roster, and which student each sender is.

A sender is whoever a download names. Work belongs to senders, so a new roster loses none of it.
"""

import json
from collections import Counter
from collections.abc import Collection

from autograder.errors import UserError
from autograder.gradebook.columns import dump
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.gradebook.shares import share_out
from autograder.lms import Roster, RosterEntry

# The key in `notebooks` of an attempt's own copy. A digest does not cover `Notebook.left_out`, so
# an attempt that left files out cannot share its row with a classmate's equal notebook.
OWN_COPY = "attempts.digest || '/' || attempts.id"
_LATEST = ""  # the latest roster given is kept under this, in place of an assignment's name


class Students:
    def __init__(self, database: Database, history: History) -> None:
        self._db = database
        self._history = history

    def set_roster(self, roster: Roster, assignment: str) -> None:
        """Replace this assignment's roster, and the one that new assignments start from.

        Attempts, results and marks follow whoever sent the work. Groups are not passed on to new
        assignments, which may be for individuals.
        """
        with self._db.transaction():
            before = self.entries(assignment)
            for owner in (assignment, _LATEST):
                self._db.run("DELETE FROM roster WHERE assignment = ?", owner)
                for entry in roster.entries:
                    self._db.run(
                        "INSERT INTO roster VALUES (?, ?, ?, ?, ?, ?)",
                        *(owner, entry.id, entry.name, entry.email, dump(entry.aliases)),
                        "" if owner == _LATEST else entry.group,
                    )
            for old in before:
                if new := roster.find(old.id, [old.email, *old.aliases]):
                    self._rename(assignment, old.id, new.id)
                    if new.group != old.group:
                        change = f"Group: {old.group or 'none'} → {new.group or 'none'}."
                        self._history.add(assignment, change, student=new.id)
            self._separate_group_numbers(roster, assignment)
            self.match(assignment)

    def _rename(self, assignment: str, old: str, new: str) -> None:
        """Give a student's exceptions their new id, if the old one is nobody's on the roster."""
        for table in ("exceptions", "history") if old != new else ():
            self._db.run(
                f"""UPDATE OR IGNORE {table} SET student = ?3 WHERE assignment = ?1 AND student = ?2
                    AND ?2 NOT IN (SELECT id FROM roster WHERE assignment = ?1)""",
                *(assignment, old, new),
            )

    def _separate_group_numbers(self, roster: Roster, assignment: str) -> None:
        """Rename senders that turn out to be Moodle groups, as a student may have their number."""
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
            """INSERT INTO roster SELECT ?1, id, name, email, aliases, '' FROM roster
               WHERE assignment = ?2 AND NOT EXISTS (SELECT 1 FROM roster WHERE assignment = ?1)
               AND NOT EXISTS (SELECT 1 FROM senders WHERE assignment = ?1)""",
            *(assignment, _LATEST),
        )

    def entries(self, assignment: str) -> list[RosterEntry]:
        rows = self._db.run(
            "SELECT id, name, email, aliases, team FROM roster WHERE assignment = ?", assignment
        )
        return [
            RosterEntry(key, name, email, tuple(json.loads(aliases)), group)
            for key, name, email, aliases, group in rows
        ]

    def roster(self, assignment: str) -> Roster:
        """The assignment's roster, or the one that it will start from."""
        is_new = not self.names(assignment)
        return Roster(self.entries(assignment) or (self.entries(_LATEST) if is_new else ()))

    def names(self, assignment: str) -> dict[str, str]:
        """The name that the downloads gave with each id."""
        rows = self._db.run("SELECT lms_id, name FROM senders WHERE assignment = ?", assignment)
        return {row["lms_id"]: row["name"] for row in rows}

    def with_readable_work(self, assignment: str) -> set[str]:
        """The ids, as the downloads had them, of those with an attempt that could be read."""
        rows = self._db.run(
            """SELECT lms_id FROM senders JOIN attempts ON sender = senders.id
               WHERE assignment = ? AND status = 'readable'""",
            assignment,
        )
        return {lms_id for (lms_id,) in rows}

    def match(self, assignment: str) -> None:
        """Work out whose each attempt is. Call it in a transaction."""
        if entries := self.entries(assignment):
            self._identify(assignment, Roster(entries))
        share_out(self._db, assignment)

    def _identify(self, assignment: str, roster: Roster) -> None:
        """Give each sender their roster id, or else their own."""
        senders = self._db.run("SELECT * FROM senders WHERE assignment = ?", assignment)
        matches = [
            roster.match(s["lms_id"], s["name"], s["email"], s["has_namesake"]) for s in senders
        ]
        claims = Counter(entry.id for entry in matches if entry)
        for sender, entry in zip(senders, matches, strict=True):
            if entry and claims[entry.id] > 1:
                # They may be namesakes, so a name alone must not make them one student.
                entry = roster.find(sender["lms_id"], [sender["email"]])
            student = entry.id if entry else sender["lms_id"]
            if student != sender["student"]:
                self._db.run("UPDATE senders SET student = ? WHERE id = ?", student, sender["id"])
                self._rename(assignment, sender["student"], student)
                change = "The roster gave this work its present student id."
                self._history.add(assignment, change, sender=sender["id"])

    def name_conflicts(self, assignment: str) -> list[str]:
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
            raise UserError(
                f"{student} handed in no work for {assignment}, so there is none to drop."
            )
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
