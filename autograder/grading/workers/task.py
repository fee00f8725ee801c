"""What runs on a worker, local or remote. A task carries all that it needs."""

import atexit
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.bundle import Bundle
from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.grading.grader import Grader, grader_error
from autograder.grading.versions import engine_version
from autograder.notebook.cells import Notebook
from autograder.results import QuestionResult, SubmissionResult
from autograder.sandbox import Limits, Sandbox, available_isolation


@dataclass(frozen=True)
class Setup:
    """What a whole batch shares."""

    bundle: Bundle
    limits: Limits
    hidden: tuple[Path, ...]  # out of a submission's reach
    allow_unsandboxed: bool = False
    engine: str = field(default_factory=engine_version)


@dataclass(frozen=True)
class Task:
    notebook: Notebook
    seed: bytes
    earlier: Mapping[str, QuestionResult] = field(default_factory=dict)


class _Warm(threading.local):
    """A thread's grader, kept from one task to the next."""

    setup: Setup | None = None
    grader: Grader
    resources: ExitStack | None = None


_warm = _Warm()


def grade_task(setup: Setup, task: Task) -> SubmissionResult:
    try:
        if _warm.setup != setup:
            _warm_up(setup)
    except Exception as error:
        return grader_error(error)
    return _warm.grader.grade(task.notebook, task.seed, task.earlier)


def cool_down() -> None:
    """Stop this thread's sandbox and remove its copy of the assignment."""
    _warm.setup = None
    if _warm.resources:
        _warm.resources.close()


def require_isolation(allow_unsandboxed: bool) -> None:
    if available_isolation() == "none" and not allow_unsandboxed:
        raise UserError(
            "Student code would be not sandboxed on this machine: it could read and change your "
            "files. Grade on Linux 5.13 or later, or pass --allow-unsandboxed."
        )


def _warm_up(setup: Setup) -> None:
    cool_down()
    require_isolation(setup.allow_unsandboxed)
    if setup.engine != engine_version():
        raise UserError("This worker has another version of kernelgrade. Install the same one.")
    _warm.resources = resources = ExitStack()
    atexit.register(resources.close)
    root = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="kernelgrade-")))
    # The sandbox's server boots while the assignment loads.
    sandbox = resources.enter_context(Sandbox((*setup.hidden, root)))
    assignment = load_assignment(setup.bundle.write(root.resolve()))
    _warm.grader = Grader(assignment, sandbox, setup.limits)
    _warm.setup = setup
