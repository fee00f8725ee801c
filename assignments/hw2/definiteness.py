"""The cases and named mistakes of `negative_direction`."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.linalg import det, eigh
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    is_singular,
    psd,
    rotation,
    small_invertible,
    small_singular,
    spectrum,
    with_spectrum,
)
from assignments.patterns import failures
from autograder.authoring import Case, Observation, Wrong, question, satisfies
from solutions import hw2 as solutions


def _is_negative_direction(alpha: Array, K: Array) -> None:
    """αᵀKα < 0 by more than rounding, however large or small α is."""
    unit = alpha / (np.abs(alpha).max() or 1)
    if not unit @ K @ unit < -1e-13 * np.abs(K).max():
        raise Wrong("αᵀKα is not negative.")


@question(solutions.negative_direction, judge=satisfies(_is_negative_direction))
def negative_direction(rng: Generator) -> Iterator[Case]:
    """A witness that K is not PSD.

    For a unit eigenvector, αᵀKα is the eigenvalue. Look at the least one, and allow for rounding.
    """
    # Each class has both kinds of matrix, so neither "always None" nor "never None" passes one.

    def twins(name: str, n: int, top: float, bottom: float, negative: list[float]) -> Case:
        """A matrix with a few negative eigenvalues, beside the same with their signs flipped."""
        U, positive = rotation(rng, n), spectrum(rng, top, bottom, n - len(negative))
        values = np.append(positive, negative)
        return Case(name, K=with_spectrum(U, values)).beside(K=with_spectrum(U, np.abs(values)))

    size = round(1 + float(abs(decimals(rng, 1)[0])), 1)
    name, K = "one negative eigenvalue", np.array([[2, -1, 2], [-1, 4, 1], [2, 1, 1]])
    yield Case(name, K=np.round(size * K, 1)).beside(K=small_invertible(rng, 3))
    yield twins(name, 9, 9, 3, [-0.15])
    yield twins(name, 60, 9, 1, [-0.5])

    name = "several negative eigenvalues"
    yield Case(name, K=-small_invertible(rng, 2))
    yield twins(name, 10, 8, 2, [-0.2, -0.3])

    # Every entry is positive in the first, and every 2 × 2 block is PSD in the second.
    name = "entries that give nothing away"
    yield Case(name, K=size * np.array([[1.0, 2], [2, 1]])).beside(K=np.array([[2.0, -1], [-1, 2]]))
    yield Case(name, K=np.round(size * (1.6 * np.eye(3) - 0.6), 2))
    yield Case(name, K=np.array([[1, 0.8, 0.1], [0.8, 1, 0.8], [0.1, 0.8, 1]]))
    yield twins(name, 8, 5, 2, [-0.15])

    # Some of many zero eigenvalues are sure to round below zero, by less than any sound tolerance.
    name = "singular matrices"
    yield Case(name, K=small_singular(rng)[0]).beside(K=np.ones((3, 3)))
    U, values = rotation(rng, 24), spectrum(rng, 3, 1, 6)
    yield Case(name, K=with_spectrum(U, values)).beside(K=with_spectrum(U, [*values, -0.02]))
    yield Case(name, K=psd(rng, 30, 2, 0.5, rank=2))
    # Rounding here is about 2e-13, clear of the tolerances 1e-12 and 1e-13 that students pick.
    yield Case(name, K=psd(rng, 40, 700, 350, rank=8))

    name = "diagonal and zero matrices"
    yield Case(name, K=np.diag([size, 0, -size / 2])).beside(K=diagonal_with_zeros(rng, 3))
    yield Case(name, K=np.array([[0, size], [size, 0]])).beside(K=np.zeros((2, 2)))
    yield Case(name, K=np.array([[-size]])).beside(K=np.array([[size]]))

    # No eigenvalue or ratio is a power of ten, so none equals a student's tolerance.
    name = "very small and very large eigenvalues"
    yield twins(name, 7, 0.02, 0.005, [-0.0005])
    yield twins(name, 7, 1e3, 100, [-0.2])


def _is_psd(call: Observation) -> bool:
    return call.expected is None


def _says_psd(call: Observation) -> bool:
    return call.returned is None and not call.raised


def _never_none(calls: Sequence[Observation]) -> bool:
    return all(call.passed != _is_psd(call) and not _says_psd(call) for call in calls)


@negative_direction.mistake(credit=0.3, recognise=_never_none)
def never_none(K: Array) -> Array | None:
    """It finds a direction where there is one, but does not return `None` for a PSD matrix.

    Look at the sign of the least eigenvalue before you return its eigenvector.
    """
    return eigh(K)[1][:, 0]


def _fails_only_on_singular_psd(calls: Sequence[Observation]) -> bool:
    return all(
        _is_psd(call) and is_singular(call.arguments["K"]) and call.returned is not None
        for call in failures(calls)
    )


def _accepts_zero_matrix(calls: Sequence[Observation]) -> bool:
    return all(call.passed for call in calls if not call.arguments["K"].any())


@negative_direction.mistake(
    credit=0.6,
    recognise=lambda calls: _fails_only_on_singular_psd(calls) and _accepts_zero_matrix(calls),
)
def no_room_for_rounding(K: Array) -> Array | None:
    """It takes rounding for a negative eigenvalue, and so rejects some singular PSD matrices.

    A zero eigenvalue can come back as −1e-16 times the largest in size. Compare with a multiple of
    that one which leaves room, such as −1e-10 times it.
    """
    eigenvalues, U = eigh(K)
    return U[:, 0] if eigenvalues[0] < 0 else None


@negative_direction.mistake(
    credit=0.5,
    recognise=lambda calls: _fails_only_on_singular_psd(calls) and not _accepts_zero_matrix(calls),
)
def singular_taken_for_indefinite(K: Array) -> Array | None:
    """It rejects matrices that are PSD but singular, even the zero matrix.

    PSD allows zero eigenvalues. A Cholesky factorisation tests for strictly positive ones.
    """
    eigenvalues, U = eigh(K)
    return U[:, 0] if eigenvalues[0] < 1e-10 else None


def _misses_only_the_smallest(calls: Sequence[Observation]) -> bool:
    """Whether it misses just the negative eigenvalues below some absolute or relative size."""
    indefinite = [call for call in calls if not _is_psd(call)]
    missed = np.array([_says_psd(call) for call in indefinite])
    spectra = [eigh(call.arguments["K"])[0] for call in indefinite]
    sizes = np.array([[-values[0], -values[0] / np.abs(values).max()] for values in spectra])
    parted = sizes[missed].max(axis=0) < sizes[~missed].min(axis=0)
    return bool(parted.any()) and all(map(_says_psd, failures(calls)))


@negative_direction.mistake(credit=0.6, recognise=_misses_only_the_smallest)
def tolerance_too_wide(K: Array) -> Array | None:
    """It takes a small negative eigenvalue for rounding.

    Rounding is about 1e-16 times the largest eigenvalue in size, so 1e-10 times it is room enough.
    """
    eigenvalues, U = eigh(K)
    return U[:, 0] if eigenvalues[0] < -0.01 else None


def _returns_first_row(calls: Sequence[Observation]) -> bool:
    """Whether it returns the first row of `eigh`'s U, up to signs, wherever U is unique."""
    dense = [call for call in calls if not _is_psd(call) and 6 < len(call.arguments["K"]) < 12]
    return all(
        np.allclose(np.abs(call.answer), np.abs(eigh(call.arguments["K"])[1][0]), atol=1e-6)
        for call in dense
    )


@negative_direction.mistake(credit=0.5, recognise=_returns_first_row)
def row_for_column(K: Array) -> Array | None:
    """It returns a row of the matrix of eigenvectors.

    The eigenvectors are its columns: `U[:, i]`, not `U[i]`.
    """
    return None if solutions.negative_direction(K) is None else eigh(K)[1][0]


def _returns_other_eigenvectors(calls: Sequence[Observation]) -> bool:
    def is_eigenvector(alpha: Array, K: Array) -> bool:
        unit = alpha / np.linalg.norm(alpha)
        return np.allclose(K @ unit, (unit @ K @ unit) * unit, atol=1e-6)

    return all(is_eigenvector(call.answer, call.arguments["K"]) for call in failures(calls))


@negative_direction.mistake(credit=0.4, recognise=_returns_other_eigenvectors)
def wrong_eigenvector(K: Array) -> Array | None:
    """It returns an eigenvector whose eigenvalue is not negative.

    Take that of the least eigenvalue, sign included. `eigh` puts it first; `eig` does not sort.
    """
    return None if solutions.negative_direction(K) is None else eigh(K)[1][:, -1]


def _decides_by(test: Callable[[Array], object]) -> Callable[[Sequence[Observation]], bool]:
    """Recognises answers that return None exactly where `test` takes K for PSD."""

    def recognise(calls: Sequence[Observation]) -> bool:
        # Elsewhere a determinant is so near zero that a tolerance decides.
        clear = [call for call in calls if abs(det(call.arguments["K"])) > 1e-4]
        return all(_says_psd(call) == bool(test(call.arguments["K"])) for call in clear)

    return recognise


@negative_direction.mistake(credit=0.1, recognise=_decides_by(lambda K: K.diagonal().min() >= 0))
def diagonal_only(K: Array) -> Array | None:
    """It takes K for PSD whenever no diagonal entry is negative.

    That tries only the coordinate axes. The matrix with rows (1, 2) and (2, 1) is not PSD.
    """
    return solutions.negative_direction(K) if K.diagonal().min() < 0 else None


@negative_direction.mistake(credit=0.2, recognise=_decides_by(lambda K: det(K) > 0))
def determinant_test(K: Array) -> Array | None:
    """It takes K for PSD whenever its determinant is positive.

    The determinant is the product of the eigenvalues, and two negative ones cancel.
    """
    return solutions.negative_direction(K) if det(K) < 0 else None


@negative_direction.mistake(recognise=_decides_by(lambda K: K.min() >= 0))
def signs_of_entries(K: Array) -> Array | None:
    """It takes K for PSD exactly when no entry is negative.

    PSD is about αᵀKα. A PSD matrix can have negative entries, and positive ones prove nothing.
    """
    return eigh(K)[1][:, 0] if K.min() < 0 else None
