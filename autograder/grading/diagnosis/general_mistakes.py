"""Mistakes that any question can have. Most are found by undoing them and judging again.

Each is named only where the cases could have refuted it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.authoring.cases import Arguments
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake
from autograder.authoring.shapes import Shape, Wrong, real_array
from autograder.calls import Outcome, Raised, Returned
from autograder.grading.trials import Trial, judge_trial
from autograder.text import text

Repair = Callable[[NDArray[Any], Shape], NDArray[Any]]

TRANSPOSED = Mistake(
    "transposed",
    text("The result is transposed."),
    text("Check which index runs over the rows. A symmetric example hides this."),
    credit=0.5,
)
EXTRA_AXIS = Mistake(
    "extra_axis",
    text("The result has an extra axis of length 1."),
    text("Shape `(n, 1)` is not `(n,)`, and a `(1, 1)` array is not a scalar."),
    credit=0.5,
)
LOST_AXIS = Mistake(
    "lost_axis",
    text("The result has lost an axis."),
    text("Keep the stated shape even when a size is 1. `squeeze` and `ravel` remove axes."),
    credit=0.5,
)
COMPLEX_RESULT = Mistake(
    "complex_result",
    text("The result has a complex type."),
    text("For a symmetric matrix, `np.linalg.eigh` keeps everything real."),
    credit=0.5,
)
ARGUMENT_MODIFIED = Mistake(
    "argument_modified",
    text("It changes an argument that belongs to the caller."),
    text("`A += …` and `A[i] = …` write into the caller's array, and so does a view. Copy first."),
    credit=0.5,
)
RETURNS_NOTHING = Mistake(
    "returns_nothing",
    text("The function returns `None`."),
    text("Check that it ends with `return`. Printing a value does not return it."),
)
ALWAYS_REFUSES = Mistake(
    "always_refuses",
    text("It raises an error on every input, also where there is an answer."),
    text("A refusal counts only if the function also answers when it can."),
)
IMPRECISE = Mistake(
    "imprecise",
    text("The results are close to the right ones, but not close enough."),
    text(
        "Look for rounding, `float32`, a small constant added for safety, or an iteration that "
        "stops early."
    ),
    credit=0.6,
)
CONSTANT_ANSWER = Mistake("constant_answer", text("The result does not depend on the input."), None)


def _transposed(array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    return array.T if array.ndim == len(shape) == 2 else array


def _without_axes(array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    sizes, wanted = ([n for n in each if n != 1] for each in (array.shape, shape))
    has_spare_axes = array.ndim > len(shape) and len(sizes) <= len(wanted)
    return _reshaped(array, shape) if has_spare_axes else array


def _with_axes(array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    return _reshaped(array, shape) if array.ndim < len(shape) else array


def _reshaped(array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    return array.reshape([-1 if n is None else n for n in shape])


def _real(array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    return array.real if np.iscomplexobj(array) and np.allclose(array.imag, 0) else array


def _divided(factor: float, array: NDArray[Any], shape: Shape) -> NDArray[Any]:
    return np.asarray(array / factor)


_SHAPE_REPAIRS: list[tuple[Mistake, Repair]] = [
    (EXTRA_AXIS, _without_axes),
    (LOST_AXIS, _with_axes),
    (COMPLEX_RESULT, _real),
    (TRANSPOSED, _transposed),
]


def shape_repairs(
    question: CodeQuestion, trials: Sequence[Trial]
) -> Iterator[tuple[Mistake, list[Trial]]]:
    """Each mistake of shape or type that fits, with the trials as they would be without it."""
    for mistake, repair in _SHAPE_REPAIRS:
        repaired = list(trials)
        for index, trial in enumerate(trials):
            if any(_may_have(mistake, answer) for answer in trial.answers):
                repaired[index] = _repaired(question, trial, repair)
                if repaired[index].failure and not trial.failure:
                    break
        else:
            if any(new is not old for new, old in zip(repaired, trials, strict=True)):
                yield mistake, repaired


def _may_have(mistake: Mistake, answer: Any) -> bool:
    """A well-formed answer can have just one mistake of shape: a matrix in it may be transposed."""
    is_flat = isinstance(answer, np.ndarray) and answer.ndim < 2
    return answer is None or (mistake is TRANSPOSED and not is_flat)


def constant_factor(question: CodeQuestion, trials: Sequence[Trial]) -> Mistake | None:
    """Every result is the right one times the same number."""
    first = next(trial for trial in trials if trial.failure)
    right = [want.value for want in first.expected if isinstance(want, Returned)]
    if len(right) != len(first.calls) or any(answer is None for answer in first.answers):
        return None
    try:
        mine, theirs = (question.judge.essence(first.calls, a) for a in (first.answers, right))
    except Wrong:
        return None
    if mine.shape != theirs.shape or not mine.any() or not theirs.any():
        return None
    ratio = float(mine @ theirs / (theirs @ theirs))
    if abs(ratio - 1) <= 1e-3:  # that is rounding, which `imprecise` names
        return None
    # A judge of inner products sees the square of the factor.
    for factor in ratio, abs(ratio) ** 0.5:
        fits = not any(_repaired(question, t, partial(_divided, factor)).failure for t in trials)
        if fits and _has_two_right_values(question, trials):
            reason = text("Every result is {factor} times the right one.", factor=f"{factor:.4g}")
            hint = text("Look for a lost or an extra constant factor.")
            return Mistake("constant_factor", reason, hint, credit=0.3)
    return None


def _has_two_right_values(question: CodeQuestion, trials: Sequence[Trial]) -> bool:
    """Whether the right answers hold two different non-zero numbers.

    If they hold only one, any wrong number is some factor times it.
    """
    values = np.concatenate(
        [
            question.judge.essence([call], [want.value])
            for trial in trials
            for call, want in zip(trial.calls, trial.expected, strict=True)
            if isinstance(want, Returned)
        ]
    )
    tolerance = question.judge.rtol * np.abs(values).max()
    return bool(np.ptp(values[np.abs(values) > tolerance]) > tolerance)


def imprecise(question: CodeQuestion, trials: Sequence[Trial]) -> Mistake | None:
    """Every failure is the right answer rounded, or within 1% of it as the judge measures."""
    failed = [trial for trial in trials if trial.failure]
    rows = [row for trial in failed for row in _array_results(trial)]
    shaped = all(row.mine is not None and row.mine.shape == row.right.shape for row in rows)
    if not shaped or len(rows) < sum(len(trial.calls) for trial in failed):
        return None

    def is_rounded(decimals: int) -> bool:
        fits = all(np.allclose(r.mine, r.right.round(decimals), 1e-12, 0) for r in rows)
        return fits and any(row.mine.any() for row in rows)

    def is_near(trial: Trial, times: float = 1) -> bool:
        """Shrinks the error so that 1% becomes the judge's tolerance, and asks the judge."""
        own, shrunk = list(_array_results(trial)), question.judge.rtol / 0.01
        nearer = [row.right + (times * row.mine - row.right) * shrunk for row in own]
        return question.judge.alike(trial.calls, nearer, [row.right for row in own])

    # Where plain zeros are as near, being near shows nothing.
    near = all(map(is_near, failed)) and not all(is_near(trial, times=0) for trial in failed)
    return IMPRECISE if near or any(map(is_rounded, range(2, 13))) else None


def ignored_argument(question: CodeQuestion, trials: Sequence[Trial]) -> Mistake | None:
    """Among calls that share all their other arguments, one never changes the result."""
    for name in question.parameters:
        twins = defaultdict(list)
        for row in (row for trial in trials for row in _array_results(trial)):
            twins[tuple(id(value) for key, value in row.call.items() if key != name)].append(row)
        telling = [rows for rows in twins.values() if _differ([row.right for row in rows])]
        if any(row.failed for rows in telling for row in rows) and all(map(_unmoved, telling)):
            reason = text("The result does not change when `{name}` does.", name=name)
            hint = text("Use the argument, not a fixed value or a variable from another cell.")
            return Mistake("ignores_argument", reason, hint)
    return None


class _Result(NamedTuple):
    call: Arguments
    mine: Any  # None unless well formed
    right: NDArray[Any]
    failed: bool


def _array_results(trial: Trial) -> Iterator[_Result]:
    """The calls whose right answer is one array of floats."""
    for call, mine, want in zip(trial.calls, trial.answers, trial.expected, strict=True):
        right = want.value if isinstance(want, Returned) else None
        if isinstance(right, np.ndarray) and right.dtype.kind == "f":
            yield _Result(call, real_array(mine), right, trial.failure is not None)


def _differ(arrays: Sequence[Any]) -> bool:
    return not all(np.array_equal(array, arrays[0]) for array in arrays[1:])


def _unmoved(twins: Sequence[_Result]) -> bool:
    """Whether all the calls gave one result. A constant array may be underflow, so is no sign."""
    return not _differ([row.mine for row in twins]) and len(np.unique(twins[0].mine)) > 1


def no_attempt(question: CodeQuestion, trials: Sequence[Trial]) -> Mistake | None:
    """A function that computes nothing from its input, and so passes a case only by accident."""
    calls = [call for trial in trials for call in trial.calls]
    outcomes = [outcome for trial in trials for outcome in trial.outcomes]
    refusal = question.refusal.__name__ if question.refusal else None
    if all(isinstance(o, Raised) and refusal in o.types for o in outcomes):
        deliberate = len({o.message for o in outcomes if isinstance(o, Raised)}) == 1
        return ALWAYS_REFUSES if deliberate else None
    values = [outcome.value for outcome in outcomes if isinstance(outcome, Returned)]
    if len(values) < len(outcomes):
        return None
    if all(value is None for value in values):
        return RETURNS_NOTHING
    for name in question.parameters:
        if all(_equal(value, call[name]) for value, call in zip(values, calls, strict=True)):
            reason = text("It returns its argument `{name}` unchanged.", name=name)
            return Mistake("returns_argument", reason, None)
    return CONSTANT_ANSWER if len(values) > 1 and _is_constant(values) else None


def _entries(value: Any) -> NDArray[Any] | None:
    """The value as a flat array. None unless it is numbers or strings in a regular shape."""
    with suppress(ValueError, TypeError, OverflowError):
        array = np.ravel(value)
        if array.dtype.kind in "fiubU":
            return array
    return None


def _equal(first: Any, second: Any) -> bool:
    a, b = _entries(first), _entries(second)
    return a is not None and b is not None and np.array_equal(a, b)


def _is_constant(values: Sequence[Any]) -> bool:
    """Whether the results differ in size at most, as those of `np.zeros(n)` or `np.eye(n)` do."""
    if all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values):
        return all(map(_is_constant, zip(*values, strict=True)))
    by_size: dict[int, NDArray[Any]] = {}
    for entries in map(_entries, values):
        if entries is None or not _equal(by_size.setdefault(entries.size, entries), entries):
            return False
    return not _differ([np.unique(entries) for entries in by_size.values()])


def _repaired(question: CodeQuestion, trial: Trial, repair: Repair) -> Trial:
    """The trial judged again after the repair; the very same object if that changes nothing."""
    outcomes: list[Outcome] = list(trial.outcomes)
    for index, (call, want, got) in enumerate(
        zip(trial.calls, trial.expected, trial.outcomes, strict=True)
    ):
        if isinstance(want, Returned) and isinstance(got, Returned) and want.value is not None:
            with suppress(ValueError, TypeError, OverflowError):
                layout = question.judge.layout(call, want.value)
                several = isinstance(layout, list)
                shapes = layout if isinstance(layout, list) else [layout]
                old = [np.asarray(part) for part in (got.value if several else [got.value])]
                new = [repair(part, shape) for part, shape in zip(old, shapes, strict=True)]
                if any(a is not b for a, b in zip(new, old, strict=True)):
                    outcomes[index] = replace(got, value=tuple(new) if several else new[0])
    if all(new is old for new, old in zip(outcomes, trial.outcomes, strict=True)):
        return trial
    return judge_trial(question, trial, outcomes)
