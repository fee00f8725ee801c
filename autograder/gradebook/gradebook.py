"""The one view of the grades, which exports, pages and the review app all read."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.errors import UserError
from autograder.gradebook.assignments import Assignments
from autograder.gradebook.attempts import COUNTING
from autograder.gradebook.columns import load_message, load_time
from autograder.gradebook.database import Database
from autograder.gradebook.deadlines import entry_for, lateness
from autograder.gradebook.grades import NOT_GRADED, Student, StudentGrade, assess
from autograder.gradebook.marks import Marks
from autograder.gradebook.results import Results
from autograder.gradebook.settings import Schedule, Settings
from autograder.gradebook.students import Students
from autograder.lms import RosterEntry
from autograder.results import Outline, SubmissionResult
from autograder.text import text

_NAMES_SHOWN = 20


@dataclass(frozen=True)
class Move:
    student: str
    before: float | None
    after: float | None


def moved_scores(
    before: Mapping[str, StudentGrade], after: Mapping[str, StudentGrade]
) -> list[Move]:
    """Whose total changed. Work that was not there, or not graded yet, had no total to move."""
    return [
        Move(student, old.score, new.score)
        for student, new in after.items()
        if (old := before.get(student))
        and old.status not in ("missing", "grader_error")
        and old.score != new.score
    ]


def listing(names: list[str]) -> str:
    """Names for a one-line message."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


@dataclass(frozen=True)
class _View:
    """What is the same for every student in one reading."""

    outline: Outline
    schedule: Schedule
    fingerprint: str | None  # None takes results of any age
    feedback: bool = True
    question: str | None = None


@dataclass(frozen=True)
class Gradebook:
    _db: Database
    _assignments: Assignments
    _students: Students
    _results: Results
    _marks: Marks
    _settings: Callable[[], Settings]

    def grades(
        self,
        assignment: str,
        *,
        feedback: bool = True,
        question: str | None = None,
        only: Collection[str] | None = None,
    ) -> Iterator[StudentGrade]:
        """Everyone on the roster or with a submission, by id, loaded one at a time.

        The options read less. Without `feedback` a result has just its status, scores and answer;
        with `question` the assignment is read as if it had no other; `only` lists student ids.
        """
        view = replace(self._view(assignment), feedback=feedback, question=question)
        if question:
            kept = tuple(each for each in view.outline.questions if each.id == question)
            view = replace(view, outline=replace(view.outline, questions=kept))
        return (self._grade(view, *each) for each in self._class(assignment, only))

    def grade(self, assignment: str, student: str) -> StudentGrade:
        """`student` is an id; failing that, an e-mail address or LMS id, in any letter case."""
        view = self._view(assignment)
        found = self._class(assignment, [student]) or [
            (candidate, attempt)
            for candidate, attempt in self._class(assignment)
            if student.casefold() in map(str.casefold, candidate.names)
        ]
        if len(found) != 1:
            raise UserError(
                f"{assignment} has no student with the id {student!r}. "
                f"`kernelgrade export {assignment} --format csv` lists the ids."
            )
        return self._grade(view, *found[0])

    def students(self, assignment: str) -> list[Student]:
        return [student for student, _ in self._class(assignment)]

    def last_graded(self, assignment: str) -> dict[str, StudentGrade]:
        """Each grade, stale or not, without its feedback. Empty for a new assignment."""
        if assignment not in self._assignments.names():
            return {}
        view = replace(self._view(assignment), fingerprint=None, feedback=False)
        return {
            student.id: self._grade(view, student, attempt)
            for student, attempt in self._class(assignment)
        }

    def warnings(self, assignment: str) -> list[str]:
        """What the instructor should know about the roster and the deadlines."""
        settings = self._settings()
        schedule = settings.schedule(assignment)
        everyone = self._class(assignment)
        known = {name.casefold() for student, _ in everyone for name in student.names}
        timeless = [
            student
            for student, attempt in everyone
            if schedule.late
            and attempt
            and not (attempt["submitted_at"] or attempt["late"])
            and attempt["lms_order"] is None  # an LMS that numbers uploads also flags late ones
            and not entry_for(schedule.submitted, student.names)
        ]
        lists = {
            "Check the roster, where the name in the download has another id": (
                self._students.contradictions(assignment)
            ),
            "Graded, but not on the roster": [s.id for s, _ in everyone if s.unlisted],
            "In the settings, but not a student of this assignment": [
                name
                for name in (*schedule.extensions, *schedule.submitted)
                if name.strip().casefold() not in known
            ],
            "In the settings, but not graded in this course": [
                name for name in settings.assignments if name not in self._assignments.names()
            ],
            "Taken as on time, as the download has no time for them": [s.id for s in timeless],
            f"Late, but by how much? Give the time under [assignments.{assignment}.submitted]": [
                grade.student.id
                for grade in (self.grades(assignment, feedback=False) if schedule.late else ())
                if grade.lateness.unknown
            ],
        }
        return [f"{heading}: {listing(names)}." for heading, names in lists.items() if names]

    def _view(self, assignment: str) -> _View:
        return _View(
            self._assignments.outline(assignment),
            self._settings().schedule(assignment),
            self._assignments.fingerprint(assignment),
        )

    def _class(
        self, assignment: str, only: Collection[str] | None = None
    ) -> list[tuple[Student, sqlite3.Row | None]]:
        """Each student, and their counting attempt."""
        roster = {entry.id: entry for entry in self._students.entries(assignment)}
        attempts = {row["student"]: row for row in self._db.run(COUNTING, assignment)}
        everyone = sorted(key for key in {*roster, *attempts} if only is None or key in only)
        return [(_student(key, roster, attempts.get(key)), attempts.get(key)) for key in everyone]

    def _grade(self, view: _View, student: Student, attempt: sqlite3.Row | None) -> StudentGrade:
        if attempt is None:
            missing = SubmissionResult("missing", text("No submission was received."))
            return assess(view.outline, missing, student)
        if attempt["status"] == "readable":
            result = self._results.load(
                attempt["id"], view.fingerprint, feedback=view.feedback, question=view.question
            )
        else:
            result = SubmissionResult(attempt["status"], load_message(attempt["message"]))
        late = lateness(
            view.schedule,
            student.names,
            submitted_at=load_time(attempt["submitted_at"]),
            flagged=bool(attempt["late"]),
            seen_at=datetime.fromisoformat(attempt["seen_at"]),
        )
        return assess(
            view.outline,
            result or SubmissionResult("grader_error", NOT_GRADED),
            student,
            self._marks.of(view.outline.name, student.id, view.question),
            late,
        )


def _student(key: str, roster: Mapping[str, RosterEntry], attempt: sqlite3.Row | None) -> Student:
    entry = roster.get(key) or RosterEntry(key)
    name, email, lms_id = (attempt[c] if attempt else "" for c in ("name", "email", "lms_id"))
    unlisted = bool(roster) and key not in roster
    return Student(key, entry.name or name, entry.email or email, entry.aliases, lms_id, unlisted)
