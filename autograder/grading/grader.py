"""Grading one notebook."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import EllipsisType, NoneType
from typing import Any

from autograder.authoring.assignment import Assignment
from autograder.authoring.definition_errors import locate
from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.proof import ProofQuestion
from autograder.authoring.kinds.written import WrittenQuestion
from autograder.calls import Outcome, Raised, Returned, Undefined
from autograder.grading.code import illustrated, scored_trials, verdict
from autograder.grading.failure_messages import cell_problem
from autograder.grading.proofs import grade_proof
from autograder.grading.trials import Trial
from autograder.grading.unanswered import absent_answer, with_causes_elsewhere
from autograder.grading.written import WrittenAnswers
from autograder.notebook.cells import Notebook
from autograder.notebook.definitions import Definitions
from autograder.notebook.template import Template
from autograder.results import QuestionResult, SubmissionResult
from autograder.sandbox import Limits, Sandbox, SandboxFault, Session
from autograder.text import Text, text

_MOST_NOTES = 10
_FAILED = ("wrong", "missing", "error", "timeout")
_OUR_FAULT = text("The grader failed here. This is not your fault, and costs no points.")

Watcher = Callable[[CodeQuestion, Sequence[Trial], Sequence[str]], None]
"""Is shown a question's scored trials, and the names of the answers that were stood in for."""


class Grader:
    """Grades notebooks for one assignment. It never raises: a fault of ours is `grader_error`."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox, limits: Limits) -> None:
        self.assignment = assignment
        self.sandbox = sandbox
        self.limits = limits
        self.template = Template(assignment.given)

    def grade(
        self,
        notebook: Notebook,
        seed: bytes,
        earlier: Mapping[str, QuestionResult] | None = None,
        watch: Watcher = lambda *_: None,
    ) -> SubmissionResult:
        """`earlier` are results that still hold, which are not graded again."""
        try:
            cells = self.template.cells_to_run(notebook)
            with self.sandbox.open(cells, notebook.files, self.limits) as session:
                definitions = Definitions(cells, notebook.files)
                run = _Run(self, notebook, seed, session, definitions, watch)
                return SubmissionResult("graded", None, run.results(earlier or {}), run.notes())
        except Exception as error:
            return grader_error(error)


def grader_error(error: BaseException) -> SubmissionResult:
    message = text(
        "The grader failed, which costs no points: `{error}`",
        error=f"{type(error).__name__}: {error}",
    )
    return SubmissionResult("grader_error", message)


@dataclass
class _Run:
    grader: Grader
    notebook: Notebook
    seed: bytes
    session: Session
    definitions: Definitions
    watch: Watcher

    def results(self, earlier: Mapping[str, QuestionResult]) -> dict[str, QuestionResult]:
        questions = self.grader.assignment.questions
        changed = {question.id for question in questions} - earlier.keys()
        due = [q for q in questions if q.id in changed or self._helpers(q, among=changed)]
        results = {**earlier, **{q.id: self._safely(q, self._grade) for q in due}}
        failed = {name for name, result in results.items() if result.status in _FAILED}
        for question in due:
            if question.id in failed and (helpers := self._helpers(question, among=failed)):
                again = self._safely(question, partial(self._grade_with_right, helpers))
                if again.score is None or again.score > (results[question.id].score or 0):
                    results[question.id] = again
        return {question.id: results[question.id] for question in questions}

    def notes(self) -> tuple[Text, ...]:
        notes = [cell_problem(problem) for problem in self.session.problems[:_MOST_NOTES]]
        rest = text("A failed statement costs nothing by itself: the rest of the notebook ran.")
        return (*notes, rest) if notes else ()

    def _safely(self, question: Question, grade: Callable[[Any], QuestionResult]) -> QuestionResult:
        assignment = self.grader.assignment
        try:
            result = grade(question)
        except SandboxFault:
            raise
        except Exception as error:
            # A worker has the assignment in a temporary folder, which means nothing to the staff.
            fault = locate(error, assignment.folder, question.id)
            fault = fault.removeprefix(f"{assignment.folder.parent}{os.sep}")
            return QuestionResult("grader_error", None, question.points, (_OUR_FAULT,), fault=fault)
        if result.answer or isinstance(question, WrittenQuestion):
            return result
        if result.status in _FAILED:
            result = with_causes_elsewhere(
                question.id, result, self.definitions, self.session.problems
            )
        source = self.definitions.source_of(question.id, assignment.question_ids)
        return replace(result, answer=source)

    def _grade(self, question: Question) -> QuestionResult:
        if isinstance(question, CodeQuestion):
            return self._grade_code(question, {})
        outcome = self.session.read(question.id)
        value = outcome.value if isinstance(outcome, Returned) else None
        words = value if isinstance(value, str) else ""
        if isinstance(question, WrittenQuestion):
            return self._written.result(question, words)
        if not isinstance(value, str | NoneType | EllipsisType):
            reason = text("`{name}` should be one string, a step on each line.", name=question.id)
            return QuestionResult("wrong", 0, question.points, (reason,))
        assert isinstance(question, ProofQuestion)
        return grade_proof(question, words) or self._absent(question)

    @cached_property
    def _written(self) -> WrittenAnswers:
        ids = [q.id for q in self.grader.assignment.questions if isinstance(q, WrittenQuestion)]
        return WrittenAnswers(self.grader.template, self.notebook, ids)

    def _grade_code(
        self, question: CodeQuestion, stand_ins: Mapping[str, Callable[..., Any]]
    ) -> QuestionResult:
        caller = partial(self.session.call, question.id, stand_ins=stand_ins)
        trials = scored_trials(question, caller, self.seed)
        self.watch(question, trials, tuple(stand_ins))
        outcomes = [outcome for trial in trials for outcome in trial.outcomes]
        definition = self.definitions.last.get(question.id)
        is_stub = definition and definition.is_stub and not all(t.passed for t in trials)
        if is_stub or all(map(_is_unwritten, outcomes)):
            return self._absent(question, is_undefined=isinstance(outcomes[0], Undefined))
        return illustrated(question, verdict(question, trials), caller, self.seed)

    def _helpers(self, question: Question, among: Collection[str]) -> list[CodeQuestion]:
        """The other answers that this one calls, less those that call it back."""
        if not isinstance(question, CodeQuestion):
            return []
        called = self.definitions.reached_from(question.id)
        return [
            other
            for other in self.grader.assignment.questions
            if isinstance(other, CodeQuestion)
            and other.id in among
            and other.id in called
            and question.id not in self.definitions.reached_from(other.id)
        ]

    def _grade_with_right(
        self, helpers: Sequence[CodeQuestion], question: CodeQuestion
    ) -> QuestionResult:
        """Grade as if the helpers were right, so that one mistake costs once.

        Their references run in a sandbox of their own, and only values pass between the two.
        """
        sources = dict.fromkeys(helper.reference_module for helper in helpers)
        with self.grader.sandbox.open(dict(enumerate(sources)), {}, self.grader.limits) as right:
            stand_ins = {h.id: right.function(h.reference.__name__) for h in helpers}
            result = self._grade_code(question, stand_ins)
        note = text(
            "This was graded with a right `{names}` in place of yours, so that one mistake costs "
            "points only once.",
            names=", ".join(stand_ins),
        )
        return replace(result, reasons=(*result.reasons, note))

    def _absent(self, question: Question, is_undefined: bool = False) -> QuestionResult:
        prose = self.grader.template.own_prose(self.notebook)
        ids = self.grader.assignment.question_ids
        return absent_answer(
            question, self.definitions, self.session.problems, prose, ids, is_undefined
        )


def _is_unwritten(outcome: Outcome) -> bool:
    match outcome:
        case Returned(value):
            return value is ...
        case Raised(types, message):
            return "NotImplementedError" in types or message == "'ellipsis' object is not callable"
    return isinstance(outcome, Undefined)
