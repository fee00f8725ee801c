"""From the trials of a wrong answer to its mistakes and its share of the points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake
from autograder.grading.diagnosis import general_mistakes
from autograder.grading.diagnosis.named_mistakes import matched, recognised
from autograder.grading.trials import Trial
from autograder.text import Text, text


@dataclass(frozen=True)
class Diagnosis:
    mistakes: tuple[Mistake, ...]
    credit: float
    explains_values: bool  # False if some wrong result is left with no name


def diagnose(question: CodeQuestion, trials: Sequence[Trial]) -> Diagnosis:
    """The mistakes that the trials show, and the share of the points that the answer keeps.

    That is the product of the mistakes' credits or, if none explains the wrong results, the share
    of the classes that pass.
    """
    classes = list(dict.fromkeys(trial.name for trial in trials))
    failed = list(dict.fromkeys(trial.name for trial in trials if trial.failure))
    # The first class is the ordinary one. Without it, passing edge cases shows nothing.
    share = 0 if classes[0] in failed else 1 - len(failed) / len(classes)
    # A stop cuts the run short, so what passed before it depends only on the order of the cases.
    stopped = any(trial.stopped for trial in trials)
    mistakes: list[Mistake] = []
    if failed and not stopped:
        with np.errstate(all="ignore"):
            mistakes = _name(question, trials, share)
        # With only two classes, "all but one" would say nothing about the answer.
        if not mistakes and share and len(failed) == 1 and len(classes) > 2:
            mistakes = [_one_class(failed[0], share)]
    explained = bool(mistakes) or not failed
    if any(trial.changed_arguments for trial in trials):
        mistakes.append(general_mistakes.ARGUMENT_MODIFIED)
    credit = 0 if stopped else prod(m.credit for m in mistakes) * (1 if explained else share)
    return Diagnosis(tuple(mistakes), credit, explained)


def _name(question: CodeQuestion, trials: Sequence[Trial], share: float) -> list[Mistake]:
    """The mistakes that explain the failures, trying the most exact explanations first."""
    if no_attempt := general_mistakes.no_attempt(question, trials):
        # An author's mistake explains it better than ours, but the credit is still zero.
        worthless = (mistake for mistake in recognised(question, trials) if mistake.credit == 0)
        named = next(matched(question, trials), None) or next(worthless, no_attempt)
        return [replace(named, credit=0)]
    repairs = list(general_mistakes.shape_repairs(question, trials))
    for shape_mistake, repaired in repairs:
        if not any(trial.failure for trial in repaired):
            return [shape_mistake]
    if mistakes := _with_repairs(matched, question, trials, repairs):
        return mistakes
    if mistake := general_mistakes.constant_factor(question, trials):
        return [mistake]
    if mistake := general_mistakes.ignored_argument(question, trials):
        return [replace(mistake, credit=share)]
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
    """The first mistake found in the answer as it is, or else once its shape is repaired."""
    if mistake := next(find(question, trials), None):
        return [mistake]
    for shape_mistake, repaired in repairs:
        if mistake := next(find(question, repaired), None):
            return [mistake, shape_mistake]
    return []


def _one_class(name: str, share: float) -> Mistake:
    reason = text("It is right except on one class of cases: {name}.", name=Text(name))
    hint = text("Follow your code by hand on that kind of input.")
    return Mistake("fails_one_class", reason, hint, credit=share)
