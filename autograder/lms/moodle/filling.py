"""Grades and feedback comments written into Moodle's worksheet."""

import html
from collections.abc import Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.lms.moodle.worksheet import (
    Worksheet,
    is_another_name,
    is_header,
    recognise,
    status_notes,
)
from autograder.lms.roster import Roster
from autograder.lms.sheets import (
    FilledSheet,
    Scale,
    SheetGrade,
    SheetRequest,
    keep_as_text,
    match_rows,
    spreadsheet_text,
)
from autograder.lms.tables import read_table, squashed

_ADVICE = "In the Moodle assignment, choose Download grading worksheet"
_NO = {"no", "nein", "non", "não", "nee", "nej", "nie", "нет", "否", "いいえ", "아니오"}


def fill(request: SheetRequest) -> FilledSheet:
    sheet = _read(request)
    table, students = sheet.table, sheet.students()
    scale = Scale(request.max_score, sheet.maximum_cell())
    grades, notes = _by_participant(Roster(entry for entry, _ in students), request.grades)
    placed, unplaced = match_rows(students, grades)
    locked, capped, replaced, regraded, scored = [], [], [], [], set()
    excused = [grade.student for grade, _ in placed if grade.excused]
    for grade, row in placed:
        # "Grade can be changed" is the second or third column after the grade.
        if _NO.intersection(map(squashed, row[sheet.grade + 2 : sheet.grade + 4])):
            locked.append(grade.student)
            continue
        if grade.score is not None:
            row[sheet.grade] = scale.format(min(grade.score, request.max_score))
            if grade.score > request.max_score:
                capped.append(f"{grade.student} ({scale.format(grade.score)})")
            scored.add(row[0])
            if not sheet.is_english and sheet.graded_at and row[sheet.graded_at].strip("- "):
                regraded.append(grade.student)
        if grade.comment and sheet.feedback is not None:
            comment = _as_html(grade.comment)
            if row[sheet.feedback].strip() not in ("", comment):
                replaced.append(grade.student)
            row[sheet.feedback] = comment
    lists = {
        "Moodle says that the grade cannot be changed, so the row is left as it was, for": locked,
        "Moodle takes no more than its maximum, so extra credit above it is left out for": capped,
        "The worksheet cannot excuse anyone. In Moodle's gradebook, tick Excluded for": excused,
        "The sheet's feedback comment was replaced for": replaced,
        "Moodle may misread a date that is not in English, and skip the row. When uploading, "
        "allow updating records that were modified more recently, for": regraded,
    }
    notes += [f"{what}: {', '.join(who)}." for what, who in lists.items() if who]
    notes += status_notes(entry for entry, row in students if row[0] in scored)
    if sheet.feedback is None and any(grade.comment for grade in grades):
        notes.append("The sheet has no column for feedback comments, so they were left out.")
    if table.delimiter == "|":  # which Moodle does not offer
        table.delimiter = ","
    if table.delimiter != ",":
        notes.append(f"When uploading, set Moodle's separator to {table.delimiter!r}.")
    # Students write their names and online text. Moodle reads neither back.
    imported = (0, sheet.grade, sheet.feedback)
    keep_as_text(table, [i for i in range(len(table.header)) if i not in imported])
    return FilledSheet(table.to_csv(), (*scale.notes(), *notes, *unplaced))


def _read(request: SheetRequest) -> Worksheet:
    if request.column:
        raise UserError("--column does not go with --format moodle, whose sheet has one grade.")
    if request.sheet is None:
        raise UserError(f"Give Moodle's own sheet with --sheet. {_ADVICE}.")
    table = read_table(request.sheet, [is_header], f"of a Moodle worksheet. {_ADVICE}")
    sheet = recognise(table)
    if sheet is None or table.column("Scale") is not None or "\n" in sheet.maximum_cell():
        raise UserError(
            f"{request.sheet} is not a worksheet of participants graded in points. {_ADVICE}."
        )
    return sheet


def _by_participant(
    roster: Roster, grades: Sequence[SheetGrade]
) -> tuple[list[SheetGrade], list[str]]:
    """The grades, with those that were made under a group's number given to its members."""
    own, groups, notes = [], [], []
    for grade in grades:
        numbered, name = roster.find(grade.sender_id), grade.sender_name
        if roster.members(name):
            groups.append(grade)
        elif numbered and is_another_name(roster, numbered, name):
            notes.append(
                f"The grade of {name} is left out: the sheet's participant {numbered.id} is "
                f"{numbered.name}. Grade again with this assignment's worksheet as --roster."
            )
        else:
            own.append(grade)
    scored = {roster.find(each.student, each.aliases) for each in own if each.score is not None}
    for grade in groups:
        if ids := [each.id for each in roster.members(grade.sender_name) if each not in scored]:
            own += [replace(grade, student=member, aliases=()) for member in ids]
            notes.append(f"The grade of the group {grade.sender_name} went to: {', '.join(ids)}.")
    return own, notes


def _as_html(comment: str) -> str:
    """The comment as Moodle shows it. A leading `=` becomes an entity, so that it is no formula."""
    markup = "<br>".join(html.escape(comment.strip(), quote=False).splitlines())
    return markup if spreadsheet_text(markup) == markup else f"&#{ord(markup[0])};{markup[1:]}"
