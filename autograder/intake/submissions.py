"""A class's download, or one student's folder, read into attempts."""

import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.intake.files import (
    ZIP_FAULTS,
    Entry,
    File,
    Folder,
    Unreadable,
    by_name,
    disk_name,
    in_zip,
    is_zip,
    on_disk,
)
from autograder.intake.gradescope import gradescope
from autograder.intake.layouts import Layout, canvas, contents, moodle, plain, student_id
from autograder.intake.notebooks import is_notebook
from autograder.intake.relevance import Questions
from autograder.intake.uploads import Upload
from autograder.intake.values import Attempt

MAX_DOWNLOAD_ENTRIES = 200_000

_TOP = PurePosixPath()


class Submissions:
    """Yields a list for each student: their attempts, oldest first. The last one counts.

    A student's files are read when their turn comes, so a class is never in memory at once.
    """

    def __init__(self, layout: Layout, questions: Questions) -> None:
        self._students = layout.students
        self._questions = questions
        self.strays = tuple(str(entry.path) for entry in layout.strays)
        """The files and folders that belong to no student."""

    def __len__(self) -> int:
        return len(self._students)

    def __iter__(self) -> Iterator[list[Attempt]]:
        names = Counter(uploads[-1].name.casefold() for uploads in self._students.values())
        for _, uploads in sorted(self._students.items()):
            name = uploads[-1].name.casefold()
            shared = bool(name) and names[name] > 1
            yield [replace(upload.read(self._questions), has_namesake=shared) for upload in uploads]


def read_submissions(
    path: Path,
    question_ids: Collection[str],
    other_assignments: Mapping[str, Collection[str]] | None = None,
) -> Submissions:
    """The students in a folder, a zip or an LMS's download, or the one whose file this is."""
    try:
        layout = _layout(path)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except Unreadable as fault:
        raise UserError(f"Cannot read {path}: {fault.message}") from None
    if not layout.students:
        raise UserError(f"{path} has no submissions. Give a folder or a zip of notebooks.")
    return Submissions(layout, Questions(question_ids, other_assignments or {}))


def read_upload(
    folder: Path,
    question_ids: Collection[str],
    student: str,
    other_assignments: Mapping[str, Collection[str]] | None = None,
) -> Attempt:
    """The attempt in a folder that holds all the files of one student."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Check the path.")
    upload = Upload(student, contents([on_disk(folder.resolve(), _TOP)]), disk_name(folder))
    return upload.read(Questions(question_ids, other_assignments or {}))


def _layout(path: Path) -> Layout:
    given = on_disk(path.resolve(), _TOP if path.is_dir() else PurePosixPath(disk_name(path)))
    if isinstance(given, Folder):
        entries = given.entries()
        return _from_lms(entries) or plain(entries)
    if is_zip(path.name):
        return _from_lms([given]) or _zip_layout(path, given)
    return _from_lms([given]) or _single_file(path, given)


def _from_lms(entries: list[Entry]) -> Layout | None:
    """An LMS's layout, here or in the folder that unzipping wrapped around it."""
    for lms in (gradescope, moodle, canvas):
        if (layout := lms(entries)).students:
            return layout
    inner = _unwrapped(entries)
    return _from_lms(inner) if inner else None


def _unwrapped(entries: list[Entry]) -> list[Entry] | None:
    match entries:
        case [Folder() as only]:
            return only.entries()
    return None


def _zip_layout(path: Path, file: File) -> Layout:
    try:
        # Left open for the files that are read later; it closes with the last of them.
        archive = zipfile.ZipFile(path)
    except ZIP_FAULTS:
        raise UserError(f"{path} is not a zip, or is cut off. Download it again.") from None
    if len(archive.infolist()) > MAX_DOWNLOAD_ENTRIES:
        raise UserError(
            f"{path} has more than the limit of {MAX_DOWNLOAD_ENTRIES:,} files. Grade it in parts."
        )
    entries = in_zip(archive, _TOP).entries()
    if layout := _from_lms(entries):
        return layout
    work = [each for each in _walk(entries) if is_zip(each.path.name) or is_notebook(each)]
    if len(work) == 1:
        return plain([file])
    while inner := _unwrapped(entries):
        entries = inner
    return plain(entries)


def _walk(entries: list[Entry]) -> Iterator[File]:
    for entry in entries:
        yield from _walk(entry.entries()) if isinstance(entry, Folder) else [entry]


def _single_file(path: Path, file: File) -> Layout:
    """One notebook. The `.py` files beside it are its own only if no other notebook is there."""
    files: list[Entry] = [file]
    beside = list(contents([on_disk(path.resolve().parent, _TOP)]).values())
    notebooks = [each for each in beside if isinstance(each, File) and is_notebook(each)]
    if [each.path for each in notebooks] == [file.path]:
        files += [each for each in beside if each.path.suffix == ".py"]
    student = student_id(file)
    return Layout({student: [Upload(student, by_name(files), str(file.path))]})
