"""Each student's feedback, as one HTML file that needs no network and runs no script."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from autograder.errors import UserError
from autograder.feedback.as_text import catalogue_for, rubric_rows, summary
from autograder.feedback.formulas import without_repeated_glyphs
from autograder.feedback.theme import environment
from autograder.gradebook import Course, QuestionGrade, StudentGrade
from autograder.results import Outline

SIGNS = {"full": "✓", "part": "◐", "none": "✗", "waiting": "…"}  # for each `standing`
_PAGES = "students"
_LONGEST_NAME = 50  # characters, of up to four bytes each
_WINDOWS_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\w|lpt\w)(\.|$))", re.IGNORECASE)


def write_feedback(
    course: Course, assignment: str, folder: Path, lang: str = "en"
) -> Iterator[Path]:
    """Write `folder/students/<id>.html` for everyone, and yield each page once it is written.

    Pages that were written there for ids which the class no longer has are removed.
    """
    page = page_writer(course.assignments.outline(assignment), lang)
    paths = page_paths([student.id for student in course.gradebook.students(assignment)])
    for path in set((folder / _PAGES).glob("*.html")) - {folder / each for each in paths.values()}:
        if _is_our_page(path):
            path.unlink()
    for grade in course.gradebook.grades(assignment, only=paths):
        path = folder / paths[grade.student.id]
        yield save(page(grade) + _signature(path), path)


def page_writer(outline: Outline, lang: str) -> Callable[[StudentGrade], str]:
    template = environment(catalogue_for(outline, lang)).get_template("feedback.html")

    def write(grade: StudentGrade) -> str:
        questions = grade.questions.values()
        headline, *remarks = summary(grade)
        if grade.in_place_of_work and grade.score is not None:
            headline, *remarks = remarks  # the page's header has the score
        return template.render(
            lang=lang,
            title=outline.title,
            grade=grade,
            headline=headline,
            remarks=remarks,
            standing=standing,
            signs=SIGNS,
            rubric_rows=rubric_rows,
            lost=[question for question in questions if standing(question) in ("part", "none")],
            waiting=[question for question in questions if standing(question) == "waiting"],
            right=[question for question in questions if standing(question) == "full"],
        )

    return write


def page_paths(students: Collection[str]) -> dict[str, Path]:
    """Where each student's page goes, relative to the output folder.

    A hash is added where an id is no safe file name, or differs from another only in letter case
    or Unicode form, which some file systems ignore.
    """
    stems = {student: _safe(student) for student in students}
    uses = Counter(map(_folded, stems.values()))
    for student, stem in stems.items():
        if stem != student or uses[_folded(stem)] > 1:
            stems[student] += "~" + hashlib.sha256(ascii(student).encode()).hexdigest()[:12]
    return {student: Path(_PAGES, f"{stem}.html") for student, stem in stems.items()}


def standing(question: QuestionGrade) -> str:
    """One of "full", "part", "none" and "waiting"."""
    if question.score is None:
        return "waiting"
    if question.score >= question.outline.points:
        return "full"
    return "part" if question.score > 0 else "none"


def save(page: str, path: Path) -> Path:
    page = without_repeated_glyphs(page)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8", errors="replace")  # for lone surrogates
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Choose another folder with -o."
        ) from error
    return path


def _signature(path: Path) -> str:
    """Marks a page as ours. It depends on the file's name, so a renamed copy is never removed."""
    name = hashlib.sha256(ascii(_folded(path.name)).encode()).hexdigest()[:12]
    return f"<!-- kernelgrade feedback {name} -->"


def _is_our_page(path: Path) -> bool:
    try:
        regular = path.is_file() and not path.is_symlink()
        return regular and path.read_bytes().endswith(_signature(path).encode())
    except OSError:
        return False


def _safe(student: str) -> str:
    stem = re.sub(r"[^\w@.+-]+", "_", student).strip("._-")[:_LONGEST_NAME]
    return _WINDOWS_DEVICE.sub("_", stem) or "student"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper()).casefold()
