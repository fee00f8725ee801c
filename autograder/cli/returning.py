"""`kernelgrade feedback --format`."""

from pathlib import Path

from autograder.cli.terminal import say, track, warn
from autograder.errors import UserError
from autograder.feedback.exports import require_final
from autograder.feedback.returning import FeedbackZip
from autograder.gradebook import Course
from autograder.gradebook.origins import assignment_name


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
