"""Whether an answer makes one of a question's own named mistakes, however its code is written."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake, Observation
from autograder.authoring.shapes import Wrong, real_array
from autograder.calls import Outcome, Raised, Returned
from autograder.grading.trials import Trial, call_trusted, parse_outcome, single_calls


def matched(question: CodeQuestion, trials: Sequence[Trial]) -> Iterator[Mistake]:
    """The mistakes whose outputs the answer repeats."""
    # Failed cases rule out most mistakes on the first comparison, which saves time.
    failed_first = sorted(trials, key=lambda trial: trial.failure is None)
    for mistake in question.mistakes:
        if not mistake.recognise and any(
            _repeats(question, mistake, form, failed_first) for form in mistake.forms
        ):
            yield mistake


def recognised(question: CodeQuestion, trials: Sequence[Trial]) -> Iterator[Mistake]:
    """The mistakes whose `recognise` function accepts the answer's calls."""
    if not any(mistake.recognise for mistake in question.mistakes):
        return
    calls = [seen for trial in trials for seen in _observations(question, trial)]
    for mistake in question.mistakes:
        found = False
        # A student can return anything. If that makes a recogniser raise, it is no match.
        with suppress(Exception):
            found = bool(mistake.recognise and mistake.recognise(calls))
        if found:
            yield mistake


def _repeats(
    question: CodeQuestion, mistake: Mistake, form: Callable[..., Any], trials: Sequence[Trial]
) -> bool:
    explains_a_failure = False
    for trial in trials:
        if mistake.where and not all(mistake.where(**call) for call in trial.calls):
            continue
        theirs = [call_trusted(form, call) for call in trial.calls]
        if not _same_behaviour(question, trial, theirs):
            return False
        # Unrelated bugs raise the same class of error, so an error is evidence only if its message
        # is the same too.
        explains_a_failure |= trial.failure is not None and all(
            isinstance(other, Returned)
            or (isinstance(got, Raised) and got.message == other.message)
            for got, other in zip(trial.outcomes, theirs, strict=True)
        )
    return explains_a_failure


def _same_behaviour(question: CodeQuestion, trial: Trial, theirs: Sequence[Outcome]) -> bool:
    both_returned = []
    for index, (got, other) in enumerate(zip(trial.outcomes, theirs, strict=True)):
        if isinstance(got, Returned) and isinstance(other, Returned):
            both_returned.append((index, got.value, other.value))
        elif not (isinstance(got, Raised) and isinstance(other, Raised)):
            return False
    if both_returned and all(trial.answers[index] is not None for index, _, _ in both_returned):
        rows = [
            (
                trial.calls[i],
                trial.answers[i],
                parse_outcome(question, trial.calls[i], trial.expected[i], theirs[i])[0],
            )
            for i, _, _ in both_returned
        ]
        with suppress(Wrong):
            complete = all(other is not None for _, _, other in rows)
            return complete and question.judge.alike(*zip(*rows, strict=True))
    return all(_same_raw(mine, other) for _, mine, other in both_returned)


def _same_raw(mine: Any, other: Any) -> bool:
    """Compares values that the judge cannot parse, such as those of a wrong shape."""
    if isinstance(other, tuple):
        fits = isinstance(mine, tuple | list) and len(mine) == len(other)
        return fits and all(map(_same_raw, mine, other))
    a, b = real_array(mine), real_array(other)
    if a is None or b is None:
        return mine is None and other is None
    size = np.abs(b[np.isfinite(b)]).max(initial=0)
    return a.shape == b.shape and np.allclose(a, b, rtol=0, atol=1e-6 * size, equal_nan=True)


def _observations(question: CodeQuestion, trial: Trial) -> Iterator[Observation]:
    singles = single_calls(question, trial)
    fails_only_together = trial.failure is not None and not any(one.failure for one in singles)
    for one in singles:
        (want,), (got,) = one.expected, one.outcomes
        yield Observation(
            arguments=one.calls[0],
            passed=one.failure is None and not fails_only_together,
            answer=one.answers[0],
            returned=got.value if isinstance(got, Returned) else None,
            raised=got.types if isinstance(got, Raised) else (),
            expected=want.value if isinstance(want, Returned) else None,
        )
