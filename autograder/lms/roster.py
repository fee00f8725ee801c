"""The class list, and which of its students an attempt or a grade belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from autograder.lms.tables import Table, cell_text, squashed, words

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
_GROUPS = ("group", "group name", "小组")
_STUDENT = "student"
_KEY_TITLES = {squashed(title) for title in (*_IDS, *_EMAILS, _STUDENT)}
_NAME_TITLES = {squashed(title) for title in (*_NAMES, *_FIRST_NAMES, *_LAST_NAMES)}
_NOT_IN_FILE_NAMES = re.compile(r"""&?amp;|[&<>"`|':\\/]""")
_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class RosterEntry:
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    """Other ids of the same student, such as a login."""
    group: str = ""
    """The group that the student hands in with, on this assignment."""
    status: str = field(default="", compare=False)
    """What the LMS's sheet says of the student's submission, in its own words."""
    submitted: str = field(default="", compare=False)
    """When the LMS's sheet says that it was handed in, as written there."""

    def problem(self) -> str:
        """What is wrong with the row, to follow "The roster has". Empty if nothing is."""
        if not self.id:
            return f"no id for {self.name!r}. Add one, or delete the row."
        if _ROUNDED_BY_EXCEL.fullmatch(self.id):
            return (
                f"the id {self.id}, which a spreadsheet has rounded. "
                "Format the column as text and enter the ids again."
            )
        for value in (self.id, self.name, self.email, self.group):
            if "\n" in value:
                return (
                    f"a line break, or a quote that is not closed, at {value.splitlines()[0]!r}. "
                    "Put each student on one line."
                )
        return ""


class Roster:
    def __init__(self, entries: Iterable[RosterEntry] = (), *, has_sure_groups: bool = True):
        self.entries = tuple(entries)
        self.has_sure_groups = has_sure_groups
        """False if the groups' column may hold something else. A download must then confirm it."""
        self._groups: dict[str, list[RosterEntry]] = defaultdict(list)
        self._by_key: dict[str, set[RosterEntry]] = defaultdict(set)
        self._by_name: dict[str, set[RosterEntry]] = defaultdict(set)
        for entry in self.entries:
            for key in (entry.id, entry.email, entry.email.partition("@")[0], *entry.aliases):
                self._by_key[_folded(key)].add(entry)
            for spelling in _spellings(entry.name):
                self._by_name[spelling].add(entry)
            if entry.group:
                self._groups[_as_file_name(entry.group)].append(entry)
        self._by_key.pop("", None)

    def without_groups(self) -> "Roster":
        return Roster(replace(entry, group="") for entry in self.entries)

    def with_key(self, key: str) -> set[RosterEntry]:
        """The entries with this id, alias or email."""
        return self._by_key.get(_folded(key), set())

    def find(self, student: str, aliases: Iterable[str] = ()) -> RosterEntry | None:
        """The entry with the student's email, or else with all their ids that the roster knows.

        Of several such entries it is the one whose own id, and not an alias, is `student`.
        """
        known = {key: self.with_key(key) for key in (student, *aliases) if self.with_key(key)}
        by_email = [found for key, found in known.items() if "@" in key and len(found) == 1]
        found = set.intersection(*(by_email or known.values())) if known else set()
        return (
            _only(found)
            or _only(entry for entry in found if entry.id == student)
            or _only(entry for entry in found if _folded(entry.id) == _folded(student))
        )

    def named(self, name: str) -> set[RosterEntry]:
        return self._by_name.get(squashed(name), set())

    def members(self, group: str) -> list[RosterEntry]:
        """The students of the one group with this name, as a file's name would spell it."""
        found = self._groups.get(_as_file_name(group), [])
        return found if len({entry.group for entry in found}) == 1 else []

    def match(
        self, student: str, name: str = "", email: str = "", has_namesake: bool = False
    ) -> RosterEntry | None:
        """Whom a download means: by id, alias or email, or else by a name that only one has."""
        if entry := self.find(student, [email]):
            return entry
        entry = _only(self.named(name or student))
        return None if entry is None or has_namesake or (email and entry.email) else entry


def _only(entries: Iterable[RosterEntry]) -> RosterEntry | None:
    found = list(entries)
    return found[0] if len(found) == 1 else None


def _folded(key: str) -> str:
    return "".join(unicodedata.normalize("NFKC", key).casefold().split())


def _as_file_name(group: str) -> str:
    return " ".join(_NOT_IN_FILE_NAMES.sub("", group).replace("_", " ").split())


def _spellings(name: str) -> set[str]:
    """The name with the family name first or last, run together as in Canvas's file names."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def has_id_column(header: list[str]) -> bool:
    return not _KEY_TITLES.isdisjoint(map(squashed, header))


def has_two_known_titles(header: list[str]) -> bool:
    known = (_KEY_TITLES | _NAME_TITLES).intersection(map(squashed, header))
    return has_id_column(header) and len(known) > 1


def listed_students(table: Table) -> Iterator[tuple[RosterEntry, list[str]]]:
    """Each student, with their row, in a table whose columns are known by their titles."""
    ids, emails = table.columns(*_IDS), table.columns(*_EMAILS)
    names = table.columns(*_NAMES)[:1] or table.columns(*_FIRST_NAMES, *_LAST_NAMES)
    groups = table.columns(*_GROUPS)
    # A "Student" column is the name; where there is no other id, it is the id.
    if not ids:
        ids = table.columns(_STUDENT)
    elif not names:
        names = table.columns(_STUDENT)
    for row in table.rows:
        keys, addresses, parts = (
            [value for i in columns if (value := cell_text(row[i]))]
            for columns in (ids, emails, names)
        )
        if keys or addresses or parts:
            email = addresses[0] if addresses else ""
            student, *rest = keys or [email]
            group = cell_text(row[groups[0]]) if groups else ""
            # A dash or a question mark stands for no group, and must not make one.
            group = group if words(group) else ""
            yield RosterEntry(student, " ".join(parts), email, tuple(rest), group), row
