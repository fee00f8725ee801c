"""Files, archives, LMS downloads and rosters, read into attempts."""

from autograder.intake.values import Attempt, Cell, Notebook

__all__ = ["Attempt", "Cell", "Notebook"]
