"""The one view of the grades, which exports, pages and the review app all read."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from autograder.errors import UserError
from autograder.gradebook import slip_days
from autograder.gradebook.assignments import Assignments
from autograder.gradebook.columns import load_message
from autograder.gradebook.database import Database
from autograder.gradebook.deadlines import ON_TIME, Lateness
from autograder.gradebook.enrolment import Enrolled
from autograder.gradebook.grades import (
    NOT_GRADED,
    QuestionGrade,
    Student,
    StudentGrade,
    assess,
    assess_question,
)
from autograder.gradebook.marks import Marks
from autograder.gradebook.people import Person, join
from autograder.gradebook.results import Results
from autograder.gradebook.settings import Schedule, Settings
from autograder.gradebook.shares import PASSED_OVER
from autograder.gradebook.students import Students
from autograder.results import Outline, SubmissionResult
from autograder.text import text

_NAMES_SHOWN = 20


@dataclass(frozen=True)
class Move:
    """A change in one student's total."""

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
        and (old.status not in ("missing", "grader_error") or old.score is not None)
        and old.score != new.score
    ]


def listing(names: list[str]) -> str:
    """Names for a one-line message."""
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


@dataclass(frozen=True)
class _View:
    """What is read once, and shared by every student's grade."""

    outline: Outline
    settings: Settings
    schedule: Schedule
    fingerprint: str | None  # None takes results of any age
    with_slip_days: Callable[[], Mapping[tuple[str, str], Lateness]]  # reads the whole term
    feedback: bool = True


@dataclass(frozen=True)
class Gradebook:
    _db: Database
    _assignments: Assignments
    _students: Students
    _results: Results
    _marks: Marks
    enrolment: Callable[[str], list[Enrolled]]  # by assignment
    _settings: Callable[[], Settings]

    def grades(
        self, assignment: str, *, feedback: bool = True, only: Collection[str] | None = None
    ) -> Iterator[StudentGrade]:
        """Everyone on the roster or with a submission, by id, loaded one at a time.

        Without `feedback` a result has just its status and scores. `only` lists student ids.
        """
        view = replace(self._view(assignment), feedback=feedback)
        everyone = self.enrolment(assignment)
        return (self._grade(view, e) for e in everyone if only is None or e.student.id in only)

    def answers(self, assignment: str, question: str) -> list[tuple[Student, QuestionGrade]]:
        """Each graded answer to one question, without its feedback. A group's is listed once."""
        outline = self._assignments.question(assignment, question)
        results = self._results.answers(assignment, question)
        marks = self._marks.on(assignment, question)
        return [
            (student, assess_question(outline, results[student.id], marks.get(student.id)))
            for student in self.students(assignment)
            if student.id in results and student.id == student.lead
        ]

    def grade(self, assignment: str, student: str) -> StudentGrade:
        """`student` is an id; failing that, an e-mail address or LMS id, in any letter case."""
        view = self._view(assignment)
        everyone = self.enrolment(assignment)
        found = [each for each in everyone if each.student.id == student] or [
            each for each in everyone if student.casefold() in map(str.casefold, each.student.names)
        ]
        if len(found) > 1:
            ids = listing([each.student.id for each in found])
            raise UserError(f"{student!r} fits several students: {ids}. Give one of these ids.")
        if not found:
            raise UserError(
                f"{assignment} has no student with the id {student!r}. "
                f"`kernelgrade export {assignment} --format csv` lists the ids."
            )
        return self._grade(view, found[0])

    def students(self, assignment: str) -> list[Student]:
        return [each.student for each in self.enrolment(assignment)]

    def last_graded(self, assignment: str) -> dict[str, StudentGrade]:
        """Each grade, stale or not, without its feedback. Empty for a new assignment."""
        if assignment not in self._assignments.names():
            return {}
        view = replace(self._view(assignment), fingerprint=None, feedback=False)
        return {each.student.id: self._grade(view, each) for each in self.enrolment(assignment)}

    def warnings(self, assignment: str) -> list[str]:
        """What the instructor should know about the roster and the deadlines."""
        settings = self._settings()
        schedule = settings.schedule(assignment)
        everyone = self.enrolment(assignment)
        known = {name.casefold() for each in everyone for name in each.student.names}
        untimed = [
            each.student.id
            for each in everyone
            if schedule.late
            and each.attempt
            and not (each.submitted_at(schedule) or each.attempt["late"] or each.is_granted_a_total)
            and each.attempt["lms_order"] is None  # an LMS that numbers uploads flags late ones
            and not each.lateness(settings, schedule).unknown
        ]
        granted = {each.student.id for each in everyone if each.is_granted_a_total}
        lists = {
            "Check the roster, where the name in the download has another id": (
                self._students.name_conflicts(assignment)
            ),
            "Graded, but not on the roster": [
                each.student.id for each in everyone if each.student.unlisted
            ],
            "Choose whose work counts for the group, on a member's page in the review app": sorted(
                {
                    f"{each.student.group} ({each.attempt['rivals']})"
                    for each in everyone
                    if each.attempt and each.attempt["rivals"]
                }
            ),
            "Members handed in different work, and one notebook counts for the whole group. If "
            "this is not group work, grade with a roster that has no group column": [
                f"{team} (that of {uploader})"
                for team, uploader in self._db.run(PASSED_OVER, assignment)
            ],
            "Work arrived after a score or an excuse. Keep or withdraw that in the review app": [
                grade.student.id
                for grade in (
                    self.grades(assignment, feedback=False, only=granted) if granted else ()
                )
                if grade.has_new_work
            ],
            "In the settings, but not a student of this assignment": [
                name
                for name in (*schedule.extensions, *schedule.submitted)
                if name.strip().casefold() not in known
            ],
            "In the settings, but not graded in this course": [
                name for name in settings.assignments if name not in self._assignments.names()
            ],
            "Taken as on time, as the download has no time for them": untimed,
            f"Late, but by how much? Give the time under [assignments.{assignment}.submitted]": [
                each.student.id
                for each in everyone
                if not each.is_granted_a_total and each.lateness(settings, schedule).unknown
            ],
        }
        return [f"{heading}: {listing(names)}." for heading, names in lists.items() if names]

    def people(self) -> list[Person]:
        """Everyone in the course, with their place in each assignment."""
        return join({name: self.enrolment(name) for name in self._assignments.names()})

    def _view(self, assignment: str) -> _View:
        settings = self._settings()
        return _View(
            self._assignments.outline(assignment),
            settings,
            settings.schedule(assignment),
            self._assignments.fingerprint(assignment),
            cache(lambda: slip_days.spend(settings, self.people())),
        )

    def _grade(self, view: _View, enrolled: Enrolled) -> StudentGrade:
        student, attempt = enrolled.student, enrolled.attempt
        marks = self._marks.of(view.outline.name, student.id) if attempt else {}
        late = ON_TIME if enrolled.is_granted_a_total else self._lateness(view, enrolled)
        grants = dict(enrolled.grants)
        if (extension := grants.get("extension")) and extension.until:
            until = extension.until.astimezone(view.settings.zone(view.outline.name))
            grants["extension"] = replace(extension, until=until)
        result, work = self._result(view, attempt, marks), attempt["digest"] if attempt else ""
        return assess(view.outline, result, student, marks, late, grants, work)

    def _lateness(self, view: _View, enrolled: Enrolled) -> Lateness:
        late = enrolled.lateness(view.settings, view.schedule)
        if late.days and view.settings.slip_days:
            return view.with_slip_days().get((view.outline.name, enrolled.student.id), late)
        return late

    def _result(
        self, view: _View, attempt: sqlite3.Row | None, marked: Collection[str]
    ) -> SubmissionResult:
        """The `marked` questions need their answers, as a mark lapses when its answer changes."""
        if attempt is None:
            return SubmissionResult("missing", text("No submission was received."))
        if attempt["rivals"]:
            message = text(
                "Members of the group handed in different work. "
                "The course staff need to choose which counts."
            )
            return SubmissionResult("ambiguous", message)
        if attempt["status"] != "readable":
            return SubmissionResult(attempt["status"], load_message(attempt["message"]))
        result = self._results.load(
            attempt["id"], view.fingerprint, feedback=view.feedback, answers_to=marked
        )
        return result or SubmissionResult("grader_error", NOT_GRADED)
