"""The cases and named mistakes of `min_norm_alpha`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    is_singular,
    mixed_signs,
    psd,
    repeats,
    rotation,
    small_invertible,
    small_singular,
    spectrum,
    with_norm,
    with_spectrum,
)
from autograder.authoring import Case, Curve, question
from solutions import hw1 as solutions

from .fits import fitted_curve, same_function
from .kernels import with_repeated_eigenvalues
from .patterns import interpolation as shows
from .patterns.interpolation import least_squares

_NEAREST_MISS = 0.102  # the statement promises at least 10% of ‖y‖


def _off_range(y: Array, null: Array, share: float) -> Array:
    """A vector as long as y (n,), with `share` of that length along the null vector (n,)."""
    return float(np.sqrt(1 - share**2)) * y + with_norm(null, share * float(np.linalg.norm(y)))


def _low_rank(
    rng: Generator, n: int, eigenvalues: Array, norm: float
) -> tuple[Array, Array, Array]:
    """K (n, n) with these non-zero eigenvalues, a y (n,) in its range, and a null vector (n,).

    Keep n ≤ 25. Above that, LAPACK's SVD divides and conquers, and can report a zero singular value
    as 3.5e-15 of the largest, which `pinv` takes for a true one.
    """
    U, rank = rotation(rng, n), len(eigenvalues)
    y = with_norm(U[:, :rank] @ decimals(rng, rank), norm)
    return with_spectrum(U, eigenvalues), y, U[:, -1]


def _along_least_eigenvector(name: str, rng: Generator, eigenvalues: Array, norm: float) -> Case:
    """A case whose y is close to the eigenvector of the last, and least, of `eigenvalues`.

    No entry of y is near zero, where a student's `allclose` would be too strict.
    """
    U = rotation(rng, len(eigenvalues))
    y = with_norm(U[:, -1] + 0.02 * np.sign(U[:, -1]), norm)
    return Case(name, K=with_spectrum(U, eigenvalues), y=y)


def _misleading_repeats(rng: Generator) -> tuple[Array, Array]:
    """K (12, 12) with repeated points and a consistent y (12,), on which `solve` goes wrong.

    It raises no error, but returns an α that misses y. About one draw in five does that.
    """
    for _ in range(100):
        index = repeats(rng, 10, 12)
        K, y = small_invertible(rng, 10)[np.ix_(index, index)], decimals(rng, 10)[index]
        with suppress(np.linalg.LinAlgError):
            if np.linalg.norm(K @ np.linalg.solve(K, y) - y) > 0.2 * np.linalg.norm(y):
                break
    return K, y


@question(solutions.min_norm_alpha, judge=same_function, refusal=ValueError)
def min_norm_alpha(rng: Generator) -> Iterator[Case]:
    """The minimum-norm interpolant.

    An interpolant exists exactly when Kα = y has a solution, singular K or not. Find a
    least-squares α, then compare ‖Kα − y‖ with ‖y‖.
    """
    yield Case("invertible K", K=small_invertible(rng, 2), y=decimals(rng, 2))
    yield Case("invertible K", K=np.abs(decimals(rng, 1, 1)), y=decimals(rng, 1))
    yield Case("invertible K", K=np.diag(np.abs(decimals(rng, 3))), y=decimals(rng, 3))
    # Nothing is rounded here, so an answer that demands Kα == y exactly passes this case.
    yield Case("invertible K", K=np.diag([4, 0.25]), y=mixed_signs(rng, 2))
    some_zeros = decimals(rng, 8) * (np.arange(8) % 3 > 0)
    yield Case("repeated eigenvalues", K=with_repeated_eigenvalues(rng), y=some_zeros)

    name = "large and small eigenvalues"
    for n, norm in (3, 0.101), (20, 1):
        yield _along_least_eigenvector(name, rng, spectrum(rng, 1e3, 1e-3, n), norm)
    # Rounding leaves the largest residual, a few times 1e-8, where most eigenvalues are large.
    for n in 12, 36:
        yield _along_least_eigenvector(
            name, rng, np.append(spectrum(rng, 1e3, 400, n - 1), 1e-3), 99
        )
    yield Case(name, K=psd(rng, 12, 4e-3, 1e-3), y=decimals(rng, 12))
    # The least and greatest eigenvalue allowed, with no rounding, so a cutoff there always fails.
    yield Case(name, K=np.diag([1e3, 1e-3]), y=decimals(rng, 2))

    # Each singular class has an exact zero pivot, so `solve` cannot pass it by luck.
    name, (K, null) = "singular K, consistent labels", small_singular(rng)
    y: Array = np.round(K[:, :2] @ decimals(rng, 2), 2)
    yield Case(name, K=K, y=y)
    for n, top, bottom, rank in (9, 5, 0.5, 3), (25, 1e3, 1e-3, 10), (10, 1e3, 10, 4):
        large, labels, _ = _low_rank(rng, n, spectrum(rng, top, bottom, rank), 3)
        yield Case(name, K=large, y=labels)

    # Each infeasible y is beside a feasible one, so that always raising passes no case.
    name = "labels outside the range of K"
    yield Case(name, K=K, y=y).beside(y=y + np.ceil(np.abs(y).max()) * null)
    for n, eigenvalues in (6, np.array([3.0])), (15, spectrum(rng, 1e3, 0.1, 8)):
        K, y, null = _low_rank(rng, n, eigenvalues, 50)
        yield Case(name, K=K, y=y).beside(y=_off_range(y, null, 0.6)).beside(y=null)

    name, K = "repeated points", np.ones((2, 2)) * 2.0 ** rng.integers(3)
    label = abs(decimals(rng, 1))
    yield Case(name, K=K, y=label * [1, 1]).beside(y=label * [1, 2])
    # A point that repeats up to rounding: `solve` takes K for invertible, `matrix_rank` does not.
    yield Case(name, K=np.array([[1, 1], [1, 1 + 2.0**-52]]), y=label * [1, 1])
    index = repeats(rng, 7, 10)
    K, y = psd(rng, 7, 4, 0.05)[np.ix_(index, index)], decimals(rng, 7)[index]
    first, second = np.flatnonzero(index == np.bincount(index).argmax())[:2]
    yield Case(name, K=K, y=y).beside(y=_off_range(y, np.eye(10)[first] - np.eye(10)[second], 0.3))

    name = "labels just outside the range of K"
    K, null = small_singular(rng)
    y = with_norm(K[:, 0], 0.101)
    yield Case(name, K=K, y=y).beside(y=_off_range(y, null, _NEAREST_MISS))
    for n, top, norm in (20, 10, 0.101), (6, 1e3, 0.101), (6, 0.01, 99):
        K, y, null = _low_rank(rng, n, spectrum(rng, top, max(top / 1e3, 1e-3), n - 1), norm)
        yield Case(name, K=K, y=y).beside(y=_off_range(y, null, _NEAREST_MISS))
    # The same miss spread over many labels. K is diagonal for the reason given in `_low_rank`.
    inside = rng.permutation(60) < 10
    y = with_norm(decimals(rng, 60) * inside, 0.101)
    outside = _off_range(y, np.sign(decimals(rng, 60)) * ~inside, _NEAREST_MISS)
    yield Case(name, K=np.diag(np.abs(decimals(rng, 60)) * inside), y=y).beside(y=outside)

    name, K = "diagonal and zero matrices", diagonal_with_zeros(rng, 3)
    y, zero_entry = decimals(rng, 3), np.diag(K) == 0
    feasible = Case(name, K=K, y=y * ~zero_entry)
    # A miss of each sign, for a check that forgets the absolute value.
    yield feasible.beside(y=np.where(zero_entry, 1.5, y)).beside(y=np.where(zero_entry, -1.5, y))
    yield feasible.beside(K=np.zeros((3, 3))).beside(K=np.zeros((1, 1)), y=decimals(rng, 1))

    # This comes last, because how much it draws from `rng` depends on the machine's rounding.
    K, y = _misleading_repeats(rng)
    yield Case("repeated points", K=K, y=y)


@min_norm_alpha.plot
def _fit(solution: Callable[..., Any]) -> Curve:
    """The interpolant through nine points"""
    return fitted_curve(solution)


def _checked(alpha: Array, K: Array, y: Array, threshold: float | np.floating) -> Array:
    if np.linalg.norm(K @ alpha - y) > threshold:
        raise ValueError
    return alpha


@min_norm_alpha.mistake(credit=0.5, recognise=shows.always_answers)
def never_refuses(K: Array, y: Array) -> Array:
    """It returns an α even where no function interpolates the labels.

    `pinv` and `lstsq` give the best fit, whether or not it is exact. Compare Kα with y, and raise
    `ValueError` if they differ by more than rounding.
    """
    return least_squares(K, y)


@min_norm_alpha.mistake(credit=0.7, recognise=shows.signals_another_way)
def refuses_without_value_error(K: Array, y: Array) -> Array | None:
    """It sees when no function interpolates, but does not raise `ValueError`.

    A caller relies on that exception. Printing, returning something else or `assert` will not do.
    """
    try:
        return solutions.min_norm_alpha(K, y)
    except ValueError:
        return None


@min_norm_alpha.mistake(credit=0.6, recognise=shows.answers_near_misses)
def threshold_too_loose(K: Array, y: Array) -> Array:
    """It refuses labels far from the range of K, but accepts ones that miss it by a little.

    ‖y‖ can be as small as 0.1, and a miss as small as a tenth of that. Compare the residual with a
    small multiple of ‖y‖, such as 1e-6 ‖y‖.
    """
    return _checked(least_squares(K, y), K, y, 0.1)


@min_norm_alpha.mistake(credit=0.6, recognise=shows.answers_some_infeasible)
def incomplete_check(K: Array, y: Array) -> Array:
    """It interpolates wherever that is possible, but refuses only some of the labels that it must.

    Labels can leave the range of K in any direction, with no repeated point and no error from a
    solver. One test covers them all: compare the norm ‖Kα − y‖ with ‖y‖, on every path.
    """
    alpha = least_squares(K, y)
    if np.max(K @ alpha - y) > 1e-6:
        raise ValueError
    return alpha


@min_norm_alpha.mistake(credit=0.3, recognise=shows.reversed_check)
def check_reversed(K: Array, y: Array) -> Array:
    """It refuses the labels that can be interpolated, and answers for those that cannot.

    The condition is the wrong way round: raise where Kα is far from y.
    """
    alpha = least_squares(K, y)
    if np.allclose(K @ alpha, y, atol=1e-4):
        raise ValueError
    return alpha


@min_norm_alpha.mistake(credit=0.3, recognise=shows.ridge_without_check)
def ridge_that_never_refuses(K: Array, y: Array) -> Array:
    """It adds a constant to the diagonal of K, and so never finds that there is no interpolant.

    That is ridge regression, which has an answer for any labels and misses them a little. Use
    `lstsq` or `pinv`, then check the residual.
    """
    return np.linalg.solve(K + 1e-6 * np.eye(len(y)), y)


@min_norm_alpha.mistake(credit=0.6, recognise=shows.ridge_with_check)
def adds_a_ridge(K: Array, y: Array) -> Array:
    """It adds a constant to the diagonal of K, so the function misses the labels.

    Along an eigenvector with eigenvalue μ, adding c loses about a fraction c/μ of the fit, and μ
    can be as small as 1e-3. `lstsq` and `pinv` handle a singular K as it is.
    """
    return _checked(ridge_that_never_refuses(K, y), K, y, 0.05 * np.linalg.norm(y))


@min_norm_alpha.mistake(credit=0.3, recognise=shows.refuses_small_determinants)
def small_determinant(K: Array, y: Array) -> Array:
    """It refuses a K whose determinant is small, even an invertible one.

    A determinant multiplies n eigenvalues, so its size says little about singularity, and nothing
    about y. Find a least-squares α and check its residual.
    """
    if abs(np.linalg.det(K)) < 1e-10:
        raise ValueError
    return np.linalg.solve(K, y)


@min_norm_alpha.mistake(credit=0.3, recognise=shows.refuses_every_singular)
def singular_means_infeasible(K: Array, y: Array) -> Array:
    """It refuses every singular K, even where the labels can be interpolated.

    What matters is whether y lies in the range of K. A point that repeats with the same label makes
    K singular and does no harm.
    """
    if is_singular(K):
        raise ValueError
    return np.linalg.solve(K, y)


@min_norm_alpha.mistake(credit=0.3, recognise=shows.refuses_exactly_singular)
def solves_as_if_invertible(K: Array, y: Array) -> Array:
    """It is right for an invertible K, but on a singular one rounding decides what happens.

    `solve`, `inv`, `cholesky` and `det` notice a singular matrix only by luck, and say nothing
    about y. Use `lstsq` or `pinv`, then check the residual.
    """
    return np.linalg.solve(K, y)


@min_norm_alpha.mistake(credit=0.6, recognise=shows.misled_by_rounding)
def misled_by_rounding(K: Array, y: Array) -> Array:
    """It copes with an exact zero in K, but not always where rounding hides that K is singular.

    `solve` then raises no error and can return nonsense, and a zero eigenvalue comes out as about
    ±1e-16 times the largest. Use `lstsq` or `pinv` for every K, or a cutoff well above rounding.
    """
    try:
        return np.linalg.solve(K, y)
    except np.linalg.LinAlgError:
        return solutions.min_norm_alpha(K, y)


@min_norm_alpha.mistake(credit=0.5, recognise=shows.refuses_easy_labels)
def no_room_for_rounding(K: Array, y: Array) -> Array:
    """It refuses labels that can be interpolated, even for a well-conditioned, invertible K.

    In floating point, Kα is seldom exactly y. Allow ‖Kα − y‖ to be about 1e-6 ‖y‖, and add nothing
    to K that would move the fit further than that.
    """
    return _checked(least_squares(K, y), K, y, 0)


@min_norm_alpha.mistake(credit=0.7, recognise=shows.fails_on_small_eigenvalues)
def fails_when_ill_conditioned(K: Array, y: Array) -> Array:
    """It is right except where K has small non-zero eigenvalues.

    They go down to a millionth of the largest. Keep any cutoff well below that, add nothing to the
    diagonal, and allow a residual of about 1e-6 ‖y‖, because rounding grows with the condition
    number.
    """
    return _checked(np.linalg.pinv(K, rcond=1e-4) @ y, K, y, 1e-6 * np.linalg.norm(y))


@min_norm_alpha.mistake(credit=0.3)
def returns_values(K: Array, y: Array) -> Array:
    """It returns the values of the interpolant, which are y, in place of its coefficients.

    Return the α with Kα = y.
    """
    return K @ solutions.min_norm_alpha(K, y)
