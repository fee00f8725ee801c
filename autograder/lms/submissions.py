"""A class's download, or one student's folder, read into attempts."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.errors import Unreadable, UserError
from autograder.lms.attempt import Attempt
from autograder.lms.downloads import Download
from autograder.lms.files import disk_name, on_disk
from autograder.lms.layouts import Layout, contents
from autograder.lms.relevance import Questions
from autograder.lms.search import listed
from autograder.lms.uploads import Upload


class Submissions:
    """Yields a list for each student: their attempts, oldest first. The last one counts.

    A student's files are read when their turn comes, so a class is never in memory at once.
    """

    def __init__(self, layout: Layout, questions: Questions) -> None:
        self._students = layout.students
        self._questions = questions
        self.strays = tuple(str(entry.path) for entry in layout.strays)
        """The files and folders that belong to no student."""

    def __len__(self) -> int:
        return len(self._students)

    def __iter__(self) -> Iterator[list[Attempt]]:
        names = Counter(uploads[-1].name.casefold() for uploads in self._students.values())
        for _, uploads in sorted(self._students.items()):
            name = uploads[-1].name.casefold()
            shared = bool(name) and names[name] > 1
            yield [replace(upload.read(self._questions), has_namesake=shared) for upload in uploads]


def read_submissions(
    path: Path,
    question_ids: Collection[str],
    other_assignments: Mapping[str, Collection[str]] | None = None,
    *,
    assignment: str = "",
    skip: Callable[[Path], bool] = lambda _: False,
) -> Submissions:
    """The students in a folder, a zip or an LMS's download, or the one whose file this is.

    `assignment` is the name that students' notebooks come with. What `skip` accepts is no student.
    """
    questions = Questions(question_ids, other_assignments or {})
    try:
        layout = Download(path, questions, assignment, skip).layout()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except Unreadable as fault:
        raise UserError(f"Cannot read {path}: {fault.message}") from None
    if not layout.students:
        only = f", only {listed([each.path for each in layout.strays])}" if layout.strays else ""
        raise UserError(
            f"{path} has no submissions{only}. Give one folder or zip of notebooks, or a notebook."
        )
    return Submissions(layout, questions)


def read_upload(
    folder: Path,
    question_ids: Collection[str],
    student: str,
    other_assignments: Mapping[str, Collection[str]] | None = None,
) -> Attempt:
    """The attempt in a folder that holds all the files of one student."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Check the path.")
    upload = Upload(
        student, contents([on_disk(folder.resolve(), PurePosixPath())]), disk_name(folder)
    )
    return upload.read(Questions(question_ids, other_assignments or {}))
