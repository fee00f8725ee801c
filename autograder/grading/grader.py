"""Grades one notebook."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.definition_errors import locate
from autograder.authoring.kinds.base import Question
from autograder.errors import UserError
from autograder.grading.causes import Causes
from autograder.grading.submission import RunningNotebook, Watcher
from autograder.notebook.cells import Notebook
from autograder.notebook.template import Template
from autograder.results import QuestionResult, SubmissionResult
from autograder.sandbox import Limits, Sandbox, SandboxFault, available_isolation
from autograder.sandbox.needs import needs_of
from autograder.text import text

_OUR_FAULT = text("The grader failed here. This is not your fault, and costs no points.")


class Grader:
    """Grades notebooks for one assignment. It never raises: a fault of ours is `grader_error`."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox, limits: Limits) -> None:
        self.assignment = assignment
        self.sandbox = sandbox
        self.limits = limits
        self.template = Template(assignment.given, assignment.earlier_prose)

    def grade(
        self, notebook: Notebook, seed: bytes, watch: Watcher = lambda *_: None
    ) -> SubmissionResult:
        try:
            cells = self.template.cells_to_run(notebook)
            for question in self.assignment.questions:
                cells = {number: question.as_typed(code) for number, code in cells.items()}
            with self.sandbox.open(cells, notebook.files, self.limits) as session:
                causes = Causes(self.template, notebook, cells, session.problems)
                submission = RunningNotebook(
                    self.assignment, self.sandbox, self.limits, session, causes, seed, watch
                )
                for question in self.assignment.questions:
                    submission.results[question.id] = self._result(question, submission, causes)
                return SubmissionResult("graded", None, submission.results, causes.notes())
        except Exception as error:
            return grader_error(error)

    def _result(
        self, question: Question, submission: RunningNotebook, causes: Causes
    ) -> QuestionResult:
        try:
            result = question.grade(submission)
        except SandboxFault:
            raise
        except Exception as error:
            # A worker has the assignment in a temporary folder, which means nothing to the staff.
            folder = self.assignment.folder
            fault = locate(error, folder, question.id).removeprefix(f"{folder.parent}{os.sep}")
            return QuestionResult("grader_error", None, question.points, (_OUR_FAULT,), fault=fault)
        if result and question.is_prose:
            return result
        ids = self.assignment.question_ids
        evidence = submission.evidence[question.id]
        result = causes.explained(question, result, evidence, ids)
        source = result.answer or causes.definitions.source_of(question.id, ids)
        return replace(result, answer=source)


@contextmanager
def open_grader(
    assignment: Assignment,
    limits: Limits,
    hidden: Iterable[Path] = (),
    allow_unsandboxed: bool = False,
) -> Iterator[Grader]:
    """A grader with its sandbox. Every way of grading goes through here.

    Student code can read neither the assignment's own files nor the `hidden` paths.
    """
    require_isolation(allow_unsandboxed)
    hidden = (*assignment.secret_paths, *hidden)
    with Sandbox(hidden, handouts=assignment.handouts, needs=needs_of(assignment)) as sandbox:
        for question in assignment.questions:
            question.prepare()
        yield Grader(assignment, sandbox, limits)


def require_isolation(allow_unsandboxed: bool) -> None:
    if available_isolation() == "none" and not allow_unsandboxed:
        raise UserError(
            "Student code would be not sandboxed on this machine: it could read and change your "
            "files. Grade on Linux 5.13 or later, or pass --allow-unsandboxed."
        )


def grader_error(error: BaseException) -> SubmissionResult:
    message = text(
        "The grader failed, which costs no points: `{error}`",
        error=f"{type(error).__name__}: {error}",
    )
    return SubmissionResult("grader_error", message)
