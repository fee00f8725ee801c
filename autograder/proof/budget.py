"""A limit on work that depends neither on the machine's load nor on the proofs checked before.

The checker counts its own steps with `spend`. A remembered answer costs what it cost the first
time, so the count is the same with warm and cold caches. Nothing can interrupt SymPy, so whoever
calls it pays first, by the size of the input, and gives its open-ended searches only small input.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from math import inf
from threading import local
from typing import Any, TypeVar, cast

from . import limits

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])


class OutOfWork(BaseException):
    """Not an `Exception`, so that no handler on the way up swallows it."""


class _Meter(local):
    spent = 0
    most = inf


_meter = _Meter()


def spend(work: int) -> None:
    """Count work, in units of about one arithmetic operation on numbers."""
    _meter.spent += work
    if _meter.spent > _meter.most:
        raise OutOfWork


def remembered(function: F) -> F:
    """Cache a function of hashable arguments, together with the work that each answer took."""

    @lru_cache(limits.CACHE_SIZE)
    def answer_with_cost(*args: Hashable) -> tuple[object, int]:
        before = _meter.spent
        answer = function(*args)
        cost, _meter.spent = _meter.spent - before, before
        return answer, cost

    @wraps(function)
    def charged(*args: Hashable) -> object:
        answer, cost = answer_with_cost(*args)
        spend(cost + 1)
        return answer

    return cast(F, charged)


class Budget:
    """What one proof may spend."""

    def __init__(self) -> None:
        self.spent = 0

    def ask(self, question: Callable[..., T], *about: Hashable, otherwise: T) -> T:
        """`question(*about)`, or `otherwise` if that is more work than is allowed."""
        if self.spent >= limits.PROOF_WORK:
            return otherwise
        answer, cost = answer_and_cost(question, about)
        self.spent += cost
        return cast(T, answer) if cost < limits.STEP_WORK else otherwise


@lru_cache(limits.CACHE_SIZE)
def answer_and_cost(question: Callable[..., Any], about: tuple[Hashable, ...]) -> tuple[Any, int]:
    outer = _meter.spent, _meter.most
    _meter.spent, _meter.most = 0, limits.STEP_WORK
    try:
        return question(*about), _meter.spent
    except OutOfWork:
        return None, limits.STEP_WORK
    finally:
        _meter.spent, _meter.most = outer
