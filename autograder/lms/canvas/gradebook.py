"""Canvas's gradebook CSV: the students' columns, then `<Title> (<id>)` for each assignment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.lms.roster import RosterEntry, listed_students
from autograder.lms.sheets import (
    FilledSheet,
    Scale,
    SheetRequest,
    keep_as_text,
    match_rows,
    spreadsheet_text,
)
from autograder.lms.tables import Table, read_table, squashed, words

_NAME_COLUMNS = ("Student", "LastName", "FirstName", "Section")
_ID_COLUMNS = ("ID", "SIS User ID", "SIS Login ID")
_STUDENT_COLUMNS = (*_NAME_COLUMNS, *_ID_COLUMNS, "Integration ID", "Root Account")
_ASSIGNMENT = re.compile(r"(.*)\((\d+)\)\s*", re.DOTALL)
_COLON_OR_DASH = re.compile(r"[:：]|(?<!\d)[-–—]|[-–—](?!\d)")  # but not the dash of `HW 1-2`
_KEPT_CELLS = {
    "ex": "is excused in the sheet, and stays so",
    "excused": "is excused in the sheet, and stays so",
    "na": "has N/A in the sheet, so Canvas would drop a score. Assign it to them first",
}


def is_header(row: list[str]) -> bool:
    titles = [squashed(title) for title in row]
    return titles[:2] == ["student", "id"] or titles[:3] == ["lastname", "firstname", "id"]


def students(table: Table) -> list[tuple[RosterEntry, list[str]]]:
    return list(listed_students(replace(table, rows=list(filter(_is_student, table.rows)))))


def _is_points_possible(row: list[str]) -> bool:
    return squashed(row[0]) == "pointspossible"


def _is_student(row: list[str]) -> bool:
    """False for the rows about assignments, and for the account behind Student View."""
    about_assignments = all(re.fullmatch("(muted|manualposting.*)?", squashed(c)) for c in row)
    test_student = "studenttest" in (squashed(row[0]), squashed(row[0] + row[1]))
    return not (about_assignments or test_student or _is_points_possible(row))


def fill(request: SheetRequest) -> FilledSheet:
    if request.sheet is None:
        return _new_sheet(request)
    expected = "that starts with Student,ID. Export the gradebook from Canvas's Grades page"
    table = read_table(request.sheet, [is_header], expected)
    name, column = request.names[0], request.column
    index = _named_column(table, column) if column else _assignments_column(table, request.names)
    if index is None:
        index = _add_column(table, name, request.max_score)
        notes = [
            f"No column is called {name}, so one was added and Canvas will offer to create "
            "the assignment. To fill an existing column, give --column."
        ]
    else:
        notes = [f"Filled the column {table.header[index]}."]
    maximum = next((row[index] for row in table.rows if _is_points_possible(row)), "")
    scale = Scale(request.max_score, maximum)
    placed, unplaced = match_rows(students(table), request.grades)
    for grade, row in placed:
        if not scale.cell_for(grade):
            continue
        if reason := _KEPT_CELLS.get(squashed(row[index])):
            notes.append(f"{grade.student} {reason}.")
        else:
            row[index] = scale.cell_for(grade)
    # Canvas goes by ids, so it ignores an apostrophe before a name.
    keep_as_text(table, table.columns(*_NAME_COLUMNS))
    return FilledSheet(_for_import(table, index).to_csv(), (*notes, *scale.notes(), *unplaced))


def _for_import(table: Table, ours: int) -> Table:
    """The table without other assignments, whose stale cells would undo the grades given since."""
    kept = [*sorted(table.columns(*_STUDENT_COLUMNS)), ours]
    header, *rows = ([row[i] for i in kept] for row in (table.header, *table.rows))
    # Canvas's importer knows only these two separators.
    return Table(header, list(filter(any, rows)), ";" if table.delimiter == ";" else ",")


def _titles(table: Table) -> dict[int, str]:
    """The title of each column that can take grades. One that is still to be created has no id."""
    fixed = table.columns(*_STUDENT_COLUMNS)
    points = next(filter(_is_points_possible, table.rows), [""] * len(table.header))
    return {
        index: match[1] if (match := _ASSIGNMENT.fullmatch(title)) else title
        for index, title in enumerate(table.header)
        if index not in fixed and squashed(points[index]) != "readonly"
    }


def _named_column(table: Table, column: str) -> int:
    titles = _titles(table)
    found = [index for index in table.columns(column) if index in titles] or [
        index
        for index, title in titles.items()
        if squashed(title) == squashed(column) or table.header[index].endswith(f"({column})")
    ]
    if len(found) != 1:
        choices = "; ".join(table.header[index] for index in found or titles)
        raise UserError(f"--column {column!r} is not one column of the sheet. Choose: {choices}.")
    return found[0]


def _assignments_column(table: Table, names: Sequence[str]) -> int | None:
    found = matching_titles(_titles(table), names)
    if len(found) > 1:
        choices = "; ".join(table.header[index] for index in found)
        raise UserError(f"Several columns could be this assignment. Give --column: {choices}.")
    return found[0] if found else None


def matching_titles(titles: Mapping[int, str], names: Sequence[str]) -> list[int]:
    """The keys whose title is one of the names alone, or else before a colon or dash."""
    wanted = {_normalised(name) for name in names if words(name)}
    return [index for index, title in titles.items() if _normalised(title) in wanted] or [
        index
        for index, title in titles.items()
        if any(_normalised(title[: m.start()]) in wanted for m in _COLON_OR_DASH.finditer(title))
    ]


def _normalised(title: str) -> tuple[str, ...]:
    """The words and numbers of a title, such that `hw1` and `Homework 01` are equal."""
    parts = re.findall(r"\d+|[^\d ]+", " ".join(words(title)).replace("homework", "hw"))
    return tuple(part.lstrip("0") or "0" for part in parts)


def _add_column(table: Table, title: str, max_score: float) -> int:
    if not any(map(_is_points_possible, table.rows)):
        table.rows.insert(0, ["    Points Possible"] + [""] * (len(table.header) - 1))
    table.header.append(spreadsheet_text(title))
    for row in table.rows:
        row.append(f"{max_score:g}" if _is_points_possible(row) else "")
    return len(table.header) - 1


def _new_sheet(request: SheetRequest) -> FilledSheet:
    table = Table(["Student", *_ID_COLUMNS, "Section"], [])
    _add_column(table, request.column or request.names[0], request.max_score)
    scale = Scale(request.max_score, "")
    # A blank cell would clear a grade that is already in Canvas.
    for grade in request.grades:
        if cell := scale.cell_for(grade):
            student = spreadsheet_text(grade.student)
            numbered = re.fullmatch(r"[1-9]\d*", student)
            ids = [student, "", ""] if numbered else ["", student, student]
            table.rows.append([student, *ids, "", cell])
    notes = [
        "Without --sheet, an id that is a number is taken as a Canvas user id, and any other as "
        "a SIS id or a login."
    ]
    if ungraded := [grade.student for grade in request.grades if not scale.cell_for(grade)]:
        notes.append(f"No grade, so left out: {'; '.join(ungraded)}.")
    return FilledSheet(table.to_csv(), tuple(notes))
