"""A notebook that has run in the sandbox, as the kinds of question see it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.value import ValueQuestion
from autograder.calls import Outcome, Raised, Returned, Undefined
from autograder.grading.causes import Causes, Evidence
from autograder.grading.code import grade_function
from autograder.grading.stand_ins import AS_PLAIN_DATA, StandIns, recomputed, references
from autograder.grading.trials import Trial, sandbox_caller
from autograder.notebook.write_ups import WriteUps
from autograder.results import QuestionResult
from autograder.sandbox import Limits, Sandbox, Session
from autograder.text import text

Watcher = Callable[[CodeQuestion, Sequence[Trial], Sequence[str]], None]
"""Is shown a question's scored trials, and the names of the answers that were stood in for."""

_EXAMPLE_SHARE = 0.2  # of a question's time, for one small input


class _Unwritten(Exception):
    """The function is a stub, so there is no mistake to look for."""


@dataclass
class RunningNotebook:
    """Implements `Submission`. Questions are graded in order, and `results` holds those so far."""

    assignment: Assignment
    sandbox: Sandbox
    limits: Limits
    session: Session
    causes: Causes
    seed: bytes
    watch: Watcher
    results: dict[str, QuestionResult] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=lambda: defaultdict(Evidence))

    @cached_property
    def write_ups(self) -> WriteUps:
        ids = [question.id for question in self.assignment.questions if question.is_prose]
        return WriteUps(self.causes.template, self.causes.notebook, ids)

    def read(self, name: str) -> Outcome:
        outcome = self.session.read(name)
        self.evidence[name].outcomes.append(outcome)
        return outcome

    def read_plain(self, name: str) -> Outcome:
        (outcome,) = self.session.call(name, [()], use=AS_PLAIN_DATA)
        self.evidence[name].outcomes.append(outcome)
        return outcome

    def try_value(self, question: ValueQuestion) -> QuestionResult | None:
        """Grades a value. If it comes from earlier wrong answers, recomputes it from right ones."""
        result = _verdict(question, self.read_plain(question.id))
        if result and result.status == "correct":
            return result
        wrong = {q.id: q for q in self._wrong_so_far()}
        statements, needed = self.causes.definitions.making(question.id, wrong)
        helpers = [wrong[name] for name in wrong if name in needed]
        if not helpers:
            return result
        functions = [each for each in helpers if isinstance(each, CodeQuestion)]
        values = {each.id: each.right for each in helpers if isinstance(each, ValueQuestion)}
        with references(self.sandbox, self.limits, functions) as stand_ins:
            outcome = recomputed(self.session, question.id, statements, values, stand_ins)
        again = _verdict(question, outcome)
        # Only a gain counts: the feedback on any other value would show what right answers give.
        if again and again.score and (result is None or again.score > (result.score or 0)):
            return _with_note(again, helpers)
        return result

    def try_function(self, question: CodeQuestion) -> QuestionResult | None:
        """Grades a function. If it fails, retries with references for the wrong ones it calls."""
        result, self.evidence[question.id] = self._try(question, {})
        is_wrong = result is not None and result.status != "correct"
        helpers = self._wrong_helpers(question.id) if is_wrong else []
        if result is None or not helpers:
            return result
        with references(self.sandbox, self.limits, helpers, question.seconds) as stand_ins:
            again, evidence = self._try(question, stand_ins)
        if again is None or _rank(again) < _rank(result):
            return result
        self.evidence[question.id] = evidence
        return _with_note(again, helpers)

    def _try(
        self, question: CodeQuestion, stand_ins: StandIns
    ) -> tuple[QuestionResult | None, Evidence]:
        evidence = Evidence(stood_in=tuple(stand_ins))

        def call(arguments: Sequence[tuple[Any, ...]]) -> Sequence[Outcome]:
            outcomes = sandbox_caller(self.session, question.id, question, stand_ins)(arguments)
            evidence.outcomes += outcomes
            return outcomes

        def watch(trials: Sequence[Trial]) -> None:
            self.watch(question, trials, evidence.stood_in)
            if not all(trial.passed for trial in trials) and (
                self.causes.is_stub(question.id) or all(map(_is_unwritten, evidence.outcomes))
            ):
                raise _Unwritten

        seconds = (question.seconds or self.limits.seconds) * _EXAMPLE_SHARE
        own = sandbox_caller(self.session, question.id, question, seconds=seconds)
        try:
            return grade_function(question, call, self.seed, watch, own), evidence
        except _Unwritten:
            return None, evidence

    def _wrong_helpers(self, name: str) -> list[CodeQuestion]:
        """The earlier answers that this one calls, which are not right and do not call it back."""
        reached_from = self.causes.definitions.reached_from
        called = reached_from(name)
        return [
            other
            for other in self._wrong_so_far()
            if isinstance(other, CodeQuestion)
            and other.id in called
            and name not in reached_from(other.id)
        ]

    def _wrong_so_far(self) -> list[CodeQuestion | ValueQuestion]:
        return [
            question
            for question in self.assignment.questions
            if isinstance(question, CodeQuestion | ValueQuestion)
            and question.id in self.results
            and self.results[question.id].status not in ("correct", "grader_error")
        ]


def _verdict(question: ValueQuestion, outcome: Outcome) -> QuestionResult | None:
    if not isinstance(outcome, Returned) or outcome.value is None or outcome.value is ...:
        return None
    return question.verdict(outcome.value)


def _rank(result: QuestionResult) -> tuple[float, bool]:
    """Orders two results by score, then with an error below any other status.

    A stand-in can cause an error by lacking an attribute that the student's own answer has.
    """
    return result.score or 0, result.status != "error"


def _with_note(result: QuestionResult, helpers: Sequence[Question]) -> QuestionResult:
    note = text(
        "This was graded with a right `{names}` in place of yours, so that one mistake costs "
        "points only once.",
        names=", ".join(helper.id for helper in helpers),
    )
    return replace(result, reasons=(*result.reasons, note))


def _is_unwritten(outcome: Outcome) -> bool:
    match outcome:
        case Returned(value):
            return value is ...
        case Raised(types, message):
            return "NotImplementedError" in types or message == "'ellipsis' object is not callable"
    return isinstance(outcome, Undefined)
