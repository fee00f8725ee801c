"""Recognisers for `exp_features`."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np

from assignments.patterns import Calls, failures


def _lengths_are(calls: Calls, length: Callable[[int, int], int]) -> bool:
    """Whether every result is a vector of `length(d, order)` entries."""
    return all(
        np.shape(call.answer) == (length(len(call.arguments["x"]), call.arguments["order"]),)
        for call in calls
    )


def one_per_degree(calls: Calls) -> bool:
    return _lengths_are(calls, lambda _, order: order + 1)


def one_per_coordinate_and_degree(calls: Calls) -> bool:
    with_one_constant = _lengths_are(calls, lambda d, order: d * order + 1)
    return with_one_constant or _lengths_are(calls, lambda d, order: d * (order + 1))


def list_of_blocks(calls: Calls) -> bool:
    return all(
        isinstance(call.returned, list | tuple)
        and len(call.returned) == call.arguments["order"] + 1
        for call in calls
    ) and any(np.size(call.returned[-1]) > 1 for call in calls)


def sorted_entries(calls: Calls) -> bool:
    """Every result rises, and is long enough to hold a feature for each coordinate."""
    return all(
        np.all(np.diff(call.answer) >= 0)
        and (call.arguments["order"] == 0 or len(call.answer) > len(call.arguments["x"]))
        for call in calls
    )


def other_series(calls: Calls) -> bool:
    """At each order, ⟨ψ(x), ψ(z)⟩ is one polynomial of that degree in ⟨x, z⟩, and no constant."""
    if any(call.answer is None for call in calls):
        return False
    values = defaultdict(list)
    for one, other in combinations_with_replacement(calls, 2):
        (x, order), (z, other_order) = one.arguments.values(), other.arguments.values()
        if order == other_order and len(x) == len(z):
            values[order].append((x @ z, one.answer @ other.answer))
    for order, pairs in values.items():
        t, products = np.transpose(pairs)
        if order > 1 and np.ptp(products) == 0:
            return False
        powers = np.vander(t, order + 1)
        size = np.abs(powers).sum(axis=1)
        powers, products = powers / size[:, None], products / size
        fitted = powers @ np.linalg.lstsq(powers, products)[0]
        if np.abs(fitted - products).max() > 1e-9 * np.abs(products).max():
            return False
    return True


def right_without_mixed_terms(calls: Calls) -> bool:
    """It passes where d = 1 or order ≤ 1, which have no mixed terms, and fails at orders 2 to 5."""
    failed = failures(calls)
    orders = {call.arguments["order"] for call in failed}
    shaped = all(call.answer is not None and len(call.arguments["x"]) > 1 for call in failed)
    return shaped and orders == {2, 3, 4, 5}
