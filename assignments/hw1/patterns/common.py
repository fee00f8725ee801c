"""Properties of a call that the recognisers of several questions use."""

from collections.abc import Callable

import numpy as np

from assignments.draws import Array, eigenvalues_of, is_singular
from assignments.patterns import Calls
from autograder.authoring import Observation


def right_exactly_where(holds: Callable[..., object]) -> Callable[[Calls], bool]:
    """Recognises answers that pass the calls for which `holds(**arguments)`, and no others."""
    return lambda calls: all(call.passed == bool(holds(**call.arguments)) for call in calls)


def invertible(K: Array, **_: object) -> bool:
    return not is_singular(K)


def singular(call: Observation) -> bool:
    return is_singular(call.arguments["K"])


def nonzero_eigenvalues(call: Observation) -> Array:
    """The non-zero eigenvalues of the call's K, in rising order."""
    eigenvalues = eigenvalues_of(call.arguments["K"])
    nonzero: Array = eigenvalues[eigenvalues > 1e-10 * eigenvalues[-1]]
    return nonzero


def has_small_eigenvalue(call: Observation) -> bool:
    return bool(np.any(nonzero_eigenvalues(call) < 0.02))


def condition(call: Observation) -> float:
    """The condition number of the call's K on its range."""
    eigenvalues = nonzero_eigenvalues(call)
    return float(eigenvalues[-1] / eigenvalues[0]) if len(eigenvalues) else 1.0


def well_conditioned(call: Observation) -> bool:
    return not singular(call) and condition(call) < 100


def diagonal_shift(call: Observation) -> float | None:
    """The c for which the answer α solves (K + cI)α = y, if there is one."""
    alpha, K, y = call.answer, call.arguments["K"], call.arguments["y"]
    if alpha is None or not alpha.any():
        return None
    residual = y - K @ alpha
    shift = float(residual @ alpha / (alpha @ alpha))
    return shift if np.linalg.norm(residual - shift * alpha) < 1e-10 * np.linalg.norm(y) else None
