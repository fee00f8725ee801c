"""The conditions on a counterexample, and recognisers for `break_pointwise_bound`."""

from collections.abc import Callable

import numpy as np

from assignments.draws import Array
from assignments.patterns import Calls, failures

Triple = tuple[Array, Array, Array]  # A (n, n), α (n,) and B (n, n)
Condition = Callable[[Array, Array, Array], bool]


def _largest(values: Array) -> float:
    """max |values|. On a small array, `argmax` is several times quicker than `max`."""
    sizes = np.abs(values)
    return float(sizes.item(sizes.argmax()))


def symmetric(A: Array, B: Array) -> bool:
    gap = np.abs(A - A.T)
    return not _largest(gap) or bool((gap <= 1e-9 * (np.abs(A) + _largest(B))).all())


def above(A: Array, B: Array) -> bool:
    return bool((B - 1e-9 * _largest(B) <= A).all())


def sign_of_form(A: Array, alpha: Array) -> int:
    """The sign of αᵀAα, or 0 where that is within its own rounding, at any size of α."""
    A, alpha = A / (_largest(A) or 1), alpha / (_largest(alpha) or 1)
    sizes = np.abs(alpha)
    form, rounding = alpha.dot(A).dot(alpha), 1e-14 * sizes.dot(np.abs(A)).dot(sizes)
    return int(form > rounding) - int(form < -rounding)


def _mixed_signs(alpha: Array) -> bool:
    return bool(alpha.min() < 0 < alpha.max())


def _failed_pairs(calls: Calls) -> list[Triple]:
    """(A, α, B) for each failed call. Empty if any result has a wrong shape."""
    if any(call.answer is None for call in calls):
        return []
    return [(call.answer[0], call.answer[1], call.arguments["B"]) for call in failures(calls)]


def _only_the_form_fails(calls: Calls, holds: Condition) -> bool:
    failed = _failed_pairs(calls)
    return bool(failed) and all(
        symmetric(A, B) and above(A, B) and holds(A, alpha, B) for A, alpha, B in failed
    )


def _the_form_always_fails(calls: Calls, holds: Condition) -> bool:
    return not any(call.passed for call in calls) and _only_the_form_fails(calls, holds)


def asymmetric(calls: Calls) -> bool:
    return any(not symmetric(A, B) for A, _, B in _failed_pairs(calls))


def below(calls: Calls) -> bool:
    return any(not above(A, B) for A, _, B in _failed_pairs(calls))


def one_sign(calls: Calls) -> bool:
    return _the_form_always_fails(calls, lambda _, alpha, __: not _mixed_signs(alpha))


def zero_form(calls: Calls) -> bool:
    return _the_form_always_fails(calls, lambda A, alpha, _: sign_of_form(A, alpha) == 0)


def form_not_lowered(calls: Calls) -> bool:
    adds = any(_raises_entries(A, B) for A, _, B in _failed_pairs(calls))
    return adds and _the_form_always_fails(calls, lambda A, a, B: sign_of_form(A - B, a) >= 0)


def sometimes_too_little(calls: Calls) -> bool:
    """It works for some B, and for the others a larger increase would do, with the same α."""

    def more_would_do(A: Array, alpha: Array, B: Array) -> bool:
        return sign_of_form(A - B, alpha) < 0 or np.allclose(A, B)

    return len(failures(calls)) < len(calls) and _only_the_form_fails(calls, more_would_do)


def one_amount(calls: Calls) -> bool:
    if not _only_the_form_fails(calls, lambda A, alpha, B: sign_of_form(A - B, alpha) < 0):
        return False
    amounts = [np.max(call.answer[0] - call.arguments["B"]) for call in calls]
    return bool(np.allclose(amounts, amounts[0]))


def _shapes(value: object) -> list[tuple[int, ...]] | None:
    return [np.shape(part) for part in value] if isinstance(value, tuple | list) else None


def one_answer(calls: Calls) -> bool:
    first = calls[0].returned
    return bool(_shapes(first)) and all(repr(call.returned) == repr(first) for call in calls[1:])


def _raises_entries(A: Array, B: Array) -> bool:
    """Whether A is an attempt at the task: B, with something added."""
    return np.shape(A) == B.shape and above(A, B) and not np.array_equal(A, B)


def reversed_pair(calls: Calls) -> bool:
    return all(
        _shapes(call.returned) == _shapes(call.expected[::-1])
        and _raises_entries(call.returned[1], call.arguments["B"])
        for call in calls
    )


def two_points(calls: Calls) -> bool:
    """It is right for n = 2, and beyond that α still has two entries."""
    return all(
        call.passed if len(call.arguments["B"]) == 2 else np.shape(call.returned[1]) == (2,)
        for call in calls
    )


def matrix_alone(calls: Calls) -> bool:
    return all(_raises_entries(call.returned, call.arguments["B"]) for call in calls)
