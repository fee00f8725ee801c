"""The cases and named mistakes of `rkhs_norm_squared`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    mixed_signs,
    psd,
    rotation,
    small_invertible,
    small_singular,
    spectrum,
    with_spectrum,
)
from assignments.patterns import Calls, failures
from autograder.authoring import Case, question, same
from solutions import hw1 as solutions

from .kernels import with_repeated_eigenvalues
from .patterns.common import invertible, singular


def _size_of_terms(K: Array, alpha: Array) -> float:
    return float((np.linalg.norm(K) + 1e-3) * (alpha @ alpha))


@question(solutions.rkhs_norm_squared, judge=same(scale=_size_of_terms))
def rkhs_norm_squared(rng: Generator) -> Iterator[Case]:
    """The squared RKHS norm.

    Expand ⟨f, f⟩ for f = Σ αᵢ k(·, xᵢ), and use ⟨k(·, xᵢ), k(·, xⱼ)⟩ = Kᵢⱼ.
    """

    def case(name: str, K: Array, size: float = 1) -> Case:
        return Case(name, K=K, alpha=size * mixed_signs(rng, len(K)))

    yield case("invertible K", small_invertible(rng, 2))
    for sign in 1, -1:
        K, alpha = 2 + np.abs(decimals(rng, 1, 1)), sign * (1 + np.abs(decimals(rng, 1)))
        yield Case("a single point", K=K, alpha=alpha)
    # Two vectors, since the errors of a skewed basis can cancel in one number.
    K = with_repeated_eigenvalues(rng)
    yield case("repeated eigenvalues", K).beside(alpha=decimals(rng, 8))
    yield case("invertible K", psd(rng, 60, 50, 0.5))
    yield case("singular K", small_singular(rng)[0])
    # With this many zero eigenvalues, `eig` returns complex numbers on every draw.
    yield case("singular K", psd(rng, 30, 8, 2, rank=4))
    yield case("diagonal and zero matrices", diagonal_with_zeros(rng, 4))
    yield case("diagonal and zero matrices", np.zeros((2, 2)))

    name = "very small and very large values"
    yield case(name, psd(rng, 4, 4e-3, 1e-3), size=1e-3)
    yield case(name, psd(rng, 6, 1e3, 100), size=100)
    U = rotation(rng, 5)
    yield Case(name, K=with_spectrum(U, spectrum(rng, 1e3, 0.02, 5)), alpha=30 * U[:, -1])

    # For α in the null space, αᵀKα can round below zero, and its square root is then NaN.
    name, K = "functions of norm zero, and one that is not", with_spectrum(U, [7, 2])
    yield case(name, K)
    yield Case(name, K=K, alpha=np.zeros(5))
    # Lowering the diagonal by a few rounding errors makes it negative for certain.
    K = K - 2e-15 * np.eye(5)
    for alpha in (U[:, 2:] @ decimals(rng, 3, 2)).T:
        yield Case(name, K=K, alpha=alpha.copy())


@rkhs_norm_squared.mistake(credit=0.5, where=invertible)
def norm_not_squared(K: Array, alpha: Array) -> float:
    """It returns the norm, not its square.

    The squared norm is αᵀKα itself, with no root.
    """
    return float(np.sqrt(alpha @ K @ alpha))


@rkhs_norm_squared.mistake(credit=0.4)
def squared_twice(K: Array, alpha: Array) -> float:
    """It returns the square of αᵀKα.

    αᵀKα = ⟨f, f⟩ is the squared norm already.
    """
    return float(alpha @ K @ alpha) ** 2


@rkhs_norm_squared.mistake(also=[lambda K, alpha: np.linalg.norm(alpha)])
def norm_of_coefficients(K: Array, alpha: Array) -> float:
    """It returns the Euclidean norm of α or its square, and ignores K.

    The functions k(·, xᵢ) need not be orthonormal: their inner products are the entries of K.
    """
    return float(alpha @ alpha)


@rkhs_norm_squared.mistake(credit=0.1, also=[lambda K, alpha: np.linalg.norm(K @ alpha)])
def norm_of_values(K: Array, alpha: Array) -> float:
    """It returns the Euclidean norm of Kα or its square.

    Kα holds the values of f at the points, and ‖Kα‖² is αᵀK²α. The squared RKHS norm has K only
    once.
    """
    return float(np.sum((K @ alpha) ** 2))


@rkhs_norm_squared.mistake(
    credit=0.2,
    also=[lambda K, alpha: alpha * K * alpha, lambda K, alpha: alpha @ (K * alpha)],
)
def entrywise_products(K: Array, alpha: Array) -> float:
    """It multiplies entry by entry where it needs matrix products.

    `*` broadcasts α along the rows of K, and `.T` does nothing to a 1-D array. Use `@`.
    """
    return float(np.sum(alpha * K * alpha))


@rkhs_norm_squared.mistake(credit=0.2)
def diagonal_only(K: Array, alpha: Array) -> float:
    """It keeps only the terms with i = j.

    The square of a sum has cross terms: αᵢαⱼKᵢⱼ for every pair.
    """
    return float(np.diag(K) @ alpha**2)


@rkhs_norm_squared.mistake(credit=0.3)
def cross_terms_once(K: Array, alpha: Array) -> float:
    """It counts each pair i < j once.

    The double sum has both (i, j) and (j, i).
    """
    return float(alpha @ np.triu(K) @ alpha)


@rkhs_norm_squared.mistake(credit=0.2, where=invertible)
def inverse_gram(K: Array, alpha: Array) -> float:
    """It returns αᵀK⁻¹α.

    yᵀK⁻¹y is the squared norm in terms of the values y = Kα. You are given the coefficients.
    """
    return float(alpha @ np.linalg.solve(K, alpha))


@rkhs_norm_squared.mistake(credit=0.5, also=[lambda K, alpha: alpha @ K @ alpha / len(K)])
def factor_from_objective(K: Array, alpha: Array) -> float:
    """It carries a factor from the ridge objective.

    The ½ and the 1/n belong to the objective. The squared norm is αᵀKα alone.
    """
    return float(alpha @ K @ alpha) / 2


@rkhs_norm_squared.mistake(credit=0.3, also=[lambda K, alpha: np.outer(alpha, alpha) * K])
def terms_not_summed(K: Array, alpha: Array) -> Array:
    """It returns the terms of αᵀKα without adding them all up.

    The squared norm is one number, a sum over both i and j. Check the shape of your result.
    """
    return alpha * (K @ alpha)


@rkhs_norm_squared.mistake(credit=0.1, also=[lambda K, alpha: K @ alpha])
def alpha_once(K: Array, alpha: Array) -> float:
    """It multiplies K by α on one side only.

    ⟨f, f⟩ has f twice, so each term has two coefficients: αᵢαⱼKᵢⱼ.
    """
    return float(np.sum(K @ alpha))


@rkhs_norm_squared.mistake(
    credit=0.2,
    also=[
        lambda K, alpha: np.abs(alpha) @ K @ np.abs(alpha),
        lambda K, alpha: alpha @ np.abs(K) @ alpha,
    ],
)
def absolute_terms(K: Array, alpha: Array) -> float:
    """It drops signs inside the sum.

    Single terms αᵢαⱼKᵢⱼ can be negative. It is their total that never is.
    """
    return float(np.abs(alpha) @ np.abs(K) @ np.abs(alpha))


@rkhs_norm_squared.mistake(credit=0.2, also=[lambda K, alpha: alpha**2 @ K @ alpha**2])
def entries_squared(K: Array, alpha: Array) -> float:
    """It squares the entries of K or of α.

    αᵀKα is ⟨f, f⟩, so it is the square already.
    """
    return float(alpha @ K**2 @ alpha)


def _fails_only_if_singular(calls: Calls) -> bool:
    return all(singular(call) and call.answer is None for call in failures(calls))


@rkhs_norm_squared.mistake(credit=0.6, recognise=_fails_only_if_singular)
def needs_invertible_k(K: Array, alpha: Array) -> float:
    """It is right for an invertible K, but gives no number for some singular ones.

    A singular K has no Cholesky factor, and its zero eigenvalues can round to just below zero,
    where a root is `nan`. αᵀKα needs no factor and no root.
    """
    return float(np.sum((np.linalg.cholesky(K).T @ alpha) ** 2))
