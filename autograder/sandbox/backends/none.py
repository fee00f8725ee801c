"""No isolation: the process keeps the rights of the grader's user."""

from pathlib import Path

from autograder.sandbox.backends import linux
from autograder.sandbox.limits import Limits
from autograder.sandbox.scratch import SHARED


class Unconfined:
    def __init__(self, hidden: list[Path], root: Path) -> None:
        self._shares_files = (root / SHARED).exists()

    def enter(self, scratch: Path, limits: Limits) -> None:
        if self._shares_files:  # or root could overwrite them by accident, read-only as they are
            linux.drop_capabilities(keep=linux.READ_ANY_FILE)
