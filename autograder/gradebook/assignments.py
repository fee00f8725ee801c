"""What the gradebook keeps of each assignment, and the course's own rubric points."""

import sqlite3
from dataclasses import replace

from autograder.errors import UserError
from autograder.gradebook.columns import dump, load
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.results import Outline, QuestionOutline


class Assignments:
    def __init__(self, database: Database, history: History) -> None:
        self._db = database
        self._history = history

    def save(self, outline: Outline, origin: str, fingerprint: str) -> None:
        """From now on, a result with another fingerprint reads as not yet graded."""
        with self._db.transaction():
            is_changed = (
                outline.name in self.names() and self.fingerprint(outline.name) != fingerprint
            )
            self._db.run(
                """INSERT INTO assignments VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET origin = ?2, outline = ?3, fingerprints = ?4""",
                *(outline.name, origin, dump(outline), fingerprint),
            )
            if is_changed:
                self._history.add(outline.name, "The assignment or the grader changed.")

    def names(self) -> list[str]:
        return [name for (name,) in self._db.run("SELECT name FROM assignments ORDER BY name")]

    def origin(self, assignment: str) -> str:
        """Where the assignment was last loaded from; see `origins`."""
        return str(self._row(assignment)["origin"])

    def fingerprint(self, assignment: str) -> str:
        return str(self._row(assignment)["fingerprints"])

    def outline(self, assignment: str) -> Outline:
        """The outline, with the rubric points that were edited in this course."""
        outline = load(Outline, self._row(assignment)["outline"])
        rows = self._db.run("SELECT * FROM rubric_points WHERE assignment = ?", assignment)
        edited = {(row["question"], row["item"]): row["points"] for row in rows}

        def with_edits(question: QuestionOutline) -> QuestionOutline:
            rubric = (
                replace(item, points=edited.get((question.id, item.id), item.points))
                for item in question.rubric
            )
            return replace(question, rubric=tuple(rubric))

        return replace(outline, questions=tuple(map(with_edits, outline.questions)))

    def question(self, assignment: str, question: str) -> QuestionOutline:
        for candidate in self.outline(assignment).questions:
            if candidate.id == question:
                return candidate
        raise UserError(f"{assignment} has no question {question!r}.")

    def _row(self, assignment: str) -> sqlite3.Row:
        for row in self._db.run("SELECT * FROM assignments WHERE name = ?", assignment):
            return row
        raise UserError(
            f"{assignment} has not been graded in the course {self._db.path.parent} (it has: "
            f"{', '.join(self.names()) or 'nothing yet'}). Grade it first, or check --course."
        )
