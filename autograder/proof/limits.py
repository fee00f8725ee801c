"""The stated limits, and the clock that enforces the ones on time."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType

MAX_CHARACTERS = 50_000
MAX_STEPS = 100
MAX_STEP_LENGTH = 500
MAX_NESTING = 20
MAX_DIGITS = 3000
MAX_ARGUMENT = 1000  # of an exponent, a factorial or `exp`; also of the bounds of a range
MAX_EXPANDED_DEGREE = 64
MAX_TERMS = 2000  # of an expansion, or of nested sums

STEP_SECONDS = 2.0
PROOF_SECONDS = 6.0

CACHE_SIZE = 4096

_CALLS_BETWEEN_LOOKS = 500


class OutOfTime(BaseException):
    """Not an `Exception`, so that no handler inside SymPy swallows it."""


@contextmanager
def cpu_budget(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in the block once this thread has spent `seconds` of CPU on it.

    A trace function works on every thread and platform, which a signal does not. It cannot stop
    one long operation on integers; the limits on the size of numbers rule those out.
    """
    deadline = time.thread_time() + seconds
    calls = 0

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        if calls % _CALLS_BETWEEN_LOOKS or time.thread_time() < deadline:
            return
        # Python drops a trace function that raises, and ignores what a closing generator raises.
        if not frame.f_code.co_flags & CO_GENERATOR:
            raise OutOfTime
        calls -= 1

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)
