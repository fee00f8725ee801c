"""Releasing an assignment: a bundle for the students, and a zip for Otter or Gradescope."""

import logging
import shutil
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.handouts import FILES
from autograder.authoring.master import untranslated
from autograder.authoring.public_checks import rejected_references
from autograder.errors import UserError
from autograder.gradebook import Course
from autograder.release.autograder_zip import autograder_files
from autograder.release.student_bundle import student_files
from autograder.release.template import write_files
from autograder.release.versions import record_release
from autograder.release.wheel import write_zip

log = logging.getLogger(__name__)


def release(assignment: Assignment, course: Course, lang: str, output: Path) -> list[Path]:
    """Write the students' folder, a zip of it and the autograder zip, and return those paths."""
    if missing := untranslated(assignment.master, lang):
        log.warning(
            "These stay in English, as %s has no translation for them:\n  %s",
            assignment.folder / lang,
            "\n  ".join(missing),
        )
    for mention in assignment.mentions_of_dropped():
        log.warning("%s", mention)
    stem = assignment.name if lang == "en" else f"{assignment.name}-{lang}"
    folder, bundle, autograder = (
        output / f"{stem}-{ending}" for ending in ("student", "student.zip", "autograder.zip")
    )
    files = student_files(assignment, lang)
    if rejected := rejected_references(assignment):
        raise UserError(
            f"Nothing was released. Correct the check in {assignment.master.name}, or the solution:"
            + "".join(f"\n  {name}: {failure}" for name, failure in rejected.items())
        )
    for_staff = autograder_files(assignment, course, lang)
    try:
        shutil.rmtree(folder / FILES, ignore_errors=True)  # it may hold a file since withdrawn
        write_files(files, folder)
        write_zip({f"{assignment.name}/{name}": files[name] for name in files}, bundle)
        # This zip holds the solutions and the course secret: make it private before writing.
        autograder.unlink(missing_ok=True)
        autograder.touch(mode=0o600)
        write_zip(for_staff, autograder)
        record_release(course.folder, assignment.name, assignment.bundle.requirements)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}. Check -o.") from error
    return [folder, bundle, autograder]
