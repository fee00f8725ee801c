"""The cases and named mistakes of `rkhs_inner`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    COSINE,
    CUBIC,
    GAUSSIAN,
    LINEAR,
    TINY_LINEAR,
    Array,
    decimals,
    mixed_signs,
    repeats,
)
from autograder.authoring import Case, Formula, question, same
from solutions import hw2 as solutions
from solutions.hw2 import Kernel


def _size_of_terms(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    return solutions.rkhs_inner(lambda x, z: abs(k(x, z)), X, np.abs(alpha), Z, np.abs(beta))


@question(solutions.rkhs_inner, judge=same(scale=_size_of_terms))
def rkhs_inner(rng: Generator) -> Iterator[Case]:
    """The RKHS inner product.

    Expand both sums, and use ⟨k(·, x), k(·, z)⟩ = k(x, z): there is one term for each pair (i, j).
    """

    def case(name: str, k: Formula, X: Array, Z: Array) -> Case:
        """Two calls, with β and with −β, so that every class has a negative inner product."""
        alpha, beta = (mixed_signs(rng, len(P)) if len(P) > 1 else decimals(rng, 1) for P in (X, Z))
        return Case(name, k=k, X=X, alpha=alpha, Z=Z, beta=beta).beside(beta=-beta)

    def points(n: int, m: int, d: int) -> tuple[Array, Array]:
        return decimals(rng, n, d), decimals(rng, m, d)

    yield case("two sets of different sizes", CUBIC, *points(2, 3, 2))
    yield case("two sets of different sizes", GAUSSIAN, *points(60, 2, 3))
    yield case("two different sets of one size", CUBIC, *points(2, 2, 2))
    yield case("two different sets of one size", GAUSSIAN, *points(4, 4, 1))
    for n, m in (1, 1), (1, 3), (3, 1):
        yield case("a single point", GAUSSIAN, *points(n, m, 2))
    X = decimals(rng, 3, 2)
    yield case("shared and repeated points", CUBIC, X, X)
    yield case("shared and repeated points", GAUSSIAN, X[repeats(rng, 3, 5)], X[:2])
    yield case("negative kernel values", LINEAR, X[:2], -X)
    yield case("negative kernel values", COSINE, *points(4, 3, 2))
    yield case("very small and very large values", TINY_LINEAR, *points(3, 2, 2))
    yield case("very small and very large values", CUBIC, 30 * X, decimals(rng, 4, 2))


def _one_size(X: Array, Z: Array, **_: object) -> bool:
    return len(X) == len(Z)


@rkhs_inner.mistake(credit=0.2, where=_one_size)
def matching_pairs_only(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It keeps only the terms with i = j.

    A product of two sums has a term for every pair (i, j), so you need two loops.
    """
    return float(sum(a * b * k(x, z) for a, x, b, z in zip(alpha, X, beta, Z, strict=False)))


@rkhs_inner.mistake(credit=0.4, where=_one_size)
def coefficients_swapped(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It pairs α with `Z` and β with `X`.

    In αᵀKβ the rows of K belong to `X` and its columns to `Z`.
    """
    return solutions.rkhs_inner(k, X, beta, Z, alpha)


@rkhs_inner.mistake(
    credit=0.2,
    also=[lambda k, X, alpha, Z, beta: solutions.rkhs_inner(k, Z, alpha, Z, beta)],
    where=_one_size,
)
def one_set_of_points(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It uses one set of points on both sides.

    The two functions have their own points: the term for (i, j) has k(xᵢ, zⱼ).
    """
    return solutions.rkhs_inner(k, X, alpha, X, beta)


@rkhs_inner.mistake(credit=0.4)
def mean_for_sum(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It averages the terms in place of adding them.

    There is no factor 1/n or 1/m in the two functions.
    """
    return solutions.rkhs_inner(k, X, alpha, Z, beta) / (len(X) * len(Z))


@rkhs_inner.mistake(
    credit=0.5,
    also=[lambda k, X, alpha, Z, beta: max(0, solutions.rkhs_inner(k, X, alpha, Z, beta))],
)
def never_negative(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It does not let the result be negative.

    Only the inner product of a function with itself has to be non-negative.
    """
    return abs(solutions.rkhs_inner(k, X, alpha, Z, beta))


@rkhs_inner.mistake(where=_one_size)
def inner_product_of_coefficients(
    k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array
) -> float:
    """It returns αᵀβ, and ignores the kernel.

    The functions k(·, x) are not orthonormal: their inner products are the values of k.
    """
    return float(alpha @ beta)


@rkhs_inner.mistake()
def ignores_kernel_argument(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """It uses the linear kernel, whatever `k` is.

    Call the `k` that you are given.
    """
    return float(alpha @ X @ Z.T @ beta)
