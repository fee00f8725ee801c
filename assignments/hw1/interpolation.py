"""`min_norm_alpha`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    is_singular,
    psd,
    repeats,
    rotation,
    small_invertible,
    small_singular,
    spectrum,
    with_norm,
    with_spectrum,
)
from autograder.authoring import Case, Curve, Observation, question
from solutions import hw1 as solutions

from .fits import fitted_curve, same_function

_NEAREST_MISS = 0.102  # the statement promises at least 10% of ‖y‖


def _off_range(y: Array, null: Array, share: float) -> Array:
    """A vector as long as y (n,), with `share` of that length along the null vector (n,)."""
    return float(np.sqrt(1 - share**2)) * y + with_norm(null, share * float(np.linalg.norm(y)))


def _low_rank(
    rng: Generator, n: int, eigenvalues: Array, norm: float
) -> tuple[Array, Array, Array]:
    """K (n, n) with these non-zero eigenvalues, a y (n,) in its range, and a null vector (n,)."""
    U, rank = rotation(rng, n), len(eigenvalues)
    y = with_norm(U[:, :rank] @ decimals(rng, rank), norm)
    return with_spectrum(U, eigenvalues), y, U[:, -1]


def _dense_along(direction: Array, norm: float) -> Array:
    """Close to `direction` (n,), but with no entry near zero, where `allclose` would stumble."""
    return with_norm(direction + 0.02 * np.sign(direction), norm)


@question(solutions.min_norm_alpha, points=15, judge=same_function, refusal=ValueError)
def min_norm_alpha(rng: Generator) -> Iterator[Case]:
    """The minimum-norm interpolant.

    An interpolant exists exactly when Kα = y has a solution, singular K or not. Find a
    least-squares α, then compare ‖Kα − y‖ with ‖y‖.
    """
    yield Case("invertible K", K=small_invertible(rng, 2), y=decimals(rng, 2))
    yield Case("invertible K", K=psd(rng, 8, 5, 0.1), y=decimals(rng, 8) * (np.arange(8) % 3 > 0))
    yield Case("invertible K", K=np.abs(decimals(rng, 1, 1)), y=decimals(rng, 1))
    yield Case("invertible K", K=np.diag(np.abs(decimals(rng, 3))), y=decimals(rng, 3))

    name = "large and small eigenvalues"
    for n, norm in (3, 0.1), (20, 1), (50, 99), (60, 99):
        U = rotation(rng, n)
        K = with_spectrum(U, spectrum(rng, 1e3, 1e-3, n))
        yield Case(name, K=K, y=_dense_along(U[:, -1], norm))
    yield Case(name, K=psd(rng, 12, 4e-3, 1e-3), y=decimals(rng, 12))

    # Each singular class has an exact zero pivot, so `solve` cannot pass it by luck.
    name, (K, null) = "singular K, consistent labels", small_singular(rng, 3)
    y = np.round(K[:, :2] @ decimals(rng, 2), 2)
    yield Case(name, K=K, y=y)
    for n, top, bottom, rank in (9, 5, 0.5, 3), (25, 1e3, 1e-3, 10), (10, 1e3, 10, 4):
        large, labels, _ = _low_rank(rng, n, spectrum(rng, top, bottom, rank), 3)
        yield Case(name, K=large, y=labels)

    # A refusal counts only beside a feasible twin: "always raise" must earn nothing.
    name = "labels outside the range of K"
    yield Case(name, K=K, y=y).beside(y=y + np.ceil(np.abs(y).max()) * null)
    for n, eigenvalues in (6, np.array([3.0])), (15, spectrum(rng, 1e3, 0.1, 8)):
        K, y, null = _low_rank(rng, n, eigenvalues, 50)
        yield Case(name, K=K, y=y).beside(y=_off_range(y, null, 0.6)).beside(y=null)

    name, K = "repeated points", np.ones((2, 2)) * 2.0 ** rng.integers(3)
    label = abs(decimals(rng, 1))
    yield Case(name, K=K, y=label * [1, 1]).beside(y=label * [1, 2])
    index = repeats(rng, 7, 10)
    K, y = psd(rng, 7, 4, 0.05)[np.ix_(index, index)], decimals(rng, 7)[index]
    first, second = np.flatnonzero(index == np.bincount(index).argmax())[:2]
    yield Case(name, K=K, y=y).beside(y=_off_range(y, np.eye(10)[first] - np.eye(10)[second], 0.3))

    name = "labels just outside the range of K"
    K, null = small_singular(rng, 3)
    y = with_norm(K[:, 0], 0.101)
    yield Case(name, K=K, y=y).beside(y=_off_range(y, null, _NEAREST_MISS))
    for n, top, norm in (60, 10, 0.101), (12, 1e3, 0.101), (12, 0.01, 99):
        K, y, null = _low_rank(rng, n, spectrum(rng, top, max(top / 1e3, 1e-3), n - 1), norm)
        yield Case(name, K=K, y=y).beside(y=_off_range(y, null, _NEAREST_MISS))

    name, K = "diagonal and zero matrices", diagonal_with_zeros(rng, 3)
    y, zero_entry = decimals(rng, 3), np.diag(K) == 0
    twins = Case(name, K=K, y=y * ~zero_entry).beside(y=np.where(zero_entry, 1.5, y))
    yield twins
    yield twins.beside(K=np.zeros((3, 3))).beside(K=np.zeros((1, 1)), y=decimals(rng, 1))


@min_norm_alpha.plot
def _fit(solution: Callable[..., Any]) -> Curve:
    """The interpolant through nine points"""
    return fitted_curve(solution)


def _least_squares(K: Array, y: Array) -> Array:
    return np.linalg.pinv(K, rcond=1e-10, hermitian=True) @ y


def _feasible(call: Observation) -> bool:
    return call.expected is not None


def _refused(call: Observation) -> bool:
    return "ValueError" in call.raised


def _answered(call: Observation) -> bool:
    shaped = isinstance(call.returned, np.ndarray | list)
    return (
        shaped
        and len(call.returned) == len(call.arguments["y"])
        and np.isfinite(call.returned).all()
    )


def _only_infeasible_fail(calls: Sequence[Observation]) -> list[Observation]:
    """The calls that should be refused, if every other call passed."""
    others_pass = all(call.passed for call in calls if _feasible(call))
    return [call for call in calls if others_pass and not _feasible(call)]


def _always_answers(calls: Sequence[Observation]) -> bool:
    infeasible = _only_infeasible_fail(calls)
    return bool(infeasible) and all(map(_answered, infeasible))


@min_norm_alpha.mistake(credit=0.5, recognise=_always_answers)
def never_refuses(K: Array, y: Array) -> Array:
    """It returns an α even where no function interpolates the labels.

    `pinv` and `lstsq` give the best fit, whether or not it is exact. Compare Kα with y, and raise
    `ValueError` if they differ by more than rounding.
    """
    return _least_squares(K, y)


def _refuses_another_way(calls: Sequence[Observation]) -> bool:
    infeasible = _only_infeasible_fail(calls)
    signals = {call.raised[:1] or type(call.returned) for call in infeasible}
    return len(signals) == 1 and not any(map(_answered, infeasible))


@min_norm_alpha.mistake(credit=0.7, recognise=_refuses_another_way)
def refuses_without_value_error(K: Array, y: Array) -> Array | None:
    """It sees when no function interpolates, but does not raise `ValueError`.

    A caller relies on that exception. Printing, returning something else or `assert` will not do.
    """
    try:
        return solutions.min_norm_alpha(K, y)
    except ValueError:
        return None


def _accepts_some_infeasible(calls: Sequence[Observation]) -> bool:
    """The accepted labels are all nearer to the range, by one measure, than the refused ones."""
    infeasible = _only_infeasible_fail(calls)
    if not all(call.passed or _answered(call) for call in infeasible):
        return False

    def misses(passed: bool) -> Array:
        rows = []
        for K, y in (map(c.arguments.__getitem__, "Ky") for c in infeasible if c.passed == passed):
            miss = K @ _least_squares(K, y) - y
            size = np.linalg.norm(miss)
            rows.append([size, np.abs(miss).max(), size**2 / len(y), size / np.linalg.norm(y)])
        return np.array(rows)

    refused, accepted = misses(True), misses(False)
    return bool(len(refused) and len(accepted) and any(accepted.max(0) < refused.min(0) * 0.999))


@min_norm_alpha.mistake(credit=0.7, recognise=_accepts_some_infeasible)
def threshold_too_loose(K: Array, y: Array) -> Array:
    """It refuses labels far from the range of K, but accepts ones that miss it by a little.

    ‖y‖ can be as small as 0.1, and a miss as small as a tenth of that. Compare the residual with a
    small multiple of ‖y‖, such as 1e-6 ‖y‖.
    """
    alpha = _least_squares(K, y)
    if np.linalg.norm(K @ alpha - y) > 0.1:
        raise ValueError
    return alpha


def _refuses_every_singular(calls: Sequence[Observation]) -> bool:
    singular = [call for call in calls if is_singular(call.arguments["K"])]
    tame = [call for call in calls if np.linalg.cond(call.arguments["K"]) < 100]
    return all(map(_refused, singular)) and all(c.passed for c in tame if len(c.expected) < 9)


@min_norm_alpha.mistake(credit=0.3, recognise=_refuses_every_singular)
def singular_means_infeasible(K: Array, y: Array) -> Array:
    """It refuses every singular K, even where the labels can be interpolated.

    What matters is whether y lies in the range of K. A point that repeats with the same label makes
    K singular and does no harm.
    """
    if is_singular(K):
        raise ValueError
    return np.linalg.solve(K, y)


def _trusts_solve(calls: Sequence[Observation]) -> bool:
    """Right on invertible K. On singular K, rounding decides whether it answers or refuses."""
    failed = [call for call in calls if not call.passed]
    return (
        all(is_singular(call.arguments["K"]) for call in failed)
        and all(_refused(call) for call in calls if _has_zero_pivot(call.arguments["K"]))
        and any(_feasible(call) and _refused(call) for call in failed)
        and any(not call.raised for call in calls if is_singular(call.arguments["K"]))
    )


def _has_zero_pivot(K: Array) -> bool:
    return len(K) <= 3 and bool(np.linalg.det(K) == 0)


@min_norm_alpha.mistake(credit=0.3, recognise=_trusts_solve)
def solves_as_if_invertible(K: Array, y: Array) -> Array:
    """It is right for an invertible K, but on a singular one rounding decides what happens.

    `solve`, `inv` and `det` notice a singular matrix only by luck, and say nothing about y. Use
    `lstsq` or `pinv`, then check the residual.
    """
    return np.linalg.solve(K, y)


def _refuses_rounding(calls: Sequence[Observation]) -> bool:
    """It refuses feasible labels on a well-conditioned K, but not where all is exact."""
    failed = [call for call in calls if not call.passed]
    exact = [
        c for c in calls if _feasible(c) and np.all(c.arguments["K"] == c.arguments["K"][0, 0])
    ]
    return (
        all(_feasible(call) and _refused(call) for call in failed)
        and any(call.passed for call in exact)
        and any(len(c.expected) == 8 and np.linalg.cond(c.arguments["K"]) < 100 for c in failed)
    )


@min_norm_alpha.mistake(credit=0.5, recognise=_refuses_rounding)
def no_room_for_rounding(K: Array, y: Array) -> Array:
    """It refuses labels that can be interpolated, even for a well-conditioned, invertible K.

    In floating point, Kα is never exactly y. Compare ‖Kα − y‖ with a small multiple of ‖y‖.
    """
    alpha = _least_squares(K, y)
    if np.any(K @ alpha != y):
        raise ValueError
    return alpha


def _spread(K: Array) -> tuple[float, float]:
    """The least non-zero eigenvalue of K, and its ratio to the greatest."""
    eigenvalues = np.linalg.eigvalsh(K)
    kept = eigenvalues[eigenvalues > 1e-10 * eigenvalues[-1]]
    return (kept[0], kept[0] / kept[-1]) if len(kept) else (1, 1)


def _fails_on_small_eigenvalues(calls: Sequence[Observation]) -> bool:
    def delicate(call: Observation) -> bool:
        least, ratio = _spread(call.arguments["K"])
        return least < 0.02 or ratio < 2e-3

    return all(call.passed or (_feasible(call) and delicate(call)) for call in calls)


@min_norm_alpha.mistake(credit=0.7, recognise=_fails_on_small_eigenvalues)
def fails_when_ill_conditioned(K: Array, y: Array) -> Array:
    """It is right except where K has small non-zero eigenvalues.

    They go down to a millionth of the largest. Keep any cutoff or jitter well below that, and allow
    a residual of about 1e-6 ‖y‖, because rounding grows with the condition number.
    """
    alpha = np.linalg.pinv(K, rcond=1e-4) @ y
    if np.linalg.norm(K @ alpha - y) > 1e-6 * np.linalg.norm(y):
        raise ValueError
    return alpha


@min_norm_alpha.mistake(credit=0.3, where=lambda K, y: not is_singular(K))
def returns_values(K: Array, y: Array) -> Array:
    """It returns the values of the interpolant, which are y, in place of its coefficients.

    Return the α with Kα = y.
    """
    return K @ solutions.min_norm_alpha(K, y)
