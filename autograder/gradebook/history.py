"""The record of every change, in words. Each is written in the transaction that makes it."""

from dataclasses import dataclass
from datetime import datetime

from autograder.gradebook.columns import now
from autograder.gradebook.database import Database

GRADER = "kernelgrade"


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
        question: str | None = None,
        author: str = GRADER,
    ) -> None:
        self._db.run(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            *(assignment, sender, question, now(), author, description),
        )

    def of(self, assignment: str, student: str) -> list[Change]:
        """What changed for one student or for the whole class, newest first."""
        return self._select(
            """history.assignment = ?1 AND (sender IS NULL
               OR sender IN (SELECT id FROM senders WHERE assignment = ?1 AND student = ?2))
               ORDER BY history.id DESC""",
            *(assignment, student),
        )

    def page(self, assignment: str, count: int, skip: int) -> list[Change]:
        """Changes for anyone, newest first."""
        return self._select(
            "history.assignment = ? ORDER BY history.id DESC LIMIT ? OFFSET ?",
            *(assignment, count, skip),
        )

    def _select(self, condition: str, *values: object) -> list[Change]:
        rows = self._db.run(
            f"""SELECT at, author, student, question, change
                FROM history LEFT JOIN senders ON senders.id = sender WHERE {condition}""",
            *values,
        )
        return [Change(datetime.fromisoformat(at), *rest) for at, *rest in rows]
