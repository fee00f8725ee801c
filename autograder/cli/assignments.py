"""The ASSIGNMENT argument of the commands that take a course."""

from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.loading import load_assignment
from autograder.cli.terminal import warn
from autograder.gradebook.origins import assignment_folder


def load_for_course(name_or_folder: str, course: Path) -> Assignment:
    folder, notice = assignment_folder(name_or_folder, course)
    if notice:
        warn(notice)
    return load_assignment(folder)
