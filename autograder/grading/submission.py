"""A notebook that has run in the sandbox, as the kinds of question see it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Outcome, Raised, Returned, Undefined
from autograder.grading.causes import Causes, Evidence
from autograder.grading.code import grade_function
from autograder.grading.trials import Trial
from autograder.notebook.write_ups import WriteUps
from autograder.results import QuestionResult
from autograder.sandbox import Limits, Sandbox, Session
from autograder.text import text

Watcher = Callable[[CodeQuestion, Sequence[Trial], Sequence[str]], None]
"""Is shown a question's scored trials, and the names of the answers that were stood in for."""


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

    def __post_init__(self) -> None:
        self._functions: list[CodeQuestion] = []

    @cached_property
    def write_ups(self) -> WriteUps:
        ids = [question.id for question in self.assignment.questions if question.is_prose]
        return WriteUps(self.causes.template, self.causes.notebook, ids)

    def read(self, name: str) -> Outcome:
        outcome = self.session.read(name)
        self.evidence[name].outcomes.append(outcome)
        return outcome

    def try_function(self, question: CodeQuestion) -> QuestionResult | None:
        """An answer that calls an earlier wrong one is tried again with the reference in its place.

        So one mistake costs points once. The references run in a sandbox of their own, and only
        values pass between the two.
        """
        result, self.evidence[question.id] = self._try(question, {})
        is_wrong = result is not None and result.status != "correct"
        helpers = self._wrong_helpers(question.id) if is_wrong else []
        self._functions.append(question)
        if result is None or not helpers:
            return result
        modules = dict.fromkeys(helper.reference_module for helper in helpers)
        with self.sandbox.open(dict(enumerate(modules)), {}, self.limits) as references:
            stand_ins = {h.id: references.function(h.reference.__name__) for h in helpers}
            again, evidence = self._try(question, stand_ins)
        if again is None or (again.score or 0) < (result.score or 0):
            return result
        self.evidence[question.id] = evidence
        note = text(
            "This was graded with a right `{names}` in place of yours, so that one mistake costs "
            "points only once.",
            names=", ".join(stand_ins),
        )
        return replace(again, reasons=(*again.reasons, note))

    def _try(
        self, question: CodeQuestion, stand_ins: Mapping[str, Callable[..., Any]]
    ) -> tuple[QuestionResult | None, Evidence]:
        evidence = Evidence(stood_in=tuple(stand_ins))

        def call(arguments: Sequence[tuple[Any, ...]]) -> list[Outcome]:
            outcomes = self.session.call(
                question.id, arguments, stand_ins, forbid=question.forbid, seconds=question.seconds
            )
            evidence.outcomes += outcomes
            return outcomes

        def watch(trials: Sequence[Trial]) -> None:
            self.watch(question, trials, evidence.stood_in)
            if not all(trial.passed for trial in trials) and (
                self.causes.is_stub(question.id) or all(map(_is_unwritten, evidence.outcomes))
            ):
                raise _Unwritten

        try:
            return grade_function(question, call, self.seed, watch), evidence
        except _Unwritten:
            return None, evidence

    def _wrong_helpers(self, name: str) -> list[CodeQuestion]:
        """The earlier answers that this one calls, which are not right and do not call it back."""
        reached_from = self.causes.definitions.reached_from
        called = reached_from(name)
        return [
            other
            for other in self._functions
            if other.id in called
            and self.results[other.id].status != "correct"
            and name not in reached_from(other.id)
        ]


def _is_unwritten(outcome: Outcome) -> bool:
    match outcome:
        case Returned(value):
            return value is ...
        case Raised(types, message):
            return "NotImplementedError" in types or message == "'ellipsis' object is not callable"
    return isinstance(outcome, Undefined)
