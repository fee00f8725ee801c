"""The remembered roster, and which student each sender of a download is."""

import json
import sqlite3
from collections import Counter
from dataclasses import replace

from autograder.course.database import Database
from autograder.course.history import History
from autograder.course.stored import dump
from autograder.intake import Attempt, Roster, RosterEntry


class Students:
    def __init__(self, database: Database, history: History) -> None:
        self._db = database
        self._history = history

    def set_roster(self, roster: Roster) -> None:
        """Replace the roster. Attempts, results and marks follow whoever sent the work."""
        with self._db.transaction():
            self._db.run("DELETE FROM roster")
            for entry in roster.entries:
                self._db.run(
                    "INSERT INTO roster VALUES (?, ?, ?, ?)",
                    *(entry.id, entry.name, entry.email, dump(entry.aliases)),
                )
            for (assignment,) in self._db.run("SELECT name FROM assignments"):
                self.match(assignment)

    def entries(self) -> list[RosterEntry]:
        rows = self._db.run("SELECT id, name, email, aliases FROM roster")
        return [RosterEntry(key, name, email, tuple(json.loads(a))) for key, name, email, a in rows]

    def match(self, assignment: str) -> None:
        """Give each sender their roster id, or else their own. Call it in a transaction."""
        entries = self.entries()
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


def _identity(sender: sqlite3.Row) -> Attempt:
    """An attempt with only what a roster matches on."""
    known = {column: sender[column] for column in ("name", "email", "has_namesake")}
    return Attempt(sender["lms_id"], source="", status="readable", digest="", **known)
