"""The three draws of a question's cases.

The student's own decides whether an answer is right. The common one decides a wrong answer's name
and credit. Feedback quotes only the third, so that hard-coding its examples wins nothing.
"""

import hashlib
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any, Literal

import numpy as np

from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Returned
from autograder.grading.trials import SolvedCase, solve

_FEWEST_CASES = 12  # on one or two, a wrong answer could match a mistake by chance

# By the question's `id()`. Holding the question stops another from getting the same one.
_shared: dict[tuple[int, str], tuple[CodeQuestion, list[SolvedCase]]] = {}


def own_draw(question: CodeQuestion, seed: bytes) -> list[SolvedCase]:
    rng = _generator(seed, question.id, "scored")
    return [solve(question, case) for case in question.cases(rng)]


def shared_draw(
    question: CodeQuestion,
    purpose: Literal["common", "example"],
    is_wanted: Callable[[SolvedCase], bool] = lambda _: True,
) -> list[SolvedCase]:
    """The same cases for every student and seed. A question with few is drawn several times."""
    key = id(question), purpose
    if key not in _shared:
        rng = _generator(b"", question.id, purpose)
        numbered = list(enumerate(question.cases(rng)))
        while len(numbered) < _FEWEST_CASES:
            numbered += enumerate(question.cases(rng))
        # A case with nothing random in it comes again, and is no further evidence.
        distinct = {(number, repr(case.calls)): case for number, case in numbered}
        _shared[key] = question, [solve(question, case) for case in distinct.values()]
    return _copies(filter(is_wanted, _shared[key][1]))


def _copies(cases: Iterable[SolvedCase]) -> list[SolvedCase]:
    """An author's judge that writes into an argument must not reach the next student."""
    memo: dict[int, Any] = {}  # calls that share an argument share its copy
    return [
        SolvedCase(
            case.name,
            [{name: deepcopy(value, memo) for name, value in call.items()} for call in case.calls],
            [
                Returned(deepcopy(want.value, memo)) if isinstance(want, Returned) else want
                for want in case.expected
            ],
            case.size,
        )
        for case in cases
    ]


def _generator(seed: bytes, question_id: str, purpose: str) -> np.random.Generator:
    digest = hashlib.sha256(b"\0".join([seed, question_id.encode(), purpose.encode()])).digest()
    return np.random.default_rng(int.from_bytes(digest))
