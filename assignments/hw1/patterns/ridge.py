"""Recognisers for `ridge_alpha`."""

import numpy as np

from assignments.patterns import Calls, failures
from autograder.authoring import Observation

from .common import condition, diagonal_shift, has_small_eigenvalue, singular


def other_shift(calls: Calls) -> bool:
    def telling(call: Observation) -> bool:
        """Whether α solves a system with another shift. With one point, every α does."""
        n, shift = len(call.expected), diagonal_shift(call)
        return n > 1 and shift is not None and abs(shift / (n * call.arguments["lam"]) - 1) > 1e-3

    failed = [call for call in failures(calls) if not singular(call)]
    return any(map(telling, failed)) and all(diagonal_shift(call) is not None for call in failed)


def misses_when_ill_conditioned(calls: Calls) -> bool:
    def far_off(call: Observation) -> bool:
        miss = call.arguments["K"] @ (call.answer - call.expected)
        return bool(np.abs(miss).max() > 0.01 * np.linalg.norm(call.arguments["y"]))

    def hard(call: Observation) -> bool:
        return condition(call) > 4 or has_small_eigenvalue(call)

    failed = failures(calls)
    if not all(call.answer is not None and hard(call) for call in failed):
        return False
    return any(far_off(call) and not singular(call) for call in failed)
