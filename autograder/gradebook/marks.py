"""What TAs add: marks, overrides, rubric points and reusable comments."""

from collections.abc import Mapping
from dataclasses import replace

from autograder.errors import UserError
from autograder.gradebook.assignments import Assignments
from autograder.gradebook.attempts import Attempts
from autograder.gradebook.columns import MAX_TEXT, dump, load
from autograder.gradebook.database import Database
from autograder.gradebook.grades import Mark
from autograder.gradebook.history import History
from autograder.gradebook.results import Results
from autograder.results import QuestionOutline

_LATEST = """
    SELECT student, mark, max(marks.id) AS version FROM shares JOIN marks USING (attempt)
    WHERE assignment = ? AND question = ? GROUP BY student
"""


class Conflict(UserError):
    """What was about to be changed is no longer what the TA saw. Nothing was saved."""


class Marks:
    def __init__(
        self,
        database: Database,
        history: History,
        assignments: Assignments,
        attempts: Attempts,
        results: Results,
    ) -> None:
        self._db = database
        self._history = history
        self._assignments = assignments
        self._attempts = attempts
        self._results = results

    def of(self, assignment: str, student: str) -> dict[str, Mark]:
        """The student's latest mark on each question."""
        rows = self._db.run(
            """SELECT question, mark, max(marks.id) FROM shares JOIN marks USING (attempt)
               WHERE assignment = ? AND student = ? GROUP BY question""",
            *(assignment, student),
        )
        return {name: load(Mark, mark) for name, mark, _ in rows}

    def on(self, assignment: str, question: str) -> dict[str, Mark]:
        """Each student's latest mark on the question."""
        rows = self._db.run(_LATEST, assignment, question)
        return {row["student"]: load(Mark, row["mark"]) for row in rows}

    def versions(self, assignment: str, question: str) -> dict[str, int]:
        """By student. A version changes with every save; one that is not listed is 0."""
        rows = self._db.run(_LATEST, assignment, question)
        return {row["student"]: row["version"] for row in rows}

    def save(self, assignment: str, question: str, mark: Mark, versions: Mapping[str, int]) -> None:
        """Give `mark` to all the students in `versions`, or to none. A blank mark clears.

        `versions` and `mark.answer` say what the TA saw: if either has changed, this is a Conflict.
        """
        with self._db.transaction():
            _check(mark, self._assignments.question(assignment, question))
            current = self.versions(assignment, question)
            for student, seen in versions.items():
                kept = self._attempts.of(assignment, student)
                result = self._results.load(kept[0].id) if kept else None
                found = result.questions.get(question) if result else None
                if found is None or found.answer.strip() != mark.answer.strip():
                    raise Conflict("The answer changed after you opened it. Read it again.")
                if current.get(student, 0) != seen:
                    raise self._conflict(assignment, student, question)
                self._add(assignment, kept[0].id, question, replace(mark, answer=found.answer))

    def previous(self, assignment: str, student: str, question: str) -> Mark:
        """The mark that the latest save replaced or cleared. Blank if there was none."""
        stored = self._db.value(
            """SELECT mark FROM shares JOIN marks USING (attempt)
               WHERE assignment = ? AND student = ? AND question = ?
               ORDER BY marks.id DESC LIMIT 1 OFFSET 1""",
            *(assignment, student, question),
        )
        return load(Mark, stored) if stored else Mark()

    def undo(self, assignment: str, student: str, question: str, version: int, author: str) -> None:
        """Bring back the previous mark as it was, with its author and the answer it was for."""
        with self._db.transaction():
            if self.versions(assignment, question).get(student, 0) != version:
                raise self._conflict(assignment, student, question)
            attempt = self._attempts.of(assignment, student)[0].id
            mark = self.previous(assignment, student, question)
            self._add(assignment, attempt, question, mark, undone_by=author)

    def _conflict(self, assignment: str, student: str, question: str) -> Conflict:
        other = self.of(assignment, student).get(question, Mark())
        who = other.author or "Someone"
        return Conflict(f"{who} saved a mark after you opened this answer. {describe(other)}")

    def _add(
        self, assignment: str, attempt: int, question: str, mark: Mark, undone_by: str = ""
    ) -> None:
        sender = self._db.value("SELECT sender FROM attempts WHERE id = ?", attempt)
        row = (sender, question, dump(mark), attempt)
        self._db.run("INSERT INTO marks VALUES (NULL, ?, ?, ?, ?)", *row)
        change = ("Undid the last change. " if undone_by else "") + describe(mark)
        author = undone_by or mark.author
        self._history.add(assignment, change, sender=sender, question=question, author=author)

    def set_points(
        self, assignment: str, question: str, edits: Mapping[str, tuple[float, float]], author: str
    ) -> None:
        """Change what rubric items are worth, for everyone who has them: all of `edits`, or none.

        `edits` has, by item, the points that the TA saw and the new points.
        """
        with self._db.transaction():
            outline = self._assignments.question(assignment, question)
            _check(Mark(items=tuple(edits)), outline)
            current = {entry.id: entry.points for entry in outline.rubric}
            for item, (was, points) in edits.items():
                if not abs(points) <= outline.points:
                    raise UserError(f"An item cannot be worth more than {outline.points:g} points.")
                if current[item] != was:
                    raise Conflict(
                        f"Not saved: someone has just set {item} to {current[item]:g} points."
                    )
                self._db.run(
                    "REPLACE INTO rubric_points VALUES (?, ?, ?, ?)",
                    *(assignment, question, item, points),
                )
                change = f"Rubric item {item}: {was:g} → {points:g} points."
                self._history.add(assignment, change, question=question, author=author)

    def comments(self, assignment: str, question: str) -> list[str]:
        """The reusable comments, oldest first, so that each keeps its shortcut."""
        rows = self._db.run(
            "SELECT comment FROM comments WHERE assignment = ? AND question = ? ORDER BY id",
            *(assignment, question),
        )
        return [comment for (comment,) in rows]

    def keep_comment(self, assignment: str, question: str, comment: str) -> None:
        _check(Mark(comment=comment), self._assignments.question(assignment, question))
        if not comment.strip():
            raise UserError("Write a comment first.")
        self._db.run(
            "INSERT OR IGNORE INTO comments VALUES (NULL, ?, ?, ?)", assignment, question, comment
        )

    def drop_comment(self, assignment: str, question: str, comment: str) -> None:
        """Stop offering a comment. Students who were given it keep it."""
        self._db.run(
            "DELETE FROM comments WHERE assignment = ? AND question = ? AND comment = ?",
            *(assignment, question, comment),
        )


def describe(mark: Mark) -> str:
    parts = []
    if mark.items is not None:
        parts.append(f"Rubric: {', '.join(mark.items) or 'no item'}.")
    if mark.override:
        parts.append(f"Override: {mark.override.score:g}, because “{mark.override.reason}”.")
    if mark.comment:
        parts.append(f"Comment: “{mark.comment}”")
    return " ".join(parts) or "Cleared the mark."


def _check(mark: Mark, question: QuestionOutline) -> None:
    if unknown := set(mark.items or ()) - {item.id for item in question.rubric}:
        raise UserError(f"The rubric of {question.id} has no item {min(unknown)!r}.")
    if max(len(mark.comment), len(mark.override.reason) if mark.override else 0) > MAX_TEXT:
        raise UserError(f"Shorten the comment or the reason to {MAX_TEXT} characters.")
    if mark.override and not 0 <= mark.override.score <= question.points:
        raise UserError(f"Give a score from 0 to {question.points:g}.")
    if mark.override and not mark.override.reason.strip():
        raise UserError("Give a reason for the override.")
