"""Judging one case: type, then shape, then value, then that the arguments were left alone."""

import warnings
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from autograder.authoring.cases import Arguments, Case
from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.printing import shorten
from autograder.authoring.shapes import Wrong
from autograder.calls import Formula, Outcome, Raised, Returned, Stopped, compile_formula
from autograder.grading.failure_messages import stop_reason
from autograder.grading.stand_ins import StandIns
from autograder.sandbox import Session
from autograder.text import Text, text

Caller = Callable[[Sequence[tuple[Any, ...]]], Sequence[Outcome]]
"""Calls one function with each tuple of arguments."""


class SolvedCase(NamedTuple):
    """A case with the reference's outcome for each of its calls."""

    name: str
    calls: Sequence[Arguments]  # each in the order of the reference's parameters
    expected: Sequence[Returned | Raised]  # the reference raises only to refuse


class Trial(NamedTuple):
    """One case, run and judged. Each sequence has one entry for each call of the case."""

    name: str
    calls: Sequence[Arguments]
    expected: Sequence[Returned | Raised]
    outcomes: Sequence[Outcome]
    answers: Sequence[Any]  # parsed; None where there is no well-formed answer
    failure: Text | None  # why the results are wrong; changing an argument is counted apart
    changed_arguments: Sequence[str] = ()

    @property
    def stopped(self) -> bool:
        return Stopped in map(type, self.outcomes)

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.changed_arguments


def solve(question: CodeQuestion, case: Case) -> SolvedCase:
    calls = [{name: call[name] for name in question.parameters} for call in case.calls]
    with np.errstate(all="ignore"):
        expected = [_expected(question, case.name, call) for call in calls]
    return SolvedCase(case.name, calls, expected)


def run_trials(question: CodeQuestion, cases: Sequence[SolvedCase], caller: Caller) -> list[Trial]:
    outcomes = iter(caller([tuple(call.values()) for case in cases for call in case.calls]))
    with np.errstate(all="ignore"):
        return [judge_trial(question, c, list(islice(outcomes, len(c.calls)))) for c in cases]


def judge_trial(
    question: CodeQuestion, case: SolvedCase | Trial, outcomes: Sequence[Outcome]
) -> Trial:
    answers, judged, failure = [], [], None
    changed: tuple[int, ...] = ()
    for call, want, got in zip(case.calls, case.expected, outcomes, strict=True):
        answer, own_failure = parse_outcome(question, call, want, got)
        answers.append(answer)
        failure = failure or own_failure
        changed += getattr(got, "changed_arguments", ())
        if isinstance(want, Returned):
            judged.append((call, answer, want.value))
    if judged and not failure:
        try:
            question.judge.check(*zip(*judged, strict=True))
        except Wrong as wrong:
            failure = wrong.reason
    names = [name for i, name in enumerate(question.parameters) if i in changed] if changed else []
    return Trial(case.name, case.calls, case.expected, outcomes, answers, failure, names)


def single_calls(question: CodeQuestion, trial: Trial) -> list[Trial]:
    """The trial's calls, each judged alone."""
    if len(trial.calls) == 1:
        return [trial]
    return [
        judge_trial(question, SolvedCase(trial.name, [call], [want]), [got])
        for call, want, got in zip(trial.calls, trial.expected, trial.outcomes, strict=True)
    ]


def call_trusted(function: Callable[..., Any], arguments: Arguments) -> Returned | Raised:
    """Run an author's wrong solution in this process. Never give it a student's code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return Returned(function(*_fresh(arguments)))
    except Exception as error:
        return _raised(error)


def sandbox_caller(
    session: Session,
    name: str,
    question: CodeQuestion,
    stand_ins: StandIns | None = None,
    seconds: float | None = None,
) -> Caller:
    """Calls the notebook's global `name` as the question asks."""
    return lambda calls: session.call(
        name,
        calls,
        stand_ins or {},
        use=question.use_source,
        forbid=question.forbid,
        seconds=seconds or question.seconds,
    )


def trusted_caller(question: CodeQuestion, function: Callable[..., Any]) -> Caller:
    names = question.parameters
    return lambda calls: [call_trusted(function, dict(zip(names, c, strict=True))) for c in calls]


def _fresh(arguments: Arguments) -> list[Any]:
    return list(map(_own_copy, arguments.values()))


def _own_copy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    return compile_formula(value.source) if isinstance(value, Formula) else deepcopy(value)


def _raised(error: Exception) -> Raised:
    return Raised(tuple(cls.__name__ for cls in type(error).__mro__), str(error))


def _expected(question: CodeQuestion, name: str, arguments: Arguments) -> Returned | Raised:
    try:
        value = question.used(question.reference)(*_fresh(arguments))
        return Returned(question.judge.parse(value, arguments, value))
    except Wrong as wrong:
        problem = f"its judge rejects the reference on case {name!r}: {wrong.reason}"
        raise DefinitionError(question.id, problem) from None
    except Exception as error:
        if question.refusal and isinstance(error, question.refusal):
            return _raised(error)
        raise


def parse_outcome(
    question: CodeQuestion, arguments: Arguments, want: Returned | Raised, got: Outcome
) -> tuple[Any, Text | None]:
    """The parsed answer, or why there is none: an error, a stop, or a wrong type or shape."""
    if isinstance(got, Returned) and isinstance(want, Returned):
        try:
            return question.judge.parse(got.value, arguments, want.value), None
        except Wrong as wrong:
            return None, wrong.reason
    refusal = question.refusal.__name__ if question.refusal else ""
    match got, want:
        case Returned(), _:
            return None, text("It should raise `{error}` here, but returned.", error=refusal)
        case Raised(types), Raised() if refusal in types:
            return None, None
        case Raised(types, message), _:
            error = f"{types[0]}: {shorten(message, 200)}" if message else types[0]
            return None, text("It raised `{error}`.", error=error)
        case Stopped(), _:
            return None, stop_reason(got)
    return None, text("The function is no longer defined.")
