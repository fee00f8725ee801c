"""Where things are in Canvas's gradebook CSV and in Moodle's grading worksheet."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from autograder.lms.tables import Table, squashed

CANVAS_STUDENT_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")

_PARTICIPANT = re.compile(r"\s*(\D+?)\s*(\d+)\s*")
_ENDS_IN_BRACKET = re.compile(r"[)）]\s*$")


def is_canvas_header(row: list[str]) -> bool:
    titles = [squashed(title) for title in row]
    return titles[:2] == ["student", "id"] or titles[:3] == ["lastname", "firstname", "id"]


def is_points_possible(row: list[str]) -> bool:
    return squashed(row[0]) == "pointspossible"


def is_canvas_student(row: list[str]) -> bool:
    """Not one of the rows about assignments, nor the account behind Student View."""
    about_assignments = all(re.fullmatch("(muted|manualposting.*)?", squashed(c)) for c in row)
    test_student = "studenttest" in (squashed(row[0]), squashed(row[0] + row[1]))
    return not (about_assignments or test_student or is_points_possible(row))


def is_moodle_header(row: list[str]) -> bool:
    """In any language there is a title like `Last modified (grade)`, after at least four others."""
    return bool(row) and (
        squashed(row[0]) == "identifier" or any(map(_ENDS_IN_BRACKET.search, row[4:]))
    )


@dataclass(frozen=True)
class Worksheet:
    """A Moodle worksheet's columns. Their titles are translated but their order is fixed:

    Identifier, the student, Status, ..., Grade, Maximum Grade, Grade can be changed, ...,
    Last modified (grade), Feedback comments.
    """

    participants: list[str]
    """The id in each row."""
    identity: range
    """The full name, then such columns as the email address. Empty in anonymous marking."""
    grade: int
    maximum: int | None
    feedback: int | None


def worksheet(table: Table) -> Worksheet | None:
    """The columns, if this is a Moodle worksheet."""
    found = [match for row in table.rows if (match := _PARTICIPANT.fullmatch(row[0]))]
    if len(found) < len(table.rows) or len({squashed(match[1]) for match in found}) != 1:
        return None
    participants = [match[2] for match in found]
    grade, maximum = table.column("Grade"), table.column("Maximum Grade")
    feedback = table.column("Feedback comments")
    if grade is None or squashed(found[0][1]) != "participant":
        dates = [i for i, title in enumerate(table.header) if _ENDS_IN_BRACKET.search(title)]
        maxima = [i for i in range(2, max(dates, default=0) - 1) if _is_one_number(table, i)]
        if not maxima:
            return None
        maximum = maxima[-1]
        grade = maximum - 1
        feedback = dates[-1] + 1 if dates[-1] + 1 < len(table.header) else None
    return Worksheet(participants, range(1, grade - 1), grade, maximum, feedback)


def _is_one_number(table: Table, column: int) -> bool:
    values = {number(row[column]) for row in table.rows}
    return len(values) == 1 and None not in values


def number(cell: str) -> float | None:
    """As Canvas reads it: the last point or comma is the decimal mark."""
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", "".join(normalize("NFKC", cell).split()))
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None
