"""Reference solutions and model answers for hw1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Kernel = Callable[[Array, Array], float]


def gram(k: Kernel, X: Array, Z: Array) -> Array:
    """The (n, m) matrix of k(X[i], Z[j]), for X (n, d) and Z (m, d)."""
    return np.array([[k(x, z) for z in Z] for x in X])


def gaussian_gram(X: Array, Z: Array, sigma: float) -> Array:
    """The (n, m) matrix of exp(-‖x − z‖² / (2σ²)), for X (n, d) and Z (m, d)."""
    squared_distances = np.sum((X[:, None, :] - Z[None, :, :]) ** 2, axis=2)
    K: Array = np.exp(-squared_distances / (2 * sigma**2))
    return K


def ridge_alpha(K: Array, y: Array, lam: float) -> Array:
    """The (n,) solution of (K + nλI)α = y, which minimises ‖y − Kα‖² / (2n) + (λ/2) αᵀKα."""
    n = len(y)
    return np.linalg.solve(K + n * lam * np.eye(n), y)


def predict(k: Kernel, X_train: Array, alpha: Array, X_new: Array) -> Array:
    """The (m,) values Σ αᵢ k(x, xᵢ) at the rows x of X_new (m, d), for X_train (n, d)."""
    return gram(k, X_new, X_train) @ alpha


def min_norm_alpha(K: Array, y: Array) -> Array:
    """An (n,) solution of Kα = y, for K (n, n). All solutions give the same function."""
    eigenvalues, U = np.linalg.eigh(K)
    in_range = eigenvalues > 1e-10 * eigenvalues[-1]
    alpha: Array = U[:, in_range] @ (U[:, in_range].T @ y / eigenvalues[in_range])
    if np.linalg.norm(K @ alpha - y) > 1e-6 * np.linalg.norm(y):
        raise ValueError("y is not in the range of K, so no function interpolates it")
    return alpha


def rkhs_norm_squared(K: Array, alpha: Array) -> float:
    """‖Σ αᵢ k(·, xᵢ)‖² = αᵀKα, for K (n, n) and α (n,)."""
    return float(alpha @ K @ alpha)


def break_pointwise_bound(B: Array) -> tuple[Array, Array]:
    """A symmetric A ≥ B (n, n) and an α (n,) with αᵀAα < 0.

    For α = e₀ − e₁, adding t to the entries (0, 1) and (1, 0) takes 2t from αᵀBα ≥ 0.
    """
    alpha = np.zeros(len(B))
    alpha[:2] = 1, -1
    t = alpha @ B @ alpha + 1
    A = B.copy()
    A[0, 1] += t
    A[1, 0] += t
    return A, alpha


def exp_features(x: Array, order: int) -> Array:
    """The tensor powers x^⊗m / √(m!) for m = 0..order, joined: ⟨x^⊗m, z^⊗m⟩ = ⟨x, z⟩ᵐ."""
    blocks = [np.ones(1)]
    for m in range(1, order + 1):
        blocks.append(np.outer(blocks[-1], x).ravel() / np.sqrt(m))
    return np.concatenate(blocks)


ex72_proof = """\
1. k is pd                                       by hypothesis
2. for m >= 0: k^m is pd                         by power from 1
3. for m >= 0: k^m / m! is pd                    by scaling from 2
4. for N >= 0: sum(k^m / m!, m, 0, N) is pd      by sum from 3
5. limit(sum(k^m / m!, m, 0, N), N) = exp(k)     by calculation
6. exp(k) is pd                                  by limit from 4, 5
"""

ex72_writeup = r"""
**The argument.** Fix points $x_1, \dots, x_n$ and let $K$ be their Gram matrix. Entry by entry,
$e^{K_{ij}} = \lim_{N \to \infty} \sum_{m=0}^{N} K_{ij}^m / m!$, because the exponential series
converges at every real number. The constant kernel $k^0 = 1$ is pd, since
$\sum_{i,j} \alpha_i \alpha_j = (\sum_i \alpha_i)^2$. Each $k^m$ is a product of pd kernels, each
coefficient $1/m!$ is positive, so each partial sum is pd, and so is their pointwise limit.

**Why each rule holds.** Let $A$ and $B$ be PSD Gram matrices on the same points.

- *Scaling and sums.* For $c \ge 0$,
  $\alpha^\top (cA + B) \alpha = c \, \alpha^\top A \alpha + \alpha^\top B \alpha \ge 0$.
- *Products.* Write $A = \sum_r u_r u_r^\top$. Then
  $\sum_{i,j} \alpha_i \alpha_j A_{ij} B_{ij} = \sum_r (\alpha \circ u_r)^\top B (\alpha \circ u_r)
  \ge 0$, where $\circ$ multiplies entry by entry. Powers follow by induction.
- *Limits.* For fixed $\alpha$ the quadratic form is a finite sum of entries, so it is continuous in
  them, and a limit of non-negative numbers is non-negative. Symmetry passes to the limit too.

**Where the flawed attempt breaks.** $e^t \ge 1 + t$ holds for every entry. The attempt multiplies
it by $\alpha_i \alpha_j$, which can be negative, and that reverses the inequality. So a bound on
the entries says nothing about quadratic forms: the matrix $A$ with rows $(1, 2)$ and $(2, 1)$ is at
least $I$ in every entry, yet $\alpha = (1, -1)$ gives $\alpha^\top A \alpha = -2$. The inequality
between the two forms happens to be true, but only because
$e^k - 1 - k = \sum_{m \ge 2} k^m / m!$ is itself pd, which needs the argument above.
"""
