"""The Gram matrices that `features_from_gram` and `mercer_decomposition` take apart."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    psd,
    repeats,
    rotation,
    small_invertible,
    small_singular,
    with_spectrum,
)
from assignments.patterns import failures
from autograder.authoring import Case, Observation


def gram_cases(rng: Generator) -> Iterator[Case]:
    for K in small_invertible(rng, 3), psd(rng, 7, 9, 0.5), psd(rng, 60, 50, 0.1):
        yield Case("invertible K", K=K)
    yield Case("one or two points", K=small_invertible(rng, 2))
    yield Case("one or two points", K=2 + np.abs(decimals(rng, 1, 1)))
    # Some of many zero eigenvalues are sure to round below zero.
    for K in small_singular(rng)[0], np.ones((3, 3)), psd(rng, 24, 10, 1, rank=3):
        yield Case("singular K", K=K)
    # Only two distinct points: with more, LDLᵀ can pivot on the 1e-34 that two eliminations leave
    # of a repeated row. Only one repeat: `sqrtm` divides by the sum of two zero eigenvalues.
    index = repeats(rng, 2, 3)
    yield Case("singular K", K=psd(rng, 2, 4, 0.3)[np.ix_(index, index)])
    for K in np.diag([2.0, 3.0, 1.5]), diagonal_with_zeros(rng, 4), np.zeros((2, 2)):
        yield Case("diagonal and zero matrices", K=K)
    # Here `eig` returns eigenvectors that are not orthogonal.
    yield Case("repeated eigenvalues", K=np.round(np.eye(3) + abs(decimals(rng, 1)), 2))
    yield Case("repeated eigenvalues", K=with_spectrum(rotation(rng, 12), np.repeat([5, 2], 6)))
    for K in psd(rng, 5, 4e-3, 1e-3), psd(rng, 12, 1e3, 1e-3), psd(rng, 6, 2, 1e-3):
        yield Case("very small and very large eigenvalues", K=K)


def has_distinct_eigenvalues(K: Array) -> bool:
    """Whether K's eigenvalues are distinct and non-zero.

    Otherwise a mistake's outputs depend on the solver's choice of basis.
    """
    eigenvalues = np.linalg.eigvalsh(K)
    return bool(np.diff(eigenvalues, prepend=0).min() > 1e-5 * eigenvalues[-1])


def uses_general_eig(columns: Callable[[Any], Any]) -> Callable[[Sequence[Observation]], bool]:
    """Recognises answers that fail only at repeated eigenvalues, with vectors that are oblique.

    `columns` picks Φ from what the answer returns. Rounding can also make `eig` turn complex.
    """

    def recognise(calls: Sequence[Observation]) -> bool:
        failed = [(np.asarray(columns(c.returned)), c.arguments["K"]) for c in failures(calls)]
        return not any(has_distinct_eigenvalues(K) for _, K in failed) and any(
            _are_oblique_eigenvectors(Phi, K) for Phi, K in failed
        )

    return recognise


def _are_oblique_eigenvectors(Phi: Array, K: Array) -> bool:
    lengths = np.linalg.norm(Phi, axis=0)
    U = Phi[:, lengths > 1e-4] / lengths[lengths > 1e-4]
    eigenvalues = np.sum(U.conj() * (K @ U), axis=0)
    orthogonal = np.allclose(U.conj().T @ U, np.eye(U.shape[1]), atol=1e-4)
    return np.allclose(K @ U, U * eigenvalues, atol=1e-6) and not orthogonal
