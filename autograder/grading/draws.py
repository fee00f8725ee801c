"""The three draws of a question's cases.

The student's own decides whether an answer is right. The common one decides a wrong answer's name
and credit. Feedback quotes only the third, so that hard-coding its examples wins nothing.
"""

import hashlib
from copy import deepcopy
from typing import Literal

import numpy as np

from autograder.authoring.kinds.code import CodeQuestion
from autograder.grading.trials import SolvedCase, solve

_FEWEST_CASES = 12  # on one or two, a wrong answer could match a mistake by chance

# By the question's `id()`. Holding the question stops another from getting the same one.
_shared: dict[tuple[int, str], tuple[CodeQuestion, list[SolvedCase]]] = {}


def own_draw(question: CodeQuestion, seed: bytes) -> list[SolvedCase]:
    rng = _generator(seed, question.id, "scored")
    return [solve(question, case) for case in question.cases(rng)]


def shared_draw(question: CodeQuestion, purpose: Literal["common", "example"]) -> list[SolvedCase]:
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
    # An author's judge that writes into an argument must not reach the next student.
    return deepcopy(_shared[key][1])


def _generator(seed: bytes, question_id: str, purpose: str) -> np.random.Generator:
    digest = hashlib.sha256(b"\0".join([seed, question_id.encode(), purpose.encode()])).digest()
    return np.random.default_rng(int.from_bytes(digest))
