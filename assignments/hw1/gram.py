"""The cases and named mistakes of `gram`."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from assignments.draws import Array
from autograder.authoring import Case, question
from solutions import hw1 as solutions
from solutions.hw1 import Kernel

from .kernels import equally_many, kernels_and_points, mirrored
from .patterns.common import right_exactly_where


@question(solutions.gram)
def gram(rng: Generator) -> Iterator[Case]:
    """The Gram matrix of any kernel.

    Entry (i, j) is `k(X[i], Z[j])`: a row for each point of `X`, a column for each point of `Z`.
    """
    for name, k, X, Z in kernels_and_points(rng):
        yield Case(name, k=k, X=X, Z=Z)


def _filled(n: int, m: int, entry: Callable[[int, int], float]) -> Array:
    return np.array([[entry(i, j) for j in range(m)] for i in range(n)])


@gram.mistake(credit=0.3, recognise=right_exactly_where(equally_many))
def assumes_square(k: Kernel, X: Array, Z: Array) -> Array:
    """It is right only where `X` and `Z` have equally many points.

    `X` has n points and `Z` has m. Check the shape that you allocate and the range of each loop.
    """
    return _filled(len(X), len(X), lambda i, j: k(X[i], Z[j]))


@gram.mistake(credit=0.3)
def shaped_like_x(k: Kernel, X: Array, Z: Array) -> Array:
    """It stores the values in an array with the shape of `X`.

    `X` has a column for each of the d coordinates. The result needs one for each of the m points
    of `Z`.
    """
    K = np.zeros_like(X)
    for i, j in np.ndindex(len(X), len(Z)):
        K[i, j] = k(X[i], Z[j])
    return K


def _mirror_lower(k: Kernel, X: Array, Z: Array) -> Array:
    return mirrored(solutions.gram(k, X, Z).T)


@gram.mistake(credit=0.3, also=[_mirror_lower], where=equally_many)
def assumes_symmetric(k: Kernel, X: Array, Z: Array) -> Array:
    """It fills one triangle and mirrors it.

    `k` is symmetric, but the matrix need not be: `k(X[i], Z[j])` and `k(X[j], Z[i])` compare
    different pairs of points unless `X` is `Z`.
    """
    return mirrored(solutions.gram(k, X, Z))


@gram.mistake(
    credit=0.2,
    also=[
        lambda k, X, Z: solutions.gram(k, Z, Z),
        lambda k, X, Z: _filled(len(X), len(Z), lambda i, j: k(X[i], X[j])),
    ],
)
def one_set_of_points(k: Kernel, X: Array, Z: Array) -> Array:
    """It takes both arguments of `k` from the same set of points.

    Rows come from `X` and columns from `Z`. In prediction, they are different sets.
    """
    return solutions.gram(k, X, X)


@gram.mistake(
    also=[
        lambda k, X, Z: k(X, Z.T),
        lambda k, X, Z: k(X[:, None], Z[None]),
        lambda k, X, Z: np.array([k(x, Z) for x in X]),
        lambda k, X, Z: np.array([k(x, Z.T) for x in X]),
    ]
)
def kernel_on_matrices(k: Kernel, X: Array, Z: Array) -> float:
    """It calls `k` on whole matrices.

    `k` takes two single points and returns one float, so it has to be called once for each pair.
    """
    return k(X, Z)


@gram.mistake()
def ignores_kernel(k: Kernel, X: Array, Z: Array) -> Array:
    """It returns the inner products of the points, whatever `k` is.

    That is the Gram matrix of the linear kernel alone. Call the `k` that you are given.
    """
    return X @ Z.T


@gram.mistake(credit=0.5)
def integer_matrix(k: Kernel, X: Array, Z: Array) -> Array:
    """The values are cut to whole numbers.

    An array made from integers, such as `np.full((n, m), 0)`, drops the fractional part of
    whatever is stored in it.
    """
    return np.trunc(solutions.gram(k, X, Z))


@gram.mistake(
    credit=0.2,
    also=[
        lambda k, X, Z: np.array([[k(x, z)] for x, z in zip(X, Z, strict=False)]),
        lambda k, X, Z: np.array([k(X[i], Z[i]) for i in range(len(X))]),
    ],
)
def pairs_in_step(k: Kernel, X: Array, Z: Array) -> Array:
    """It pairs the i-th point of `X` with the i-th point of `Z` only.

    The Gram matrix needs all n × m pairs: two nested loops, not one `zip`.
    """
    return np.array([k(x, z) for x, z in zip(X, Z, strict=False)])


@gram.mistake(credit=0.3)
def shared_rows(k: Kernel, X: Array, Z: Array) -> Array:
    """Every row is a copy of the last one.

    `[[0] * m] * n` is one list n times over, so writing to one row writes to them all.
    """
    return np.tile(solutions.gram(k, X[-1:], Z), (len(X), 1))


@gram.mistake(credit=0.2)
def points_as_columns(k: Kernel, X: Array, Z: Array) -> Array:
    """It takes the columns of `X` and `Z` as the points.

    Points are rows: `X` has shape (n, d), and `X[i]` is the i-th point.
    """
    return solutions.gram(k, X.T, Z.T)


@gram.mistake(credit=0.5, also=[lambda k, X, Z: np.abs(solutions.gram(k, X, Z))])
def drops_negative_values(k: Kernel, X: Array, Z: Array) -> Array:
    """Negative values of the kernel do not come through.

    "Positive definite" is about quadratic forms. Single entries can be negative, as ⟨x, −x⟩ is.
    """
    return np.maximum(solutions.gram(k, X, Z), 0)


@gram.mistake(credit=0.3, where=equally_many)
def symmetrised(k: Kernel, X: Array, Z: Array) -> Array:
    """It averages the matrix with its transpose.

    The matrix need not be symmetric unless `X` is `Z`, and then it already is.
    """
    K = solutions.gram(k, X, Z)
    return (K + K.T) / 2


@gram.mistake(credit=0.3, also=[lambda k, X, Z: np.tril(solutions.gram(k, X, Z))])
def one_triangle(k: Kernel, X: Array, Z: Array) -> Array:
    """It fills one triangle and leaves the other zero.

    Every pair (i, j) has an entry, so the inner loop runs over all of `Z` for each i.
    """
    return np.triu(solutions.gram(k, X, Z))


def _only(rows: slice, columns: slice) -> Callable[[Kernel, Array, Array], Array]:
    def partly_filled(k: Kernel, X: Array, Z: Array) -> Array:
        K = np.zeros((len(X), len(Z)))
        K[rows, columns] = solutions.gram(k, X, Z)[rows, columns]
        return K

    return partly_filled


_ALL, _FIRST, _BUT_FIRST, _BUT_LAST = slice(None), slice(1), slice(1, None), slice(-1)


@gram.mistake(credit=0.3, also=[_only(_FIRST, _FIRST), lambda k, X, Z: solutions.gram(k, X[:1], Z)])
def returns_inside_loop(k: Kernel, X: Array, Z: Array) -> Array:
    """It gets no further than the first row.

    A `return` inside a loop ends the function on the first pass. Check its indentation.
    """
    return _only(_FIRST, _ALL)(k, X, Z)


@gram.mistake(
    credit=0.4,
    also=[_only(_BUT_LAST, _BUT_LAST), _only(_ALL, _BUT_FIRST), _only(_ALL, _BUT_LAST)],
)
def loop_off_by_one(k: Kernel, X: Array, Z: Array) -> Array:
    """A loop misses the first or the last point, whose entries stay zero.

    Indices run from 0 to n − 1, which is exactly `range(n)`.
    """
    return _only(_BUT_FIRST, _BUT_FIRST)(k, X, Z)


@gram.mistake(credit=0.4)
def reshaped_in_wrong_order(k: Kernel, X: Array, Z: Array) -> Array:
    """The values are right, but listed column by column and laid out row by row.

    `reshape` fills one row at a time and does not transpose, so the outer loop must run over `X`.
    """
    return solutions.gram(k, Z, X).reshape(len(X), len(Z))


def _one_for_equal_points(k: Kernel, X: Array, Z: Array) -> Array:
    return np.where((X[:, None] == Z).all(axis=2), 1.0, solutions.gram(k, X, Z))


@gram.mistake(credit=0.4, also=[_one_for_equal_points], where=equally_many)
def unit_diagonal(k: Kernel, X: Array, Z: Array) -> Array:
    """It writes 1 on the diagonal without calling `k`.

    k(x, x) = 1 holds for the Gaussian kernel, but not for every kernel.
    """
    return np.where(np.eye(len(X), len(Z)), 1.0, solutions.gram(k, X, Z))
