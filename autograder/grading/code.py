"""Grading one code question."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Raised, Returned, Stopped
from autograder.grading.diagnosis import examples
from autograder.grading.diagnosis.credit import diagnose
from autograder.grading.draws import common_draw, copies, own_draw
from autograder.grading.trials import Caller, Trial, run_trials
from autograder.grading.wrong_outputs import wrong_outputs
from autograder.results import QuestionResult, QuestionStatus
from autograder.text import Text, text


def grade_function(
    question: CodeQuestion,
    caller: Caller,
    seed: bytes,
    watch: Callable[[Sequence[Trial]], None],
    own: Caller | None = None,
) -> QuestionResult:
    """The result for the function behind `caller`. `watch` is shown the trials that decide it.

    `own` calls the function with no stand-in, as the student's notebook would, for the example and
    the plot.
    """
    trials = run_trials(question, own_draw(question, seed), caller)
    digest = ""
    if not all(trial.passed for trial in trials) and not any(trial.stopped for trial in trials):
        common = run_trials(question, copies(common_draw(question)), caller)
        # The common draw gives the same code the same score under every seed. The student's own
        # stands where that draw misses a rare failure, or is too long for slow code.
        if not all(trial.passed for trial in common) and not any(trial.stopped for trial in common):
            trials, digest = common, wrong_outputs(common)
    watch(trials)
    result = replace(verdict(question, trials), wrong_outputs=digest)
    return _illustrated(question, result, trials, caller, own or caller)


def verdict(question: CodeQuestion, trials: Sequence[Trial]) -> QuestionResult:
    """The status, score and reasons that these trials earn."""
    failed = [trial for trial in trials if not trial.passed]
    classes = {trial.name: True for trial in trials} | {trial.name: False for trial in failed}
    if not failed:
        return QuestionResult("correct", question.points, question.points, classes=classes)

    diagnosis = diagnose(question, trials)
    stopped = [trial for trial in failed if trial.stopped]
    first = (stopped or [trial for trial in failed if trial.failure] or failed)[0]
    reasons = [mistake.reason for mistake in diagnosis.mistakes]
    hints = [mistake.hint for mistake in diagnosis.mistakes if mistake.hint]
    if first.failure and not diagnosis.explains_values:
        reasons.insert(0, first.failure)
    elif first.failure and diagnosis.mistakes[0].name == "fails_one_class":
        reasons.append(first.failure)
    if stopped:
        classes = {}
        reasons.append(text("That happened on: {classes}.", classes=Text(first.name)))
    elif any(classes.values()) and not diagnosis.explains_values:
        reasons.append(_fails_on(classes))
    status = _status(first, named=diagnosis.explains_values)
    return QuestionResult(
        status,
        round(question.points * diagnosis.credit, 2),
        question.points,
        reasons=tuple(reasons),
        hint=hints[0] if hints else question.hint if status == "wrong" else None,
        mistakes=tuple(mistake.name for mistake in diagnosis.mistakes),
        classes=classes,
        traceback=_traceback(first),
        behaviour="" if diagnosis.explains_values else _behaviour(first, classes),
    )


def _illustrated(
    question: CodeQuestion,
    result: QuestionResult,
    trials: Sequence[Trial],
    caller: Caller,
    own: Caller,
) -> QuestionResult:
    """The result with an example, or else the names of the failed classes, and with a plot."""
    failed = [name for name, passed in result.classes.items() if not passed]
    if stopped := next((trial for trial in trials if trial.stopped), None):
        return replace(result, example=examples.find_stop(question, stopped.name, own))
    if not failed:
        return result
    if found := examples.find_example(question, failed, caller, own):
        example, trial = found
        # Another case's traceback would confuse, unless that error is the headline.
        traceback = _traceback(trial) or (result.traceback if result.status == "error" else "")
        result = replace(result, example=example, traceback=traceback)
        if trial.stopped:
            return result
    elif _fails_on(result.classes) not in result.reasons:
        result = replace(result, reasons=(*result.reasons, _fails_on(result.classes)))
    return replace(result, plot=examples.plot(question, own))


def _fails_on(classes: Mapping[str, bool]) -> Text:
    names = [Text(name) for name, passed in classes.items() if not passed]
    return text("It fails on: {classes}.", classes=names)


def _status(first: Trial, *, named: bool) -> QuestionStatus:
    if any(isinstance(o, Stopped) and o.cause == "time" for o in first.outcomes):
        return "timeout"
    if any(isinstance(o, Stopped) and o.cause == "forbidden" for o in first.outcomes):
        return "wrong"
    return "error" if not named and _error(first) else "wrong"


def _error(trial: Trial) -> Raised | Stopped | None:
    """What went wrong in the first call that should have returned and did not."""
    for want, got in zip(trial.expected, trial.outcomes, strict=True):
        if isinstance(got, Stopped) or (isinstance(got, Raised) and isinstance(want, Returned)):
            return got
    return None


def _traceback(trial: Trial) -> str:
    error = _error(trial)
    return error.traceback if error else ""


def _behaviour(first: Trial, classes: dict[str, bool]) -> str:
    """A digest that groups unnamed answers with the same kind of failure on the same classes."""
    error = _error(first)
    kind = error.types[0] if isinstance(error, Raised) else first.failure and first.failure.template
    return hashlib.sha256(repr((kind, classes)).encode()).hexdigest()[:12]
