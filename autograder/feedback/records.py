"""A grade as programs see it: an entry of the JSON export, and the result of `api.grade`.

These fields are public, so none may be renamed or removed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.authoring.kinds.base import KINDS
from autograder.feedback.as_text import question_text
from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.results import QuestionStatus, SubmissionStatus


@dataclass(frozen=True)
class QuestionRecord:
    status: QuestionStatus
    score: float | None
    max_score: float
    mistakes: list[str]
    feedback: str
    details: Mapping[str, Any]


@dataclass(frozen=True)
class ExceptionRecord:
    kind: str
    points: float | None
    until: str | None
    reason: str
    author: str


@dataclass(frozen=True)
class StudentRecord:
    student: str
    name: str
    email: str
    unlisted: bool
    status: SubmissionStatus
    message: str
    score: float | None
    max_score: float
    pending: list[str]
    late_days: int | None
    late_penalty: float
    notes: list[str]
    questions: Mapping[str, QuestionRecord]
    group: str
    slip_days: int
    excused: bool
    extra_credit: float
    exceptions: list[ExceptionRecord]
    final: bool


def student_record(grade: StudentGrade) -> StudentRecord:
    return StudentRecord(
        student=grade.student.id,
        name=grade.student.name,
        email=grade.student.email,
        unlisted=grade.student.unlisted,
        status=grade.status,
        message=str(grade.message or ""),
        score=grade.score,
        max_score=grade.max_score,
        pending=grade.pending,
        late_days=grade.late_days,
        late_penalty=grade.penalty,
        notes=list(map(str, grade.notes)),
        questions={name: _question_record(each) for name, each in grade.questions.items()},
        group=grade.student.group,
        slip_days=grade.lateness.slip_days,
        excused=grade.excused,
        extra_credit=grade.extra_credit,
        exceptions=[
            ExceptionRecord(
                kind=grant.kind,
                points=grant.points if grant.kind in ("score", "extra") else None,
                until=grant.until.isoformat() if grant.until else None,
                reason=grant.reason,
                author=grant.author,
            )
            for grant in grade.exceptions.values()
        ],
        final=not grade.unfinished,
    )


def _question_record(grade: QuestionGrade) -> QuestionRecord:
    result = grade.result
    details = {"classes": dict(result.classes), **KINDS[grade.outline.kind].details(result)}
    if result.fault:
        details["for_staff"] = result.fault
    if grade.mark:
        details["automatic_score"] = result.score
        details["rubric"] = {item.id: earned for item, earned in grade.rubric}
        details["comment"] = grade.comment
        details["override_reason"] = grade.override.reason if grade.override else None
    if grade.outdated_mark:
        details["mark_outdated"] = True
    return QuestionRecord(
        status=grade.status,
        score=grade.score,
        max_score=grade.outline.points,
        mistakes=list(result.mistakes),
        feedback=question_text(grade, whole=True),
        details=details,
    )
