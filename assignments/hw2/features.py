"""The cases and named mistakes of `features_from_gram`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.linalg import eigh
from numpy.random import Generator

from assignments.draws import Array, is_singular
from assignments.patterns import breaks_on_singular_k, failures
from autograder.authoring import Case, Observation, question, same_inner_products
from solutions import hw2 as solutions

from .spectra import gram_cases, has_distinct_eigenvalues, uses_general_eig


@question(
    solutions.features_from_gram,
    judge=same_inner_products(shape=lambda K: (len(K), None), scale=1e-3),
)
def features_from_gram(rng: Generator) -> Iterator[Case]:
    """Features from a Gram matrix.

    Write K = UΛUᵀ, and give half of Λ to each side. Any Φ with ΦΦᵀ = K is accepted.
    """
    yield from gram_cases(rng)


@features_from_gram.mistake(credit=0.4)
def eigenvalues_without_root(K: Array) -> Array:
    """ΦΦᵀ is K², not K.

    The scale of a column appears twice in ΦΦᵀ, so it must be the root of the eigenvalue.
    """
    eigenvalues, U = eigh(K)
    return np.asarray(U * eigenvalues)


@features_from_gram.mistake(credit=0.1, where=has_distinct_eigenvalues)
def eigenvectors_not_scaled(K: Array) -> Array:
    """ΦΦᵀ is the identity, whatever K is.

    Scale each eigenvector by the root of its eigenvalue.
    """
    return eigh(K)[1]


def _rows_have_the_eigenvalues(calls: Sequence[Observation]) -> bool:
    """Whether the squared norms of Φ's rows are K's eigenvalues.

    That also holds for a right answer's transpose, which is another mistake and is left out.
    """
    pairs = [(call.answer, call.arguments["K"]) for call in calls]
    generic = [(Phi, K) for Phi, K in pairs if has_distinct_eigenvalues(K)]
    return not all(np.allclose(Phi.T @ Phi, K) for Phi, K in generic) and all(
        np.allclose(np.sort(np.sum(Phi**2, axis=1)), eigh(K)[0]) for Phi, K in generic
    )


@features_from_gram.mistake(credit=0.4, recognise=_rows_have_the_eigenvalues)
def rows_scaled(K: Array) -> Array:
    """ΦΦᵀ is the diagonal matrix of the eigenvalues, not K.

    Φ is U√Λ: the eigenvectors are its columns, and each column has its own scale.
    """
    eigenvalues, U = eigh(K)
    return np.asarray(np.sqrt(np.abs(eigenvalues))[:, None] * U)


@features_from_gram.mistake(credit=0.1)
def entrywise_root(K: Array) -> Array:
    """It takes the root of each entry of K.

    `np.sqrt(K)` is not a matrix square root. Take roots of the eigenvalues.
    """
    return np.sqrt(K)


def _diagonal_raised(calls: Sequence[Observation]) -> bool:
    gaps = [call.answer @ call.answer.T - call.arguments["K"] for call in failures(calls)]
    jitter = gaps[0][0, 0]
    return bool(0 < jitter < 0.02) and all(
        np.allclose(gap, jitter * np.eye(len(gap)), rtol=0, atol=jitter / 100) for gap in gaps
    )


@features_from_gram.mistake(credit=0.6, recognise=_diagonal_raised)
def ridge_added(K: Array) -> Array:
    """It factorises K plus a small constant on the diagonal.

    That error counts where K itself is small. The eigendecomposition needs no constant.
    """
    return np.linalg.cholesky(K + 1e-6 * np.eye(len(K)))


@features_from_gram.mistake(credit=0.5, recognise=breaks_on_singular_k)
def needs_invertible_k(K: Array) -> Array:
    """It is right for an invertible K, but its factorisation fails on a singular one.

    Cholesky needs strictly positive eigenvalues. The eigendecomposition exists for every K.
    """
    return np.linalg.cholesky(K)


def _nan_where_singular(calls: Sequence[Observation]) -> bool:
    return all(
        is_singular(call.arguments["K"]) and np.isnan(call.returned).any()
        for call in failures(calls)
    )


@features_from_gram.mistake(credit=0.6, recognise=_nan_where_singular)
def root_of_negative_rounding(K: Array) -> Array:
    """It is right for an invertible K, but returns `nan` for some singular ones.

    A zero eigenvalue can come back as −1e-16, whose root is `nan`. Clip the eigenvalues at zero.
    """
    eigenvalues, U = eigh(K)
    return np.asarray(U * np.sqrt(eigenvalues))


@features_from_gram.mistake(credit=0.7, recognise=uses_general_eig(lambda Phi: Phi))
def eigenvectors_not_orthogonal(K: Array) -> Array:
    """Its eigenvectors for a repeated eigenvalue are not orthogonal.

    `eig` does not know that K is symmetric. `eigh` does, and returns an orthonormal basis.
    """
    eigenvalues, U = np.linalg.eig(K)
    return np.asarray(U.real * np.sqrt(np.abs(eigenvalues)))
