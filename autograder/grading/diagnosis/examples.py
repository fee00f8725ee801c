"""What feedback shows of a wrong answer: a small failing input, and a plot."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.authoring.judges import Satisfies
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import headline_and_hint
from autograder.authoring.printing import brief, literal
from autograder.authoring.shapes import Wrong
from autograder.calls import Returned
from autograder.grading.draws import shared_draw
from autograder.grading.trials import Caller, Trial, run_trials, single_calls
from autograder.results import Example, Plot
from autograder.text import Text, text

_MOST_VALUES = 160  # in a snippet
_MOST_TRIES = 12


def small_failure(question: CodeQuestion, caller: Caller, classes: Collection[str]) -> Trial | None:
    """A failing trial from the first of `classes` that has a small one."""
    rank = {name: position for position, name in enumerate(classes)}
    cases = shared_draw(question, "example")
    small = [c for c in cases if c.name in rank and c.size <= _MOST_VALUES]
    small.sort(key=lambda case: (case.size > _MOST_VALUES / 4, rank[case.name], case.size))
    for trial in run_trials(question, small[:_MOST_TRIES], caller):
        if not trial.passed:
            with np.errstate(all="ignore"):
                return next((one for one in single_calls(question, trial) if not one.passed), trial)
    return None


def example(question: CodeQuestion, trial: Trial) -> Example:
    if len(trial.calls) == 1:
        lines = [f"{name} = {literal(value)}" for name, value in trial.calls[0].items()]
        calls = [question.python_call(question.parameters)]
    else:
        lines = []
        calls = [question.python_call(map(literal, c.values())) for c in trial.calls]
    lines[:0] = question.use_source.splitlines()
    values = [outcome.value for outcome in trial.outcomes if isinstance(outcome, Returned)]
    described = _described(question, trial)
    lines += question.judge.printing(calls) if described else [f"print({call})" for call in calls]
    if trial.failure is None and trial.changed_arguments:
        changed = ", ".join(trial.changed_arguments)
        lines.append(f"print({changed})")
        got = text("a changed `{names}`", names=changed)
        return Example("\n".join(lines), got, text("`{names}` as it was", names=changed))
    expected = _expected(question, trial)
    if len(values) < len(trial.calls):
        return Example("\n".join(lines), trial.failure or expected, expected)
    got = described or text("`{value}`", value="\n".join(map(brief, values)))
    if trial.failure and isinstance(question.judge, Satisfies):
        got = text("{value} — {reason}", value=got, reason=trial.failure)
    return Example("\n".join(lines), got, expected)


def _described(question: CodeQuestion, trial: Trial) -> Text | None:
    with suppress(Wrong), np.errstate(all="ignore"):
        if all(answer is not None for answer in trial.answers):
            return question.judge.describe(trial.calls, trial.answers)
    return None


def _expected(question: CodeQuestion, trial: Trial) -> Text:
    values = [want.value for want in trial.expected if isinstance(want, Returned)]
    if question.refusal and len(values) < len(trial.calls):
        return text("the error `{error}`", error=question.refusal.__name__)
    if described := question.judge.describe(trial.calls, values):
        return described
    shown = "\n".join(map(brief, values))
    if question.judge.has_one_answer or all(value is None for value in values):
        return text("`{value}`", value=shown)
    return text("for example `{value}`", value=shown)


class _NoCurve(Exception):
    """The student's function gave nothing that can be drawn."""


def plot(question: CodeQuestion, caller: Caller) -> Plot | None:
    """The student's curve beside the right one, if the eye can tell them apart."""
    if question.curve is None:
        return None
    right = question.curve(question.used(question.reference))
    try:
        with np.errstate(all="ignore"):
            theirs = np.ravel(question.curve(_well_formed(question, caller)).y)
    except _NoCurve:
        return None
    y = np.ravel(right.y)
    if not np.isfinite(theirs).all() or np.abs(theirs - y).max() < 0.02 * np.ptp(y):
        return None

    def rounded(values: Any) -> tuple[float, ...]:
        return tuple(float(f"{value:.4g}") for value in np.ravel(values))

    points = tuple((x, y) for x, y in map(rounded, np.reshape(right.points, (-1, 2))))
    title = Text(headline_and_hint(question.curve)[0])
    return Plot(title, rounded(right.x), rounded(theirs), rounded(y), points)


def _well_formed(question: CodeQuestion, caller: Caller) -> Callable[..., Any]:
    """The student's function, which raises `_NoCurve` for a result of a wrong type or shape."""

    def function(*args: Any) -> Any:
        (outcome,) = caller([args])
        if not isinstance(outcome, Returned) or outcome.value is None:
            raise _NoCurve
        arguments = dict(zip(question.parameters, args, strict=True))
        try:
            right = question.used(question.reference)(*args)
            return question.judge.parse(outcome.value, arguments, right)
        except Wrong:
            raise _NoCurve from None

    return function
