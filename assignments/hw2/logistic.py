"""`logistic_alpha`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, mixed_signs, psd, repeats
from autograder.authoring import Case, Curve, minimises, question
from solutions import hw2 as solutions

from .patterns import breaks_on_singular_k


def _objective(alpha: Array, K: Array, y: Array, lam: float) -> float:
    values = K @ alpha
    return float(np.logaddexp(0, -y * values).mean() + lam / 2 * alpha @ values)


@question(
    solutions.logistic_alpha,
    points=10,
    judge=minimises(_objective, within=1e-4, view=lambda alpha, K, **_: K @ alpha),
)
def logistic_alpha(rng: Generator) -> Iterator[Case]:
    """Kernel logistic regression.

    Check that the gradient of the objective is close to zero at your α. If it is not, either the
    solver stopped early or it was given another function.
    """
    # Few, small and well conditioned: plain gradient descent must finish them all in time.

    def case(name: str, K: Array, lam: float) -> Case:
        return Case(name, K=K, y=np.sign(mixed_signs(rng, len(K))), lam=lam)

    yield case("invertible K", np.round(psd(rng, 3, 5, 2), 1), 0.1)
    yield case("invertible K", psd(rng, 20, 10, 2), 0.02)

    # A zero row gives an exact zero pivot, so `solve` cannot pass the class by luck.
    K = np.diag([0, *(2 + np.abs(decimals(rng, 1)))])[np.ix_([1, 0, 1], [1, 0, 1])]
    yield Case("singular K", K=K, y=np.array([1.0, -1.0, 1.0]), lam=0.1)
    index = repeats(rng, 4, 6)
    yield case("singular K", psd(rng, 4, 3, 1)[np.ix_(index, index)], 0.05)

    yield case("small λ", np.round(psd(rng, 4, 8, 4), 1), 0.001)
    K = np.round(psd(rng, 2, 1.5, 1.1), 2)
    yield Case("large λ, and labels of one sign", K=K, y=-np.ones(2), lam=1.0)


@logistic_alpha.plot
def _scores(solution: Callable[..., Any]) -> Curve:
    """The fitted function on nine labelled points, for λ = 0.02"""
    x, grid = np.linspace(-2, 2, 9), np.linspace(-2.5, 2.5, 81)
    y = np.sign(np.sin(2 * x + 0.3))
    K, across = (np.exp(-4 * np.subtract.outer(t, x) ** 2) for t in (x, grid))
    return Curve(grid, across @ solution(K, y, 0.02), np.c_[x, y])


@logistic_alpha.mistake(credit=0.5)
def sum_for_mean(K: Array, y: Array, lam: float) -> Array:
    """It minimises the sum of the losses in place of their mean.

    The loss and its gradient both have a factor 1/n. Without it, λ is in effect n times too small.
    """
    return solutions.logistic_alpha(K, y, lam / len(y))


@logistic_alpha.mistake(credit=0.5)
def penalty_not_halved(K: Array, y: Array, lam: float) -> Array:
    """It minimises the objective for 2λ.

    The penalty is (λ/2) αᵀKα, and its gradient is λKα.
    """
    return solutions.logistic_alpha(K, y, 2 * lam)


@logistic_alpha.mistake(credit=0.5)
def penalty_halved_twice(K: Array, y: Array, lam: float) -> Array:
    """It minimises the objective for λ/2.

    The gradient of (λ/2) αᵀKα is λKα: the 2 from the square cancels the ½.
    """
    return solutions.logistic_alpha(K, y, lam / 2)


@logistic_alpha.mistake(credit=0.4)
def penalty_times_n(K: Array, y: Array, lam: float) -> Array:
    """It minimises the objective for nλ.

    Either divide the loss by n or multiply the penalty by n, but not both.
    """
    return solutions.logistic_alpha(K, y, lam * len(y))


@logistic_alpha.mistake(credit=0.4)
def margin_sign(K: Array, y: Array, lam: float) -> Array:
    """It returns the negative of a minimiser, which predicts the opposite labels.

    The loss is log(1 + exp(−yu)): it falls when u has the sign of y.
    """
    return -solutions.logistic_alpha(K, y, lam)


@logistic_alpha.mistake(credit=0.3)
def euclidean_penalty(K: Array, y: Array, lam: float) -> Array:
    """It penalises ‖α‖² in place of αᵀKα.

    That is linear logistic regression with the rows of K for features. The gradient of the right
    penalty is λKα.
    """
    return K @ solutions.logistic_alpha(K @ K, y, lam)


@logistic_alpha.mistake(
    credit=0.1, also=[lambda K, y, lam: np.linalg.solve(K + lam * np.eye(len(y)), y)]
)
def square_loss(K: Array, y: Array, lam: float) -> Array:
    """It solves ridge regression.

    The representer theorem holds for any loss, but only the square loss gives a linear system.
    This one needs an iterative method.
    """
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@logistic_alpha.mistake(credit=0.4)
def returns_fitted_values(K: Array, y: Array, lam: float) -> Array:
    """It returns the fitted values Kα in place of the coefficients α.

    Stop one step earlier.
    """
    return K @ solutions.logistic_alpha(K, y, lam)


@logistic_alpha.mistake(credit=0.6, recognise=breaks_on_singular_k)
def needs_invertible_k(K: Array, y: Array, lam: float) -> Array:
    """It is right for an invertible K, but inverts or factorises a matrix that is singular with K.

    The Hessian has a factor K. Take it out of the Newton system, or solve that with `lstsq`.
    """
    return np.linalg.solve(K, K @ solutions.logistic_alpha(K, y, lam))
