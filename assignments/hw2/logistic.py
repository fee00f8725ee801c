"""The cases and named mistakes of `logistic_alpha`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, mixed_signs, psd, repeats
from assignments.patterns import breaks_on_singular_k, failures
from autograder.authoring import Case, Curve, Observation, minimises, question
from solutions import hw2 as solutions


def _objective(alpha: Array, K: Array, y: Array, lam: float) -> float:
    values = K @ alpha
    return float(np.logaddexp(0, -y * values).mean() + lam / 2 * alpha @ values)


@question(
    solutions.logistic_alpha,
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
    # One point has both labels, so no function separates them however small λ is.
    K = np.diag([3, 6 + abs(decimals(rng, 1)[0])]).round(1)[np.ix_([0, 0, 1, 0], [0, 0, 1, 0])]
    yield Case("singular K", K=K, y=np.array([1.0, -1.0, -1.0, 1.0]), lam=0.003)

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


def _descend(direction: Callable[[Array], Array], n: int, step: float, steps: int) -> Array:
    alpha = np.zeros(n)
    for _ in range(steps):
        alpha -= step * direction(alpha)
    return alpha


def _sigmoid(u: Array) -> Array:
    return np.asarray((1 + np.tanh(u / 2)) / 2)


def _zero_one_residual(alpha: Array, K: Array, y: Array, lam: float) -> Array:
    """The r (n,) for which Kr is the gradient under the loss log(1 + exp(u)) − yu."""
    return lam * alpha + (_sigmoid(K @ alpha) - y) / len(y)


def _stationary_for_zero_one(calls: Sequence[Observation]) -> bool:
    """Whether each α minimises the objective for labels of 0 and 1.

    Calls with a small λ are left out: the minimum is then far away, and few solvers reach it.
    """
    return all(
        np.abs(call.arguments["K"] @ _zero_one_residual(call.answer, **call.arguments)).max() < 0.01
        for call in calls
        if call.arguments["lam"] >= 0.05
    )


@logistic_alpha.mistake(credit=0.4, recognise=_stationary_for_zero_one)
def labels_taken_as_zero_one(K: Array, y: Array, lam: float) -> Array:
    """It uses the loss for labels of 0 and 1 on labels of −1 and 1.

    With these labels the loss is log(1 + exp(−yu)), and its derivative in u is −y/(1 + exp(yu)).
    """
    return _descend(lambda alpha: _zero_one_residual(alpha, K, y, lam), len(y), 1, 200)


def _goes_most_of_the_way(calls: Sequence[Observation]) -> bool:
    """Whether, on average, α gets over halfway from the objective at 0, log 2, to its minimum."""

    def share(call: Observation) -> float:
        reached, least = (_objective(a, **call.arguments) for a in (call.answer, call.expected))
        return float((np.log(2) - reached) / (np.log(2) - least))

    shares = list(map(share, failures(calls)))
    return bool(min(shares) > 0 and np.mean(shares) > 0.5)


@logistic_alpha.mistake(credit=0.5, recognise=_goes_most_of_the_way)
def short_of_minimum(K: Array, y: Array, lam: float) -> Array:
    """It lowers the objective, but does not reach its minimum.

    Check that you minimise exactly the stated function, and iterate until its gradient is close to
    zero. A small λ needs many more gradient steps than a large one.
    """
    return _descend(
        lambda alpha: lam * alpha - y * _sigmoid(-y * (K @ alpha)) / len(y), len(y), 0.5, 10
    )
