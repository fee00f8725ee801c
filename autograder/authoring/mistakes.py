"""Named mistakes: wrong solutions that a student's answer is compared with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import getdoc
from typing import Any

from autograder.authoring.cases import Arguments
from autograder.authoring.definition_errors import DefinitionError
from autograder.text import Text


@dataclass(frozen=True)
class Observation:
    """What one call of a student's function did."""

    arguments: Arguments
    passed: bool
    answer: Any  # as arrays, if it was finite and shaped like the reference's answer; else None
    returned: Any  # as it came: it can be anything
    raised: tuple[str, ...]  # the names of the exception's class and bases, if there was one
    expected: Any  # the reference's answer; None where it refuses


@dataclass(frozen=True)
class Mistake:
    name: str
    reason: Text
    hint: Text | None
    credit: float = 0.0  # the share of the points that an answer with it keeps
    forms: tuple[Callable[..., Any], ...] = ()  # wrong solutions that all make this mistake
    where: Callable[..., bool] | None = None
    recognise: Callable[[Sequence[Observation]], bool] | None = None


def named_mistake(
    question_id: str,
    wrong: Callable[..., Any],
    credit: float,
    known: Sequence[Mistake],
    forms: tuple[Callable[..., Any], ...],
) -> Mistake:
    """The mistake with the name and docstring of `wrong`, an author's function or class."""
    name = wrong.__name__
    for broken, problem in (
        (not (wrong.__doc__ or "").strip(), "needs a docstring, which is what the student reads"),
        (not 0 <= credit < 1, "needs a credit of at least 0 and below 1"),
        (any(name == other.name for other in known), "is defined twice"),
    ):
        if broken:
            raise DefinitionError(question_id, f"mistake {name} {problem}")
    reason, hint = headline_and_hint(wrong)
    return Mistake(name, Text(reason), hint, credit, forms)


def headline_and_hint(function: Callable[..., Any]) -> tuple[str, Text | None]:
    """A docstring's first paragraph, and the rest of it, each as one line."""
    headline, _, rest = (getdoc(function) or "").partition("\n\n")
    hint = " ".join(rest.split())
    return " ".join(headline.split()), Text(hint) if hint else None
