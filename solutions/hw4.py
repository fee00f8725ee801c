"""Reference solutions and model answers for hw4."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Kernel = Callable[[Array, Array], Array]  # from (n, d) and (m, d) points to an (n, m) matrix


def gaussian_kernel(sigma: float) -> Kernel:
    def kernel(X: Array, Z: Array) -> Array:
        squared_distances = np.sum((X[:, None] - Z) ** 2, axis=2)
        return np.asarray(np.exp(-squared_distances / (2 * sigma**2)))

    return kernel


class KernelRidge:
    def __init__(self, kernel: Kernel, lam: float) -> None:
        self.kernel = kernel
        self.lam = lam

    def fit(self, X: Array, y: Array) -> Self:
        n = len(y)
        self.X_ = X
        self.alpha_ = np.linalg.solve(self.kernel(X, X) + n * self.lam * np.eye(n), y)
        return self

    def predict(self, Z: Array) -> Array:
        return self.kernel(Z, self.X_) @ self.alpha_


def loo_error(K: Array, y: Array, lam: float) -> float:
    n = len(y)
    H = np.linalg.solve(K + n * lam * np.eye(n), K)
    return float(np.mean(((y - H @ y) / (1 - np.diag(H))) ** 2))


def nystrom_features(kernel: Kernel, X: Array, landmarks: Array) -> Array:
    eigenvalues, U = np.linalg.eigh(kernel(landmarks, landmarks))
    kept = eigenvalues > 1e-9
    return np.asarray(kernel(X, landmarks) @ U[:, kept] / np.sqrt(eigenvalues[kept]))


def random_features(X: Array, sigma: float, count: int, seed: int) -> Array:
    angles = X @ np.random.default_rng(seed).standard_normal((X.shape[1], count // 2)) / sigma
    return np.asarray(np.sqrt(2 / count) * np.hstack([np.cos(angles), np.sin(angles)]))


true_statements = ["a", "c"]

fit_discussion = """
The plot shows the yearly flow with three fits at the best λ: σ = 0.03, the best σ, and σ = 10.

The narrowest kernel treats each year almost alone. Its fit jumps at every point and falls back to
the mean between them, so it predicts a left-out year poorly: high variance. The widest is close to
a straight line and misses the level of both periods: high bias. The chosen bandwidth lies between.

The flow drops abruptly near 1898. A Gaussian kernel has one length scale for the whole century, so
it must either blur that step or follow noise elsewhere. Leave-one-out also keeps both neighbours of
each year, so it measures how well gaps are filled, and says little about forecasts.
"""
