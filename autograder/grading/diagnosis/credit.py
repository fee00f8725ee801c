"""From the trials of a wrong answer to its mistakes and its share of the points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake
from autograder.calls import Stopped
from autograder.grading.diagnosis import general_mistakes
from autograder.grading.diagnosis.named_mistakes import matched, recognised
from autograder.grading.trials import Trial, share_passed
from autograder.text import Text, text


@dataclass(frozen=True)
class Diagnosis:
    mistakes: tuple[Mistake, ...]
    credit: float
    explains_values: bool  # False if some wrong result is left with no name


def diagnose(question: CodeQuestion, trials: Sequence[Trial]) -> Diagnosis:
    """Credit is the product of the named mistakes' credits, or else the share of classes passed."""
    failed = list(dict.fromkeys(trial.name for trial in trials if trial.failure))
    share = share_passed(trials)
    stopped = any(isinstance(o, Stopped) for trial in trials for o in trial.outcomes)
    mistakes: list[Mistake] = []
    if failed and not stopped:
        with np.errstate(all="ignore"):
            mistakes = _name(question, trials)
        if not mistakes and len(failed) == 1 and share > 0.7:
            mistakes = [_one_class(failed[0], share)]
    explained = bool(mistakes) or not failed
    if any(trial.changed_arguments for trial in trials):
        mistakes.append(general_mistakes.ARGUMENT_MODIFIED)
    # After a stop, the cases that did not run say nothing, and those before it only their order.
    credit = 0 if stopped else prod(m.credit for m in mistakes) * (1 if explained else share)
    return Diagnosis(tuple(mistakes), credit, explained)


def _name(question: CodeQuestion, trials: Sequence[Trial]) -> list[Mistake]:
    """The most exact explanation first: the same outputs, then a slip, then a pattern."""
    if idle := general_mistakes.no_attempt(question, trials):
        named = (*matched(question, trials), *recognised(question, trials))
        return [next((mistake for mistake in named if mistake.credit == 0), idle)]
    repairs = list(general_mistakes.shape_repairs(question, trials))
    for slip, repaired in repairs:
        if not any(trial.failure for trial in repaired):
            return [slip]
    if mistakes := _with_repairs(matched, question, trials, repairs):
        return mistakes
    for find in general_mistakes.constant_factor, general_mistakes.ignored_argument:
        if mistake := find(question, trials):
            return [mistake]
    if mistakes := _with_repairs(recognised, question, trials, repairs):
        return mistakes
    mistake = general_mistakes.imprecise(question, trials)
    return [mistake] if mistake else []


def _with_repairs(
    find: Callable[[CodeQuestion, Sequence[Trial]], Iterator[Mistake]],
    question: CodeQuestion,
    trials: Sequence[Trial],
    repairs: Sequence[tuple[Mistake, Sequence[Trial]]],
) -> list[Mistake]:
    """The first mistake found in the answer as it is, or else under a slip of form."""
    if mistake := next(find(question, trials), None):
        return [mistake]
    for slip, repaired in repairs:
        if mistake := next(find(question, repaired), None):
            return [mistake, slip]
    return []


def _one_class(name: str, share: float) -> Mistake:
    reason = text("It is right except on one class of cases: {name}.", name=Text(name))
    hint = text("Follow your code by hand on that kind of input.")
    return Mistake("fails_one_class", reason, hint, credit=share)
