"""The zip of feedback that an LMS takes back in one upload."""

import html
import io
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.feedback.as_text import catalogue_for, grade_text, summary
from autograder.feedback.formulas import without_repeated_glyphs
from autograder.feedback.notebooks import feedback_notebook
from autograder.feedback.pages import page_writer
from autograder.gradebook import Course, Student, StudentGrade
from autograder.lms.parcels import Parcel, Parcels, Recipient
from autograder.lms.registry import FEEDBACK_ZIPS
from autograder.text import Text, text


def recipients(course: Course, assignment: str) -> Iterator[Recipient]:
    for student in course.gradebook.students(assignment):
        kept = course.attempts.of(assignment, student.id)
        attempts = [replace(course.attempts.load(each.id), notebook=None) for each in kept]
        members = student.members or (student.id,)
        yield Recipient(student.id, student.names, student.lms_id, members, attempts)


@dataclass(frozen=True)
class _Feedback:
    """The content of one file, which a whole group may read."""

    reader: str
    grade: StudentGrade
    has_total: bool

    @property
    def heading(self) -> list[Text]:
        if self.has_total:
            return summary(self.grade)
        return [text("This is your group's feedback. Your own total is in your grades.")]


class FeedbackZip:
    def __init__(
        self, course: Course, assignment: str, lms: str, lang: str = "en", by_group: bool = False
    ) -> None:
        outline = course.assignments.outline(assignment)
        self._course, self._assignment = course, assignment
        self._catalogue = catalogue_for(outline, lang)
        self._page = page_writer(outline, lang)
        self._writers: dict[str, Callable[[_Feedback], str | bytes]] = {
            ".ipynb": self._notebook,
            ".zip": self._zip,
            ".html": self._html,
            ".txt": self._text,
            ".py": self._comments,
        }
        everyone = list(recipients(course, assignment))
        self.contents: Parcels = FEEDBACK_ZIPS[lms].lms.address_feedback(everyone, by_group)
        for parcel in [
            each for each in self.contents.parcels if _suffix(each) not in self._writers
        ]:
            self.contents.parcels.remove(parcel)
            for student in parcel.readers:
                why = f"it would have to be a {_suffix(parcel) or 'plain'} file, like their upload"
                self.contents.leave_out(student, why)
        if not self.contents.parcels:
            reasons = "; ".join(self.contents.left_out)
            raise UserError(f"No student can get a file with --format {lms}: {reasons}.")

    def write(self, path: Path) -> Iterator[Parcel]:
        """Yield each file once it is written. Until the last, an earlier zip stays as it was."""
        unfinished = path.with_name(f".{path.name}.part")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED) as archive:
                    for parcel in self.contents.parcels:
                        content = self._writers[_suffix(parcel)](self._feedback(parcel))
                        archive.writestr(parcel.path, _encoded(content))
                        yield parcel
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
        except OSError as error:
            raise UserError(f"Cannot write {path}: {error.strerror}. Check -o.") from error

    def _feedback(self, parcel: Parcel) -> _Feedback:
        """A file that a group shares names no member, and has a total only if all have the same."""
        first, *rest = self._course.gradebook.grades(self._assignment, only=parcel.readers)
        if not rest:
            return _Feedback(first.student.id, first, has_total=True)
        shared = replace(first, student=Student(first.student.group))
        is_same = all(replace(other, student=shared.student) == shared for other in rest)
        return _Feedback(first.student.id, shared, is_same)

    def _notebook(self, feedback: _Feedback) -> str:
        attempt = self._course.attempts.counting(self._assignment, feedback.reader)
        notebook = attempt.notebook if attempt else None
        return feedback_notebook(notebook, feedback.grade, feedback.heading, self._catalogue)

    def _zip(self, feedback: _Feedback) -> bytes:
        """The page, the notebook with its feedback, and the files that the notebook needs."""
        attempt = self._course.attempts.counting(self._assignment, feedback.reader)
        files = {
            **(attempt.notebook.files if attempt and attempt.notebook else {}),
            "feedback.html": _encoded(self._html(feedback)),
            f"{self._assignment}.ipynb": _encoded(self._notebook(feedback)),
        }
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return stream.getvalue()

    def _html(self, feedback: _Feedback) -> str:
        if feedback.has_total:
            return without_repeated_glyphs(self._page(feedback.grade))
        words = html.escape(self._text(feedback))
        return (
            f'<!doctype html><meta charset="utf-8"><pre style="white-space: pre-wrap">{words}</pre>'
        )

    def _text(self, feedback: _Feedback) -> str:
        return grade_text(feedback.grade, self._catalogue, top=feedback.heading) + "\n"

    def _comments(self, feedback: _Feedback) -> str:
        return "".join(f"# {line}\n" for line in self._text(feedback).splitlines())


def _suffix(parcel: Parcel) -> str:
    return PurePosixPath(parcel.path).suffix


def _encoded(content: str | bytes) -> bytes:
    # Students' text may hold lone surrogates.
    return content.encode(errors="replace") if isinstance(content, str) else content
