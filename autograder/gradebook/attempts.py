"""Every attempt ever seen, and which one counts.

The last attempt that a download holds for a student takes over from the one that counted,
unless it is known to be older: by the LMS's time or upload number, or, where the LMS gives
neither, because the gradebook had it already. A file that changes in place always takes over.
A notebook of another assignment counts only while the student has nothing readable.

All of this is kept in `rank`: a sender's highest counts. An attempt starts at 0, and gets the next
number up when it takes over. Another assignment's notebook stays below 0.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from autograder.errors import UserError
from autograder.gradebook.columns import dump, dump_time, load_message, load_time, now, pack, unpack
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.gradebook.shares import COPIES, share_out
from autograder.gradebook.students import OWN_COPY, Students
from autograder.lms import Attempt
from autograder.notebook.cells import Notebook

# Files are read between transactions, so that a slow download never locks a TA out.
_STUDENTS_A_TRANSACTION = 25
_LARGEST_INTEGER = 2**63 - 1  # in SQLite; a file name may hold any number


@dataclass(frozen=True)
class KeptAttempt:
    id: int
    source: str
    status: str
    submitted_at: datetime | None
    seen_at: datetime


@dataclass
class PassedOver:
    """The LMS ids of those whose last attempt in a download is not the one that counts."""

    older: list[str] = field(default_factory=list)
    wrong_assignment: list[str] = field(default_factory=list)


class Attempts:
    def __init__(self, database: Database, history: History, students: Students) -> None:
        self._db = database
        self._history = history
        self._students = students

    def record(
        self, assignment: str, download: Iterable[Sequence[Attempt]], place: str = ""
    ) -> PassedOver:
        """Keep each student's attempts, which come oldest first. `place` is the download's path."""
        self._students.inherit_roster(assignment)
        passed_over = PassedOver()
        students = iter(download)
        while batch := list(islice(students, _STUDENTS_A_TRANSACTION)):
            with self._db.transaction():
                for attempts in batch:
                    if self._record_student(assignment, attempts, place):
                        continue
                    if attempts[-1].wrong_assignment:
                        passed_over.wrong_assignment.append(attempts[-1].student)
                    else:
                        passed_over.older.append(attempts[-1].student)
        with self._db.transaction():
            self._students.match(assignment)
        return passed_over

    def counting(self, assignment: str, student: str) -> Attempt | None:
        """The attempt that counts. In a group, its `student` is the member who uploaded it."""
        kept = self.of(assignment, student)
        return self.load(kept[0].id) if kept else None

    def of(self, assignment: str, student: str) -> list[KeptAttempt]:
        """The attempts of a student and of their group. The first counts."""
        # Of the members' copies of one attempt, max() takes the one that counts, if any does.
        rows = self._db.run(
            """SELECT attempts.id, source, status, submitted_at, seen_at, max(counts)
               FROM shares JOIN attempts ON attempt = attempts.id
               WHERE assignment = ? AND student = ?
               GROUP BY iif(attempts.team = '', attempts.id, attempts.team), digest, submitted_at
               ORDER BY counts DESC, rank DESC, attempts.id DESC""",
            *(assignment, student),
        )
        return [
            KeptAttempt(number, source, status, load_time(at), datetime.fromisoformat(seen_at))
            for number, source, status, at, seen_at, _ in rows
        ]

    def choose(self, assignment: str, student: str, attempt: int, author: str) -> None:
        """Make a kept attempt count, until the student or their group hands in another."""
        with self._db.transaction():
            if attempt not in (kept.id for kept in self.of(assignment, student)):
                raise UserError("That attempt is not this student's.")
            for (copy,) in reversed(self._db.run(COPIES, assignment, student, attempt)):
                sender = self._promote(copy, chosen=True)
            share_out(self._db, assignment)
            self._history.add(
                assignment, f"Chose attempt {attempt} to count.", sender=sender, author=author
            )

    def load(self, attempt: int) -> Attempt:
        (row,) = self._db.run(
            f"""SELECT *, (SELECT packed FROM notebooks
                           WHERE digest IN ({OWN_COPY}, attempts.digest)
                           ORDER BY digest DESC) AS packed
                FROM attempts JOIN senders ON senders.id = sender WHERE attempts.id = ?""",
            attempt,
        )
        return Attempt(
            student=row["lms_id"],
            source=row["source"],
            status=row["status"],
            digest=row["digest"],
            notebook=unpack(row["packed"]) if row["status"] == "readable" else None,
            message=load_message(row["message"]),
            name=row["name"],
            email=row["email"],
            submitted_at=load_time(row["submitted_at"]),
            late=bool(row["late"]),
            order=row["lms_order"],
            has_namesake=bool(row["has_namesake"]),
            wrong_assignment=bool(row["wrong_assignment"]),
            group=row["team"],
        )

    def _record_student(self, assignment: str, attempts: Sequence[Attempt], place: str) -> bool:
        """Keep one student's attempts, and return whether the last of them now counts."""
        sender = self._sender(assignment, attempts[-1])
        known = self._db.run(
            "SELECT * FROM attempts WHERE sender = ? AND rank >= 0 ORDER BY rank DESC", sender
        )
        kept = [(self._keep(assignment, sender, attempt), attempt) for attempt in attempts]
        ours = [(number, attempt) for number, attempt in kept if not attempt.wrong_assignment]
        if not ours:
            if any(row["status"] == "readable" for row in known):
                return bool(known[0]["id"] == kept[-1][0])
            # Nothing is readable, so this one counts and gives the cause, at the top rank below 0.
            self._db.run(
                "UPDATE attempts SET rank = iif(id = ?, -1, id - ?) WHERE sender = ?",
                *(kept[-1][0], _LARGEST_INTEGER, sender),
            )
            return True
        newest, last = ours[-1]
        counts = self._take_over(assignment, sender, newest, last, known, place)
        return counts and last is attempts[-1]

    def _take_over(
        self,
        assignment: str,
        sender: int,
        newest: int,
        last: Attempt,
        known: list[sqlite3.Row],
        place: str,
    ) -> bool:
        """Make `last`, whose id is `newest`, count unless it is older. Return whether it does."""
        was_here = self._db.value(
            "SELECT attempt FROM sightings WHERE sender = ? AND place = ?", sender, place
        )
        if was_here != newest:
            self._db.run("REPLACE INTO sightings VALUES (?, ?, ?)", sender, place, newest)
        if known and known[0]["id"] == newest:
            return True
        unseen = all(row["id"] != newest for row in known)
        changed_in_place = bool(place) and was_here not in (None, newest)
        if not (unseen or changed_in_place) or (known and _is_older(last, known[0])):
            return False
        self._promote(newest)
        self._history.add(assignment, f"Attempt {newest} was received, and counts.", sender=sender)
        return True

    def _sender(self, assignment: str, attempt: Attempt) -> int:
        sender: int = self._db.value(
            """INSERT INTO senders VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?2) ON CONFLICT DO UPDATE
               SET name = iif(?3 = '', name, ?3), email = iif(?4 = '', email, ?4),
                   has_namesake = has_namesake OR ?5 RETURNING id""",
            *(assignment, attempt.student, attempt.name, attempt.email, attempt.has_namesake),
        )
        return sender

    def _keep(self, assignment: str, sender: int, attempt: Attempt) -> int:
        """The attempt's id, after storing it if it is new."""
        order = attempt.order and min(attempt.order, _LARGEST_INTEGER)
        if order is None:
            attempt = self._with_worksheet_time(sender, attempt)
        time = dump_time(attempt.submitted_at)
        identity = (sender, attempt.digest, attempt.status, order, time)
        details = (attempt.late, attempt.source, dump(attempt.message), attempt.group)
        kept: int | None = self._db.value(
            """UPDATE attempts SET late = ?, source = ?, message = ?, team = ? WHERE sender = ?
               AND digest = ? AND status = ? AND lms_order IS ? AND submitted_at IS ?
               RETURNING id""",
            *(*details, *identity),
        )
        if kept is not None:
            self._keep_left_out(kept, attempt.notebook)
            return kept
        if attempt.notebook is not None:
            packed = pack(replace(attempt.notebook, left_out=()))
            self._db.run("INSERT OR IGNORE INTO notebooks VALUES (?, ?)", attempt.digest, packed)
        added: int = self._db.value(
            """INSERT INTO attempts (sender, digest, status, lms_order, submitted_at,
                                     late, source, message, team, seen_at, wrong_assignment, rank)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING id""",
            *(*identity, *details, now(), attempt.wrong_assignment),
        )
        self._keep_left_out(added, attempt.notebook)
        if attempt.wrong_assignment:
            self._db.run("UPDATE attempts SET rank = id - ? WHERE id = ?", _LARGEST_INTEGER, added)
            change = f"Attempt {added} was received, and is another assignment's notebook."
            self._history.add(assignment, change, sender=sender)
        return added

    def _with_worksheet_time(self, sender: int, attempt: Attempt) -> Attempt:
        """The attempt, with the time that truly belongs to its notebook.

        Moodle's times come in the worksheet, which may be absent, added later or out of date.
        """
        known = self._db.run(
            """SELECT id, digest, submitted_at, late FROM attempts
               WHERE sender = ? AND lms_order IS NULL ORDER BY rank DESC""",
            sender,
        )
        same = [row for row in known if row["digest"] == attempt.digest]
        time = dump_time(attempt.submitted_at)
        at_that_time = [row for row in known if time and row["submitted_at"] == time]
        if time and (not at_that_time or any(row in same for row in at_that_time)):
            if same and not at_that_time and same[0]["submitted_at"] is None:
                self._db.run(
                    "UPDATE attempts SET submitted_at = ? WHERE id = ?", time, same[0]["id"]
                )
            return attempt
        # There is no time, or it is that of the student's earlier work.
        if not same:
            return replace(attempt, submitted_at=None)
        late = attempt.late or bool(same[0]["late"])
        return replace(attempt, submitted_at=load_time(same[0]["submitted_at"]), late=late)

    def _keep_left_out(self, attempt: int, notebook: Notebook | None) -> None:
        """Store which files were left out (see `OWN_COPY`). A change makes the result stale."""
        key = self._db.value(f"SELECT {OWN_COPY} FROM attempts WHERE id = ?", attempt)
        stored = self._db.value("SELECT packed FROM notebooks WHERE digest = ?", key)
        if notebook and notebook.left_out != (unpack(stored).left_out if stored else ()):
            self._db.run("REPLACE INTO notebooks VALUES (?, ?)", key, pack(notebook))
            self._db.run("UPDATE results SET fingerprints = '' WHERE attempt = ?", attempt)

    def _promote(self, attempt: int, chosen: bool = False) -> int:
        """Make the attempt count, and return its sender."""
        sender: int = self._db.value(
            """UPDATE attempts SET rank = 1 + max(0, (SELECT max(rank) FROM attempts)), chosen = ?
               WHERE id = ? RETURNING sender""",
            *(chosen, attempt),
        )
        return sender


def _is_older(attempt: Attempt, other: sqlite3.Row) -> bool:
    """Whether the LMS's own record puts `attempt` before `other`."""
    other_time = load_time(other["submitted_at"])
    if attempt.submitted_at and other_time and attempt.submitted_at != other_time:
        return attempt.submitted_at < other_time
    return None not in (attempt.order, other["lms_order"]) and attempt.order < other["lms_order"]
