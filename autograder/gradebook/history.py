"""The record of every change, in words. Each is written in the transaction that makes it."""

import re
from dataclasses import dataclass
from datetime import datetime

from autograder.gradebook.columns import now
from autograder.gradebook.database import Database

GRADER = "kernelgrade"
# An entry is stored with the attempt's database id, and shown with the student's own number for it.
_ATTEMPT = re.compile(r"^(Attempt|Graded attempt|Chose attempt) (\d+)")


@dataclass(frozen=True)
class Change:
    at: datetime
    author: str
    student: str | None  # None where it concerns the whole class
    question: str | None  # None where it concerns the whole submission
    description: str


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        assignment: str,
        description: str,
        *,
        sender: int | None = None,
        student: str | None = None,
        question: str | None = None,
        author: str = GRADER,
    ) -> None:
        """A change to work names its `sender`, and one to a person names the `student`."""
        self._db.run(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(assignment, sender, question, now(), author, description, student),
        )

    def of(self, assignment: str, student: str) -> list[Change]:
        """What changed for one student, their group's work or the whole class, newest first."""
        return self._select(
            """history.assignment = ?1 AND (
                   sender IS NULL AND coalesce(history.student, ?2) = ?2
                   OR sender IN (SELECT sender FROM shares JOIN attempts ON attempt = attempts.id
                                 WHERE assignment = ?1 AND student = ?2))
               ORDER BY history.id DESC""",
            *(assignment, student),
        )

    def page(self, assignment: str, count: int, skip: int, automatic: bool = True) -> list[Change]:
        """Changes for anyone, newest first. Without `automatic`, only those that people made."""
        return self._select(
            """history.assignment = ? AND (? OR author != ?)
               ORDER BY history.id DESC LIMIT ? OFFSET ?""",
            *(assignment, automatic, GRADER, count, skip),
        )

    def attempt_number(self, attempt: int) -> int:
        """The attempt's place among those of its student or group, from 1, in order of arrival."""
        # Partners' copies of what the LMS gave to a whole group are not counted.
        number: int = self._db.value(
            """SELECT 1 + count(*) FROM attempts AS one JOIN senders ON senders.id = one.sender
               JOIN shares USING (assignment, student) JOIN attempts AS other ON other.id = attempt
               WHERE one.id = ?1 AND other.id < ?1
               AND (other.team = '' OR other.sender = one.sender)""",
            attempt,
        )
        return number

    def _numbered(self, description: str) -> str:
        return _ATTEMPT.sub(lambda m: f"{m[1]} {self.attempt_number(int(m[2]))}", description)

    def _select(self, condition: str, *values: object) -> list[Change]:
        rows = self._db.run(
            f"""SELECT at, author, coalesce(history.student, senders.student), question, change
                FROM history LEFT JOIN senders ON senders.id = sender WHERE {condition}""",
            *values,
        )
        return [
            Change(datetime.fromisoformat(at), author, student, question, self._numbered(change))
            for at, author, student, question, change in rows
        ]
