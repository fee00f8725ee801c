"""Every LMS that we know. Their code is imported on use, as the command line reads this file."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.lms.protocol import Lms


@dataclass(frozen=True)
class Registered:
    """The module `autograder.lms.<name>`, whose `LMS` follows `protocol.Lms`."""

    name: str
    has_sheet: bool = False
    """Whether the name is a `--format` of `export`."""
    takes_zip: bool = False
    """Whether the name is a `--format` of `feedback`."""
    layouts: tuple[str, ...] = ()
    """Its values of `--layout`, where that is not just its name."""

    @property
    def lms(self) -> "Lms":
        lms: Lms = import_module(f"autograder.lms.{self.name}").LMS
        return lms


# A download or a roster goes to the first that recognises it, and `plain` takes anything.
REGISTRY = (
    Registered("gradescope"),
    Registered("moodle", has_sheet=True, takes_zip=True),
    Registered("canvas", has_sheet=True, takes_zip=True),
    Registered("plain", layouts=("students", "sections", "one-student")),
)

LAYOUTS = {layout: each for each in REGISTRY for layout in each.layouts or (each.name,)}
SHEETS = {each.name: each for each in REGISTRY if each.has_sheet}
FEEDBACK_ZIPS = {each.name: each for each in REGISTRY if each.takes_zip}
