"""What must hold under every seed. Each check yields a sentence for each thing that does not."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake
from autograder.calls import Outcome, Raised, Returned
from autograder.grading.code import scored_trials, verdict
from autograder.grading.diagnosis.named_mistakes import matched
from autograder.grading.draws import own_draw
from autograder.grading.grader import Grader
from autograder.grading.trials import Trial, call_trusted, judge_trial, trusted_caller
from autograder.notebook.cells import Cell, Notebook
from autograder.results import QuestionResult

Problem = tuple[str, str]  # a question's id, and what is wrong with it


def seed_bytes(number: int) -> bytes:
    return f"audit {number}".encode()


def check_notebooks(grader: Grader, seed: bytes) -> Iterator[Problem]:
    """In the sandbox, as a student's would be: the solutions earn all, and the template nothing."""
    assignment = grader.assignment
    blank = Notebook(tuple(Cell(cell.kind, cell.source) for cell in assignment.given["en"]), {})
    results = grader.grade(_solved(assignment), seed), grader.grade(blank, seed)
    for question in assignment.questions:
        solved, unsolved = (result.questions.get(question.id) for result in results)
        if solved is None or unsolved is None:
            yield question.id, str(results[0].message or results[1].message)
            continue
        wanted = "needs_review" if question.is_prose else "correct"
        if solved.status != wanted:
            yield question.id, f"The reference does not get full marks. {_why(solved)}"
        if unsolved.score != 0 and not unsolved.fault:
            yield question.id, f"The blank template does not get zero: it is {unsolved.status}."


def check_wrong_answers(question: CodeQuestion, seed: bytes) -> Iterator[Problem]:
    right = scored_trials(question, trusted_caller(question, question.reference), seed)
    problems = [*_check_draw(question, seed, right), *_check_empty_answers(question, right)]
    for mistake in question.mistakes:
        for form in mistake.forms:
            problems += _check_mistake(question, mistake, _answered(question, right, form))
    yield from ((question.id, problem) for problem in problems)


def _solved(assignment: Assignment) -> Notebook:
    cells = dict.fromkeys(cell for each in assignment.questions for cell in each.model_cells())
    return Notebook(tuple(Cell("code", source) for source in cells))


def _why(result: QuestionResult) -> str:
    return result.fault or " ".join(map(str, result.reasons))


def _answered(
    question: CodeQuestion, right: Sequence[Trial], function: Callable[..., Any]
) -> list[Trial]:
    return _with_outcomes(question, right, lambda t: [call_trusted(function, c) for c in t.calls])


def _with_outcomes(
    question: CodeQuestion, right: Sequence[Trial], outcomes: Callable[[Trial], Sequence[Outcome]]
) -> list[Trial]:
    with np.errstate(all="ignore"):
        return [judge_trial(question, t.name, t.calls, t.expected, outcomes(t)) for t in right]


def _check_draw(question: CodeQuestion, seed: bytes, right: Sequence[Trial]) -> Iterator[str]:
    again = own_draw(question, seed)
    drawn = [[call[name] for name in question.parameters] for c in again for call in c.calls]
    try:
        np.testing.assert_equal([list(c.values()) for t in right for c in t.calls], drawn)
    except AssertionError:
        yield "The same seed gives other cases, so a regrade would differ. Draw from `rng` only."
    answered = {t.name for t in right if any(isinstance(want, Returned) for want in t.expected)}
    for name in {trial.name for trial in right} - answered:
        yield f"The class {name!r} has only refusals. Put a feasible twin `.beside()` each."


def _check_empty_answers(question: CodeQuestion, right: Sequence[Trial]) -> Iterator[str]:
    def filled(number: float, want: Returned | Raised) -> Outcome:
        value = want.value if isinstance(want, Returned) else None
        if isinstance(value, tuple):
            return Returned(tuple(np.full(np.shape(part), number) for part in value))
        return Returned(np.full(value.shape, number) if isinstance(value, np.ndarray) else number)

    def always(outcome: Callable[[Returned | Raised], Outcome]) -> QuestionResult:
        trials = _with_outcomes(question, right, lambda t: list(map(outcome, t.expected)))
        return verdict(question, trials)

    refusal = Raised(((question.refusal or Exception).__name__,), "")
    for label, outcome in (
        ("returns zeros", partial(filled, 0)),
        ("returns ones", partial(filled, 1)),
        ("returns None", lambda _: Returned(None)),
        ("raises", lambda _: refusal),
    ):
        if always(outcome).score:
            yield f"An answer that always {label} earns points."


def _check_mistake(
    question: CodeQuestion, mistake: Mistake, trials: Sequence[Trial]
) -> Iterator[str]:
    result = verdict(question, trials)
    raised = (o for trial in trials for o in trial.outcomes if isinstance(o, Raised))
    if typo := next((error for error in raised if "NameError" in error.types), None):
        yield f"The mistake {mistake.name} has a slip of its own: {typo.message}."
    elif result.status == "correct":
        yield f"The mistake {mistake.name} gets full marks. Add a case that it fails."
    elif result.mistakes != (mistake.name,):
        named = ", ".join(result.mistakes) or "nothing"
        yield f"The mistake {mistake.name} is taken for {named}."
    else:
        with np.errstate(all="ignore"):
            others = [other.name for other in matched(question, trials) if other is not mistake]
        if others:
            yield f"No case tells the mistake {mistake.name} from {', '.join(others)}."
