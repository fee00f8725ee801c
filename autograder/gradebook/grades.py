"""Final grades, from automatic results, TA marks and lateness. Nothing here touches a disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.authoring.kinds.base import KINDS
from autograder.gradebook.deadlines import ON_TIME, Lateness
from autograder.gradebook.exceptions import Grant, Kind
from autograder.results import (
    Outline,
    QuestionOutline,
    QuestionResult,
    QuestionStatus,
    RubricItem,
    SubmissionResult,
    SubmissionStatus,
)
from autograder.text import Text, text

NOT_GRADED = text("This has not been graded yet. The course staff need to run the grader again.")
UNGRADED, UNTIMED = "not graded", "late, time unknown"
NEW_WORK = "new work since the exception"
DECIMALS = 4  # enough for a score such as 0.0625, and few enough to hide rounding errors


@dataclass(frozen=True)
class Student:
    id: str  # the roster's, where the roster has the student
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # other ids, from the roster
    lms_id: str = ""  # as the download has it; empty if they sent nothing themselves
    unlisted: bool = False  # there is a roster, and it does not have this student
    group: str = ""  # empty for one who works alone
    members: tuple[str, ...] = ()  # the ids of the whole group, in order

    @property
    def lead(self) -> str:
        """The id under which the work is marked and counted, once for a whole group."""
        return self.members[0] if self.members else self.id

    @property
    def names(self) -> list[str]:
        """What an instructor may type for this student."""
        return [name for name in (self.id, self.email, self.lms_id, *self.aliases) if name]


@dataclass(frozen=True)
class Override:
    score: float
    reason: str


@dataclass(frozen=True)
class Mark:
    """What a TA said about one answer. The override wins over the rubric."""

    items: tuple[str, ...] | None = None  # rubric items earned; () is a zero, None no rubric mark
    comment: str = ""
    override: Override | None = None
    answer: str = ""  # as it was when marked
    author: str = ""

    @property
    def blank(self) -> bool:
        return self.items is None and not self.comment and self.override is None


@dataclass(frozen=True)
class QuestionGrade:
    outline: QuestionOutline
    result: QuestionResult  # the automatic one
    status: QuestionStatus
    score: float | None
    mark: Mark | None = None  # only a mark that stands
    outdated_mark: Mark | None = None  # a mark whose answer, rubric or maximum has changed since

    @property
    def comment(self) -> str:
        return self.mark.comment if self.mark else ""

    @property
    def override(self) -> Override | None:
        return self.mark.override if self.mark else None

    @property
    def rubric(self) -> list[tuple[RubricItem, bool]]:
        """Each rubric item and whether it was earned. Empty until marked on the rubric."""
        if self.mark is None or self.mark.items is None:
            return []
        return [(item, item.id in self.mark.items) for item in self.outline.rubric]

    @property
    def notices(self) -> tuple[Text, ...]:
        """Notes on a write-up that outlast its marking, such as that a picture did not arrive."""
        # The first reason only says that a TA will mark it.
        return self.result.reasons[1:] if KINDS[self.outline.kind].is_prose else ()

    @property
    def reasons(self) -> tuple[Text, ...]:
        """The automatic reasons, less any promise of a review that has now happened."""
        if self.outdated_mark and self.status == "needs_review":
            return (text("A TA will look at this answer again."), *self.result.reasons)
        if self.status == "reviewed" and self.result.score is None:
            return self.notices
        return self.result.reasons


@dataclass(frozen=True)
class StudentGrade:
    student: Student
    status: SubmissionStatus
    message: Text | None  # the cause, unless the status is "graded"
    max_score: float
    questions: Mapping[str, QuestionGrade]  # in the outline's order; empty if nothing was judged
    notes: tuple[Text, ...] = ()
    lateness: Lateness = ON_TIME
    exceptions: Mapping[Kind, Grant] = field(default_factory=dict)
    work: str = ""  # the digest of the attempt that counts

    @property
    def excused(self) -> bool:
        """An excused student has no score."""
        return "excuse" in self.exceptions

    @property
    def in_place_of_work(self) -> Grant | None:
        """The excuse or the score that the staff gave."""
        return self.exceptions.get("excuse") or self.exceptions.get("score")

    @property
    def has_new_work(self) -> bool:
        """Whether other work counts now than when the staff gave their excuse or score."""
        granted = self.in_place_of_work
        return granted is not None and self.work not in ("", granted.work)

    @property
    def late_days(self) -> int | None:
        """None where the work is late by an unknown time."""
        return self.lateness.days or (None if self.lateness.unknown else 0)

    @property
    def extra_credit(self) -> float:
        return self.exceptions["extra"].points if "extra" in self.exceptions else 0.0

    @property
    def earned(self) -> float | None:
        """The sum of what is marked so far, before any penalty."""
        if self.status != "graded":
            return None
        return round(sum(question.score or 0.0 for question in self.questions.values()), DECIMALS)

    @property
    def penalty(self) -> float:
        return round((self.earned or 0.0) * self.lateness.percent / 100, DECIMALS)

    @property
    def score(self) -> float | None:
        base = self.exceptions["score"].points if "score" in self.exceptions else self.earned
        if base is None or self.excused:
            return None
        return round(base - self.penalty + self.extra_credit, DECIMALS)

    @property
    def pending(self) -> list[str]:
        """The questions that have no score yet."""
        return [name for name, question in self.questions.items() if question.score is None]

    @property
    def unfinished(self) -> list[str]:
        """For the staff: what keeps the total from being final."""
        if self.in_place_of_work:
            return [NEW_WORK] if self.has_new_work else []
        if self.status == "grader_error":
            return [UNGRADED]
        unknown_time = self.status == "graded" and self.lateness.unknown
        return self.pending + ([UNTIMED] if unknown_time else [])


def assess(
    outline: Outline,
    result: SubmissionResult,
    student: Student | None = None,
    marks: Mapping[str, Mark] | None = None,
    lateness: Lateness = ON_TIME,
    exceptions: Mapping[Kind, Grant] | None = None,
    work: str = "",
) -> StudentGrade:
    """A student's grade: the automatic result, with the marks, lateness and exceptions."""
    status, message = result.status, result.message
    questions = {}
    if status == "graded" or (status == "grader_error" and result.questions):
        for question in outline.questions:
            automatic, mark = result.questions.get(question.id), (marks or {}).get(question.id)
            questions[question.id] = assess_question(question, automatic, mark)
        faulty = [name for name, grade in questions.items() if grade.status == "grader_error"]
        if not faulty:
            status, message = "graded", None
        elif any(name not in result.questions for name in faulty):
            status, message = "grader_error", NOT_GRADED
        else:
            status = "grader_error"
            message = message or text(
                "The grader failed on {questions}. This is not your fault, and costs no points.",
                questions=", ".join(faulty),
            )
    max_score = round(outline.max_score, DECIMALS)
    return StudentGrade(
        *(student or Student(""), status, message, max_score, questions, result.notes, lateness),
        exceptions=exceptions or {},
        work=work,
    )


def assess_question(
    question: QuestionOutline, result: QuestionResult | None, mark: Mark | None
) -> QuestionGrade:
    if result is None:
        result = QuestionResult("grader_error", None, question.points, (NOT_GRADED,))
        return QuestionGrade(question, result, result.status, None)
    automatic = None if result.score is None else round(result.score, DECIMALS)
    if mark is None or mark.blank:
        return QuestionGrade(question, result, result.status, automatic)
    if not _still_fits(mark, question, result):
        only_a_comment = mark.items is None and mark.override is None
        if only_a_comment or result.status == "grader_error":
            return QuestionGrade(question, result, result.status, automatic, outdated_mark=mark)
        return QuestionGrade(question, result, "needs_review", None, outdated_mark=mark)
    if mark.override:
        return QuestionGrade(question, result, "reviewed", mark.override.score, mark)
    if mark.items is None:
        return QuestionGrade(question, result, result.status, automatic, mark)
    points = sum(item.points for item in question.rubric if item.id in mark.items)
    score = round(max(0.0, min(points, question.points)), DECIMALS)
    return QuestionGrade(question, result, "reviewed", score, mark)


def _still_fits(mark: Mark, question: QuestionOutline, result: QuestionResult) -> bool:
    return (
        mark.answer.strip() == result.answer.strip()
        and set(mark.items or ()) <= {item.id for item in question.rubric}
        and (mark.override is None or mark.override.score <= question.points)
    )
