"""Moodle's download: `<name>_<id>_assignsubmission_<kind>`, as a folder or before a file's name.

The name and id are a participant's or, for group work, a group's. Students who are in no group
share `Default group_assignsubmission_<kind>`, which has no id.
"""

import re
from collections import Counter

from autograder.errors import UserError
from autograder.lms.files import Entry
from autograder.lms.moodle.worksheet import is_another_name, status_notes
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
                Upload(student.id, version, source, name=student.name)
                for version in otter_versions(files)
            ]
    if not has_groups and not any(roster.find(n) or roster.named(name) for name, n in folders):
        layout.notes.append(f"Each folder's number is read as a participant's. {_FOR_GROUPS}")
    layout.notes += status_notes(each for each in roster.entries if each.id in layout.students)
    return layout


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
