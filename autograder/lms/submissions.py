"""Reading a class's download, one student's folder, or a roster."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path, PurePosixPath

from autograder.errors import Unreadable, UserError
from autograder.lms.attempt import Attempt
from autograder.lms.downloads import STAFFS_OWN, read_layout
from autograder.lms.files import Entry, disk_name, listed, on_disk
from autograder.lms.names import contents, notebooks_in
from autograder.lms.protocol import Download, Layout
from autograder.lms.registry import REGISTRY
from autograder.lms.relevance import Editions, Questions
from autograder.lms.roster import Roster, RosterEntry, has_two_known_titles
from autograder.lms.tables import read_table
from autograder.lms.uploads import Upload


class Submissions:
    """Yields a list for each student: their attempts, oldest first. The last one counts.

    A student's files are read when their turn comes, so a class is never in memory at once.
    """

    def __init__(self, layout: Layout, questions: Questions) -> None:
        self._students = layout.students
        self._questions = questions
        self.notes = layout.notes
        """What the instructor should know about the download."""
        self.not_graded = dict[str, str]()
        """The reason for each file that is no attempt. It is complete once all has been read."""
        for entry, why in layout.strays.items():
            # A folder that belongs to nobody is reported by its notebooks, so that each is named.
            notebooks: Sequence[Entry] = [] if why == STAFFS_OWN else notebooks_in([entry])
            self.not_graded |= {str(each.path): why for each in notebooks or [entry]}

    def __len__(self) -> int:
        return len(self._students)

    def __iter__(self) -> Iterator[list[Attempt]]:
        names = Counter(uploads[-1].name.casefold() for uploads in self._students.values())
        for _, uploads in sorted(self._students.items()):
            name = uploads[-1].name.casefold()
            shared = bool(name) and names[name] > 1
            attempts = [upload.read(self._questions) for upload in uploads]
            # A file that is set aside in one attempt may be the notebook of another.
            sources = {each.source for each in attempts if each.notebook}
            for attempt in attempts:
                others = attempt.not_graded.items()
                self.not_graded |= {path: why for path, why in others if path not in sources}
            yield [replace(attempt, has_namesake=shared) for attempt in attempts]


def read_submissions(
    path: Path,
    question_ids: Collection[str],
    other_assignments: Mapping[str, Collection[str]] | None = None,
    *,
    assignment: str = "",
    given: Editions | None = None,
    roster: Roster | None = None,
    graded: Collection[str] = (),
    layout: str | None = None,
    zone: tzinfo | None = None,
    skip: Callable[[Path], bool] = lambda _: False,
) -> Submissions:
    """The students in a folder, a zip or an LMS's download, or the one whose file this is.

    `skip` picks out the staff's own files. `Questions` and `Download` describe the other options.
    """
    try:
        found = read_layout(
            path, Download([], assignment, roster or Roster(), graded, layout, zone), skip
        )
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except Unreadable as error:
        raise UserError(f"Cannot read {path}: {error.message}") from None
    if not found.students:
        only = f", only {listed(each.path for each in found.strays)}" if found.strays else ""
        reasons = [why for entry, why in found.strays.items() if notebooks_in([entry])]
        advice = reasons[0] if reasons else "Give one folder or zip of notebooks, or a notebook."
        raise UserError(f"{path} has no submissions{only}. {advice}")
    return Submissions(found, Questions(question_ids, other_assignments or {}, given or {}))


def read_upload(
    folder: Path,
    question_ids: Collection[str],
    student: str,
    other_assignments: Mapping[str, Collection[str]] | None = None,
    *,
    given: Editions | None = None,
) -> Attempt:
    """The attempt in a folder that holds all the files of one student."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Check the path.")
    files = contents([on_disk(folder.resolve(), PurePosixPath())])
    questions = Questions(question_ids, other_assignments or {}, given or {})
    return Upload(student, files, disk_name(folder)).read(questions)


def read_roster(path: Path) -> Roster:
    """A class list, or the grade sheet of an LMS."""
    systems = [each.lms for each in REGISTRY]
    expected = "with a column of student ids. Add one, such as: id,name,email"
    # A title above the table may read "Student" too, so two known titles are looked for first.
    tests = [has_two_known_titles, lambda row: any(lms.is_header(row) for lms in systems)]
    table = read_table(path, tests, expected)
    rosters = filter(None, (lms.read_roster(table) for lms in systems))
    entries: dict[str, RosterEntry] = {}
    roster = next(rosters, Roster())
    for entry in roster.entries:
        if problem := entry.problem():
            raise UserError(f"{path} has {problem}")
        if entries.setdefault(entry.id, entry) != entry:
            raise UserError(f"{path} has two different rows for the id {entry.id}. Keep one.")
    if not entries:
        raise UserError(f"{path} lists no students. Put one in each row, below id,name,email.")
    groups = dict[str, str]()
    for group in (entry.group for entry in entries.values()):
        if (other := groups.setdefault("".join(group.casefold().split()), group)) != group:
            raise UserError(
                f"{path} has the groups {other!r} and {group!r}. If they are one, spell them "
                "alike. If not, rename one."
            )
    return Roster(entries.values(), has_sure_groups=roster.has_sure_groups)
