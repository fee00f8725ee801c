"""Features whose inner products approximate a kernel. Many answers are right for each."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals
from autograder.authoring import (
    Case,
    Observation,
    Wrong,
    choice,
    question,
    same_inner_products,
    satisfies,
)
from solutions import hw4 as solutions
from solutions.hw4 import Kernel

from .estimator import LAPLACE

# Seven standard deviations of an estimate from 10,000 features.
_TOLERANCE = 0.07


@question(
    solutions.nystrom_features, judge=same_inner_products(shape=lambda X, **_: (len(X), None))
)
def nystrom_features(rng: Generator) -> Iterator[Case]:
    """Nyström features.

    Multiply kernel(X, landmarks) by an inverse square root of the landmarks' Gram matrix.
    """

    def apart(count: int, d: int) -> Array:
        """Points at least 0.3 apart, so that their Gram matrix has no eigenvalue below 0.01."""
        points = np.round(decimals(rng, count, d) / 4, 2)
        points[:, 0] = np.round(0.4 * rng.permutation(count) + rng.uniform(0, 0.1, count) - 0.5, 2)
        return points

    for name, n, m, d in ("a few points", 3, 2, 1), ("many points", 30, 8, 3):
        yield Case(name, kernel=LAPLACE, X=decimals(rng, n, d), landmarks=apart(m, d))
    repeated = apart(2, 2)[[0, 1, 0]]
    yield Case("a repeated landmark", kernel=LAPLACE, X=decimals(rng, 4, 2), landmarks=repeated)


@nystrom_features.mistake(credit=0.3)
def whole_inverse(kernel: Kernel, X: Array, landmarks: Array) -> Any:
    """It multiplies by the whole inverse of the landmarks' Gram matrix.

    The inner products then hold that inverse twice. Take its square root.
    """
    return kernel(X, landmarks) @ np.linalg.pinv(kernel(landmarks, landmarks), 1e-9)


@nystrom_features.mistake()
def no_inverse(kernel: Kernel, X: Array, landmarks: Array) -> Array:
    """It returns kernel(X, landmarks) as it is.

    Multiply kernel(X, landmarks) by an inverse square root of the landmarks' Gram matrix.
    """
    return kernel(X, landmarks)


def estimated_kernel(random_features: Any, X: Array, sigma: float, count: int, seed: int) -> Any:
    all_rows = np.asarray(random_features(X, sigma, count, seed))
    later_rows = np.asarray(random_features(X[1:], sigma, count, seed))
    return all_rows @ later_rows.T, all_rows.shape[1]


def _error(estimate: Array, X: Array, sigma: float) -> float:
    return float(np.abs(estimate - solutions.gaussian_kernel(sigma)(X, X[1:])).max())


def _approximates(
    answer: tuple[Array, Array], X: Array, sigma: float, count: int, **_: Any
) -> None:
    estimate, columns = answer
    if columns != count:
        raise Wrong("The features do not have `count` columns.")
    if _error(estimate, X, sigma) > _TOLERANCE:
        raise Wrong("The inner products of features from two calls are not close to the kernel.")


@question(
    solutions.random_features, use=estimated_kernel, judge=satisfies(_approximates), seconds=20
)
def random_features(rng: Generator) -> Iterator[Case]:
    """Random Fourier features.

    Draw the frequencies and phases from `seed` alone, and check the factor √(2 / count).
    """
    for name, sigma, d in ("a wide kernel", 2.5, 1), ("a narrow kernel", 0.4, 3):
        # Two points lie one bandwidth apart, where a wrong bandwidth shows most.
        X = np.round(sigma * decimals(rng, 3, d) / 4, 2)
        X[0] = X[1] + sigma * np.eye(d)[-1]
        count, seed = 10_000 + 2 * int(rng.integers(500)), int(rng.integers(1000))
        yield Case(name, X=X, sigma=sigma, count=count, seed=seed)


def _estimates(calls: Sequence[Observation], factor: float, power: int) -> bool:
    """Whether each result is near `factor` times the kernel of bandwidth σ to that `power`."""
    return all(
        _error(call.answer[0] / factor, call.arguments["X"], call.arguments["sigma"] ** power)
        <= _TOLERANCE
        for call in calls
    )


@random_features.mistake(credit=0.5, recognise=partial(_estimates, factor=1, power=-1))
def inverse_bandwidth(X: Array, sigma: float, count: int, seed: int) -> Array:
    """The frequencies have standard deviation σ in place of 1/σ.

    A wide kernel varies slowly, so its frequencies are small.
    """
    return solutions.random_features(X, 1 / sigma, count, seed)


@random_features.mistake(credit=0.5, recognise=partial(_estimates, factor=0.5, power=1))
def half_the_kernel(X: Array, sigma: float, count: int, seed: int) -> Array:
    """The inner products are half of the kernel.

    The mean of a squared cosine is 1/2, so the factor is √(2 / count).
    """
    return np.asarray(solutions.random_features(X, sigma, count, seed) / np.sqrt(2))


true_statements = choice(
    "true_statements",
    title="What holds of the two approximations",
    options={
        "a": "With every point as a landmark, Nyström features give K exactly.",
        "b": "Twice as many random features halve the typical error of an entry.",
        "c": "K minus its Nyström approximation is always positive semi-definite.",
        "d": "K minus its approximation by random features is always positive semi-definite.",
        "e": "Nyström features need a kernel that depends only on x − z.",
    },
    answer=solutions.true_statements,
)
