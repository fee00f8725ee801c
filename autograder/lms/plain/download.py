"""A file or a folder for each student, named by their id, or sections that hold several."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from autograder.errors import UserError
from autograder.lms.files import Entry, File, Folder, inside, listed
from autograder.lms.names import bare_name, contents, is_work, notebooks_in, otter_versions
from autograder.lms.plain.names import (
    is_named_as_assignment,
    is_named_as_class,
    personal_entries,
    personal_part,
)
from autograder.lms.protocol import Download, Layout
from autograder.lms.uploads import Upload
from autograder.text import text

_Kind = Literal["student", "section", "unclear"]

_CHOICE = "Give --roster, or say which with --layout"


def read_download(download: Download) -> Layout:
    if download.archive and _is_one_students_zip(download, download.archive):
        return one_student(bare_name(download.archive), [download.archive])
    layout, assignment, work, classes = Layout(), download.assignment, [], []
    for entry in download.entries:
        if not (bare_name(entry) and is_work(entry)):
            layout.strays[entry] = "It is not a student's work."
        elif download.layout is None and is_named_as_class(entry, assignment):
            classes.append(entry)
        else:
            work.append(entry)
    if not work and [*map(type, classes)] == [Folder]:
        return replace(layout, sections=classes)
    for entry in classes:
        layout.strays[entry] = f"{entry.path} is named as a class: grade it by its own path."
    _add_work(download, work, layout)
    return layout


def one_student(student: str, entries: list[Entry]) -> Layout:
    source = str(entries[0].path)
    versions = otter_versions(contents(entries))
    return Layout({student: [Upload(student, files, source) for files in versions]})


def _add_work(download: Download, work: list[Entry], layout: Layout) -> None:
    """Add each entry as a student's or as a section. One that may be either is not graded."""
    files = notebooks_in(each for each in work if isinstance(each, File))
    has_loose_files = any(personal_part(each, download.assignment) for each in files)
    owned: dict[str, list[Entry]] = {}
    unclear, assumed = [], list[Entry]()
    for entry in work:
        student = bare_name(entry)
        is_known = download.layout == "students" or download.roster.find(student)
        names = {} if is_known else personal_entries(entry, download.assignment)
        kind = _kind(download, entry, names, has_loose_files) if names else "student"
        if kind == "section" or (kind == "unclear" and len(work) == 1):  # alone, it is the class
            layout.sections.append(entry)
            continue
        owned.setdefault(student, []).append(entry)
        if kind == "unclear":
            unclear.append((entry, names))
        elif isinstance(entry, Folder) and not download.layout:
            assumed += names
    for student, entries in owned.items():
        layout.students |= one_student(student, entries).students
    for entry, names in unclear:
        doubt = text(
            "{folder} may be one student's, or hold a student for each of: {files}.",
            folder=entry.path,
            files=listed(each.path for each in names),
        )
        uploads = layout.students[bare_name(entry)]
        uploads[:] = [replace(uploads[-1], doubt=doubt)]
    if unclear:
        folders = listed(entry.path for entry, _ in unclear)
        question = f"One student, or several: {folders}? {_CHOICE} students|sections."
        if all(uploads[-1].doubt for uploads in layout.students.values()):
            raise UserError(question)
        layout.notes.append(f"{question} Remove one that is no student with `kernelgrade drop`.")
    if assumed:
        layout.notes.append(
            "These are taken as the work of the student whom their folder names: "
            f"{listed(each.path for each in assumed)}. "
            "If the folders hold students, give --layout sections."
        )


def _kind(
    download: Download, entry: Entry, names: Mapping[Entry, str], has_loose_files: bool
) -> _Kind:
    """What a folder or zip is, given the `names` in it that may be other students'."""
    ids = [bare_name(each) for each in names]
    if any(map(download.roster.find, ids)):
        return "section"
    notebooks = notebooks_in(each for each in inside(entry) if isinstance(each, File))
    has_ours = any(is_named_as_assignment(each, download.assignment) for each in notebooks)
    has_several, is_folder = len(set(names.values())) > 1, isinstance(entry, Folder)
    if download.layout == "sections":
        return "section" if has_several or (is_folder and not has_ours) else "student"
    # Where classmates' loose files are named by their ids, the one file in `late/` may be too.
    has_named_file = any(personal_part(each, download.assignment) for each in notebooks_in(names))
    may_be_section = has_several or (is_folder and has_loose_files and has_named_file)
    if has_ours or not may_be_section or bare_name(entry) in download.graded:
        return "student"
    return "section" if any(each in download.graded for each in ids) else "unclear"


def _is_one_students_zip(download: Download, archive: Entry) -> bool:
    """Whether the zip has one notebook, or nothing in it may name a student."""
    if download.layout:
        return False
    if len(notebooks_in(download.entries)) == 1:
        return True
    work, assignment = list(filter(is_work, download.entries)), download.assignment
    with_notebooks = [each for each in work if notebooks_in([each])]
    named = [each for each in with_notebooks or work if personal_part(each, assignment)]
    if not named:
        return bool(work)
    has_ours = any(is_named_as_assignment(each, assignment) for each in work)
    if len(named) > 1 or not has_ours or download.roster.find(bare_name(named[0])):
        return False
    if download.roster.find(bare_name(archive)):
        return True
    raise UserError(
        f"Is {archive.path} one student's, or is {named[0].path} in it a student? "
        f"{_CHOICE} one-student|students."
    )
