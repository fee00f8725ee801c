"""Whose files are whose, in a plain folder and in the downloads of Canvas and Moodle."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from autograder.errors import Unreadable
from autograder.lms.files import Entry, File, Folder, by_name
from autograder.lms.notebook_files import is_notebook
from autograder.lms.uploads import Upload

_CANVAS = re.compile(
    r"""(?:(?P<name>(?:(?!_\d+_)[^\s.])*?)_)??(?P<late>LATE_)?
    (?!(?:19|20)\d\d_\d\d?_\d\d?(?![^\W_T]))  # A date, as in the name of an Otter export.
    (?P<student>anon_[A-Za-z0-9]+|(?<=_)[1-9]\d*)_
    (?:(?P<attachment>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))""",
    re.VERBOSE,
)
_CANVAS_COPY_NUMBER = re.compile(r"-[1-9]\d?(?=(\.[A-Za-z]+)+$)")
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<student>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_OTTER_EXPORT = re.compile(r".*_(\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d_\d+)\.zip")
_ENDINGS = re.compile(
    r"(\.(ipynb|json|txt|py|zip|pdf|html?|docx?|odt|rtf|tex|png|jpe?g|rar|7z|tar|t?gz))+\s*$",
    re.IGNORECASE,
)


@dataclass
class Layout:
    students: dict[str, list[Upload]] = field(default_factory=dict)
    """Each student's uploads, oldest first."""
    strays: list[Entry] = field(default_factory=list)


def student_id(entry: Entry) -> str:
    name = entry.path.name
    return (_ENDINGS.sub("", name) if isinstance(entry, File) else name).strip()


def plain(entries: list[Entry]) -> Layout:
    """A file or a folder for each student, named by their id."""
    layout = Layout()
    owned: dict[str, list[Entry]] = {}
    for entry in entries:
        if student_id(entry) and (isinstance(entry, Folder) or is_work(entry)):
            owned.setdefault(student_id(entry), []).append(entry)
        else:
            layout.strays.append(entry)
    for student, own in owned.items():
        source = str(own[0].path)
        versions = _otter_versions(contents(own))
        layout.students[student] = [Upload(student, files, source) for files in versions]
    return layout


def is_work(file: File) -> bool:
    """Something that a student may hand in, even by mistake, and not a roster or a README."""
    endings = _ENDINGS.search(file.path.name)
    return bool(endings and endings[0].lower() not in (".txt", ".json")) or is_notebook(file)


def contents(entries: list[Entry]) -> dict[str, Entry]:
    """A student's files, out of their folder if that is all there is."""
    match entries:
        case [Folder() as folder]:
            # The fault comes up again when the upload is read, and is reported then.
            with suppress(Unreadable):
                return by_name(folder.entries())
    return by_name(entries)


def _otter_versions(files: dict[str, Entry]) -> list[dict[str, Entry]]:
    """Each of several Otter exports is an attempt, in the order of the times in their names."""
    times = {name: match[1] for name in files if (match := _OTTER_EXPORT.fullmatch(name))}
    if len(times) < 2:
        return [files]
    *earlier, _ = sorted(times, key=times.__getitem__)
    latest = {name: entry for name, entry in files.items() if name not in earlier}
    return [*({name: files[name]} for name in earlier), latest]


_Named = list[tuple[re.Match[str], Entry]]


def _by_student(pattern: re.Pattern[str], entries: list[Entry]) -> tuple[dict[str, _Named], Layout]:
    """The entries whose names fit the pattern; none, unless they are most of the students' work."""
    owned: dict[str, _Named] = {}
    strays = []
    for entry in entries:
        if match := pattern.fullmatch(entry.path.name):
            owned.setdefault(match["student"], []).append((match, entry))
        else:
            strays.append(entry)
    if not owned or len(owned) <= len(plain(strays).students):
        return {}, Layout()
    return owned, Layout(strays=strays)


def canvas(entries: list[Entry]) -> Layout:
    """`<lastfirst>[_LATE]_<user id>_<attachment id>_<file>`, flat."""
    owned, layout = _by_student(_CANVAS, entries)
    for student, named in owned.items():
        layout.students[student] = list(_canvas_uploads(student, named))
    return layout


def _canvas_uploads(student: str, named: _Named) -> Iterator[Upload]:
    """Attachment ids grow with time. A file that comes again, as `hw1-1.ipynb`, is a new attempt.

    Canvas also numbers two files of one submission like that, so a file that did not come again
    stays. The LATE flag belongs to a whole submission, and nothing is carried across it.
    Each Otter export has a new time in its name, and is the same file coming again.
    """
    upload: Upload | None = None
    fresh: set[str] = set()
    for match, entry in sorted(named, key=lambda pair: int(pair[0]["attachment"] or 0)):
        name = _CANVAS_COPY_NUMBER.sub("", match["file"] or match["page"])
        late = bool(match["late"])
        if upload and (_role(name) in fresh or late != upload.late):
            yield upload
            fresh.clear()
        fresh.add(_role(name))
        earlier = upload.entries if upload and late == upload.late else {}
        kept = {other: file for other, file in earlier.items() if _role(other) != _role(name)}
        upload = Upload(
            student,
            {**kept, name: entry},
            str(entry.path),
            name=match["name"] or "",
            late=late,
            order=int(match["attachment"]) if match["attachment"] else None,
        )
    if upload:
        yield upload


def _role(name: str) -> str:
    return "Otter's export" if _OTTER_EXPORT.fullmatch(name) else name


def moodle(entries: list[Entry]) -> Layout:
    """`<Full Name>_<participant id>_assignsubmission_<kind>`, as a folder or a file's prefix."""
    owned, layout = _by_student(_MOODLE, entries)
    for student, named in owned.items():
        files: dict[str, Entry] = {}
        for match, entry in named:
            files |= {match["file"]: entry} if match["file"] else contents([entry])
        match, entry = named[0]
        layout.students[student] = [
            Upload(student, version, str(entry.path), name=match["name"])
            for version in _otter_versions(files)
        ]
    return layout
