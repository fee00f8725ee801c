"""One backend for each kind of isolation. They run in the fork server, on Linux only."""

from pathlib import Path
from typing import Protocol

from autograder.sandbox.limits import Limits


class Backend(Protocol):
    """Made once in the server, from the paths to hide and the parent of all scratch folders."""

    def __init__(self, hidden: list[Path], root: Path) -> None: ...

    def enter(self, scratch: Path, limits: Limits) -> None:
        """Confines the calling process for good, or raises if it cannot."""
