"""What feedback shows of a wrong answer: a small failing input, and a plot."""

import re
import textwrap
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from autograder.authoring.judges import Satisfies
from autograder.authoring.kinds.code import CodeQuestion, Curve
from autograder.authoring.mistakes import headline_and_hint
from autograder.authoring.printing import brief, imports_for, literal
from autograder.authoring.shapes import Array, Wrong
from autograder.calls import Returned, Stopped
from autograder.grading.draws import copies, example_draw
from autograder.grading.trials import Caller, SolvedCase, Trial, run_trials, single_calls
from autograder.results import Example, Plot
from autograder.text import Text, text

# The most values in a snippet: a larger size is tried only if no smaller case fails.
_SIZES = (40, 160, 1000)
_MOST_TRIES = 12  # of each size
# Factors that change how a matrix rounds, and keep it as symmetric and as singular as it was.
_NUDGES = (1 + 3e-14, 1 - 5e-14, 1 + 7e-14)
_NUMPY = "import numpy as np"
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")


def find_example(
    question: CodeQuestion, classes: Collection[str], caller: Caller, own: Caller
) -> tuple[Example, Trial] | None:
    """A small input of one of `classes` that fails on any machine, and its trial.

    It fails under `caller`, which may have stand-ins, so it shows this answer's own mistake. What
    it is said to give comes from `own`, which has none, like the student's notebook.
    """
    unsteady = None
    for graded in _failures(question, classes, caller):
        case = SolvedCase(graded.name, graded.calls, graded.expected)
        trial, *nudged = run_trials(question, [case, *(_nudged(case, it) for it in _NUDGES)], own)
        if any(other.stopped for other in nudged):  # each further try would cost as much
            return None if trial.passed else (example(question, trial), trial)
        if trial.passed or any(other.failure != trial.failure for other in nudged):
            continue
        shown, gives = example(question, trial), _got(question, trial)
        if all(_alike(gives, _got(question, other)) for other in nudged):
            if graded.failure and not _alike(gives, helped := _got(question, graded)):
                got = text(
                    "{own} (once your earlier answers are right: {helped})",
                    own=shown.got,
                    helped=helped,
                )
                shown = replace(shown, got=got)
            return shown, trial
        if trial.failure and not unsteady:
            got = text("{reason} The numbers depend on rounding or chance.", reason=trial.failure)
            unsteady = replace(shown, got=got), trial
    return unsteady


def find_stop(question: CodeQuestion, name: str, own: Caller) -> Example | None:
    """The smallest input of the class `name`, if it alone passes a limit. Each try is costly."""
    trials = run_trials(question, copies(_cases(question, [name], 0, _SIZES[-1])[:1]), own)
    calls = (one for trial in trials for one in _calls(question, trial))
    return next((example(question, one) for one in calls if one.stopped), None)


def _cases(
    question: CodeQuestion, classes: Collection[str], least: int, most: int
) -> list[SolvedCase]:
    """The cases of at least `least` values and under `most`, by class and then by size."""
    fitting = [case for size, case in example_draw(question) if least <= size < most]
    return [case for name in classes for case in fitting if case.name == name][:_MOST_TRIES]


def _failures(question: CodeQuestion, classes: Collection[str], caller: Caller) -> Iterator[Trial]:
    """Failing trials, the small ones first, each cut down to one call where that fails too."""
    for least, most in pairwise((0, *_SIZES)):
        cases = _cases(question, classes, least, most)
        # The first case is usually enough, so it runs alone.
        for batch in filter(None, (cases[:1], cases[1:])):
            for trial in run_trials(question, copies(batch), caller):
                if trial.stopped:
                    return
                if not trial.passed:
                    yield next((one for one in _calls(question, trial) if not one.passed), trial)


def _calls(question: CodeQuestion, trial: Trial) -> list[Trial]:
    with np.errstate(all="ignore"):
        return single_calls(question, trial)


def _nudged(case: SolvedCase, factor: float) -> SolvedCase:
    """The case with its matrices scaled by `factor`, so that it rounds differently.

    This imitates another machine, where only linear algebra rounds differently.
    """

    def nudged(value: Any) -> Any:
        is_matrix = isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype == float
        return value * factor if is_matrix else value

    return case._replace(calls=[{k: nudged(v) for k, v in call.items()} for call in case.calls])


def _alike(one: Text, other: Text) -> bool:
    """Whether two results print the same, to about the digits that are shown."""
    if one == other:
        return True
    mine, theirs = _NUMBER.split(str(one)), _NUMBER.split(str(other))
    if mine[::2] != theirs[::2]:
        return False
    return np.allclose(np.array(mine[1::2], float), np.array(theirs[1::2], float), 1e-5, 1e-10)


def example(question: CodeQuestion, trial: Trial) -> Example:
    """Code that repeats the trial, what it gave, and what was expected.

    The code is a function, so that its variables never meet the notebook's.
    """
    changes_only = trial.failure is None and trial.changed_arguments
    if changes_only:
        trial = next(one for one in _calls(question, trial) if one.changed_arguments)
    lines = question.use_source.splitlines()
    if _NUMPY not in lines:
        lines.insert(0, _NUMPY)
    if len(trial.calls) == 1:
        lines += [f"{name} = {literal(value)}" for name, value in trial.calls[0].items()]
        calls = [question.python_call(question.parameters)]
    else:
        calls = [question.python_call(map(literal, call.values())) for call in trial.calls]
    # What a judge measures, such as inner products, cannot be found from a malformed answer.
    measured = not _all_returned(trial) or _described(question, trial) is not None
    if changes_only:
        changed = ", ".join(trial.changed_arguments)
        lines += [*calls, f"print({changed})"]
        got = text("a changed `{names}`", names=changed)
        expected = text("`{names}` as it was", names=changed)
    else:
        lines += question.judge.printing(calls) if measured else [f"print({c})" for c in calls]
        got, expected = _got(question, trial), _expected(question, trial, measured=measured)
    lines[:0] = [line for line in imports_for("\n".join(lines)) if line not in lines]
    body = textwrap.indent("\n".join(lines), "    ")
    return Example(f"def _example():\n{body}\n_example()", got, expected)


def _all_returned(trial: Trial) -> bool:
    return all(isinstance(outcome, Returned) for outcome in trial.outcomes)


def _got(question: CodeQuestion, trial: Trial) -> Text:
    if any(isinstance(o, Stopped) and o.cause == "time" for o in trial.outcomes):
        return text("It was still running when it was stopped.")
    if not _all_returned(trial):
        return trial.failure or _expected(question, trial, measured=True)
    values = [outcome.value for outcome in trial.outcomes if isinstance(outcome, Returned)]
    got = _described(question, trial) or text("`{value}`", value="\n".join(map(brief, values)))
    if trial.failure and isinstance(question.judge, Satisfies):
        return text("{value} — {reason}", value=got, reason=trial.failure)
    return got


def _described(question: CodeQuestion, trial: Trial) -> Text | None:
    with suppress(Wrong), np.errstate(all="ignore"):
        if all(answer is not None for answer in trial.answers):
            return question.judge.describe(trial.calls, trial.answers)
    return None


def _expected(question: CodeQuestion, trial: Trial, *, measured: bool) -> Text:
    values = [want.value for want in trial.expected if isinstance(want, Returned)]
    if question.refusal and len(values) < len(trial.calls):
        return text("the error `{error}`", error=question.refusal.__name__)
    if measured and (described := question.judge.describe(trial.calls, values)):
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
    y, right = _right_curve(question, question.curve)
    try:
        with np.errstate(all="ignore"):
            theirs = np.ravel(question.curve(_well_formed(question, caller)).y)
    except _NoCurve:
        return None
    if not np.isfinite(theirs).all() or np.abs(theirs - y).max() < 0.02 * np.ptp(y):
        return None
    return replace(right, theirs=_rounded(theirs))


@lru_cache
def _right_curve(question: CodeQuestion, curve: Callable[..., Curve]) -> tuple[Array, Plot]:
    """The reference's values, and a plot that lacks only the student's."""
    right = curve(question.used(question.reference))
    points = tuple((x, y) for x, y in map(_rounded, np.reshape(right.points, (-1, 2))))
    title = Text(headline_and_hint(curve)[0])
    return np.ravel(right.y), Plot(title, _rounded(right.x), (), _rounded(right.y), points)


def _rounded(values: Any) -> tuple[float, ...]:
    return tuple(float(f"{value:.4g}") for value in np.ravel(values).tolist())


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
