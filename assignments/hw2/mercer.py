"""The cases and named mistakes of `mercer_decomposition`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.linalg import eigh
from numpy.random import Generator

from assignments.draws import Array
from assignments.patterns import failures
from autograder.authoring import Case, Observation, Wrong, question, satisfies
from solutions import hw2 as solutions

from .spectra import gram_cases, has_distinct_eigenvalues, uses_general_eig

Pair = tuple[Array, Array]


def _tolerance(K: Array) -> float:
    """The error allowed in an entry of K. It is positive even for a zero matrix."""
    return 1e-6 * max(float(np.abs(K).max()), 1e-3)


def _falls(lams: Array, K: Array) -> bool:
    return bool(np.all(np.diff(lams) <= _tolerance(K) / len(K)))


def _orthonormal(Phi: Array) -> bool:
    return np.allclose(Phi.T @ Phi / len(Phi), np.eye(Phi.shape[1]), rtol=0, atol=1e-6)


def _rebuilds(answer: Pair, K: Array) -> bool:
    lams, Phi = answer
    return np.allclose(Phi * lams @ Phi.T, K, rtol=0, atol=_tolerance(K))


def _is_decomposition(answer: Pair, K: Array) -> None:
    lams, Phi = answer
    if len(lams) != Phi.shape[1]:
        raise Wrong("`Phi` needs one column for each entry of `lams`.")
    if not _orthonormal(Phi):
        raise Wrong("ΦᵀΦ is not nI.")
    if not _rebuilds(answer, K):
        raise Wrong("Φ diag(lams) Φᵀ is not K.")
    if not _falls(lams, K):
        raise Wrong("The eigenvalues are not in falling order.")


def _without_signs(answer: Pair, K: Array) -> Pair:
    """The eigenvectors without signs, and the eigenvalues scaled to a like size."""
    return answer[0] / (np.abs(K).max() or 1), np.abs(answer[1])


@question(
    solutions.mercer_decomposition,
    judge=satisfies(
        _is_decomposition, view=_without_signs, shape=lambda K: [(None,), (len(K), None)]
    ),
)
def mercer_decomposition(rng: Generator) -> Iterator[Case]:
    """Mercer's decomposition on n points.

    The integral operator is the matrix K/n, and an eigenfunction has mean square 1 over the points.
    Any signs, and any basis of an eigenspace, are accepted.
    """
    yield from gram_cases(rng)


def _rescaled(K: Array, values: float, vectors: float) -> Pair:
    lams, Phi = solutions.mercer_decomposition(K)
    return values * lams, vectors * Phi


@mercer_decomposition.mistake(credit=0.4, where=has_distinct_eigenvalues)
def matrix_normalisation(K: Array) -> Pair:
    """It returns the eigenvalues and unit eigenvectors of the matrix K.

    Each point has probability 1/n. That divides the eigenvalues by n and multiplies the
    eigenvectors by √n.
    """
    return _rescaled(K, len(K), len(K) ** -0.5)


@mercer_decomposition.mistake(credit=0.5, where=has_distinct_eigenvalues)
def eigenvalues_not_divided(K: Array) -> Pair:
    """The eigenvalues are n times too large.

    The operator averages over the points, so its matrix is K/n.
    """
    return _rescaled(K, len(K), 1)


@mercer_decomposition.mistake(credit=0.5, where=has_distinct_eigenvalues)
def eigenvectors_of_unit_length(K: Array) -> Pair:
    """The columns of Φ have length 1 in place of √n.

    An eigenfunction has (1/n) Σ φ(xᵢ)² = 1.
    """
    return _rescaled(K, 1, len(K) ** -0.5)


@mercer_decomposition.mistake(
    credit=0.4,
    also=[lambda K: _rescaled(K, len(K) ** 2, 1 / len(K)), lambda K: _rescaled(K, 1, 1 / len(K))],
    where=has_distinct_eigenvalues,
)
def wrong_power_of_n(K: Array) -> Pair:
    """It scales the unit eigenvectors by a wrong power of n.

    The factor appears twice in ΦᵀΦ = nI, so it is √n.
    """
    return _rescaled(K, 1, len(K) ** 0.5)


@mercer_decomposition.mistake(credit=0.6, where=has_distinct_eigenvalues)
def rising_order(K: Array) -> Pair:
    """The eigenvalues are in rising order.

    That is how `eigh` returns them. Reverse them, and the columns of Φ with them.
    """
    lams, Phi = solutions.mercer_decomposition(K)
    return lams[::-1], Phi[:, ::-1]


@mercer_decomposition.mistake(credit=0.2, where=has_distinct_eigenvalues)
def plain_eigendecomposition(K: Array) -> Pair:
    """It returns what `eigh` gives for K: rising eigenvalues, and eigenvectors of length 1.

    Reverse the order, divide the eigenvalues by n and multiply the eigenvectors by √n.
    """
    eigenvalues, U = eigh(K)
    return eigenvalues, U


@mercer_decomposition.mistake(credit=0.4, where=has_distinct_eigenvalues)
def columns_not_reordered(K: Array) -> Pair:
    """The eigenvalues fall, but the columns of Φ are still in rising order.

    Column j must belong to `lams[j]`, so apply one permutation to both.
    """
    lams, Phi = solutions.mercer_decomposition(K)
    return lams, Phi[:, ::-1]


@mercer_decomposition.mistake(credit=0.4, where=has_distinct_eigenvalues)
def rows_reordered(K: Array) -> Pair:
    """It reverses the rows of Φ in place of its columns.

    Rows are points and columns are eigenfunctions: `U[:, ::-1]`, not `U[::-1]`.
    """
    lams, Phi = solutions.mercer_decomposition(K)
    return lams, Phi[::-1, ::-1]


def _only_unsorted(calls: Sequence[Observation]) -> bool:
    return all(
        _orthonormal(call.answer[1]) and _rebuilds(call.answer, call.arguments["K"])
        for call in failures(calls)
    )


@mercer_decomposition.mistake(credit=0.6, recognise=_only_unsorted)
def not_sorted(K: Array) -> Pair:
    """The decomposition is right, but its eigenvalues are not always in falling order.

    Sort them with `argsort`, and put the columns of Φ in the same order.
    """
    lams, Phi = solutions.mercer_decomposition(K)
    return np.roll(lams, 1), np.roll(Phi, 1, axis=1)


@mercer_decomposition.mistake(credit=0.7, recognise=uses_general_eig(lambda pair: pair[1]))
def eigenvectors_not_orthogonal(K: Array) -> Pair:
    """Its eigenvectors for a repeated eigenvalue are not orthogonal.

    `eig` does not know that K is symmetric. `eigh` does, and returns an orthonormal basis.
    """
    eigenvalues, U = np.linalg.eig(K)
    order = np.argsort(-eigenvalues.real)
    return eigenvalues.real[order] / len(K), U.real[:, order] * np.sqrt(len(K))
