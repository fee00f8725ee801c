"""The three draws of a question's cases.

The student's own decides whether an answer is right. The common one decides a wrong answer's name
and credit. Examples come from the third, so that hard-coding them wins nothing.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.authoring.cases import Case
from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Formula, Returned
from autograder.grading.trials import SolvedCase, solve

_MANY_CASES = 12  # enough that a wrong answer does not match a mistake by chance
_UNCHANGING = {int, float, Formula}


def own_draw(question: CodeQuestion, seed: bytes) -> list[SolvedCase]:
    """The cases that a student's answer must pass.

    Sharing some among students would save time, but an answer could then look those up in a table.
    """
    return [solve(question, case) for case in question.cases(_generator(seed, question, "scored"))]


@lru_cache
def common_draw(question: CodeQuestion) -> list[SolvedCase]:
    """The same for every student and seed. It is shared, so judge only `copies`."""
    return [solve(question, case) for case in _many_cases(question, "common")]


@lru_cache
def example_draw(question: CodeQuestion) -> list[tuple[int, SolvedCase]]:
    """Each case with its size, the smallest first. It is shared, so judge only `copies`."""
    cases = sorted(_many_cases(question, "example"), key=lambda case: case.size)
    return [(case.size, _tidied(question, case)) for case in cases]


def copies(cases: Iterable[SolvedCase]) -> list[SolvedCase]:
    """Copies of shared cases, since an author's judge may write into its arguments."""
    memo: dict[int, Any] = {}  # calls that share an argument share its copy

    def copied(value: Any) -> Any:
        if type(value) is np.ndarray and not value.dtype.hasobject:  # quicker than `deepcopy`
            return memo.setdefault(id(value), value.__copy__())
        if type(value) is tuple:
            return tuple(map(copied, value))
        return value if type(value) in _UNCHANGING else deepcopy(value, memo)

    return [
        SolvedCase(
            name,
            [{key: copied(value) for key, value in call.items()} for call in calls],
            [Returned(copied(it.value)) if isinstance(it, Returned) else it for it in expected],
        )
        for name, calls, expected in cases
    ]


def _many_cases(question: CodeQuestion, purpose: str) -> Iterable[Case]:
    """One draw, or several for a question with few cases."""
    rng = _generator(b"", question, purpose)
    cases = question.cases(rng)
    if len(cases) >= _MANY_CASES:
        return cases
    numbered = list(enumerate(cases))
    while len(numbered) < _MANY_CASES:
        numbered += enumerate(question.cases(rng))
    # A case with nothing random in it comes again, and is no further evidence.
    return {(number, repr(case.calls)): case for number, case in numbered}.values()


def _tidied(question: CodeQuestion, case: Case) -> SolvedCase:
    """The case with 1.78 for 1.7799999999999998, unless the reference needs those digits."""

    def tidy(value: Any) -> Any:
        if not isinstance(value, float | np.ndarray) or np.asarray(value).dtype != "float64":
            return value
        short = np.round(value, 9)
        tidied = np.where(np.isclose(short, value, 1e-15, 0), short, value)
        return tidied if isinstance(value, np.ndarray) else type(value)(tidied)

    neat = Case(case.name)
    neat.calls = tuple({name: tidy(value) for name, value in call.items()} for call in case.calls)
    with suppress(Exception):
        return solve(question, neat)
    return solve(question, case)


def _generator(seed: bytes, question: CodeQuestion, purpose: str) -> np.random.Generator:
    digest = hashlib.sha256(b"\0".join([seed, question.id.encode(), purpose.encode()])).digest()
    return np.random.default_rng(np.frombuffer(digest[::-1], "<u4"))
