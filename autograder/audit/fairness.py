"""What must hold of a fair question. Each check yields a sentence for each thing that does not."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.mistakes import Mistake
from autograder.calls import Outcome, Raised, Returned
from autograder.grading.code import verdict
from autograder.grading.diagnosis.named_mistakes import matched
from autograder.grading.draws import common_draw, copies, own_draw
from autograder.grading.grader import Grader
from autograder.grading.trials import SolvedCase, Trial, call_trusted, judge_trial
from autograder.notebook.cells import Cell, Notebook
from autograder.results import QuestionResult

Problem = tuple[str, str]  # a question's id, and what is wrong with it
Answer = Callable[[SolvedCase], Sequence[Outcome]]  # an outcome for each call of the case

_EARNS_POINTS = "An answer that always {} earns points."
_NOT_CAUGHT = "The mistake {} gets full marks. Add a case that it fails."


def solved_notebook(assignment: Assignment, *further: str) -> Notebook:
    """Every model answer, then the `further` code cells."""
    # The solutions' file comes first, because it may have a function with the name of a value.
    questions = sorted(assignment.questions, key=lambda each: not isinstance(each, CodeQuestion))
    cells = dict.fromkeys(cell for each in questions for cell in each.model_cells())
    return Notebook(tuple(Cell("code", source) for source in (*cells, *further)))


def reasons(result: QuestionResult) -> str:
    return result.fault or " ".join(map(str, result.reasons))


def check_notebooks(grader: Grader, seed: bytes) -> Iterator[Problem]:
    """Graded in the sandbox, the solutions earn everything and the blank template nothing."""
    assignment = grader.assignment
    blank = Notebook(tuple(Cell(cell.kind, cell.source) for cell in assignment.given["en"]))
    results = grader.grade(solved_notebook(assignment), seed), grader.grade(blank, seed)
    for question in assignment.questions:
        solved, unsolved = (result.questions.get(question.id) for result in results)
        if solved is None or unsolved is None:
            yield question.id, str(results[0].message or results[1].message)
            continue
        wanted = "needs_review" if question.is_prose else "correct"
        if solved.status != wanted:
            yield question.id, f"The reference does not get full marks. {reasons(solved)}"
        if unsolved.score != 0 and not unsolved.fault:
            yield question.id, f"The blank template does not get zero: it is {unsolved.status}."


def check_own_draw(question: CodeQuestion, seed: bytes) -> Iterator[str]:
    """A student's draw repeats, and fails every constant answer and named mistake."""
    cases, again = own_draw(question, seed), own_draw(question, seed)
    try:
        np.testing.assert_equal([case.calls for case in cases], [case.calls for case in again])
    except AssertionError:
        yield "The same seed gives other cases, so a regrade would differ. Draw from `rng` only."
    answered = {c.name for c in cases if any(isinstance(want, Returned) for want in c.expected)}
    for name in {case.name for case in cases} - answered:
        yield f"The class {name!r} has only refusals. Put a feasible twin `.beside()` each."

    def passes(answer: Answer) -> bool:
        return all(_trial(question, answer, case).passed for case in cases)

    for label, answer in _constant_answers(question).items():
        if passes(answer):
            yield _EARNS_POINTS.format(label)
    for mistake in question.mistakes:
        if any(passes(partial(_calling, form)) for form in mistake.forms):
            yield _NOT_CAUGHT.format(mistake.name)


def check_common_draw(question: CodeQuestion) -> Iterator[str]:
    """The draw that decides credit gives none to constant answers, and names each mistake."""
    cases = copies(common_draw(question))
    for label, answer in _constant_answers(question).items():
        if verdict(question, [_trial(question, answer, case) for case in cases]).score:
            yield _EARNS_POINTS.format(label)
    for mistake in question.mistakes:
        for form in mistake.forms:
            trials = [_trial(question, partial(_calling, form), case) for case in cases]
            yield from _check_name(question, mistake, trials)


def _trial(question: CodeQuestion, answer: Answer, case: SolvedCase) -> Trial:
    with np.errstate(all="ignore"):
        return judge_trial(question, case, answer(case))


def _calling(function: Callable[..., Any], case: SolvedCase) -> list[Outcome]:
    return [call_trusted(function, call) for call in case.calls]


def _constant_answers(question: CodeQuestion) -> dict[str, Answer]:
    def filled(number: float, want: Returned | Raised) -> Outcome:
        value = want.value if isinstance(want, Returned) else None
        if isinstance(value, tuple):
            return Returned(tuple(np.full(np.shape(part), number) for part in value))
        return Returned(np.full(value.shape, number) if isinstance(value, np.ndarray) else number)

    refusal = Raised(((question.refusal or Exception).__name__,), "")
    return {
        "returns zeros": lambda case: [filled(0, want) for want in case.expected],
        "returns ones": lambda case: [filled(1, want) for want in case.expected],
        "returns None": lambda case: [Returned(None)] * len(case.calls),
        "raises": lambda case: [refusal] * len(case.calls),
    }


def _check_name(question: CodeQuestion, mistake: Mistake, trials: Sequence[Trial]) -> Iterator[str]:
    result = verdict(question, trials)
    raised = (o for trial in trials for o in trial.outcomes if isinstance(o, Raised))
    if typo := next((error for error in raised if "NameError" in error.types), None):
        yield f"The mistake {mistake.name} has a typo of its own: {typo.message}."
    elif result.status == "correct":
        yield _NOT_CAUGHT.format(mistake.name)
    elif result.mistakes != (mistake.name,):
        named = ", ".join(result.mistakes) or "nothing"
        yield f"The mistake {mistake.name} is taken for {named}."
    else:
        with np.errstate(all="ignore"):
            others = [other.name for other in matched(question, trials) if other is not mistake]
        if others:
            yield f"No case tells the mistake {mistake.name} from {', '.join(others)}."
