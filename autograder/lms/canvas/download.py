"""Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`, flat.

A group's name may end in a number and a file's may start with one, so a name with three numbers
in a row, such as `mon_1_501_9001_hw1.ipynb`, has two readings.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.errors import UserError
from autograder.lms.attempt import Attempt
from autograder.lms.files import Entry, listed
from autograder.lms.names import OTTER_EXPORT, bare_name, notebooks_in
from autograder.lms.protocol import Download, Layout
from autograder.lms.roster import Roster
from autograder.lms.uploads import Upload

_NAME = r"(?:(?!_\d+_)[^\s.])*?"  # Canvas removes `_<digits>_` from a name
_NO_DATE = r"(?!(?:19|20)\d\d_\d\d?_\d\d?(?![^\W_T]))"  # as in the name of an Otter export
_REST = (
    rf"(?P<late>LATE_)?{_NO_DATE}(?P<user>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_PATTERNS = (
    re.compile(rf"(?:(?P<name>{_NAME})_)??{_REST}"),
    re.compile(rf"(?P<name>{_NAME}_{_NO_DATE}\d+)_{_REST}"),
)
_COPY_NUMBER = re.compile(r"-[1-9]\d?(?=(\.[A-Za-z]+)+$)")


@dataclass(frozen=True)
class _Reading:
    """One way to split a file's name."""

    entry: Entry
    name: str
    user: str
    attachment: int | None
    file: str
    late: bool


def read_download(download: Download) -> Layout | None:
    readings = {entry: _readings(entry) for entry in download.entries}
    others = [entry for entry, found in readings.items() if not found]
    if len(others) == len(readings):
        return None
    if notebooks_in(others) and not download.layout and not _is_canvas(readings, download.roster):
        return None
    layout = Layout(strays=dict.fromkeys(others, "It is not named as Canvas names an upload."))
    certain = {(found[0].name, found[0].user) for found in readings.values() if len(found) == 1}
    owned: dict[str, list[_Reading]] = {}
    for found in filter(None, readings.values()):
        reading = _settle(found, download.roster, certain)
        owned.setdefault(reading.user, []).append(reading)
    layout.students = {user: list(_uploads(files)) for user, files in owned.items()}
    return layout


def _is_canvas(readings: dict[Entry, list[_Reading]], roster: Roster) -> bool:
    """Whether a download with only some Canvas names is Canvas's. Only the roster can say."""
    named = [entry for entry, found in readings.items() if found]
    others = [entry for entry, found in readings.items() if not found]
    has_user = any(roster.find(each.user) for entry in named for each in readings[entry])
    if has_user != any(roster.find(bare_name(entry)) for entry in others):
        return has_user
    raise UserError(
        f"Some files are named as by Canvas ({listed(each.path for each in named)}), and some "
        f"are not ({listed(each.path for each in notebooks_in(others))}). Give --layout canvas "
        "to grade only the first kind, or --layout students to take every name as a student's id."
    )


def _readings(entry: Entry) -> list[_Reading]:
    return [
        _Reading(
            entry,
            match["name"] or "",
            match["user"],
            int(match["attachment"]) if match["attachment"] else None,
            _COPY_NUMBER.sub("", match["file"] or match["page"]),
            bool(match["late"]),
        )
        for pattern in _PATTERNS
        if (match := pattern.fullmatch(entry.path.name))
    ]


def _settle(found: list[_Reading], roster: Roster, certain: set[tuple[str, str]]) -> _Reading:
    """The reading chosen by the first of these tests that only one passes."""
    tests: tuple[Callable[[_Reading], object], ...] = (
        lambda each: True,
        lambda each: each.late or each.user.startswith("anon_"),
        lambda each: (each.name, each.user) in certain,
        lambda each: roster.find(each.user),
        lambda each: roster.named(each.name),
        _has_canvas_numbers,
    )
    for test in tests:
        if len(passed := list(filter(test, found))) == 1:
            return passed[0]
    raise UserError(
        f"{found[0].entry.path} may be from Canvas's user {found[0].user} or {found[1].user}. Give "
        "Canvas's gradebook as --roster. If it has both, take the number that is no id out of the "
        "file's name."
    )


def _has_canvas_numbers(reading: _Reading) -> bool:
    """A user id is not a single digit, and Canvas has numbered more files than users."""
    has_later_file = reading.attachment is None or reading.attachment > int(reading.user)
    return len(reading.user) > 1 and has_later_file


def _uploads(files: list[_Reading]) -> Iterator[Upload]:
    """One student's attempts, oldest first. Attachment ids grow with time.

    A file that comes again, as `hw1-1.ipynb`, starts a new attempt, which keeps the files that did
    not come again. A change in the LATE flag starts one too, which keeps nothing.
    """
    upload: Upload | None = None
    fresh: set[str] = set()
    for each in sorted(files, key=lambda each: each.attachment or 0):
        role = _role(each.file)
        if upload and (role in fresh or each.late != upload.late):
            yield upload
            fresh.clear()
        fresh.add(role)
        earlier = upload.entries if upload and each.late == upload.late else {}
        kept = {name: file for name, file in earlier.items() if _role(name) != role}
        upload = Upload(
            each.user,
            {**kept, each.file: each.entry},
            str(each.entry.path),
            name=each.name,
            late=each.late,
            order=each.attachment,
        )
    if upload:
        yield upload


def _role(name: str) -> str:
    """What makes two uploads the same file: the name, but each Otter export has a new one."""
    return "Otter's export" if OTTER_EXPORT.fullmatch(name) else name


def attachment_of(attempt: Attempt) -> tuple[int, str] | None:
    """The id and the name of the uploaded file that is, or holds, the attempt's notebook."""
    for part in PurePosixPath(attempt.source).parts:
        for match in filter(None, (pattern.fullmatch(part) for pattern in _PATTERNS)):
            if match["user"] == attempt.student and match["attachment"]:
                return int(match["attachment"]), match["file"]
    return None
