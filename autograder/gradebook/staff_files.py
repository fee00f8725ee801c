"""Finding an assignment's submissions, among files that may be kernelgrade's own."""

import re
from datetime import tzinfo
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.master import given_cells
from autograder.authoring.shipped import shipped_folders
from autograder.gradebook.folder import GRADEBOOK, SECRET, Course
from autograder.lms import Roster
from autograder.lms.files import ENVIRONMENT_FILE, ENVIRONMENT_FOLDERS
from autograder.lms.submissions import Submissions, read_submissions

_RELEASED = re.compile(r"(.+)-(student|student\.zip|autograder\.zip)")
_ENVIRONMENT = {*ENVIRONMENT_FOLDERS, ENVIRONMENT_FILE, "cachedir.tag"}


def find_submissions(
    download: Path,
    assignment: Assignment,
    course: Path,
    roster: Roster | None = None,
    layout: str | None = None,
    zone: tzinfo | None = None,
) -> Submissions:
    """The submissions in a download. Without a `roster`, the course's own tells whose they are."""
    graded: set[str] = set()
    if (course / GRADEBOOK).exists():
        with Course.open(course) as opened:
            roster = roster or opened.students.roster(assignment.name)
            graded = opened.students.with_readable_work(assignment.name)
    places = {place.resolve() for place in (course, assignment.folder)}
    # Notebooks may lie in the course folder itself.
    is_course = download.resolve() == course.resolve()
    return read_submissions(
        download,
        assignment.question_ids,
        other_assignments(assignment),
        assignment=assignment.name,
        given=assignment.given,
        roster=roster,
        graded=graded,
        layout=layout,
        zone=zone,
        skip=lambda path: not (is_course and path == download) and _is_staffs(places, path),
    )


def other_assignments(assignment: Assignment) -> dict[str, list[str]]:
    """The code questions of each other shipped assignment, to recognise one sent by mistake."""
    prompts = {cell.source for cell in assignment.given["en"] if cell.role == "prompt"}
    others = {}
    for name, folder in shipped_folders().items():
        cells = given_cells(folder / f"{name}.ipynb")
        is_its_original = any(cell.source in prompts for cell in cells)
        if name != assignment.name and not is_its_original:
            answers = (cell for cell in cells if cell.role == "answer" and cell.kind == "code")
            others[name] = {cell.question for cell in answers if cell.question}
    return {name: sorted(ids) for name, ids in others.items() if ids - {*assignment.question_ids}}


def _is_staffs(places: set[Path], path: Path, depth: int = 3) -> bool:
    """Whether it is, or only holds, `places`, courses, releases, feedback or environments."""
    try:
        if released := _RELEASED.fullmatch(path.name):
            # Students have the bundle too, but never the autograder.
            return path.with_name(f"{released[1]}-autograder.zip").exists()
        if not depth or path.is_symlink():
            return False
        names = {each.name for each in path.iterdir() if not each.name.startswith(".")}
    except OSError:
        return False
    return (
        {GRADEBOOK, SECRET} <= names
        or names == {"report.html", "students"}
        or (ENVIRONMENT_FILE in names and _ENVIRONMENT.issuperset(map(str.lower, names)))
        or path.resolve() in places
        or (bool(names) and all(_is_staffs(places, path / name, depth - 1) for name in names))
    )
