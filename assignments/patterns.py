"""Recognisers and wrong solutions that hw1 and hw2 share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from assignments.draws import is_singular
from autograder.authoring import Observation

Calls = Sequence[Observation]


def failures(calls: Calls) -> list[Observation]:
    return [call for call in calls if not call.passed]


def breaks_on_singular_k(calls: Calls) -> bool:
    """Whether the answer fails only where K is singular, at least once with a `LinAlgError`."""
    failed = failures(calls)
    broke = any("LinAlgError" in call.raised for call in failed)
    return broke and all(is_singular(call.arguments["K"]) for call in failed)


def with_ridges(solution: Callable[..., Any]) -> list[Callable[..., Any]]:
    """`solution(ridge, ...)` for the constants, besides 1e-6, that students add to a diagonal."""
    return [partial(solution, ridge) for ridge in (1e-8, 1e-7, 1e-5, 1e-4, 1e-3)]
