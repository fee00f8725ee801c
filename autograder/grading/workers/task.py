"""What runs on a worker, local or remote."""

import atexit
import secrets
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.bundle import Bundle
from autograder.authoring.handouts import FILES
from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.grading.fingerprint import engine_version
from autograder.grading.grader import Grader, grader_error, open_grader
from autograder.grading.workers.delivery import handouts_here
from autograder.notebook.cells import Notebook
from autograder.results import SubmissionResult
from autograder.sandbox import Limits


@dataclass(frozen=True)
class Setup:
    """What a whole batch shares."""

    bundle: Bundle
    limits: Limits
    hidden: tuple[Path, ...]  # out of a submission's reach
    allow_unsandboxed: bool = False
    engine: str = field(default_factory=engine_version)
    run: str = field(default_factory=secrets.token_hex)  # tells one batch from another


@dataclass(frozen=True)
class Task:
    notebook: Notebook
    seed: bytes


class _ThreadState(threading.local):
    """A thread's grader, kept from one task to the next."""

    setup: Setup | None = None
    grader: Grader
    resources: ExitStack | None = None


_state = _ThreadState()


def grade_task(setup: Setup, task: Task) -> SubmissionResult:
    try:
        if _state.setup != setup:
            _start(setup)
    except Exception as error:
        return grader_error(error)
    return _state.grader.grade(task.notebook, task.seed)


def grade_if_ready(run: str, task: Task) -> SubmissionResult | None:
    """None unless this thread already has the setup of that run."""
    setup = _state.setup
    return grade_task(setup, task) if setup and setup.run == run else None


def cool_down() -> None:
    """Stop this thread's sandbox and remove its copy of the assignment."""
    _state.setup = None
    if _state.resources:
        _state.resources.close()


def _start(setup: Setup) -> None:
    cool_down()
    if setup.engine != engine_version():
        raise UserError("This worker has another version of kernelgrade. Install the same one.")
    _state.resources = resources = ExitStack()
    atexit.register(resources.close)
    root = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="kernelgrade-")))
    folder = setup.bundle.write(root.resolve())
    if setup.bundle.handouts_digest:
        (folder / FILES).symlink_to(handouts_here(setup.bundle, setup.run))
    assignment = load_assignment(folder)
    _state.grader = resources.enter_context(
        open_grader(assignment, setup.limits, (*setup.hidden, root), setup.allow_unsandboxed)
    )
    _state.setup = setup
