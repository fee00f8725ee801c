"""Grades written into the sheet that Canvas or Moodle gave, ready to upload."""

import csv
import html
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.grade_tables import (
    CANVAS_STUDENT_COLUMNS,
    is_canvas_header,
    is_moodle_header,
    is_points_possible,
    number,
    worksheet,
)
from autograder.lms.roster import Roster, students_in
from autograder.lms.tables import Table, read_table, squashed, words

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CANVAS_ASSIGNMENT = re.compile(r"(.*)\((\d+)\)\s*", re.DOTALL)


@dataclass(frozen=True)
class SheetGrade:
    student: str
    aliases: tuple[str, ...]
    """Other ids and emails by which the sheet may know the student."""
    score: float | None
    comment: str


@dataclass(frozen=True)
class FilledSheet:
    text: str
    notes: tuple[str, ...]
    """What the instructor should know before uploading it."""


def spreadsheet_text(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def fill_canvas(
    sheet: Path | None,
    grades: Sequence[SheetGrade],
    names: Sequence[str],
    max_score: float,
    column: str | None = None,
) -> FilledSheet:
    """Fill the column that is `column`, or else is called by one of the assignment's `names`."""
    if sheet is None:
        return _new_canvas_sheet(grades, column or names[0], max_score)
    expected = "that starts with Student,ID. Export the gradebook from Canvas's Grades page"
    table = read_table(sheet, is_canvas_header, expected)
    index = _named_column(table, column) if column else _assignment_column(table, names)
    if index is None:
        index = _add_column(table, names[0], max_score)
        notes = [
            f"No column is called {names[0]}, so one was added and Canvas will offer to create "
            "the assignment. To fill an existing column, give --column."
        ]
    else:
        notes = [f"Filled the column {table.header[index]}."]
    maximum = next((row[index] for row in table.rows if is_points_possible(row)), "")
    scale = _Scale(max_score, maximum)
    placed, unplaced = _place(table, grades)
    for grade, row in placed:
        if squashed(row[index]) in ("ex", "excused"):
            notes.append(f"{grade.student} is excused in the sheet, and stays so.")
        elif grade.score is not None:
            row[index] = scale.format(grade.score)
    # Canvas goes by ids, so it ignores an apostrophe before a name.
    _keep_as_text(table, table.columns("Student", "LastName", "FirstName", "Section"))
    return FilledSheet(_csv(table), (*notes, *scale.notes(), *unplaced))


def fill_moodle(sheet: Path, grades: Sequence[SheetGrade], max_score: float) -> FilledSheet:
    """Fill the grades and feedback comments of a grading worksheet in any language."""
    advice = "In the Moodle assignment, choose Download grading worksheet"
    table = read_table(sheet, is_moodle_header, f"of a Moodle worksheet. {advice}")
    columns = worksheet(table)
    if columns is None or table.column("Scale") is not None:
        raise UserError(f"{sheet} is not a worksheet of participants graded in points. {advice}.")
    scale = _Scale(max_score, "" if columns.maximum is None else table.rows[0][columns.maximum])
    notes = scale.notes()
    placed, unplaced = _place(table, grades)
    replaced = []
    for grade, row in placed:
        if grade.score is not None:
            row[columns.grade] = scale.format(grade.score)
        if grade.comment and columns.feedback is not None:
            comment = _moodle_html(grade.comment)
            if row[columns.feedback].strip() not in ("", comment):
                replaced.append(grade.student)
            row[columns.feedback] = comment
    if replaced:
        notes.append(f"The sheet's feedback comment was replaced for: {', '.join(replaced)}.")
    if columns.feedback is None and any(grade.comment for grade in grades):
        notes.append("The sheet has no column for feedback comments, so they were left out.")
    if table.delimiter != ",":
        notes.append(f"When uploading, set Moodle's separator to {table.delimiter!r}.")
    # Students write their names and online text. Moodle reads neither back.
    imported = (0, columns.grade, columns.feedback)
    _keep_as_text(table, [i for i in range(len(table.header)) if i not in imported])
    return FilledSheet(_csv(table), (*notes, *unplaced))


@dataclass(frozen=True)
class _Scale:
    """From the assignment's points to the sheet's, written with the sheet's decimal mark."""

    ours: float
    cell: str

    def __post_init__(self) -> None:
        if self.cell.strip() and number(self.cell) is None:
            raise UserError(
                f"The sheet's maximum grade, {self.cell!r}, is not a number. Correct it."
            )

    @property
    def theirs(self) -> float:
        return number(self.cell) or self.ours

    def format(self, score: float) -> str:
        scaled = score if self.theirs == self.ours else score * self.theirs / self.ours
        digits = f"{scaled:.2f}".rstrip("0").rstrip(".")
        return digits.replace(".", ",") if re.search(r",\d+\s*$", self.cell) else digits

    def notes(self) -> list[str]:
        if self.theirs == self.ours:
            return []
        return [f"Scores were scaled from {self.ours:g} points to the sheet's {self.theirs:g}."]


def _place(
    table: Table, grades: Sequence[SheetGrade]
) -> tuple[list[tuple[SheetGrade, list[str]]], list[str]]:
    """Each grade with its row, and notes on the grades and the rows that were left over."""
    students = list(students_in(table))
    roster = Roster(entry for entry, _ in students)
    owners: dict[str, SheetGrade] = {}
    absent = []
    # A student may be listed twice, say as missing and under another id, but has one score.
    for grade in sorted(grades, key=lambda grade: grade.score is None):
        entry = roster.find(grade.student, grade.aliases)
        if entry is None:
            absent.append(grade.student)
        elif owners.setdefault(entry.id, grade) is not grade and grade.score is not None:
            raise UserError(
                f"{owners[entry.id].student} and {grade.student} are the same student in the "
                f"sheet ({entry.id}). Grade with the sheet as --roster, so that one attempt counts."
            )
    scored = {student for student, grade in owners.items() if grade.score is not None}
    blank = [f"{each.name} ({each.id})".strip() for each in roster.entries if each.id not in scored]
    notes = [
        f"{what}: {'; '.join(who)}."
        for what, who in (("Not in the sheet", absent), ("No grade, so left as it was", blank))
        if who
    ]
    return [(owners[entry.id], row) for entry, row in students if entry.id in owners], notes


def _assignments(table: Table) -> dict[int, str]:
    """The title in each column that Canvas writes as `<Title> (<id>)`."""
    matches = enumerate(map(_CANVAS_ASSIGNMENT.fullmatch, table.header))
    return {index: match[1] for index, match in matches if match}


def _named_column(table: Table, column: str) -> int:
    titles = _assignments(table)
    found = table.columns(column) or [
        index
        for index, title in titles.items()
        if squashed(title) == squashed(column) or table.header[index].endswith(f"({column})")
    ]
    if len(found) != 1:
        choices = "; ".join(table.header[index] for index in found or titles)
        raise UserError(f"--column {column!r} is not one column of the sheet. Choose: {choices}.")
    return found[0]


def _assignment_column(table: Table, names: Sequence[str]) -> int | None:
    titles = _assignments(table)
    wanted = {_phrase(name) for name in names if words(name)}
    found = (
        [index for index, title in titles.items() if _phrase(title) in wanted]
        or table.columns(names[0])
        or [i for i, title in titles.items() if any(name in _phrase(title) for name in wanted)]
    )
    if len(found) > 1:
        choices = "; ".join(table.header[index] for index in found)
        raise UserError(f"Several columns could be this assignment. Give --column: {choices}.")
    return found[0] if found else None


def _phrase(title: str) -> str:
    """Words with a space on either side: `hw1` is in `Homework 01: kernels` and not in `HW10`."""
    parts = re.findall(r"\d+|[^\d ]+", " ".join(words(title)).replace("homework", "hw"))
    return f" {' '.join(part.lstrip('0') or '0' for part in parts)} "


def _add_column(table: Table, title: str, max_score: float) -> int:
    if not any(map(is_points_possible, table.rows)):
        table.rows.insert(0, ["    Points Possible"] + [""] * (len(table.header) - 1))
    table.header.append(spreadsheet_text(title))
    for row in table.rows:
        row.append(f"{max_score:g}" if is_points_possible(row) else "")
    return len(table.header) - 1


def _new_canvas_sheet(grades: Sequence[SheetGrade], title: str, max_score: float) -> FilledSheet:
    table = Table(list(CANVAS_STUDENT_COLUMNS), [])
    _add_column(table, title, max_score)
    scale = _Scale(max_score, "")
    # A blank cell would clear a grade that is already in Canvas.
    for grade in grades:
        if grade.score is not None:
            student = spreadsheet_text(grade.student)
            numbered = re.fullmatch(r"[1-9]\d*", student)
            ids = [student, "", ""] if numbered else ["", student, student]
            table.rows.append([student, *ids, "", scale.format(grade.score)])
    notes = [
        "Without --sheet, an id that is a number is taken as a Canvas user id, and any other as "
        "a SIS id or a login."
    ]
    if ungraded := [grade.student for grade in grades if grade.score is None]:
        notes.append(f"No grade, so left out: {'; '.join(ungraded)}.")
    return FilledSheet(_csv(table), tuple(notes))


def _moodle_html(comment: str) -> str:
    """Moodle shows a comment as HTML, so an entity can hide a formula's sign from a spreadsheet."""
    markup = "<br>".join(html.escape(comment.strip(), quote=False).splitlines())
    return f"&#{ord(markup[0])};{markup[1:]}" if _FORMULA.match(markup) else markup


def _keep_as_text(table: Table, columns: Sequence[int]) -> None:
    for row in table.rows:
        for index in columns:
            # Moodle writes a dash where there is no date.
            if row[index].strip() != "-":
                row[index] = spreadsheet_text(row[index])


def _csv(table: Table) -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=table.delimiter).writerows([table.header, *table.rows])
    return stream.getvalue()
