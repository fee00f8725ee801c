"""`kernelgrade demo`."""

import io
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

from autograder.authoring.shipped import shipped_folders
from autograder.cli.feedback import run_feedback
from autograder.cli.grade import run_grade
from autograder.cli.terminal import command_line, say
from autograder.demo.download import ASSIGNMENT, write_download
from autograder.feedback.exports import export
from autograder.feedback.pages import page_paths
from autograder.gradebook import Course, StudentGrade

_MISTAKES_SHOWN = 3


def run_demo(folder: Path) -> None:
    start = time.perf_counter()
    download, sheet = write_download(folder)
    pages, upload = folder / "feedback" / ASSIGNMENT, sheet.with_name("upload.csv")
    say(f"Grading a made-up class, as Canvas would give it: {download}")
    with redirect_stdout(io.StringIO()):  # progress and warnings still show, on standard error
        # The notebooks are our own, so they may run where there is no sandbox.
        assignment = str(shipped_folders()[ASSIGNMENT])
        run_grade(assignment, download, folder, sheet, allow_unsandboxed=True)
        run_feedback(ASSIGNMENT, folder, "en", pages)
    with Course.open(folder) as course:
        grades = list(course.gradebook.grades(ASSIGNMENT))
        filled = export(course, ASSIGNMENT, "canvas", sheet=sheet, allow_unmarked=True)
    upload.write_bytes(filled.text.encode())

    statuses = Counter(grade.status for grade in grades).most_common()
    counts = ", ".join(f"{count} {status}" for status, count in statuses)
    say(f"\n{len(grades)} students in {time.perf_counter() - start:.0f} s: {counts}.")
    say(f"{sum(len(g.pending) for g in grades if g.status == 'graded')} answers wait for a TA.")
    say(f"The grades so far, ready for Canvas: {upload}\n\nThe commonest mistakes:")
    mistakes = _mistakes(grades)
    for question, reason, students in mistakes[:_MISTAKES_SHOWN]:
        say(f"  {len(students)} in {question}: {reason}")
    example = next((students[0] for *_, students in mistakes), grades[0].student.id)
    page = page_paths([grade.student.id for grade in grades])[example]
    say("\nThree things to open:")
    say(f"  1. A student's feedback  {pages / page}")
    say(f"  2. The class report      {pages / 'report.html'}")
    say(f"  3. The marking app       {command_line('review', '--course', folder)}")


def _mistakes(grades: list[StudentGrade]) -> list[tuple[str, str, list[str]]]:
    """Each named mistake's question, its words and who made it, commonest first."""
    students: dict[tuple[str, str], list[str]] = {}
    for grade in grades:
        for name, question in grade.questions.items():
            if question.result.mistakes and not question.result.behaviour:
                key = name, str(question.result.reasons[0])
                students.setdefault(key, []).append(grade.student.id)
    return sorted(((*key, ids) for key, ids in students.items()), key=lambda row: -len(row[2]))
