"""What the path given to `grade` holds: a class, a folder around one, or one student's work."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from autograder.errors import Unreadable, UserError
from autograder.lms.files import (
    MAX_DEPTH,
    ZIP_FAULTS,
    Entry,
    File,
    Folder,
    Unpacked,
    by_name,
    disk_name,
    in_zip,
    is_zip,
    on_disk,
)
from autograder.lms.gradescope import gradescope
from autograder.lms.layouts import Layout, canvas, contents, is_work, moodle, plain, student_id
from autograder.lms.notebook_files import is_notebook
from autograder.lms.relevance import Questions
from autograder.lms.search import Search
from autograder.lms.uploads import Upload

MAX_DOWNLOAD_ENTRIES = 200_000

_TOP = PurePosixPath()
_NAMED_AS_CLASS = re.compile(r"[\W_]*submissions[\W_\d]*")
_NAMES_NOBODY = re.compile(r"^Untitled|^未命名|_\d{4}_\d\d_\d\dT")  # by Jupyter, or by Otter
_MOST_NOTEBOOKS_OF_A_STUDENT = 3


@dataclass(frozen=True)
class Download:
    path: Path
    questions: Questions
    assignment: str
    skip: Callable[[Path], bool]

    def layout(self) -> Layout:
        path = self.path
        given = on_disk(path.resolve(), _TOP if path.is_dir() else PurePosixPath(disk_name(path)))
        if self.skip(path):
            raise UserError(f"{path} holds the staff's own files, not submissions. Check the path.")
        if isinstance(given, Folder):
            return self._folder(given)
        if layout := _from_lms([given]):
            return layout
        return self._zip(path, given) if is_zip(path.name) else _single_file(path, given)

    def _folder(self, folder: Folder) -> Layout:
        entries, skipped = _split(folder.entries(), lambda each: self.skip(self.path / each.path))
        layout = _from_lms(entries) or self._plain(entries)
        layout.strays += skipped
        return layout

    def _plain(self, entries: list[Entry]) -> Layout:
        """A class's folder or zip is no student. If that folder is all there is, it is opened."""
        others, classes = _split(entries, self._is_named_as_class)
        layout = plain(others)
        if len(layout.students) == 1 and not classes:
            others, classes = _split(others, self._holds_class)
            layout = plain(others)
        match classes:
            case [Folder() as only] if not layout.students:
                return self._folder(only)
        layout.strays += classes
        return layout

    def _is_named_as_class(self, entry: Entry) -> bool:
        name = student_id(entry).casefold().removeprefix(self.assignment.casefold())
        holds_files = isinstance(entry, Folder) or is_zip(entry.path.name)
        return holds_files and bool(_NAMED_AS_CLASS.fullmatch(name))

    def _holds_class(self, entry: Entry) -> bool:
        """It has an LMS's names, or more notebooks than one student has and none named as ours."""
        if not isinstance(entry, Folder):
            return False
        with suppress(Unreadable):
            inside = entry.entries()
            if layout := _from_lms(inside):
                return len(layout.students) > 1
            owners = {student_id(each) for each in inside if any(_notebooks_and_zips([each]))}
            many = (
                sum(not _NAMES_NOBODY.search(owner) for owner in owners)
                > _MOST_NOTEBOOKS_OF_A_STUDENT
            )
            return many and not any(map(self._is_named_as_ours, owners))
        return False

    def _zip(self, path: Path, file: File) -> Layout:
        entries = _zip_entries(path)
        if layout := _from_lms(entries):
            return layout
        while inner := _unwrapped(entries):
            entries = inner
        return plain([file]) if self._is_one_students(entries) else self._plain(entries)

    def _is_one_students(self, entries: list[Entry]) -> bool:
        """It has one notebook, or all that could be graded in it has the assignment's own name."""
        if len(list(islice(_notebooks_and_zips(entries), 2))) == 1:
            return True
        ours = {each.path for each in entries if self._is_named_as_ours(student_id(each))}
        if not ours:
            return False
        with suppress(Unreadable):
            found = Search(Unpacked(by_name(entries)), self.questions).plausible()
            if found:
                return all(each.file.path in ours and each.answered for each in found)
        return len(ours) == len(entries)

    def _is_named_as_ours(self, name: str) -> bool:
        """`hw1`, `HW1 (2)` or `hw1-Copy1`, but not `hw1_s001`, which names a student."""
        pattern = rf"{re.escape(self.assignment)}( ?\(\d+\)|[ -]+copy ?\d*)?"
        return bool(re.fullmatch(pattern, name, re.IGNORECASE))


def _split(entries: list[Entry], test: Callable[[Entry], bool]) -> tuple[list[Entry], list[Entry]]:
    """Those that fail the test, and those that pass it."""
    parts: tuple[list[Entry], list[Entry]] = ([], [])
    for entry in entries:
        parts[test(entry)].append(entry)
    return parts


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


def _zip_entries(path: Path) -> list[Entry]:
    try:
        # Left open for the files that are read later; it closes with the last of them.
        archive = zipfile.ZipFile(path)
    except ZIP_FAULTS:
        raise UserError(f"{path} is not a zip, or is cut off. Download it again.") from None
    if len(archive.infolist()) > MAX_DOWNLOAD_ENTRIES:
        raise UserError(
            f"{path} has more than the limit of {MAX_DOWNLOAD_ENTRIES:,} files. Grade it in parts."
        )
    return in_zip(archive, _TOP).entries()


def _notebooks_and_zips(entries: list[Entry]) -> Iterator[File]:
    for entry in entries:
        if isinstance(entry, Folder):
            if len(entry.path.parts) <= MAX_DEPTH:
                yield from _notebooks_and_zips(entry.entries())
        elif is_zip(entry.path.name) or is_notebook(entry):
            yield entry


def _single_file(path: Path, file: File) -> Layout:
    """One notebook. The `.py` files beside it are its own only if no other notebook is there."""
    if not is_work(file):
        return Layout()
    files: list[Entry] = [file]
    beside = list(contents([on_disk(path.resolve().parent, _TOP)]).values())
    notebooks = [each for each in beside if isinstance(each, File) and is_notebook(each)]
    if [each.path for each in notebooks] == [file.path]:
        files += [each for each in beside if each.path.suffix == ".py"]
    student = student_id(file)
    return Layout({student: [Upload(student, by_name(files), str(file.path))]})
