"""Moodle's grading worksheet. Its titles are translated, but its columns have a fixed order:

Identifier, the student, Status, [Group], [Marker], Grade, Maximum Grade or Scale, [Workflow
state], Grade can be changed, Last modified (submission), ..., Last modified (grade),
[Feedback comments].
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.lms.roster import Roster, RosterEntry
from autograder.lms.tables import Table, cell_text, number, squashed, words

_PARTICIPANT = re.compile(r"\s*(\D+?)\s*(\d+)\s*")
_ENDS_IN_BRACKET = re.compile(r"[)）]\s*$")
# In any language, a draft's status has brackets and late work's has a number of days or hours.
_DRAFT_OR_LATE = re.compile(r"[(（\d]|\b(draft|late)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Worksheet:
    """A table, and which of its columns holds what."""

    table: Table
    is_english: bool
    status: int
    group: int | None
    grade: int
    maximum: int | None
    graded_at: int | None
    feedback: int | None

    def students(self) -> list[tuple[RosterEntry, list[str]]]:
        return [(self._student(row), row) for row in self.table.rows]

    def maximum_cell(self) -> str:
        """The maximum grade as it is written, or a scale's items. Empty if the sheet has none."""
        cells = (row[self.maximum] for row in self.table.rows if self.maximum is not None)
        return next(filter(str.strip, cells), "")

    def _student(self, row: list[str]) -> RosterEntry:
        # In anonymous marking there is nothing between the identifier and the status.
        name, *others = [cell_text(cell) for cell in row[1 : self.status]] or [""]
        email = next((value for value in others if "@" in value), "")
        dates = [i for i in _date_columns(self.table) if i > self.grade]
        return RosterEntry(
            re.sub(r"\D", "", row[0]),
            name,
            email,
            aliases=tuple(value for value in others if value not in ("", email)),
            group="" if self.group is None else cell_text(row[self.group]),
            status=cell_text(row[self.status]),
            submitted=cell_text(row[dates[0]]).strip("-") if len(dates) > 1 else "",
        )


def is_header(row: list[str]) -> bool:
    """Whether it starts with Identifier, or from its fifth title has one that ends in brackets."""
    return bool(row) and (
        squashed(row[0]) == "identifier" or any(map(_ENDS_IN_BRACKET.search, row[4:]))
    )


def recognise(table: Table) -> Worksheet | None:
    """None unless every row starts with one word and a number, and there is a grade's column."""
    found = [match for row in table.rows if (match := _PARTICIPANT.fullmatch(row[0]))]
    if len(found) < len(table.rows) or len({squashed(match[1]) for match in found}) != 1:
        return None
    graded_at = max(_date_columns(table), default=None)
    grade = table.column("Grade")
    if grade is not None and squashed(found[0][1]) == "participant":
        maximum = table.column("Maximum Grade", "Scale")
        feedback = table.column("Feedback comments")
        status, group = _status_column(table, grade), table.column("Group")
        return Worksheet(table, True, status, group, grade, maximum, graded_at, feedback)
    maxima = [i for i in range(2, (graded_at or 0) - 1) if _is_maximum(table, i)]
    if graded_at is None or not maxima:
        return None
    grade = maxima[-1] - 1
    status = _status_column(table, grade)
    # This may be the marker's column. Its values then name no folder, and make no groups.
    group = status + 1 if status + 1 < grade else None
    feedback = graded_at + 1 if graded_at + 1 < len(table.header) else None
    return Worksheet(table, False, status, group, grade, maxima[-1], graded_at, feedback)


def status_notes(students: Iterable[RosterEntry]) -> list[str]:
    """A note on those whose work is a draft or late, in the worksheet's own words."""
    found = [
        f"{each.id} ({each.status})" for each in students if _DRAFT_OR_LATE.search(each.status)
    ]
    heading = "Graded, though its status in Moodle shows a draft, lateness or an extension"
    return [f"{heading}: {'; '.join(found)}."] if found else []


def shows_lateness(status: str) -> bool:
    """Whether a status, in any language, has a count of days or hours. An extension has a year."""
    return bool(re.search(r"\d", status)) and not re.search(r"\d{4}", status)


def is_another_name(roster: Roster, participant: RosterEntry, name: str) -> bool:
    """Whether a folder's name is nobody's on the roster, so that its id may be a group's.

    A name is the participant's if either has all the words of the other, as when a login is added.
    """
    ours, theirs = set(words(participant.name)), set(words(name))
    is_anonymous = theirs == {"participant"}
    return not (ours <= theirs or theirs <= ours or is_anonymous or roster.named(name))


def _date_columns(table: Table) -> list[int]:
    return [i for i, title in enumerate(table.header) if _ENDS_IN_BRACKET.search(title)]


def _status_column(table: Table, grade: int) -> int:
    """The column titled Status; or else the one after the email addresses, or before the grade."""
    after_emails = (i + 1 for i in range(grade - 1) if any("@" in row[i] for row in table.rows))
    titled = table.column("Status", "Statut", "Estado", "Stato", "状态", "狀態")
    return titled or max(after_emails, default=grade - 1)


def _is_maximum(table: Table, column: int) -> bool:
    """Whether every row has the same number there, or the same scale, an item on each line."""
    values = {row[column] if "\n" in row[column] else number(row[column]) for row in table.rows}
    return len(values) == 1 and None not in values
