"""The path given to `grade`, opened and handed to the LMS that recognises it."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.lms.files import (
    MAX_DEPTH,
    ZIP_ERRORS,
    Entry,
    File,
    Folder,
    by_name,
    disk_name,
    in_zip,
    inside,
    is_zip,
    on_disk,
)
from autograder.lms.names import bare_name, contents, is_work
from autograder.lms.notebook_files import is_notebook
from autograder.lms.plain.download import one_student
from autograder.lms.protocol import Download, Layout
from autograder.lms.registry import LAYOUTS, REGISTRY
from autograder.lms.uploads import Upload

MAX_DOWNLOAD_ENTRIES = 200_000
STAFFS_OWN = "It is the staff's own."

_TOP = PurePosixPath()
*_SYSTEMS, _PLAIN = REGISTRY


def read_layout(path: Path, download: Download, skip: Callable[[Path], bool]) -> Layout:
    """Whose files are whose under `path`. The entries of `download` are filled in here."""
    given = on_disk(path.resolve(), _TOP if path.is_dir() else PurePosixPath(disk_name(path)))
    if skip(path):
        raise UserError(f"{path} holds the staff's own files, not submissions. Check the path.")
    if download.layout == "one-student" and isinstance(given, Folder):
        name = disk_name(path.resolve())
        return one_student(name, [on_disk(path.resolve(), PurePosixPath(name))])
    if isinstance(given, Folder):
        entries = given.entries()
        staffs = [entry for entry in entries if skip(path / entry.path)]
        layout = _read(replace(download, entries=[e for e in entries if e not in staffs]))
        layout.strays |= dict.fromkeys(staffs, STAFFS_OWN)
        return layout
    if download.layout == "one-student" and is_zip(path.name):
        return one_student(bare_name(given), [given])
    if found := _from_lms(replace(download, entries=[given])):
        return found
    if not is_zip(path.name):
        return _single_file(path, given)
    entries = _zip_entries(path)
    while len(entries) == 1 and isinstance(entries[0], Folder):
        if found := _from_lms(replace(download, entries=entries)):
            return found
        entries = entries[0].entries()
    return _read(replace(download, entries=entries, archive=given))


def _read(download: Download) -> Layout:
    layout = _from_lms(download)
    if layout is None and download.layout and LAYOUTS[download.layout] != _PLAIN:
        raise UserError(f"No file is named as in --layout {download.layout}. Check the path.")
    layout = layout or _PLAIN.lms.read_download(download) or Layout()
    for section in layout.sections:
        inner = _read(replace(download, entries=inside(section), layout=None, archive=None))
        layout.strays |= inner.strays
        layout.notes += [f"{section.path} is read as a folder of students.", *inner.notes]
        for student, uploads in inner.students.items():
            layout.students[student] = _together(layout.students.get(student, []), uploads)
    return layout


def _from_lms(download: Download) -> Layout | None:
    """An LMS's layout, here or in the one folder that unzipping wrapped around it."""
    for each in _SYSTEMS:
        is_allowed = download.layout is None or LAYOUTS[download.layout] == each
        if is_allowed and (layout := each.lms.read_download(download)):
            return layout
    match list(filter(is_work, download.entries)):
        case [Folder() as only] if len(only.path.parts) < MAX_DEPTH:
            if layout := _from_lms(replace(download, entries=inside(only))):
                others = (each for each in download.entries if each is not only)
                layout.strays |= dict.fromkeys(others, "It is not a student's work.")
                return layout
    return None


def _together(here: list[Upload], there: list[Upload]) -> list[Upload]:
    """One student's uploads from two sections.

    Only an LMS's numbers can say which is later. Without them, the last of each become one upload.
    """
    if not here or all(upload.order for upload in (*here, *there)):
        return sorted([*here, *there], key=lambda upload: upload.order or 0)
    last = (here[-1], there[-1])
    entries = {str(entry.path): entry for upload in last for entry in upload.entries.values()}
    both = replace(there[-1], entries=entries, doubt=here[-1].doubt or there[-1].doubt)
    return [*here[:-1], *there[:-1], both]


def _zip_entries(path: Path) -> list[Entry]:
    try:
        # Left open for the files that are read later; it closes with the last of them.
        archive = zipfile.ZipFile(path)
    except ZIP_ERRORS:
        raise UserError(f"{path} is not a zip, or is cut off. Download it again.") from None
    if len(archive.infolist()) > MAX_DOWNLOAD_ENTRIES:
        raise UserError(
            f"{path} has more than the limit of {MAX_DOWNLOAD_ENTRIES:,} files. Grade it in parts."
        )
    return in_zip(archive, _TOP).entries()


def _single_file(path: Path, file: File) -> Layout:
    """One notebook. The `.py` files beside it are its own only if no other notebook is there.

    Other files there may be the staff's, such as the roster, so they are only named as left out.
    """
    if not is_work(file):
        return Layout()
    entries = contents([on_disk(path.resolve().parent, _TOP)]).values()
    beside = [each for each in entries if isinstance(each, File) and each.path != file.path]
    if not is_notebook(file) or any(map(is_notebook, beside)):
        beside = []
    files = by_name([file, *(each for each in beside if each.path.suffix == ".py")])
    withheld = tuple(each.path.name for each in beside if each.path.name not in files)
    student = bare_name(file)
    return Layout({student: [Upload(student, files, str(file.path), withheld=withheld)]})
