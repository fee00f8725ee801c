"""What every kind of question provides, and what it may ask of a submission."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, ClassVar, Protocol

from autograder.authoring.definition_errors import DefinitionError
from autograder.calls import Outcome
from autograder.notebook.cells import Cell
from autograder.notebook.write_ups import WriteUps
from autograder.results import QuestionOutline, QuestionResult

if TYPE_CHECKING:
    from autograder.authoring.kinds.code import CodeQuestion

KINDS: dict[str, type["Question"]] = {}
"""Each subclass of `Question`, by the name that the gradebook stores."""


class Submission(Protocol):
    """A student's notebook, after it has run in the sandbox."""

    @property
    def write_ups(self) -> WriteUps: ...

    def read(self, name: str) -> Outcome:
        """The value of a global variable."""

    def try_function(self, question: "CodeQuestion") -> QuestionResult | None:
        """The verdict on the student's function, from the question's cases. None for a stub."""


@dataclass(kw_only=True)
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
        if not (isinstance(self.points, int | float) and 0 < self.points < inf):
            raise DefinitionError(self.id, f"points must be a positive number, not {self.points!r}")

    @abstractmethod
    def ask(self) -> tuple[str, *tuple[Cell, ...]]:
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

    def answer_pattern(self) -> str:
        """A regular expression for a line of the answer, to find one typed in a Markdown cell."""
        return rf"^[\s`]*(?:def +{self.id} *\(|{self.id} *=)"

    @classmethod
    def details(cls, result: QuestionResult) -> dict[str, object]:
        """What this kind adds to `details` in the JSON export."""
        return {}
