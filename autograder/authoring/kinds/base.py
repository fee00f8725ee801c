"""What every kind of question provides, and what it may ask of a submission."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir
from dataclasses import dataclass
from functools import wraps
from math import inf, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.handouts import FILES
from autograder.calls import Outcome
from autograder.notebook.cells import Cell
from autograder.notebook.write_ups import WriteUps
from autograder.results import QuestionOutline, QuestionResult
from autograder.text import Text

if TYPE_CHECKING:
    from autograder.authoring.kinds.code import CodeQuestion
    from autograder.authoring.kinds.value import ValueQuestion

FROM_TABLE = nan
"""The points of a question until it gets them from the assignment's `Points`."""

KINDS: dict[str, type["Question"]] = {}
"""Each subclass of `Question`, by the name that the gradebook stores."""


class Submission(Protocol):
    """A student's notebook, after it has run in the sandbox."""

    @property
    def write_ups(self) -> WriteUps: ...

    def read(self, name: str) -> Outcome:
        """The value of a global variable."""

    def read_plain(self, name: str) -> Outcome:
        """The same, after `as_plain_data`."""

    def try_value(self, question: "ValueQuestion") -> QuestionResult | None:
        """The verdict on the student's variable. None if it has no value."""

    def try_function(self, question: "CodeQuestion") -> QuestionResult | None:
        """The verdict on the student's function, from the question's cases. None for a stub."""


@dataclass(kw_only=True, eq=False)
class Question(ABC):
    """A kind of question says how it is asked, graded and shown.

    Pages are made from the gradebook alone, so what they need belongs to the class.
    """

    id: str
    title: str
    points: float

    kind: ClassVar[str]
    is_prose: ClassVar[bool] = False  # the answer is Markdown for a person, not code
    names_mistakes: ClassVar[bool] = False
    needs_proofcheck: ClassVar[bool] = False  # in the student's bundle

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    def __post_init__(self) -> None:
        if not self.id.isidentifier():
            raise DefinitionError(self.id, "its id must be a Python name")
        # An assignment with `files/` is imported from within its own folder.
        self._folder = Path.cwd() if Path(FILES).is_dir() else None
        if self.points is not FROM_TABLE:
            Question.set_points(self, self.points)

    def set_points(self, points: float) -> None:
        if not (isinstance(points, int | float) and 0 < points < inf):
            raise DefinitionError(self.id, f"points must be a positive number, not {points!r}")
        self.points = points

    def beside_files(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap an author's function to run in the assignment's folder, so it can open `files/…`."""
        if (folder := self._folder) is None:
            return function

        @wraps(function)
        def in_folder(*args: Any) -> Any:
            with chdir(folder):
                return function(*args)

        return in_folder

    @abstractmethod
    def ask(self) -> tuple[str | Text, *tuple[Cell, ...]]:
        """The statement in Markdown and the cells to answer in, for a master that has neither."""

    @abstractmethod
    def model_cells(self) -> list[str]:
        """Code cells that answer the question rightly."""

    @abstractmethod
    def grade(self, submission: Submission) -> QuestionResult | None:
        """None if there is no answer. The grader then looks for the reason."""

    @abstractmethod
    def outline(self) -> QuestionOutline:
        """What the gradebook keeps of the question."""

    def prepare(self) -> None:  # noqa: B027
        """Loads whatever `grade` is slow to load, while the sandbox is starting."""

    def as_typed(self, code: str) -> str:
        """A cell's code, changed where Python would not read this answer as it was typed."""
        return code

    def answer_pattern(self) -> str:
        """A regular expression for a line of the answer, to find one typed in a Markdown cell."""
        return rf"^[\s`]*(?:(?:def|class) +{self.id} *[(:]|{self.id} *=)"

    def flaws(self) -> Iterable[str]:
        """For the audit: a sentence for each thing that is wrong with the question itself."""
        return ()

    def is_given_away(self, accepts: Callable[[Any], bool], constants: Sequence[Any]) -> bool:
        """Whether students can read the answer from the checks that they get.

        `accepts(answer)` runs those checks. `constants` are the notebook's numbers and strings.
        """
        return False

    @classmethod
    def details(cls, result: QuestionResult) -> dict[str, object]:
        """What this kind adds to `details` in the JSON export."""
        return {}


def paragraphs(*parts: Text) -> Text:
    """One message of several, each translated alone. Empty ones are left out."""
    values = {f"part{number}": part for number, part in enumerate(parts) if part.template}
    return Text("\n\n".join(f"{{{name}}}" for name in values), values)


def as_plain_data(value: Any) -> Any:
    """Turn a set, or an array of strings or objects, into a list that can leave the sandbox."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    is_array = hasattr(value, "tolist") and not hasattr(value, "iloc")
    return value.tolist() if is_array and value.dtype.kind in "OUT" else value
