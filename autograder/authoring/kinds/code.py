"""A function, which is called on random cases and judged against a reference solution."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from autograder.authoring.cases import Case
from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.forbidding import forbidden_names
from autograder.authoring.judges import Judge, same
from autograder.authoring.kinds.base import Question, Submission
from autograder.authoring.mistakes import Mistake, Observation, headline_and_hint
from autograder.notebook.cells import Cell
from autograder.results import QuestionOutline, QuestionResult
from autograder.text import Text

Function = TypeVar("Function", bound=Callable[..., Any])
Draw = Callable[[np.random.Generator], Iterable[Case]]


@dataclass(frozen=True)
class Curve:
    """Values `y` (m,) over `x` (m,), and data points (n, 2) to show beneath them."""

    x: ArrayLike
    y: ArrayLike
    points: ArrayLike = ()


@dataclass(kw_only=True)
class CodeQuestion(Question):
    reference: Callable[..., Any]
    draw: Draw
    judge: Judge
    refusal: type[Exception] | None
    hint: Text | None
    forbid: tuple[str, ...] = ()
    seconds: float | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    curve: Callable[[Callable[..., Any]], Curve] | None = None

    kind = "code"
    names_mistakes = True

    def mistake(
        self,
        *,
        credit: float = 0.0,
        also: Sequence[Callable[..., Any]] = (),
        where: Callable[..., bool] | None = None,
        recognise: Callable[[Sequence[Observation]], bool] | None = None,
    ) -> Callable[[Function], Function]:
        """Name the decorated wrong solution. Its docstring is the reason, then the hint.

        An answer gets the name, and `credit` of the points, when it behaves like this function
        or one in `also` on every case for which `where(**arguments)` holds. For a mistake with no
        one set of outputs, `recognise` decides from all the calls, and the function is an example.
        """

        def register(function: Function) -> Function:
            name = function.__name__
            forms: tuple[Callable[..., Any], ...] = (function, *also)
            reason, hint = headline_and_hint(function)
            for broken, problem in (
                (not reason, "needs a docstring, which is what the student reads"),
                (not 0 <= credit < 1, "needs a credit of at least 0 and below 1"),
                (any(name == known.name for known in self.mistakes), "is defined twice"),
                (
                    any(len(_parameters(form)) != len(self.parameters) for form in forms),
                    f"must take the arguments {', '.join(self.parameters)}",
                ),
            ):
                if broken:
                    raise DefinitionError(self.id, f"mistake {name} {problem}")
            self.mistakes.append(Mistake(name, Text(reason), hint, credit, forms, where, recognise))
            return function

        return register

    def plot(self, curve: Function) -> Function:
        """Show wrong answers against the right one. `curve(solution)` returns a `Curve`."""
        if not curve.__doc__:
            raise DefinitionError(self.id, "its plot needs a docstring, which is the caption")
        self.curve = curve
        return curve

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return _parameters(self.reference)

    @property
    def reference_module(self) -> str:
        """The source of the file that defines the reference."""
        return "".join(inspect.findsource(self.reference)[0])

    def cases(self, rng: np.random.Generator) -> list[Case]:
        cases = list(self.draw(rng) or ())
        if not cases or not all(isinstance(case, Case) for case in cases):
            raise DefinitionError(self.id, "it must yield at least one Case, and nothing else")
        wanted = set(self.parameters)
        for case in cases:
            if any(call.keys() != wanted for call in case.calls):
                names = ", ".join(self.parameters)
                raise DefinitionError(self.id, f"case {case.name!r} must give exactly {names}")
        return cases

    def ask(self) -> tuple[str, Cell]:
        """The statement is the docstring of the reference."""
        signature = f"{self.id}({', '.join(self.parameters)})"
        statement = f"Write `{signature}`.\n\n{inspect.getdoc(self.reference) or ''}"
        return statement, Cell("code", f"def {signature}:\n    ...")

    def model_cells(self) -> list[str]:
        return [self.reference_module, f"{self.id} = {self.reference.__name__}"]

    def grade(self, submission: Submission) -> QuestionResult | None:
        return submission.try_function(self)

    def outline(self) -> QuestionOutline:
        source = inspect.getsource(self.reference)
        return QuestionOutline(self.id, self.kind, self.points, self.title, model_answer=source)


def question(
    reference: Callable[..., Any],
    *,
    points: float,
    judge: Judge | None = None,
    refusal: type[Exception] | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Draw], CodeQuestion]:
    """Make a code question of a function that takes a random generator and yields cases.

    The function's name is the question's id. Its docstring is the title, then a hint for wrong
    answers with no name. Where `reference` raises `refusal`, the student's function must too.
    `forbid` names library modules, classes or functions that the answer may not run. `seconds`
    replaces the course's time limit for this question.
    """

    def define(draw: Draw) -> CodeQuestion:
        name = draw.__name__
        if not inspect.isfunction(reference):
            raise DefinitionError(name, "its reference solution must be a Python function")
        if not isinstance(judge, Judge | None):
            raise DefinitionError(name, "its judge must be one such as same() or satisfies(check)")
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < np.inf):
            raise DefinitionError(name, f"seconds must be a positive number, not {seconds!r}")
        title, hint = headline_and_hint(draw)
        return CodeQuestion(
            id=name,
            title=title.removesuffix(".") or name,
            points=points,
            reference=reference,
            draw=draw,
            judge=judge or same(),
            refusal=refusal,
            hint=hint,
            forbid=forbidden_names(name, forbid),
            seconds=seconds,
        )

    return define


def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
