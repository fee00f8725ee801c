"""The gradebook as JSON, as CSV, or in the sheet that an LMS gave."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.feedback.as_text import catalogue_for, grade_text
from autograder.feedback.records import student_record
from autograder.gradebook import Course, StudentGrade, listing
from autograder.gradebook.folder import SETTINGS
from autograder.gradebook.grades import NEW_WORK, UNGRADED, UNTIMED
from autograder.lms.registry import SHEETS
from autograder.lms.sheets import SheetGrade, SheetRequest, spreadsheet_text
from autograder.results import Outline


@dataclass(frozen=True)
class Export:
    text: str  # write it as UTF-8, with its newlines untranslated
    notes: tuple[str, ...]  # for the instructor, on standard error


def export(
    course: Course,
    assignment: str,
    form: str,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    lang: str = "en",
    allow_unmarked: bool = False,
) -> Export:
    """`form` is json, csv or an LMS. `lang` is the language of the comments in an LMS's sheet."""
    if form not in SHEETS and (sheet or column):
        raise UserError(f"--sheet and --column go with --format {' or '.join(SHEETS)}.")
    outline = course.assignments.outline(assignment)
    notes = course.gradebook.warnings(assignment)
    feedback = SHEETS[form].lms.sheet_has_comments if form in SHEETS else form == "json"
    grades = course.gradebook.grades(assignment, feedback=feedback)
    if form == "json":
        return Export(to_json(grades), tuple(notes))
    if form == "csv":
        return Export(to_csv(outline, grades), tuple(notes))

    rows = _sheet_grades(outline, grades, course.students.names(assignment), lang)
    request = SheetRequest(sheet, rows, (outline.name, outline.title), outline.max_score, column)
    filled = SHEETS[form].lms.fill_sheet(request)
    unfinished = require_final(course, assignment, allow_unmarked)
    return Export(filled.text, (*notes, *unfinished, *filled.notes))


def require_final(course: Course, assignment: str, allow_unmarked: bool) -> list[str]:
    """Refuse totals that are not final. Where they are allowed, return a note that lists them."""
    grades = course.gradebook.grades(assignment, feedback=False)
    unfinished = {grade.student.id: grade.unfinished for grade in grades if grade.unfinished}
    if not unfinished:
        return []
    each = [f"{student} ({'; '.join(causes)})" for student, causes in unfinished.items()]
    whose = f"{len(each)} total(s) are not final: {listing(each)}."
    if allow_unmarked:
        return [whose]
    remedies = dict.fromkeys(
        _remedy(cause, course, assignment) for causes in unfinished.values() for cause in causes
    )
    raise UserError(f"{whose} {' '.join(remedies)} Or export as it stands with --allow-unmarked.")


def _remedy(cause: str, course: Course, assignment: str) -> str:
    if cause == UNTIMED:
        return (
            f"Give the time of late work under [assignments.{assignment}.submitted] in "
            f"{course.folder / SETTINGS}."
        )
    if cause == NEW_WORK:
        return "Keep or withdraw the score or excuse, under Exceptions in `kernelgrade review`."
    if cause == UNGRADED:
        return "Run `kernelgrade grade` again for what is not graded."
    return "Mark the answers with `kernelgrade review`."


def to_json(grades: Iterable[StudentGrade]) -> str:
    records = (asdict(student_record(grade)) for grade in grades)
    objects = (json.dumps(record, ensure_ascii=False, indent=2) for record in records)
    return "[" + ",\n".join(objects) + "]\n"


def to_csv(outline: Outline, grades: Iterable[StudentGrade]) -> str:
    questions = [question.id for question in outline.questions]
    who = ("student", "name", "email", "status")
    header = [*who, "score", "max_score", *questions, "late_penalty", "pending", "message"]
    rows, optional = [], []
    for grade in grades:
        scores = {name: question.score for name, question in grade.questions.items()}
        rows.append(
            [
                *(grade.student.id, grade.student.name, grade.student.email, grade.status),
                *(grade.score, grade.max_score, *map(scores.get, questions), grade.penalty),
                *("; ".join(grade.unfinished), str(grade.message or "")),
            ]
        )
        granted = "; ".join(f"{grant}: {grant.reason}" for grant in grade.exceptions.values())
        optional.append((grade.student.group, grade.lateness.slip_days, granted))
    if any(map(any, optional)):
        header += ["group", "slip_days", "exceptions"]
        rows = [[*row, *more] for row, more in zip(rows, optional, strict=True)]
    return csv_text([header, *rows])


def csv_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_cell, row) for row in rows)
    return stream.getvalue()


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    return spreadsheet_text(value) if isinstance(value, str) else f"{value:.10g}"


def _sheet_grades(
    outline: Outline, grades: Iterable[StudentGrade], senders: Mapping[str, str], lang: str
) -> list[SheetGrade]:
    catalogue = catalogue_for(outline, lang)
    rows = []
    for grade in grades:
        student = grade.student
        is_silent = grade.status == "missing" and not grade.exceptions
        comment = "" if is_silent else grade_text(grade, catalogue, short=True)
        sender = (student.lms_id, senders.get(student.lms_id, ""))
        rows.append(
            SheetGrade(
                student.id, tuple(student.names), grade.score, comment, *sender, grade.excused
            )
        )
    return rows
