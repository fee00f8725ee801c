"""The cases and named mistakes of `predict`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import CUBIC, GAUSSIAN, Array, decimals, mixed_signs
from autograder.authoring import Case, Curve, question, same
from solutions import hw1 as solutions
from solutions.hw1 import Kernel

from .kernels import kernels_and_points
from .patterns.common import right_exactly_where


def _size_of_terms(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> float:
    return float(np.max(np.abs(solutions.gram(k, X_new, X_train)) @ np.abs(alpha)))


@question(solutions.predict, judge=same(scale=_size_of_terms))
def predict(rng: Generator) -> Iterator[Case]:
    """Predictions at new points.

    Each new point x gets one number: the sum of `alpha[i] * k(x, X_train[i])` over the training
    points.
    """
    for name, k, X, Z in kernels_and_points(rng):
        alpha = mixed_signs(rng, len(X)) if len(X) > 1 else decimals(rng, 1)
        yield Case(name, k=k, X_train=X, alpha=alpha, X_new=Z)
    name, X, Z = "very small and zero coefficients", decimals(rng, 3, 2), decimals(rng, 2, 2)
    alpha = np.insert(mixed_signs(rng, 2), 1, 0)
    yield Case(name, k=GAUSSIAN, X_train=X, alpha=alpha, X_new=Z)
    yield Case(name, k=CUBIC, X_train=X, alpha=mixed_signs(rng, 3) * 1e-5, X_new=Z)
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


def _equally_many(X_train: Array, X_new: Array, **_: object) -> bool:
    return len(X_train) == len(X_new)


@predict.mistake(credit=0.4, where=_equally_many)
def gram_wrong_way_round(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It uses the kernel matrix the wrong way round, so α meets the new points.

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


@predict.mistake(credit=0.3, recognise=right_exactly_where(_equally_many))
def assumes_equal_sizes(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It is right only where there are as many new points as training points.

    The sum runs over the n training points, and the result has an entry for each of the m new ones.
    """
    return np.resize(solutions.predict(k, X_train, alpha, X_new), len(X_train))


@predict.mistake(credit=0.3, also=[lambda k, X, alpha, Z: solutions.predict(k, X, alpha, Z).sum()])
def sums_over_new_points(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It adds up over the new points.

    Each new point keeps its own value. Sum over the training points only, and check `axis`.
    """
    totals: Array = solutions.gram(k, X_new, X_train).sum(axis=0) * alpha
    return totals


@predict.mistake(credit=0.2, where=_equally_many)
def coefficient_of_new_point(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It takes α at the index of the new point.

    αᵢ belongs to the training point xᵢ, so it carries the index of the sum.
    """
    values: Array = solutions.gram(k, X_new, X_train).sum(axis=1) * alpha
    return values


@predict.mistake(credit=0.2, where=_equally_many)
def pairs_in_step(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It pairs the i-th new point with the i-th training point only.

    Every prediction sums over all the training points.
    """
    return np.diag(solutions.gram(k, X_new, X_train)) * alpha


@predict.mistake(credit=0.3, also=[lambda k, X, alpha, Z: solutions.predict(k, X, alpha, Z)[-1]])
def one_point_only(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> float:
    """It returns the prediction at one of the new points only.

    Collect a value for each row of `X_new`, and return after the loop.
    """
    return float(solutions.predict(k, X_train, alpha, X_new)[0])


@predict.mistake(credit=0.4)
def returns_signs(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It returns the sign of each prediction.

    That is how a classifier uses f. Here the values themselves are wanted.
    """
    return np.sign(solutions.predict(k, X_train, alpha, X_new))


@predict.mistake(credit=0.5)
def integer_values(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """The predictions are cut to whole numbers.

    An array made from integers drops the fractional part of whatever is stored in it. Use
    `np.zeros(m)`.
    """
    return np.trunc(solutions.predict(k, X_train, alpha, X_new))


@predict.mistake(
    also=[
        lambda k, X, alpha, Z: np.dot(k(Z, X.T), alpha),
        lambda k, X, alpha, Z: np.array([np.dot(k(z, X), alpha) for z in Z]),
        lambda k, X, alpha, Z: sum(a * k(Z, x) for a, x in zip(alpha, X, strict=True)),
    ]
)
def kernel_on_matrices(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """It calls `k` on whole matrices.

    `k` takes two single points and returns one float, so it has to be called once for each pair.
    """
    values: Array = np.dot(k(X_new, X_train), alpha)
    return values
