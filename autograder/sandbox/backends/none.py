"""No isolation: the process keeps every right of the grader's user."""

from pathlib import Path

from autograder.sandbox.limits import Limits


class Unconfined:
    def __init__(self, hidden: list[Path], root: Path) -> None:
        pass

    def enter(self, scratch: Path, limits: Limits) -> None:
        pass
