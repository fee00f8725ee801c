"""`kernelgrade feedback`."""

from pathlib import Path

from autograder.cli.terminal import say, track, warn
from autograder.errors import UserError
from autograder.feedback.exports import require_final
from autograder.feedback.pages import write_feedback
from autograder.feedback.report import write_report
from autograder.feedback.returning import FeedbackZip
from autograder.gradebook import Course
from autograder.gradebook.origins import assignment_name


def run_feedback(assignment: str, folder: Path, lang: str, output: Path | None) -> None:
    name = assignment_name(assignment)
    output = output or folder / "feedback" / name
    with Course.open(folder, create=False) as course:
        total = len(course.gradebook.students(name))
        pages = list(track(write_feedback(course, name, output, lang), "Writing", total))
        say(f"Class report, for staff:  {write_report(course, name, output)}")
    if pages:
        say(f"A page for each student:  {pages[0].parent}")


def run_feedback_zip(
    assignment: str,
    folder: Path,
    lms: str,
    lang: str,
    output: Path | None,
    allow_unmarked: bool,
    by_group: bool,
) -> None:
    name = assignment_name(assignment)
    output = output or folder / "feedback" / f"{name}-{lms}.zip"
    if output.is_dir():
        raise UserError(f"{output} is a folder. With --format, -o is the zip to write.")
    with Course.open(folder, create=False) as course:
        course.freeze()
        unfinished = require_final(course, name, allow_unmarked)
        feedback = FeedbackZip(course, name, lms, lang, by_group)
        contents = feedback.contents
        count = sum(1 for _ in track(feedback.write(output), "Writing", len(contents.parcels)))
        notes = [*course.gradebook.warnings(name), *unfinished, *contents.notes]
    say(f"{count} file(s) of feedback, to upload to {lms.capitalize()}:  {output}")
    for reason, students in contents.left_out.items():
        warn(f"No feedback, as {reason}: {', '.join(students)}.")
    for note in notes:
        warn(note)
