"""A file or a folder for each student, named by their id.

A folder may also be a section that holds several students. The names in it tell the two apart:
`hw1.ipynb` and `Untitled.ipynb` name nobody, and any other name may be a student's.
"""

import re
from dataclasses import replace
from typing import Literal

from autograder.errors import UserError
from autograder.lms.files import Entry, File, Folder, inside, is_zip
from autograder.lms.names import (
    bare_name,
    contents,
    is_work,
    notebooks_in,
    otter_versions,
)
from autograder.lms.protocol import Download, Layout
from autograder.lms.search import listed
from autograder.lms.tables import squashed
from autograder.lms.uploads import Upload
from autograder.text import text

_Reading = Literal["student", "section", "either"]

# `student` is in the name of the bundle that students get, but `student-01` is an id.
_WORDS_FOR_WORK = (
    r"untitled|未命名|scratch|draft|template|blank|copy|backup|old|new|final|version|v|my|mine|of|"
    r"solutions?|answers?|notebooks?|work|homework|hw|assignment|submission|main|src|code|"
    r"student(?![\W_]*\d)"
)
_COPY_OR_TIME = re.compile(r"\(\d+\)|_\d{4}_\d\d_\d\dT[\d_]+$")  # by a browser, or by Otter
_CHOICE = "Give --roster, or say which with --layout"


def read_download(download: Download) -> Layout:
    if download.archive and _is_one_students_zip(download, download.archive):
        return one_student(bare_name(download.archive), [download.archive])
    layout = Layout()
    owned: dict[str, list[Entry]] = {}
    for entry in download.entries:
        if not bare_name(entry) or (isinstance(entry, File) and not is_work(entry)):
            layout.strays[entry] = "It is not a student's work."
        elif download.layout is None and _is_named_as_class(download, entry):
            layout.strays[entry] = f"{entry.path} is named as a class: grade it by its own path."
        else:
            owned.setdefault(bare_name(entry), []).append(entry)
    classes = [entry for entry in layout.strays if _is_named_as_class(download, entry)]
    if not owned and len(classes) == 1 and isinstance(classes[0], Folder):
        del layout.strays[classes[0]]
        layout.sections = classes
    _add_students(download, owned, layout)
    return layout


def one_student(student: str, entries: list[Entry]) -> Layout:
    source = str(entries[0].path)
    versions = otter_versions(contents(entries))
    return Layout({student: [Upload(student, files, source) for files in versions]})


def _add_students(download: Download, owned: dict[str, list[Entry]], layout: Layout) -> None:
    among_files = any(
        isinstance(entry, File) and notebooks_in([entry]) and _personal_part(download, entry)
        for entry in download.entries
    )
    in_doubt, by_folder = [], []
    for student, own in owned.items():
        named = {entry: _named_inside(download, entry) for entry in own}
        readings = {each: _reading(download, each, named[each], among_files) for each in own}
        if len(download.entries) - len(layout.strays) == 1 and readings[own[0]] == "either":
            readings[own[0]] = "section"  # a folder that is all there is holds the class
        layout.sections += [entry for entry in own if readings[entry] == "section"]
        own = [entry for entry in own if readings[entry] != "section"]
        if not own:
            continue
        layout.students |= one_student(student, own).students
        paths = [each.path for entry in own for each in named[entry]]
        if "either" in readings.values():
            in_doubt.append(own[0].path)
            doubt = text(
                "{folder} may be one student's, or hold a student for each of: {files}.",
                folder=own[0].path,
                files=listed(paths),
            )
            layout.students[student] = [replace(layout.students[student][-1], doubt=doubt)]
        elif isinstance(own[0], Folder) and not (download.layout or download.roster.find(student)):
            by_folder += paths
    question = f"One student, or several: {listed(in_doubt)}? {_CHOICE} students|sections."
    if in_doubt and len(in_doubt) == len(layout.students):
        raise UserError(question)
    if in_doubt:
        layout.notes.append(f"{question} Remove one that is no student with `kernelgrade drop`.")
    if by_folder:
        layout.notes.append(
            f"These are taken as the work of the student whom their folder names: "
            f"{listed(by_folder)}. If the folders hold students, give --layout sections."
        )


def _reading(download: Download, entry: Entry, named: list[Entry], among_files: bool) -> _Reading:
    """Whether a folder or zip is one student's. `named` is what in it may name a student."""
    if not named or download.layout == "students" or download.roster.find(bare_name(entry)):
        return "student"
    if any(download.roster.find(bare_name(each)) for each in named):
        return "section"
    several = len({_personal_part(download, each, bare_name(entry)) for each in named}) > 1
    if several and download.layout == "sections":
        return "section"
    files = [each for each in inside(entry) if isinstance(each, File)]
    has_ours = any(_is_assignments_name(download, each) for each in notebooks_in(files))
    if has_ours or (isinstance(entry, File) and not several):
        return "student"
    if download.layout == "sections":
        return "section"
    if bare_name(entry) in download.graded:
        return "student"
    # Where classmates' files have their ids for names, so may the one file in `late/`.
    if several or (among_files and any(_personal_part(download, f) for f in notebooks_in(named))):
        return "section" if any(bare_name(each) in download.graded for each in named) else "either"
    return "student"


def _is_one_students_zip(download: Download, archive: Entry) -> bool:
    """Whether the zip has one notebook, or nothing in it may name a student."""
    if download.layout:
        return False
    entries = download.entries
    if len(notebooks_in(entries)) == 1:
        return True
    work = [each for each in entries if isinstance(each, Folder) or is_work(each)]
    named = [each for each in _with_notebooks(work) if _personal_part(download, each)]
    if not named:
        return bool(work)
    if (
        len(named) == 1
        and any(_is_assignments_name(download, each) for each in work)
        and not download.roster.find(bare_name(named[0]))
    ):
        if download.roster.find(bare_name(archive)):
            return True
        raise UserError(
            f"Is {archive.path} one student's, or is {named[0].path} in it a student? "
            f"{_CHOICE} one-student|students."
        )
    return False


def _with_notebooks(entries: list[Entry]) -> list[Entry]:
    """Those that are or hold notebooks; all of them if there are none."""
    return [entry for entry in entries if notebooks_in([entry])] or entries


def _named_inside(download: Download, entry: Entry) -> list[Entry]:
    """The notebooks, and folders of notebooks, in a folder or zip that may name another student."""
    entries = inside(entry)
    while len(entries) == 1 and isinstance(entries[0], Folder):
        if _personal_part(download, entries[0], bare_name(entry)):
            break
        entries = inside(entries[0])
    return [
        each
        for each in entries
        if _personal_part(download, each, bare_name(entry)) and notebooks_in([each])
    ]


def _personal_part(download: Download, entry: Entry, owner: str = "") -> str:
    """What is left of a name without the assignment's, its folder's and the words for work.

    It is empty for `HW1 (2)` or `my_solution`, and `s1` for `s1_hw1_final`.
    """
    known = [re.escape(name) for name in (download.assignment, owner) if name]
    word = "|".join([*known, rf"({_WORDS_FOR_WORK})(\d\d?|[ _-]\d)?"])
    name = _COPY_OR_TIME.sub("", bare_name(entry))
    return squashed(re.sub(rf"(?<![^\W_])({word})(?![^\W_])", "", name, flags=re.IGNORECASE))


def _is_assignments_name(download: Download, entry: Entry) -> bool:
    """`hw1`, `HW1 (2)` or `hw1-Copy1`."""
    pattern = rf"{re.escape(download.assignment)}( ?\(\d+\)|[ -]+copy ?\d*)?"
    return bool(re.fullmatch(pattern, bare_name(entry), re.IGNORECASE))


def _is_named_as_class(download: Download, entry: Entry) -> bool:
    """A folder or zip such as `submissions` or `hw1_submissions (2).zip`."""
    name = bare_name(entry).casefold().removeprefix(download.assignment.casefold())
    holds_files = isinstance(entry, Folder) or is_zip(entry.path.name)
    return holds_files and bool(re.fullmatch(r"[\W_]*submissions[\W_\d]*", name))
