"""The class list, and which of its students an attempt or a grade belongs to."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.attempt import Attempt
from autograder.lms.grade_tables import (
    is_canvas_header,
    is_canvas_student,
    is_moodle_header,
    worksheet,
)
from autograder.lms.tables import Table, read_table, squashed, words

# Of the id columns that a roster has, the first in this order is the id and the rest are aliases.
_IDS = (
    *("id", "student id", "sid", "student number", "student no", "id number", "学号"),
    *("user id", "canvas id", "canvas user id", "participant id", "identifier", "sis user id"),
    *("sis id", "uid", "net id", "username", "login", "login id", "sis login id", "用户名"),
)
_EMAILS = ("email", "email address", "student email", "mail", "邮箱", "电子邮件", "电子邮件地址")
_NAMES = ("name", "full name", "student name", "姓名")
_FIRST_NAMES = ("first name", "given name", "first", "名")
_LAST_NAMES = ("last name", "surname", "family name", "last", "姓")
_STUDENT = "student"
_KEY_TITLES = {squashed(title) for title in (*_IDS, *_EMAILS, _STUDENT)}
_NAME_TITLES = {squashed(title) for title in (*_NAMES, *_FIRST_NAMES, *_LAST_NAMES)}
_SPREADSHEET_ID = re.compile(r"""="(.*)"|'(.*)|(\d+)\.0""")
_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class RosterEntry:
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    """Other ids of the same student, such as a login."""


class Roster:
    def __init__(self, entries: Iterable[RosterEntry]) -> None:
        self.entries = tuple(entries)
        self._by_key: dict[str, set[RosterEntry]] = defaultdict(set)
        self._by_name: dict[str, set[RosterEntry]] = defaultdict(set)
        for entry in self.entries:
            for key in (entry.id, entry.email, entry.email.partition("@")[0], *entry.aliases):
                self._by_key[_folded(key)].add(entry)
            for spelling in _spellings(entry.name):
                self._by_name[spelling].add(entry)
        self._by_key.pop("", None)

    def find(self, student: str, aliases: Iterable[str] = ()) -> RosterEntry | None:
        """The one entry that has most of these ids and emails; in a tie, the one with this id."""
        keys = {_folded(key) for key in (student, *aliases)}
        votes = Counter(entry for key in keys for entry in self._by_key.get(key, ()))
        ranks = {
            entry: (count, entry.id == student, _folded(entry.id) == _folded(student))
            for entry, count in votes.items()
        }
        return _only([entry for entry, rank in ranks.items() if rank == max(ranks.values())])

    def named(self, name: str) -> set[RosterEntry]:
        return self._by_name.get(squashed(name), set())

    def match(self, attempt: Attempt) -> RosterEntry | None:
        """By id, alias or email; failing those, by a name that only one person has."""
        if entry := self.find(attempt.student, [attempt.email]):
            return entry
        entry = _only(self.named(attempt.name or attempt.student))
        if entry is None or attempt.has_namesake or (attempt.email and entry.email):
            return None
        return entry


def _only(entries: Iterable[RosterEntry]) -> RosterEntry | None:
    found = list(entries)
    return found[0] if len(found) == 1 else None


def _folded(key: str) -> str:
    return "".join(unicodedata.normalize("NFKC", key).casefold().split())


def _spellings(name: str) -> set[str]:
    """The name with the family name first or last, run together as in Canvas's file names."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def read_roster(path: Path) -> Roster:
    """A class list, a Canvas gradebook CSV or a Moodle grading worksheet."""
    expected = "with a column of student ids. Add one, such as: id,name,email"
    table = read_table(path, _known_titles, expected)
    entries: dict[str, RosterEntry] = {}
    for entry, _ in students_in(table):
        _check(entry, path)
        if entries.setdefault(entry.id, entry) != entry:
            raise UserError(f"{path} has two different rows for the id {entry.id}. Keep one.")
    if not entries:
        raise UserError(f"{path} lists no students. Put one in each row, below id,name,email.")
    return Roster(entries.values())


def _known_titles(row: list[str]) -> int:
    """A title above the table or a role within it may read "Student", but the header has more."""
    titles = [squashed(title) for title in row]
    if _KEY_TITLES.isdisjoint(titles):
        return is_moodle_header(row)
    return len((_KEY_TITLES | _NAME_TITLES).intersection(titles))


def _check(entry: RosterEntry, path: Path) -> None:
    if not entry.id:
        raise UserError(f"{path} has no id for {entry.name!r}. Add one, or delete the row.")
    if _ROUNDED_BY_EXCEL.fullmatch(entry.id):
        raise UserError(
            f"{path} has the id {entry.id}, which a spreadsheet has rounded. "
            "Format the column as text and enter the ids again."
        )
    for value in (entry.id, entry.name, entry.email):
        if "\n" in value:
            raise UserError(
                f"{path} has a line break, or a quote that is not closed, at "
                f"{value.splitlines()[0]!r}. Put each student on one line."
            )


def students_in(table: Table) -> Iterator[tuple[RosterEntry, list[str]]]:
    """Each student in a table, with their row."""
    if moodle := worksheet(table):
        for participant, row in zip(moodle.participants, table.rows, strict=True):
            name, *others = [_value(row[i]) for i in moodle.identity] or [""]
            email = next((value for value in others if "@" in value), "")
            aliases = tuple(value for value in others if value not in ("", email))
            yield RosterEntry(participant, name, email, aliases), row
        return
    ids, emails = table.columns(*_IDS), table.columns(*_EMAILS)
    names = table.columns(*_NAMES)[:1] or table.columns(*_FIRST_NAMES, *_LAST_NAMES)
    # Canvas's "Student" column is the name; where there is no other id, it is the id.
    if not ids:
        ids = table.columns(_STUDENT)
    elif not names:
        names = table.columns(_STUDENT)
    from_canvas = is_canvas_header(table.header)
    for row in table.rows:
        if from_canvas and not is_canvas_student(row):
            continue
        keys, addresses, parts = (
            [value for i in columns if (value := _value(row[i]))]
            for columns in (ids, emails, names)
        )
        if keys or addresses or parts:
            email = addresses[0] if addresses else ""
            student, *rest = keys or [email]
            yield RosterEntry(student, " ".join(parts), email, tuple(rest)), row


def _value(cell: str) -> str:
    """The text that was meant, where a spreadsheet has `="007"`, `'007` or `12.0`."""
    value = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", cell)).strip(" \n\u200b\ufeff")
    return "".join(match.groups("")) if (match := _SPREADSHEET_ID.fullmatch(value)) else value
