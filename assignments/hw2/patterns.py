"""Patterns of failure that several questions share."""

from collections.abc import Sequence

from assignments.draws import is_singular
from autograder.authoring import Observation


def failures(calls: Sequence[Observation]) -> list[Observation]:
    return [call for call in calls if not call.passed]


def breaks_on_singular_k(calls: Sequence[Observation]) -> bool:
    """It fails only where K is singular, and there a solver or a factorisation gives up."""
    failed = failures(calls)
    broke = any("LinAlgError" in call.raised for call in failed)
    return broke and all(is_singular(call.arguments["K"]) for call in failed)
