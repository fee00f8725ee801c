"""A limit on work that depends neither on the machine's load nor on the proofs checked before.

The cost of a question is the number of function calls that it takes from empty caches. A proof
pays that even where the answer is remembered. Most questions are far cheaper than `FREE_CALLS`,
cost nothing, and so need no exact count: that lets them share their caches.
"""

import sys
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from inspect import CO_GENERATOR
from threading import Lock
from types import FrameType
from typing import Any, TypeVar, cast

from sympy.core import cache

from . import limits

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

_CALLS_BETWEEN_LOOKS = 1000


class OutOfCalls(BaseException):
    """Not an `Exception`, so that no handler inside SymPy swallows it."""


class OutOfTime(BaseException):
    """The clock ran out before the count did. It may not next time, so this is not remembered."""


class _Scratch:
    """The caches under the questions, which hold the results of `calls` calls at most."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.calls = 0
        self._clearers: list[Callable[[], None]] = [cache.clear_cache]

    def __call__(self, function: F) -> F:
        cached = lru_cache(limits.CACHE_SIZE)(function)
        self._clearers.append(cached.cache_clear)
        return cast(F, cached)

    def clear(self) -> None:
        self.calls = 0
        for clear in self._clearers:
            clear()


scratch = _Scratch()


class Budget:
    """What one proof may spend."""

    def __init__(self) -> None:
        self.spent = 0
        self._deadline = time.thread_time() + limits.PROOF_SECONDS

    def ask(self, question: Callable[..., T], *about: Hashable, otherwise: T) -> T:
        """`question(*about)`, or `otherwise` if that is more work than is allowed."""
        if self.spent >= limits.PROOF_CALLS or time.thread_time() >= self._deadline:
            return otherwise
        try:
            answer, cost = answer_and_cost(question, about)
        except OutOfTime:
            return otherwise
        self.spent += cost
        return cast(T, answer) if cost < limits.STEP_CALLS else otherwise


@lru_cache(limits.CACHE_SIZE)
def answer_and_cost(question: Callable[..., Any], about: tuple[Hashable, ...]) -> tuple[Any, int]:
    with scratch.lock:
        if 0 < scratch.calls < limits.FREE_CALLS // 2:
            # The caches save no more calls than went into them, so what fits here is free.
            answer = _run(lambda: question(*about), limits.FREE_CALLS)
            if scratch.calls < limits.FREE_CALLS:
                return answer, 0
        scratch.clear()
        answer = _run(lambda: question(*about), limits.STEP_CALLS)
        return answer, scratch.calls if scratch.calls >= limits.FREE_CALLS else 0


def _run(work: Callable[[], T], most: int) -> T | None:
    """Add the calls of `work` to those of the caches, and give up once there are `most`.

    A trace function works on every thread and platform, which a signal does not. It cannot stop
    one long operation on integers; the limits on the size of numbers rule those out.
    """
    deadline = time.thread_time() + limits.STEP_SECONDS
    calls = scratch.calls
    next_look = calls + _CALLS_BETWEEN_LOOKS

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls, next_look
        calls += 1
        # Python drops a trace function that raises, and ignores what a closing generator raises.
        if calls < next_look or frame.f_code.co_flags & CO_GENERATOR:
            return
        if _is_importing(frame):
            calls -= _CALLS_BETWEEN_LOOKS
        elif calls >= most:
            raise OutOfCalls
        elif time.thread_time() >= deadline:
            raise OutOfTime
        next_look = calls + _CALLS_BETWEEN_LOOKS

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        return work()
    except OutOfCalls:
        return None
    finally:
        sys.settrace(previous)
        scratch.calls = calls


def _is_importing(frame: FrameType | None) -> bool:
    """SymPy loads parts of itself on first use, which no question should pay for or cut short."""
    while frame and (code := frame.f_code) is not _run.__code__:
        if code.co_name == "<module>":
            return True
        frame = frame.f_back
    return False
