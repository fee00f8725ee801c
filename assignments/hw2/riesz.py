"""The cases and named mistakes of `reproducing_kernel`."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import cholesky
from numpy.random import Generator

from assignments.draws import Array, decimals, psd, small_invertible
from assignments.patterns import with_ridges
from autograder.authoring import Case, question
from solutions import hw2 as solutions


@question(solutions.reproducing_kernel)
def reproducing_kernel(rng: Generator) -> Iterator[Case]:
    """The reproducing kernel of a finite-dimensional space.

    Write k(·, z) in the basis. Reproducing each basis function gives a linear system for its
    coefficients, with matrix G.
    """

    def case(name: str, G: Array, n: int, m: int) -> Case:
        return Case(name, G=G, E=decimals(rng, n, len(G)), F=decimals(rng, m, len(G)))

    yield case("two sets of different sizes", small_invertible(rng, 2), 3, 2)
    yield case("two sets of different sizes", psd(rng, 5, 6, 0.5), 3, 7)
    yield case("two sets of different sizes", psd(rng, 3, 6, 0.5), 60, 4)
    for p in 2, 4:
        yield case("as many points as basis functions", small_invertible(rng, p), p, p)
    E = decimals(rng, 3, 2)
    yield Case("the same points twice", G=psd(rng, 2, 4, 1).round(1), E=E, F=E)
    E = decimals(rng, 4, 3) * (1 - np.eye(4, 3))
    yield Case("the same points twice", G=small_invertible(rng, 3), E=E, F=E)
    for n, m in (1, 1), (1, 3), (3, 1):
        yield case("a single point", small_invertible(rng, 3), n, m)
    for p in 1, 3:
        yield case("an orthogonal basis", np.diag(1 + np.abs(decimals(rng, p))), 2, 3)
    for G in psd(rng, 3, 4e-3, 1e-3), psd(rng, 6, 1e3, 1e-3), psd(rng, 3, 1e3, 300):
        yield case("very small and very large inner products", G, 4, 2)


@reproducing_kernel.mistake(credit=0.3)
def gram_not_inverted(G: Array, E: Array, F: Array) -> Array:
    """It multiplies by G in place of its inverse.

    The coefficients w of k(·, z) satisfy Gw = b(z). A larger norm gives a smaller kernel.
    """
    return E @ G @ F.T


@reproducing_kernel.mistake(credit=0.1)
def basis_taken_as_orthonormal(G: Array, E: Array, F: Array) -> Array:
    """It returns EFᵀ, and ignores G.

    Σ bₐ(x) bₐ(z) is the kernel only for an orthonormal basis.
    """
    return E @ F.T


@reproducing_kernel.mistake(credit=0.3)
def basis_taken_as_orthogonal(G: Array, E: Array, F: Array) -> Array:
    """It uses only the diagonal of G.

    Dividing by the squared norms is enough only if the basis functions are orthogonal.
    """
    return E / np.diag(G) @ F.T


@reproducing_kernel.mistake(credit=0.3, where=lambda G, E, F: bool(G.all()))
def entrywise_inverse(G: Array, E: Array, F: Array) -> Array:
    """It inverts G entry by entry.

    `G ** -1` and `1 / G` are not the inverse matrix. Use `np.linalg.solve`.
    """
    return E @ (1 / G) @ F.T


# G² has the square of G's condition number, and rounding soon decides the outputs.
@reproducing_kernel.mistake(credit=0.3, where=lambda G, E, F: bool(np.linalg.cond(G) < 1e3))
def inverse_applied_twice(G: Array, E: Array, F: Array) -> Array:
    """It applies G⁻¹ twice.

    The inner product of two coefficient vectors has a G between them, which cancels one inverse.
    """
    return solutions.reproducing_kernel(G @ G, E, F)


@reproducing_kernel.mistake(credit=0.5)
def cholesky_factor_transposed(G: Array, E: Array, F: Array) -> Array:
    """It uses the Cholesky factor of G the wrong way round.

    For G = LLᵀ the inverse is L⁻ᵀL⁻¹, and not L⁻¹L⁻ᵀ.
    """
    L = cholesky(G)
    return solutions.reproducing_kernel(L.T @ L, E, F)


@reproducing_kernel.mistake(
    credit=0.3, also=[lambda G, E, F: solutions.reproducing_kernel(G, F, F)]
)
def one_set_of_points(G: Array, E: Array, F: Array) -> Array:
    """It uses one set of points on both sides.

    The rows of the result belong to `E`, and its columns to `F`.
    """
    return solutions.reproducing_kernel(G, E, E)


@reproducing_kernel.mistake(credit=0.4, where=lambda G, E, F: len(F) == len(G))
def second_factor_not_transposed(G: Array, E: Array, F: Array) -> Array:
    """It multiplies by F in place of Fᵀ.

    `F` has a row for each point, and the result needs a column for each.
    """
    return solutions.reproducing_kernel(G, E, F.T)


def _regularised(ridge: float, G: Array, E: Array, F: Array) -> Array:
    return solutions.reproducing_kernel(G + ridge * np.eye(len(G)), E, F)


@reproducing_kernel.mistake(credit=0.6, also=with_ridges(_regularised))
def ridge_added(G: Array, E: Array, F: Array) -> Array:
    """It adds a small constant to the diagonal of G.

    That changes the inner product, and so the kernel. G is invertible as it is.
    """
    return _regularised(1e-6, G, E, F)
