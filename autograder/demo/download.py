"""The demo's class, as Canvas gives one: a zip of submissions and a gradebook sheet."""

import csv
import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.loading import load_assignment
from autograder.authoring.shipped import shipped_folders
from autograder.demo.students import Students
from autograder.errors import UserError
from autograder.gradebook import Course
from autograder.gradebook.folder import SETTINGS

ASSIGNMENT = "hw1"
_SIZE = 24
_FIRST_ID = 1000


def write_download(folder: Path) -> tuple[Path, Path]:
    """Make the course folder, and return the paths of the zip and the sheet in it."""
    download, sheet = folder / "canvas" / "submissions.zip", folder / "canvas" / "gradebook.csv"
    with Course.open(folder) as course:
        if course.assignments.names() and not download.exists():
            raise UserError(f"{folder} holds real grades. Give the demo another --course.")
    assignment = load_assignment(shipped_folders()[ASSIGNMENT])
    # One answer loops for ever, and the demo waits until it is stopped.
    settings = (folder / SETTINGS).read_text(encoding="utf-8")
    shorter = settings.replace("# [limits]\n# seconds = 5", "[limits]\nseconds = 2")
    (folder / SETTINGS).write_text(shorter, encoding="utf-8")
    download.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(_notebooks(Students(assignment)), start=1):
            name = f"student{number:02}_{_FIRST_ID + number}_{5000 + number}_{ASSIGNMENT}.ipynb"
            archive.writestr(name, content)
    maximum = sum(question.points for question in assignment.questions)
    with sheet.open("w", newline="", encoding="utf-8") as stream:
        rows = csv.writer(stream)
        rows.writerow(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1 (101)"])
        rows.writerow(["    Points Possible", "", "", "", "", maximum])
        for number in range(1, _SIZE + 2):  # the last one hands nothing in
            login = f"student-{number:02}"
            rows.writerow([login, _FIRST_ID + number, f"S{number:03}", login, "Kernels", ""])
    return download, sheet


def _notebooks(students: Students) -> Iterator[bytes]:
    rng = random.Random(7)
    accidents: list[dict[str, str]] = students.samples["accidents"]
    ordinary = _SIZE - len(accidents) - 5  # less the two perfect notebooks and the last three
    for share_wrong in (0.0, 0.0, *[0.3] * ordinary):
        yield students.notebook(students.answers(rng, share_wrong))
    for accident in accidents:
        yield students.notebook(students.answers(rng, 0.1) | accident)
    unfinished = dict(list(students.answers(rng, 0.2).items())[:4])
    yield students.notebook(unfinished)
    yield students.notebook({})
    yield students.notebook(students.answers(rng, 0))[:5000]  # an upload that was cut off
