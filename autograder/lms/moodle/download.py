"""Moodle's download: `<name>_<id>_assignsubmission_<kind>`, as a folder or before a file's name.

The name and id are a participant's or, for group work, a group's. Students who are in no group
share `Default group_assignsubmission_<kind>`, which has no id.
"""

import re
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.errors import UserError
from autograder.lms.attempt import Attempt
from autograder.lms.files import Entry
from autograder.lms.moodle.times import read_time
from autograder.lms.moodle.worksheet import is_another_name, shows_lateness, status_notes
from autograder.lms.names import contents, otter_versions
from autograder.lms.protocol import Download, Layout
from autograder.lms.roster import Roster, RosterEntry
from autograder.lms.uploads import Upload

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_FOR_GROUPS = "For group work, give this assignment's grading worksheet as --roster."


def read_download(download: Download) -> Layout | None:
    roster, layout = download.roster, Layout()
    folders: dict[tuple[str, str], list[tuple[str, Entry]]] = {}
    for entry in download.entries:
        if match := _NAME.fullmatch(entry.path.name):
            owner = (match["name"], match["id"] or "")
            folders.setdefault(owner, []).append((match["file"], entry))
        else:
            layout.strays[entry] = "It is not named as Moodle names a submission."
    if not folders:
        return None
    names = Counter(name for name, _ in folders)
    has_groups = any(map(roster.members, names))
    for (name, number), parts in folders.items():
        source = str(parts[0][1].path)
        if group := roster.members(name):
            students = group if names[name] == 1 else []
        else:
            students = [] if has_groups else [_participant(roster, name, number, source)]
        if not students:
            reason = "The roster does not have exactly one group of this name."
            layout.strays |= {entry: reason for _, entry in parts}
        elif not number:
            ids = ", ".join(student.id for student in students)
            layout.notes.append(f"{source} is shared by all who are in no group: {ids}.")
        files: dict[str, Entry] = {}
        for file, entry in parts:
            files |= {file: entry} if file else contents([entry])
        for student in students:
            if student.id in layout.students:
                raise UserError(
                    f"{source} and {layout.students[student.id][0].source} are both the work of "
                    f"participant {student.id}. Remove one."
                )
            layout.students[student.id] = [
                Upload(student.id, version, source, name=student.name, group=student.group)
                for version in otter_versions(files)
            ]
    if not has_groups and not any(roster.find(n) or roster.named(name) for name, n in folders):
        layout.notes.append(f"Each folder's number is read as a participant's. {_FOR_GROUPS}")
    layout.notes += status_notes(each for each in roster.entries if each.id in layout.students)
    _add_times(layout, download)
    return layout


def is_from_moodle(source: str) -> bool:
    """Whether an attempt's file came in Moodle's download."""
    return any(map(_NAME.fullmatch, source.split("/")))


def _add_times(layout: Layout, download: Download) -> None:
    """Give each student's last upload the time that the worksheet has for it."""
    timed = [e for e in download.roster.entries if e.submitted and e.id in layout.students]
    unread = []
    for entry in timed:
        time = None
        try:
            time = read_time(entry.submitted, download.zone) if download.zone else None
        except ValueError as error:
            unread.append(f"{entry.id} ({entry.submitted!r} {error})")
        uploads, late = layout.students[entry.id], not time and shows_lateness(entry.status)
        uploads[-1] = replace(uploads[-1], submitted_at=time, late=late)
    if timed and not download.zone:
        layout.notes.append(
            "The worksheet's times were not read, as they have no zone. To use them, set timezone "
            "in the course's settings.toml to that of your Moodle profile, and grade again."
        )
    if unread:
        layout.notes.append(
            f"The worksheet's time was not read for: {'; '.join(unread)}. Use the worksheet as "
            "Moodle gave it, not saved by a spreadsheet, or give the time in settings.toml."
        )


def _participant(roster: Roster, name: str, number: str, source: str) -> RosterEntry:
    """The owner of a folder that the roster has no group for."""
    numbered = roster.find(number)
    if not number:
        raise UserError(f"{source} is the work of a group. {_FOR_GROUPS}")
    if numbered and is_another_name(roster, numbered, name):
        raise UserError(
            f"{source} may be a group's, as the roster's {number} is {numbered.name}. "
            f"{_FOR_GROUPS} Otherwise, correct that name in the roster."
        )
    return RosterEntry(number, name)


def folder_number(attempt: Attempt) -> str | None:
    """The participant's or group's id in the name of the folder that the attempt came in."""
    matches = map(_NAME.fullmatch, PurePosixPath(attempt.source).parts)
    return next((match["id"] for match in matches if match), None)
