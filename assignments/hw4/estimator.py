"""The kernel factory and the estimator."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals
from autograder.authoring import Case, Formula, question, same
from solutions import hw4 as solutions
from solutions.hw4 import Kernel

LINEAR = Formula("lambda X, Z: X @ Z.T")
LAPLACE = Formula("lambda X, Z: np.exp(-np.abs(X[:, None] - Z).sum(axis=2))")


def two_kernels(gaussian_kernel: Any, sigma: float, other_sigma: float, X: Array, Z: Array) -> Any:
    first, second = gaussian_kernel(sigma), gaussian_kernel(other_sigma)
    return first(X, Z), second(X, Z)


@question(solutions.gaussian_kernel, use=two_kernels, judge=same(scale=lambda **_: 1.0))
def gaussian_kernel(rng: Generator) -> Iterator[Case]:
    """A factory of Gaussian kernels.

    Return a function of X and Z that remembers its own σ.
    """
    for name, n, m, d in (
        ("a few points", 2, 3, 2),
        ("equally many", 3, 3, 3),
        ("one point", 1, 1, 1),
    ):
        sigma, other = rng.integers(12, 19) / 10, rng.integers(25, 40) / 10
        X, Z = np.split(decimals(rng, n + m, d), [n])
        yield Case(name, sigma=sigma, other_sigma=other, X=X, Z=Z)


@gaussian_kernel.mistake(credit=0.5)
def no_factor_two(sigma: float) -> Kernel:
    """The exponent lacks its factor 2.

    The squared distance is divided by 2σ².
    """
    return solutions.gaussian_kernel(sigma / np.sqrt(2))


@gaussian_kernel.mistake(credit=0.5)
def sigma_not_squared(sigma: float) -> Kernel:
    """σ is not squared.

    The squared distance is divided by 2σ².
    """
    return solutions.gaussian_kernel(np.sqrt(sigma))


def fit_and_predict(
    KernelRidge: Any, kernel: Kernel, lam: float, X: Array, y: Array, Z: Array
) -> Any:
    model = KernelRidge(kernel, lam)
    model.fit(X[:1], y[:1])
    return model.fit(X, y).predict(Z)


@question(
    solutions.KernelRidge,
    use=fit_and_predict,
    judge=same(scale=lambda y, **_: np.abs(y).max()),
    forbid=["sklearn.kernel_ridge"],
)
def KernelRidge(rng: Generator) -> Iterator[Case]:
    """Kernel ridge regression as an estimator.

    `fit` solves (K + nλI)α = y afresh, keeps X and α, and returns `self`.
    """
    for name, kernel, n, m, d in (
        ("a few points", LAPLACE, 3, 2, 1),
        ("many points", LAPLACE, 40, 7, 3),
        ("equally many", LAPLACE, 4, 4, 2),
        ("a singular K", LINEAR, 4, 1, 2),
    ):
        X, Z = np.split(decimals(rng, n + m, d), [n])
        lam = rng.integers(5, 40) / (100 if n < 10 else 10_000)
        yield Case(name, kernel=kernel, lam=lam, X=X, y=decimals(rng, n), Z=Z)


@KernelRidge.mistake(credit=0.5)
class missing_n(solutions.KernelRidge):
    """It adds λ to the diagonal in place of nλ.

    The loss is a mean over the n points.
    """

    def fit(self, X: Array, y: Array) -> Self:
        fitted = solutions.KernelRidge(self.kernel, self.lam / len(y)).fit(X, y)
        self.X_, self.alpha_ = X, fitted.alpha_
        return self


@KernelRidge.mistake()
class fit_returns_nothing(solutions.KernelRidge):
    """`fit` returns nothing.

    End it with `return self`, so that calls can be chained.
    """

    def fit(self, X: Array, y: Array) -> Any:
        super().fit(X, y)
