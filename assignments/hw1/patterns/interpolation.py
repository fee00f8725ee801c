"""Recognisers for `min_norm_alpha`."""

import numpy as np

from assignments.draws import Array
from assignments.patterns import Calls, failures
from autograder.authoring import Observation

from .common import (
    condition,
    diagonal_shift,
    has_small_eigenvalue,
    nonzero_eigenvalues,
    singular,
    well_conditioned,
)


def least_squares(K: Array, y: Array) -> Array:
    return np.linalg.pinv(K, rcond=1e-10, hermitian=True) @ y


def _feasible(calls: Calls) -> list[Observation]:
    return [call for call in calls if call.expected is not None]


def _infeasible(calls: Calls) -> list[Observation]:
    return [call for call in calls if call.expected is None]


def _refused(call: Observation) -> bool:
    return "ValueError" in call.raised


def _answered(call: Observation) -> bool:
    """Whether the call returned something that looks like an α."""
    if not isinstance(call.returned, np.ndarray | list):
        return False
    alpha = np.asarray(call.returned)
    return alpha.shape == call.arguments["y"].shape and not np.isnan(alpha).all()


def _interpolates(calls: Calls) -> bool:
    """Whether the answer is right wherever there is an interpolant."""
    return not failures(_feasible(calls))


def always_answers(calls: Calls) -> bool:
    """It refuses nothing, and interpolates except perhaps where rounding hides a singularity."""
    missed = failures(_feasible(calls))
    return all(map(_answered, calls)) and all(map(_singular_up_to_rounding, missed))


def signals_another_way(calls: Calls) -> bool:
    infeasible = _infeasible(calls)
    signals = {call.raised[:1] or type(call.returned) for call in infeasible}
    return _interpolates(calls) and len(signals) == 1 and not any(map(_answered, infeasible))


def answers_some_infeasible(calls: Calls) -> bool:
    failed, infeasible = failures(calls), _infeasible(calls)
    return _interpolates(calls) and all(map(_answered, failed)) and any(map(_refused, infeasible))


def _miss(call: Observation) -> Array:
    """(5,) how far y is from the range of K, by each measure that students use."""
    K, y = call.arguments.values()
    residual = np.abs(K @ least_squares(K, y) - y)
    size = np.linalg.norm(residual)
    relative = size / np.linalg.norm(y)
    return np.array([size, relative, residual.max(), residual.mean(), np.mean(residual**2)])


def answers_near_misses(calls: Calls) -> bool:
    """By some measure, each y that it wrongly accepts is nearer the range than any it refuses."""
    if not answers_some_infeasible(calls):
        return False
    accepted = np.array([_miss(call) for call in failures(calls)])
    refused = np.array([_miss(call) for call in _infeasible(calls) if call.passed])
    return bool(np.any(accepted.max(axis=0) < 0.999 * refused.min(axis=0)))


def reversed_check(calls: Calls) -> bool:
    return all(map(_refused, _feasible(calls))) and all(map(_answered, _infeasible(calls)))


def _is_ridge(calls: Calls) -> bool:
    """Each answer solves (K + cI)α = y, for a c that matters at an eigenvalue of 1e-3."""
    tame = [call for call in calls if well_conditioned(call) and call.answer is not None]
    shifts = [diagonal_shift(call) or 0 for call in tame if condition(call) > 1]
    return bool(shifts) and min(shifts) > 2e-9


def ridge_without_check(calls: Calls) -> bool:
    return _is_ridge(calls) and all(map(_answered, _infeasible(calls)))


def ridge_with_check(calls: Calls) -> bool:
    return _is_ridge(calls) and any(map(_refused, _infeasible(calls)))


def _right_if_invertible(calls: Calls) -> bool:
    return all(map(singular, failures(calls)))


def _has_zero_on_diagonal(call: Observation) -> bool:
    return not np.diag(call.arguments["K"]).all()


def _singular_up_to_rounding(call: Observation) -> bool:
    return singular(call) and not _has_zero_on_diagonal(call)


def refuses_every_singular(calls: Calls) -> bool:
    tame_pass = not any(map(well_conditioned, failures(calls)))
    return tame_pass and all(_refused(call) for call in calls if singular(call))


def refuses_exactly_singular(calls: Calls) -> bool:
    """It raises on every K with a zero on its diagonal, but answers for some other singular K."""
    plain = filter(_has_zero_on_diagonal, calls)
    gets_through = any(_answered(call) for call in calls if singular(call))
    return _right_if_invertible(calls) and gets_through and all(call.raised for call in plain)


def refuses_small_determinants(calls: Calls) -> bool:
    """Among invertible K, a threshold on the determinant separates those that it refuses.

    A threshold on the least eigenvalue must not, since that is another mistake.
    """
    invertible = [call for call in calls if not singular(call)]
    refused = [nonzero_eigenvalues(call) for call in invertible if _refused(call)]
    passed = [nonzero_eigenvalues(call) for call in invertible if call.passed]
    return bool(
        refused
        and passed
        and max(map(np.prod, refused)) < min(map(np.prod, passed))
        and min(map(np.min, passed)) < 1.01 * min(map(np.min, refused))
    )


def misled_by_rounding(calls: Calls) -> bool:
    """It fails only on singular K with no zero on the diagonal, also for an easy, feasible y."""
    failed = failures(calls)
    hidden = all(map(_singular_up_to_rounding, failed))
    return hidden and not all(map(_delicate, _feasible(failed)))


def _delicate(call: Observation) -> bool:
    return condition(call) > 500 or has_small_eigenvalue(call)


def _free_of_rounding(call: Observation) -> bool:
    """Whether K is diagonal and holds powers of two, so that solving with it is exact."""
    K = call.arguments["K"]
    return len(K) > 1 and np.array_equal(np.frexp(K)[0], np.eye(len(K)) / 2)


def refuses_easy_labels(calls: Calls) -> bool:
    """It answers where nothing is rounded, but refuses both well- and ill-conditioned systems."""
    failed = failures(calls)
    return (
        all(map(_refused, failed))
        and not any(map(_free_of_rounding, failed))
        and any(map(_delicate, failed))
        and any(not singular(call) and not _delicate(call) for call in failed)
    )


def fails_on_small_eigenvalues(calls: Calls) -> bool:
    return not failures(_infeasible(calls)) and all(map(_delicate, failures(calls)))
