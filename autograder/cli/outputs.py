"""`kernelgrade release`, `show`, `drop`, `export` and `term`."""

import sys
from pathlib import Path

from autograder.cli.assignments import load_for_course
from autograder.cli.terminal import say, warn
from autograder.errors import UserError
from autograder.feedback.exports import Export, export
from autograder.feedback.term import term
from autograder.gradebook import Course, listing
from autograder.gradebook.origins import assignment_name
from autograder.grading.grader import require_isolation


def run_release(assignment: str, folder: Path, lang: str, output: Path) -> None:
    from autograder.release.build import release

    loaded = load_for_course(assignment, folder)
    with Course.open(folder) as course:
        warn(f"Building {loaded.name} with Otter…")
        notebooks, bundle, autograder = release(loaded, course, lang, output)
    say(f"For students:  {bundle} (unpacked in {notebooks})")
    say(f"For Otter or Gradescope, and never for students:  {autograder}")


def run_show(
    assignment: str, student: str, folder: Path, question: str | None, allow_unsandboxed: bool
) -> None:
    from autograder.feedback.replay import replay

    require_isolation(allow_unsandboxed)
    with Course.open(folder, create=False) as course:
        loaded = load_for_course(assignment, folder)
        for line in replay(course, loaded, student, question, allow_unsandboxed):
            say(line)


def run_drop(assignment: str, students: list[str], folder: Path, with_marks: bool) -> None:
    name = assignment_name(assignment)
    with Course.open(folder, create=False) as course:
        ids = sorted({course.gradebook.grade(name, student).student.id for student in students})
        course.students.drop(name, ids, with_marks)
    say(f"Dropped from {name}: {listing(ids)}. Grading their files again brings them back.")


def run_export(
    assignment: str,
    folder: Path,
    form: str,
    sheet: Path | None,
    column: str | None,
    lang: str,
    allow_unmarked: bool,
    output: Path | None,
) -> None:
    with Course.open(folder, create=False) as course:
        name = assignment_name(assignment)
        exported = export(
            course, name, form, sheet=sheet, column=column, lang=lang, allow_unmarked=allow_unmarked
        )
    _write(exported, output)


def run_term(folder: Path, form: str, output: Path | None) -> None:
    with Course.open(folder, create=False) as course:
        course.freeze()
        exported = term(course, form)
    _write(exported, output)


def _write(exported: Export, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(exported.text.encode())
    else:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_bytes(exported.text.encode())
        except OSError as error:
            raise UserError(f"Cannot write {output}: {error.strerror}. Check -o.") from error
    for note in exported.notes:
        warn(note)
