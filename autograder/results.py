"""What grading finds, as frozen values.

The gradebook stores these as JSON, so a new field needs a default and no field may be renamed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.text import Text

SubmissionStatus = Literal["graded", "unreadable", "ambiguous", "missing", "grader_error"]
QuestionStatus = Literal[
    "correct", "wrong", "missing", "error", "timeout", "needs_review", "reviewed", "grader_error"
]


@dataclass(frozen=True)
class Example:
    """A small failing input, drawn apart from the scored cases."""

    snippet: str  # Python to paste into the notebook
    got: Text
    expected: Text


@dataclass(frozen=True)
class Plot:
    """The student's curve and the right one over `x`, and any data points. All are finite."""

    title: Text
    x: tuple[float, ...]
    theirs: tuple[float, ...]
    right: tuple[float, ...]
    points: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class ProofLine:
    source: str
    # "blocked": sound in itself, but it rests on a step that is not valid.
    verdict: Literal["valid", "invalid", "unconfirmed", "blocked", "unread"]
    message: Text | None = None
    readings: tuple[Text, ...] = ()  # each claim as it was understood, with its rule and premises


@dataclass(frozen=True)
class QuestionResult:
    status: QuestionStatus
    score: float | None  # None until a person marks it, and after a fault of the grader
    max_score: float
    reasons: tuple[Text, ...] = ()  # what happened; the first is the headline
    hint: Text | None = None  # what to think about
    mistakes: tuple[str, ...] = ()
    answer: str = ""  # the code, proof or Markdown that was judged
    classes: Mapping[str, bool] = field(default_factory=dict)  # class of cases: passed?
    example: Example | None = None
    traceback: str = ""
    plot: Plot | None = None
    proof: tuple[ProofLine, ...] | None = None  # None unless the question is a proof
    first_invalid_step: int | None = None
    behaviour: str = ""  # a digest, equal for wrong answers with no named mistake that fail alike
    fault: str = ""  # for the staff: what went wrong on the grader's side
    wrong_outputs: str = ""  # a digest of its wrong values on inputs that the whole class shares


@dataclass(frozen=True)
class SubmissionResult:
    status: SubmissionStatus
    message: Text | None = None  # the cause, unless the status is "graded"
    questions: Mapping[str, QuestionResult] = field(default_factory=dict)
    notes: tuple[Text, ...] = ()  # about the notebook as a whole, such as a cell that failed


@dataclass(frozen=True)
class RubricItem:
    id: str
    points: float
    description: str  # English, and its own key in the catalogue


@dataclass(frozen=True)
class QuestionOutline:
    id: str
    kind: str  # a key of authoring.kinds.base.KINDS
    points: float
    title: str  # English, and its own key in the catalogue
    rubric: tuple[RubricItem, ...] = ()
    model_answer: str = ""  # for TAs only: Markdown, a proof or Python, by kind


@dataclass(frozen=True)
class Outline:
    """All that pages and exports need of an assignment, so that they run none of its code."""

    name: str
    title: str
    questions: tuple[QuestionOutline, ...]
    # By language: English to translation, for the assignment's and the proof checker's messages.
    translations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions)
