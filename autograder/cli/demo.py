"""`kernelgrade demo`."""

from collections import Counter
from pathlib import Path

from autograder.authoring.shipped import shipped_folders
from autograder.cli.grade import run_grade
from autograder.cli.outputs import run_export, run_feedback
from autograder.cli.terminal import say, table
from autograder.demo.download import ASSIGNMENT, write_download
from autograder.feedback.as_text import points
from autograder.gradebook import Course, StudentGrade

_MISTAKES_SHOWN = 6


def run_demo(folder: Path) -> None:
    download, sheet = write_download(folder)
    say(f"A made-up class, as Canvas would give it: {download}")
    say(f"$ kernelgrade grade {ASSIGNMENT} {download} --roster {sheet} --course {folder}")
    # The notebooks are our own, so they may run where there is no sandbox.
    run_grade(str(shipped_folders()[ASSIGNMENT]), download, folder, sheet, allow_unsandboxed=True)
    with Course.open(folder) as course:
        grades = [grade for grade in course.gradebook.grades(ASSIGNMENT) if grade.questions]
    _scores(grades)
    _mistakes(grades)
    upload = sheet.with_name("upload.csv")
    run_export(ASSIGNMENT, folder, "canvas", sheet, None, "en", True, upload)
    run_feedback(ASSIGNMENT, folder, "en", None)
    say(f"The sheet for Canvas:     {upload}")
    say(f"Mark the write-ups with:  kernelgrade review --course {folder}")


def _scores(grades: list[StudentGrade]) -> None:
    names = list(grades[0].questions) if grades else []
    rows = []
    for grade in grades:
        scores = [question.score for question in grade.questions.values()]
        cells = ["?" if score is None else points(score) for score in (*scores, grade.score)]
        rows.append((grade.student.name, *cells))
    numbers = [f"Q{number}" for number in range(1, len(names) + 1)]
    table(("Student", *numbers, "Total"), rows, numbers=range(1, len(names) + 2))
    say(", ".join(f"{q} {name}" for q, name in zip(numbers, names, strict=True)) + ".")
    say("A ? waits for a TA.\n\nThe commonest mistakes:")


def _mistakes(grades: list[StudentGrade]) -> None:
    counts = Counter(
        (name, question.result.mistakes[0], str(question.result.reasons[0]))
        for grade in grades
        for name, question in grade.questions.items()
        if question.result.mistakes and not question.result.behaviour
    )
    rows = ((str(count), *mistake) for mistake, count in counts.most_common(_MISTAKES_SHOWN))
    table(("Students", "Question", "Mistake", "What they are told"), rows, numbers=range(1))
