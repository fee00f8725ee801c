"""No isolation: the process keeps the rights of the grader's user."""

from pathlib import Path

from autograder.sandbox.backends import linux
from autograder.sandbox.limits import Limits
from autograder.sandbox.scratch import SHARED


class Unconfined:
    def __init__(self, hidden: list[Path], root: Path) -> None:
        self._shares_files = (root / SHARED).exists()

    def enter(self, scratch: Path, limits: Limits) -> None:
        # With its usual rights, root could overwrite the shared read-only files by accident.
        if self._shares_files:
            linux.drop_capabilities(keep=linux.READ_ANY_FILE)
