"""A variable, which is judged against one right value."""

import inspect
import pickle
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, cached_property
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.judges import OTHER_VALUES, Judge, exactly, same
from autograder.authoring.kinds.base import (
    FROM_TABLE,
    Question,
    Submission,
    as_plain_data,
    paragraphs,
)
from autograder.authoring.mistakes import Mistake, named_mistake
from autograder.authoring.printing import brief
from autograder.authoring.shapes import Wrong
from autograder.notebook.cells import Cell
from autograder.results import QuestionOutline, QuestionResult
from autograder.tables import is_table
from autograder.text import Text, text

Function = TypeVar("Function", bound=Callable[[], Any])


@dataclass(kw_only=True)
class ValueQuestion(Question):
    answer: Any  # the value, or a function of no arguments that gives it
    given_judge: Judge | None
    statement: str
    mistakes: list[Mistake] = field(default_factory=list)

    kind = "value"
    names_mistakes = True

    def mistake(self, *, credit: float = 0.0) -> Callable[[Function], Function]:
        """Name the wrong value that the decorated function of no arguments returns.

        Its docstring is the reason, then the hint. An answer with it keeps `credit` of the points.
        """

        def register(function: Function) -> Function:
            forms = (cache(self.beside_files(function)),)
            self.mistakes.append(named_mistake(self.id, function, credit, self.mistakes, forms))
            return function

        return register

    @cached_property
    def right(self) -> Any:
        right = as_plain_data(
            self.beside_files(self.answer)() if callable(self.answer) else self.answer
        )
        if right is None or right is ...:
            raise DefinitionError(self.id, f"its answer is {right}, which means not answered")
        return right

    @cached_property
    def judge(self) -> Judge:
        """By default, numbers are compared to rounding and anything else exactly."""
        try:
            (self.given_judge or same()).parse(self.right, {}, self.right)
        except Wrong as wrong:
            if self.given_judge is None:
                return exactly()
            problem = f"its judge rejects the answer: {wrong.reason}"
            raise DefinitionError(self.id, problem) from None
        return self.given_judge or same()

    def ask(self) -> tuple[Text, Cell]:
        task = text("Assign your answer to `{name}`.", name=self.id)
        # Choosing the default judge needs the answer, which may be slow to compute.
        judge = (self.given_judge or same()) if callable(self.answer) else self.judge
        precision = None if isinstance(self.answer, str | int | set) else judge.precision()
        statement = paragraphs(Text(self.statement), task, precision or Text(""))
        return statement, Cell("code", f"{self.id} = ...")

    def model_cells(self) -> list[str]:
        return [f"{self.id} = __import__('pickle').loads({pickle.dumps(self.right)!r})"]

    def grade(self, submission: Submission) -> QuestionResult | None:
        return submission.try_value(self)

    def verdict(self, answer: Any) -> QuestionResult:
        """The result for a student's value. Its reasons never hold the right one."""
        judge = self.judge
        right = judge.parse(deepcopy(self.right), {}, self.right)
        try:
            with np.errstate(all="ignore"):
                judge.check([{}], [judge.parse(answer, {}, right)], [right])
        except Wrong as wrong:
            for mistake in self.mistakes:
                if _are_alike(judge, answer, as_plain_data(mistake.forms[0]())):
                    score = round(self.points * mistake.credit, 2)
                    reason, names = (mistake.reason,), (mistake.name,)
                    return QuestionResult("wrong", score, self.points, reason, mistake.hint, names)
            echo = text("`{name}` is `{value}`.", name=self.id, value=brief(answer))
            is_one_line = "\n" not in brief(answer)
            reasons = (*self._reasons(answer, wrong.reason), *([echo] if is_one_line else []))
            return QuestionResult("wrong", 0, self.points, reasons)
        return QuestionResult("correct", self.points, self.points)

    def _reasons(self, answer: Any, found: Text) -> list[Text]:
        """What the judge found, or better words for a near miss or a single number."""
        precision = self.judge.precision()
        if precision and _are_alike(self.judge.loosened(), answer, deepcopy(self.right)):
            where = [] if found == OTHER_VALUES else [found]
            return [*where, text("It is close, but not close enough."), precision]
        if found == OTHER_VALUES and isinstance(self.right, Real):
            return [text("The number is not right.")]
        return [found]

    def flaws(self) -> Iterator[str]:
        for mistake in self.mistakes:
            result = self.verdict(as_plain_data(mistake.forms[0]()))
            if result.status == "correct":
                yield f"The mistake {mistake.name} gets full marks."
            elif result.mistakes != (mistake.name,):
                named = ", ".join(result.mistakes) or "nothing"
                yield f"The mistake {mistake.name} is taken for {named}."

    def is_given_away(self, accepts: Callable[[Any], bool], constants: Sequence[Any]) -> bool:
        """Whether the checks refuse every one of a few wrong values of the right form."""
        others = _wrong_guesses(self.right, constants)
        wrong = [other for other in others if self.verdict(other).status != "correct"]
        return bool(wrong) and not any(map(accepts, wrong))

    def outline(self) -> QuestionOutline:
        is_computed = inspect.isfunction(self.answer)
        model = inspect.getsource(self.answer) if is_computed else brief(self.right)
        return QuestionOutline(self.id, self.kind, self.points, self.title, model_answer=model)


def _are_alike(judge: Judge, answer: Any, other: Any) -> bool:
    try:
        with np.errstate(all="ignore"):
            theirs = judge.parse(other, {}, other)
            return judge.alike([{}], [judge.parse(answer, {}, theirs)], [theirs])
    except Wrong:
        return False


def _wrong_guesses(right: Any, constants: Sequence[Any]) -> Iterator[Any]:
    """Values of the same form that differ plainly in one part, as a student's guess would."""
    if isinstance(right, bool):
        yield not right
    elif isinstance(right, str):
        yield from (right + "x", *(other for other in constants if isinstance(other, str)))
    elif isinstance(right, Real | np.ndarray):
        number: Any = right
        yield from (number + 1, number - 1, *(number * by for by in (0.1, 0.5, 0.9, 1.1, 2, 10)))
        if np.ndim(number):
            yield np.flip(number)
        else:
            yield from (other for other in constants if isinstance(other, Real))
    elif isinstance(right, dict):
        for key, part in right.items():
            yield from (right | {key: other} for other in _wrong_guesses(part, constants))
    elif isinstance(right, tuple | list):
        yield right[::-1]
        for index in {0, len(right) - 1} if right else ():
            for other in _wrong_guesses(right[index], constants):
                yield type(right)([*right[:index], other, *right[index + 1 :]])
    elif is_table(right):
        table = right.to_frame() if right.ndim == 1 else right
        for column in table.select_dtypes("number"):
            for other in _wrong_guesses(table[column].to_numpy(), ()):
                changed = table.copy()
                changed[column] = other
                yield changed[column].rename(right.name) if right.ndim == 1 else changed


def value(
    id: str,
    *,
    title: str,
    answer: Any,
    points: float = FROM_TABLE,
    judge: Judge | None = None,
    statement: str = "",
) -> ValueQuestion:
    """A variable `id` that must hold `answer`: a number, array, string or table.

    `answer` may be a function of no arguments, which each worker calls once. `statement` is the
    task in Markdown, for a master notebook that does not ask it.
    """
    if not isinstance(judge, Judge | None):
        raise DefinitionError(id, "its judge must be one such as same() or exactly()")
    return ValueQuestion(
        id=id, title=title, points=points, answer=answer, given_judge=judge, statement=statement
    )
