"""The whole term: a row for each student, and a column for each assignment.

The fields of the records are the keys of the JSON, so none may be renamed or removed.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from autograder.feedback.exports import Export, csv_text
from autograder.gradebook import Course, StudentGrade, listing
from autograder.gradebook.grades import DECIMALS
from autograder.gradebook.people import Person


@dataclass(frozen=True)
class TermCell:
    student: str | None  # the id in this assignment
    status: str
    score: float | None
    max_score: float
    excused: bool = False
    late_days: int | None = 0
    slip_days: int = 0
    late_penalty: float = 0
    not_final: tuple[str, ...] = ()


@dataclass(frozen=True)
class TermRow:
    student: str
    name: str
    email: str
    score: float
    max_score: float
    final: bool
    slip_days_used: int
    slip_days_left: int
    assignments: Mapping[str, TermCell]


def term(course: Course, form: str) -> Export:
    """`form` is csv or json."""
    settings, gradebook = course.settings, course.gradebook
    names = settings.in_order(course.assignments.names())
    people = gradebook.people()
    columns = {name: _column(course, name, people) for name in names}
    rows = [
        _row(person, {name: columns[name][number] for name in names}, settings.slip_days)
        for number, person in enumerate(people)
    ]
    rows.sort(key=lambda row: (row.student, row.name))
    notes = [f"{name}: {warning}" for name in names for warning in gradebook.warnings(name)]
    notes += _notes(rows)
    if form == "json":
        text = json.dumps(list(map(asdict, rows)), ensure_ascii=False, indent=2) + "\n"
        return Export(text, tuple(notes))
    return Export(_to_csv(names, rows), tuple(notes))


def _column(course: Course, name: str, people: list[Person]) -> list[TermCell]:
    schedule, now = course.settings.schedule(name), datetime.now(UTC)
    maximum = course.assignments.outline(name).max_score
    grades = {each.student.id: each for each in course.gradebook.grades(name, feedback=False)}
    cells = []
    for person in people:
        if each := person.get(name):
            is_due = (each.deadline(schedule) or now) <= now
            cells.append(_cell(grades[each.student.id], is_due))
        else:
            # They may have joined the course later, or have another id there.
            cells.append(TermCell(None, "absent", None, maximum, not_final=("not in its class",)))
    return cells


def _cell(grade: StudentGrade, is_due: bool) -> TermCell:
    causes = grade.unfinished
    if not grade.in_place_of_work:
        if grade.status in ("unreadable", "ambiguous"):
            causes = [grade.status]
        elif grade.status == "missing" and not is_due:
            causes = ["not due yet"]
    return TermCell(
        *(grade.student.id, grade.status, grade.score, grade.max_score, grade.excused),
        late_days=grade.late_days,
        slip_days=grade.lateness.slip_days,
        late_penalty=grade.penalty,
        not_final=tuple(causes),
    )


def _row(person: Person, cells: Mapping[str, TermCell], budget: int) -> TermRow:
    students = [each.student for each in person.values()]
    name = next((student.name for student in students if student.name), "")
    email = next((student.email for student in students if student.email), "")
    stable_ids = (each.student.id for each in person.values() if not each.has_temporary_id)
    counted = [cell for cell in cells.values() if not cell.excused]
    used = sum(cell.slip_days for cell in counted)
    return TermRow(
        student=next(stable_ids, email or name or students[0].id),
        name=name,
        email=email,
        score=round(sum(cell.score or 0.0 for cell in counted), DECIMALS),
        max_score=round(sum(cell.max_score for cell in counted), DECIMALS),
        final=not any(cell.not_final for cell in cells.values()),
        slip_days_used=used,
        slip_days_left=budget - used,
        assignments=cells,
    )


def _notes(rows: list[TermRow]) -> list[str]:
    names = Counter(row.name.casefold() for row in rows if row.name)
    lists = {
        "Not final": [row.student for row in rows if not row.final],
        "These rows have the same name. If they are one student's, grade with rosters that give "
        "them one id or e-mail address": [
            row.student
            for row in rows
            if names[row.name.casefold()] > 1
            and any(cell.student is None for cell in row.assignments.values())
        ],
    }
    return [f"{heading}: {listing(who)}." for heading, who in lists.items() if who]


def _to_csv(names: list[str], rows: list[TermRow]) -> str:
    totals = ("score", "max_score", "slip_days_used", "slip_days_left")
    lines: list[list[str | float | None]] = [
        ["student", "name", "email", *names, *totals, "not_final"]
    ]
    for row in rows:
        cells = row.assignments
        causes = [
            f"{n}: {', '.join(cell.not_final)}" for n, cell in cells.items() if cell.not_final
        ]
        lines.append(
            [
                *(row.student, row.name, row.email),
                *("EX" if cell.excused else cell.score for cell in cells.values()),
                *(getattr(row, total) for total in totals),
                "; ".join(causes),
            ]
        )
    return csv_text(lines)
