"""Recognisers for `gaussian_gram`."""

import numpy as np

from assignments.patterns import Calls, failures
from autograder.authoring import Observation


def _is_matrix(call: Observation) -> bool:
    return isinstance(call.returned, np.ndarray) and call.returned.shape == call.expected.shape


def nan_where_points_coincide(calls: Calls) -> bool:
    def explained(call: Observation) -> bool:
        missing, close = np.isnan(call.returned), np.abs(call.returned - call.expected) < 1e-6
        return bool(missing.any() and np.all(close | (missing & (call.expected == 1))))

    return all(_is_matrix(call) and explained(call) for call in failures(calls))


def overflow_far_from_origin(calls: Calls) -> bool:
    def far(call: Observation) -> bool:
        X, Z, sigma = call.arguments.values()
        return bool(np.linalg.norm(np.vstack([X, Z]), axis=1).max() > 20 * sigma)

    failed = failures(calls)
    overflowed = any(_is_matrix(call) and not np.isfinite(call.returned).all() for call in failed)
    return overflowed and all(map(far, failed))


def other_bandwidth(calls: Calls) -> bool:
    """Each result is the right one to some power, which is what another denominator gives."""

    def is_power(call: Observation) -> bool:
        K, right = call.answer, call.expected
        telling = (K > 0) & (K < 1) & (right > 0) & (right < 1)
        if not telling.any():
            return bool(np.all((K < 1e-6) | (right == 1)))
        best = np.argmin(np.abs(K[telling] - 0.5))
        power = np.log(K[telling][best]) / np.log(right[telling][best])
        return bool(np.all((np.abs(K - right**power) < 1e-6) | (right < 1e-300)))

    failed = failures(calls)
    if any(call.answer is None for call in failed) or not all(map(is_power, failed)):
        return False
    # One value between 0 and 1 is a power of any other, so it takes several to tell.
    return any(len(np.unique(call.answer.round(3))) > 4 for call in failed)
