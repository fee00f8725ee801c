"""The two questions that take a kernel as a function: `gram` and `predict`."""

from collections.abc import Callable, Iterator
from typing import Any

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
from autograder.authoring import Case, Curve, Formula, question, same
from solutions import hw1 as solutions
from solutions.hw1 import Kernel


def _kernels_and_points(rng: Generator) -> Iterator[tuple[str, Formula, Array, Array]]:
    """A class's name, a kernel, X (n, d) and Z (m, d)."""

    def points(n: int, d: int) -> Array:
        return decimals(rng, n, d)

    yield "two sets of different sizes", CUBIC, points(2, 2), points(3, 2)
    yield "two sets of different sizes", GAUSSIAN, points(5, 4), points(3, 4)
    yield "two different sets of one size", CUBIC, points(2, 2), points(2, 2)
    yield "two different sets of one size", GAUSSIAN, points(4, 3), points(4, 3)
    for kernel, X in (CUBIC, points(3, 2)), (GAUSSIAN, points(4, 3)):
        yield "the same points twice", kernel, X, X
    for n, m in (1, 1), (1, 3), (3, 1):
        yield "a single point", CUBIC, points(n, 2), points(m, 2)
    yield "one dimension", CUBIC, points(3, 1), points(2, 1)
    yield "one dimension", GAUSSIAN, points(3, 1), points(4, 1)
    X = points(2, 2)
    yield "negative kernel values", LINEAR, X, np.vstack([-X, points(1, 2)])
    yield "negative kernel values", COSINE, points(5, 2), points(4, 2)
    X = points(3, 3) * (1 - np.eye(3))
    X[0] = 0
    yield "repeated points and zeros", CUBIC, X[repeats(rng, 3, 5)], X[repeats(rng, 3, 4)]
    yield "very small and very large values", TINY_LINEAR, rng.normal(size=(3, 2)), points(2, 2)
    yield "very small and very large values", CUBIC, 30 * rng.normal(size=(3, 5)), points(4, 5)
    yield "many points", LINEAR, rng.normal(size=(60, 3)), rng.normal(size=(2, 3))
    yield "many points", LINEAR, rng.normal(size=(2, 8)), rng.normal(size=(60, 8))


@question(solutions.gram, points=10)
def gram(rng: Generator) -> Iterator[Case]:
    """The Gram matrix of any kernel.

    Entry (i, j) is `k(X[i], Z[j])`: a row for each point of `X`, a column for each point of `Z`.
    """
    for name, k, X, Z in _kernels_and_points(rng):
        yield Case(name, k=k, X=X, Z=Z)


def _filled(n: int, m: int, entry: Callable[[int, int], float]) -> Array:
    return np.array([[entry(i, j) for j in range(m)] for i in range(n)])


@gram.mistake(
    credit=0.3, also=[lambda k, X, Z: _filled(len(Z), len(Z), lambda i, j: k(X[i], Z[j]))]
)
def assumes_square(k: Kernel, X: Array, Z: Array) -> Array:
    """It uses one size for both the rows and the columns.

    `X` has n points and `Z` has m, and the two need not be equal.
    """
    return _filled(len(X), len(X), lambda i, j: k(X[i], Z[j]))


def _mirrored(K: Array) -> Array:
    return np.triu(K) + np.triu(K, 1).T


def _mirror_lower(k: Kernel, X: Array, Z: Array) -> Array:
    return _mirrored(solutions.gram(k, X, Z).T)


@gram.mistake(credit=0.3, also=[_mirror_lower], where=lambda X, Z, **_: len(X) == len(Z))
def assumes_symmetric(k: Kernel, X: Array, Z: Array) -> Array:
    """It fills one triangle and mirrors it.

    `k` is symmetric, but the matrix is not: `k(X[i], Z[j])` and `k(X[j], Z[i])` are different pairs
    of points unless `X` is `Z`.
    """
    return _mirrored(solutions.gram(k, X, Z))


@gram.mistake(
    credit=0.2,
    also=[
        lambda k, X, Z: solutions.gram(k, Z, Z),
        lambda k, X, Z: _filled(len(X), len(Z), lambda i, j: k(X[i], X[j])),
    ],
)
def one_set_of_points(k: Kernel, X: Array, Z: Array) -> Array:
    """It takes both arguments of `k` from the same set of points.

    Rows come from `X` and columns from `Z`. Prediction needs the two to differ.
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

    An array made from integers, such as `np.full((n, m), 0)`, drops the fraction of all that is
    stored in it.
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


def _size_of_terms(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> float:
    return float(np.max(np.abs(solutions.gram(k, X_new, X_train)) @ np.abs(alpha)))


@question(solutions.predict, points=5, judge=same(scale=_size_of_terms))
def predict(rng: Generator) -> Iterator[Case]:
    """Predictions at new points.

    Each new point x gets one number: the sum of `alpha[i] * k(x, X_train[i])` over the training
    points.
    """
    for name, k, X, Z in _kernels_and_points(rng):
        alpha = mixed_signs(rng, len(X)) if len(X) > 1 else decimals(rng, 1)
        yield Case(name, k=k, X_train=X, alpha=alpha, X_new=Z)
    name, X, Z = "very small and zero coefficients", decimals(rng, 3, 2), decimals(rng, 2, 2)
    yield Case(name, k=CUBIC, X_train=X, alpha=decimals(rng, 3) * [1, 0, 1], X_new=Z)
    yield Case(name, k=CUBIC, X_train=X, alpha=decimals(rng, 3) * 1e-5, X_new=Z)
    yield Case(name, k=CUBIC, X_train=X, alpha=np.zeros(3), X_new=Z)


@predict.plot
def _predictions(solution: Callable[..., Any]) -> Curve:
    """Predictions from six fixed coefficients and a Gaussian kernel"""
    X, grid = np.arange(-5.0, 6, 2), np.linspace(-7, 7, 57)
    alpha = np.array([1.0, -1.5, 2, 0.5, -2, 1])
    return Curve(grid, solution(GAUSSIAN, X[:, None], alpha, grid[:, None]))


@predict.mistake(credit=0.2)
def predicts_training_points(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It returns the fitted values at the training points, and never uses `X_new`.

    Kα is f at the training points. New points need the kernel between `X_new` and `X_train`.
    """
    return solutions.predict(k, X_train, alpha, X_train)


@predict.mistake(credit=0.4)
def gram_wrong_way_round(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It sums over the new points in place of the training points.

    There is one αᵢ for each training point, so the matrix to the left of α has shape (m, n).
    """
    return solutions.gram(k, X_train, X_new) @ alpha


@predict.mistake(credit=0.5)
def mean_for_sum(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It divides the sum by n.

    The 1/n belongs to the loss. The function itself is the plain sum Σ αᵢ k(x, xᵢ).
    """
    return solutions.predict(k, X_train, alpha, X_new) / len(alpha)


@predict.mistake(credit=0.3, also=[lambda k, X, alpha, Z: solutions.gram(k, X, Z) * alpha[:, None]])
def terms_not_summed(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It returns the terms αᵢ k(x, xᵢ) without adding them up.

    `*` multiplies entry by entry; `@` also sums over the training points.
    """
    return solutions.gram(k, X_new, X_train) * alpha


@predict.mistake(credit=0.3)
def sum_not_reset(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """Each prediction also holds all the ones before it.

    Start the running sum again from zero for each new point.
    """
    return np.cumsum(solutions.predict(k, X_train, alpha, X_new))


@predict.mistake(credit=0.3)
def last_term_only(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """Only the last training point counts.

    Inside the loop, `=` replaces the sum so far, where `+=` would add to it.
    """
    return solutions.predict(k, X_train[-1:], alpha[-1:], X_new)


@predict.mistake(credit=0.3)
def normalised_weights(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It divides by the sum of the kernel values.

    That is local averaging (Nadaraya–Watson). The representer theorem's sum has no denominator.
    """
    K = solutions.gram(k, X_new, X_train)
    means: Array = K @ alpha / K.sum(axis=1)
    return means


@predict.mistake(credit=0.3)
def positive_coefficients_only(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It leaves out the training points whose αᵢ is negative.

    The coefficients are not weights of an average: they take either sign, and all of them count.
    """
    return solutions.predict(k, X_train, np.maximum(alpha, 0), X_new)


@predict.mistake()
def ignores_kernel_argument(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It predicts with the linear kernel, whatever `k` is.

    Call the `k` that you are given.
    """
    return X_new @ X_train.T @ alpha
