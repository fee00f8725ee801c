"""What filling a grade sheet takes in any LMS: finding rows, scaling, and keeping text as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.roster import Roster, RosterEntry
from autograder.lms.tables import Table, number

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True)
class SheetGrade:
    student: str
    aliases: tuple[str, ...]
    """Other ids and emails by which the sheet may know the student."""
    score: float | None
    comment: str
    sender_id: str = ""
    sender_name: str = ""
    """The id and the name that the graded work had in the download. They may be a group's."""
    excused: bool = False


@dataclass(frozen=True)
class SheetRequest:
    sheet: Path | None
    """The sheet that the LMS gave."""
    grades: Sequence[SheetGrade]
    names: Sequence[str]
    """The assignment's name, then its title."""
    max_score: float
    column: str | None = None


@dataclass(frozen=True)
class FilledSheet:
    text: str
    notes: tuple[str, ...]
    """What the instructor should know before uploading it."""


@dataclass(frozen=True)
class Scale:
    """From the assignment's points to the sheet's, written with the sheet's decimal mark."""

    ours: float
    """The assignment's maximum."""
    cell: str
    """The sheet's maximum as it is written there, or empty."""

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

    def cell_for(self, grade: SheetGrade) -> str:
        """The score, or `EX`, as Canvas writes them. Empty if there is neither."""
        return "EX" if grade.excused else "" if grade.score is None else self.format(grade.score)

    def notes(self) -> list[str]:
        if self.theirs == self.ours:
            return []
        return [f"Scores were scaled from {self.ours:g} points to the sheet's {self.theirs:g}."]


def match_rows(
    students: Sequence[tuple[RosterEntry, list[str]]], grades: Sequence[SheetGrade]
) -> tuple[list[tuple[SheetGrade, list[str]]], list[str]]:
    """Each grade with its row, and notes on the grades and the rows that were left over."""
    roster = Roster(entry for entry, _ in students)
    owners: dict[str, SheetGrade] = {}
    absent, unclear = list[str](), list[str]()
    # Grades with a score go first, as a student may also be listed as missing under another id.
    for grade in sorted(grades, key=lambda grade: grade.score is None and not grade.excused):
        entry = roster.find(grade.student, grade.aliases)
        if entry is None:
            is_known = any(map(roster.with_key, (grade.student, *grade.aliases)))
            (unclear if is_known else absent).append(grade.student)
        elif owners.setdefault(entry.id, grade) is not grade and grade.score is not None:
            raise UserError(
                f"{owners[entry.id].student} and {grade.student} are the same student in the "
                f"sheet ({entry.id}). Grade with the sheet as --roster, so that one attempt counts."
            )
    scored = {
        student for student, grade in owners.items() if grade.score is not None or grade.excused
    }
    blank = [f"{each.name} ({each.id})".strip() for each in roster.entries if each.id not in scored]
    lists = {
        "Not in the sheet": absent,
        "Left out, as their ids fit several rows. Grade with the sheet as --roster": unclear,
        "No grade, so left as it was": blank,
    }
    notes = [f"{what}: {'; '.join(who)}." for what, who in lists.items() if who]
    return [(owners[entry.id], row) for entry, row in students if entry.id in owners], notes


def spreadsheet_text(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def keep_as_text(table: Table, columns: Sequence[int]) -> None:
    for row in table.rows:
        for index in columns:
            # A lone dash is no formula, and stands for a missing date.
            if row[index].strip() != "-":
                row[index] = spreadsheet_text(row[index])
