"""Reference solutions and model answers for hw2."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Kernel = Callable[[Array, Array], float]
Loss = Callable[[float, float], float]
Window = Callable[[Array], float]


def nadaraya_watson(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """The (m,) means of y (n,) with weights q((x − xᵢ)/h), for X (n, d) and X_new (m, d)."""
    weights = np.array([[q((x - x_i) / h) for x_i in X] for x in X_new])
    weights[~weights.any(axis=1)] = 1  # equal weights give the plain mean
    means: Array = weights @ y / weights.sum(axis=1)
    return means


def project_onto_span(Phi: Array, theta: Array) -> tuple[Array, Array]:
    """θ (d,) as θ_D + θ_⊥, where θ_D = Φᵀα is the nearest point of the row span of Φ (n, d)."""
    alpha = np.linalg.lstsq(Phi.T, theta)[0]
    theta_D = Phi.T @ alpha
    return theta_D, theta - theta_D


def objective(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """(1/n) Σ loss(yᵢ, (Kα)ᵢ) + (λ/2) αᵀKα, for K (n, n), y (n,) and α (n,)."""
    values = K @ alpha
    risk = np.mean(list(map(loss, y, values)))
    return float(risk + lam / 2 * (alpha @ values))


def logistic_alpha(K: Array, y: Array, lam: float) -> Array:
    """An (n,) minimiser of the objective for the loss log(1 + exp(−yu)), by Newton's method.

    With pᵢ = 1 / (1 + exp(yᵢ(Kα)ᵢ)) the gradient is K(nλα − yp)/n. The Jacobian of the second
    factor, nλI + diag(p(1 − p))K, is invertible even where K is not.
    """
    n = len(y)
    alpha = np.zeros(n)
    for _ in range(50):
        p = np.exp(-np.logaddexp(0, y * (K @ alpha)))
        residual = n * lam * alpha - y * p
        if np.abs(residual).max() < 1e-8:
            return alpha
        jacobian = n * lam * np.eye(n) + (p * (1 - p))[:, None] * K
        alpha -= np.linalg.solve(jacobian, residual)
    raise ArithmeticError("Newton's method did not converge.")


def negative_direction(K: Array) -> Array | None:
    """None if the symmetric K (n, n) is PSD, else an eigenvector (n,) of its least eigenvalue."""
    eigenvalues, U = np.linalg.eigh(K)
    rounding = 1e-10 * np.abs(eigenvalues).max()
    return U[:, 0] if eigenvalues[0] < -rounding else None


def features_from_gram(K: Array) -> Array:
    """Φ = U√Λ (n, n), for K = UΛUᵀ. A zero eigenvalue can round to just below zero."""
    eigenvalues, U = np.linalg.eigh(K)
    Phi: Array = U * np.sqrt(np.maximum(eigenvalues, 0))
    return Phi


def rkhs_inner(k: Kernel, X: Array, alpha: Array, Z: Array, beta: Array) -> float:
    """Σᵢⱼ αᵢ βⱼ k(xᵢ, zⱼ), for X (n, d), α (n,), Z (m, d) and β (m,)."""
    return float(alpha @ np.array([[k(x, z) for z in Z] for x in X]) @ beta)


def reproducing_kernel(G: Array, E: Array, F: Array) -> Array:
    """E G⁻¹ Fᵀ (n, m), for G (p, p), E (n, p) and F (m, p).

    k(·, z) = Σ wₐbₐ reproduces each basis function exactly when Gw = (b₁(z), ..., b_p(z)).
    """
    return E @ np.linalg.solve(G, F.T)


def mercer_decomposition(K: Array) -> tuple[Array, Array]:
    """The eigenvalues (n,) of K/n, falling, and its eigenvectors (n, n) with mean square 1."""
    n = len(K)
    eigenvalues, U = np.linalg.eigh(K)
    return eigenvalues[::-1] / n, np.sqrt(n) * U[:, ::-1]


def fourier_features(x: Array, c: Array) -> Array:
    """(n, 2M + 1) rows of √c₀, √(2cₘ) cos(2πmx) and √(2cₘ) sin(2πmx), for x (n,) and c (M + 1,)."""
    angles = 2 * np.pi * np.outer(x, np.arange(1, len(c)))
    weights = np.sqrt(2 * c[1:])
    constant = np.full((len(x), 1), np.sqrt(c[0]))
    return np.hstack([constant, weights * np.cos(angles), weights * np.sin(angles)])


def periodic_sobolev_gram(x: Array, z: Array, s: int) -> Array:
    """The (n, m) matrix of 1 + 2 Σ cos(2πmt)/m^(2s) at t = xᵢ − zⱼ, by Bernoulli polynomials."""
    t: Array = (x[:, None] - z[None, :]) % 1
    if s == 1:
        return 1 + 2 * np.pi**2 * (t**2 - t + 1 / 6)
    return 1 - (2 * np.pi) ** 4 / 24 * (t**4 - 2 * t**3 + t**2 - 1 / 30)


tail_proof = """\
1. k is pd                                       by hypothesis
2. for m >= 2: k^m is pd                         by power from 1
3. for m >= 2: k^m / m! is pd                    by scaling from 2
4. sum(k^m / m!, m, 2, oo) = exp(k) - 1 - k      by calculation
5. exp(k) - 1 - k is pd                          by series from 3, 4
"""

representer_writeup = r"""
Write $J(\theta)$ for the objective and $D$ for the span of $\varphi(x_1), \dots, \varphi(x_n)$.

**The decomposition.** $D$ has finite dimension, so it is closed, and every $\theta$ is
$\theta_D + \theta_\perp$ with $\theta_D \in D$ and $\theta_\perp$ orthogonal to $D$. Then
$\langle \theta, \varphi(x_i) \rangle = \langle \theta_D, \varphi(x_i) \rangle$ for each $i$, and
$\|\theta\|^2 = \|\theta_D\|^2 + \|\theta_\perp\|^2$. Passing from $\theta$ to $\theta_D$ keeps the
first $n$ arguments of $\Psi$ and does not raise the last, so $J(\theta_D) \le J(\theta)$. Hence
$\inf_D J \le \inf_{\mathcal H} J$, and the reverse holds because $D \subset \mathcal H$.

**Strict monotonicity.** So far $\Psi$ only had to be non-decreasing in its last argument. If it is
strictly increasing, $\theta_\perp \ne 0$ gives $J(\theta_D) < J(\theta)$, so *every* minimiser lies
in $D$. Without that, a minimiser may have any $\theta_\perp$, as when $\Psi$ ignores the norm.

**Equal infima give no minimiser.** The argument compares values and never shows that the infimum is
attained. Take $\mathcal H = \mathbb R$, $n = 1$, $\varphi(x_1) = 1$ and
$\Psi(u, r) = e^u - u^2 + r$, which is strictly increasing in $r$. Then $J(\theta) = e^\theta$,
whose infimum 0 is not attained. Existence needs more, such as a continuous non-negative loss and a
penalty $\lambda \|\theta\|^2$ with $\lambda > 0$.

**Interpolation.** If $\theta$ interpolates, so does $\theta_D = \sum_j \alpha_j \varphi(x_j)$, with
a smaller norm unless $\theta_\perp = 0$. Its values are $K\alpha$, so an interpolant exists exactly
when $K\alpha = y$ is solvable. Two solutions differ by a $\delta$ with $K\delta = 0$, and
$\|\sum_j \delta_j \varphi(x_j)\|^2 = \delta^\top K \delta = 0$, so they give the same $\theta_D$,
which is therefore the interpolant of least norm. $K$ need not be invertible: a point that appears
twice with the same label makes $K$ singular and leaves the system solvable.
"""

rkhs_writeup = r"""
**The inner product is well defined.** For $f = \sum_i \alpha_i k(\cdot, x_i)$ and
$g = \sum_j \beta_j k(\cdot, z_j)$,
$\sum_{i,j} \alpha_i \beta_j k(x_i, z_j) = \sum_j \beta_j f(z_j) = \sum_i \alpha_i g(x_i)$. The
second form depends on $f$ only through its values, and the third on $g$ only through its values, so
the number does not depend on how either is written. It is bilinear and symmetric, and
$\langle f, f \rangle = \alpha^\top K \alpha \ge 0$ because $k$ is pd. Taking $g = k(\cdot, x)$
gives the reproducing property $\langle f, k(\cdot, x) \rangle = f(x)$.

**Zero norm forces the zero function.** The quadratic $t \mapsto \langle f + tg, f + tg \rangle$ is
never negative, so its discriminant is at most 0: Cauchy–Schwarz holds without definiteness. With
$g = k(\cdot, x)$ it reads $f(x)^2 \le \langle f, f \rangle \, k(x, x)$. So $\|f\| = 0$ gives
$f(x) = 0$ at every $x$.

**The space need not be complete.** On the positive integers let $k(i, j)$ be 1 if $i = j$ and 0
otherwise. Then $\mathcal H_0$ is the sequences with finitely many non-zero terms, under the
$\ell^2$ norm. The functions $f_N = \sum_{i \le N} 2^{-i} k(\cdot, i)$ form a Cauchy sequence. A
limit would have the value $2^{-i}$ at every $i$, so it is not in $\mathcal H_0$.

**The completion is a space of functions.** Let $\mathcal H$ be the abstract completion, and give
$F \in \mathcal H$ the function $x \mapsto \langle F, k(\cdot, x) \rangle$. This map is linear and
leaves each $f \in \mathcal H_0$ as it is. If $f_N \to F$, the function of $F$ is the pointwise
limit of the $f_N$, by Cauchy–Schwarz. The map is one-to-one: if the function is zero, $F$ is
orthogonal to every $k(\cdot, x)$, hence to the dense subspace $\mathcal H_0$, so $F = 0$. Thus
$\mathcal H$ is a Hilbert space of functions, and $\varphi(x) = k(\cdot, x)$ has
$\langle \varphi(x), \varphi(z) \rangle = k(x, z)$.
"""

riesz_writeup = r"""
**Evaluation is bounded.** Fix $x$. The map $L_x : f \mapsto f(x)$ is linear, because functions are
added and scaled point by point, and $|L_x f| \le C_x \|f\|$ says that it is continuous.

**Riesz.** $\mathcal H$ is a Hilbert space, so by the Riesz representation theorem there is exactly
one $k_x \in \mathcal H$ with $f(x) = \langle f, k_x \rangle$ for all $f \in \mathcal H$.

**The kernel.** Put $k(x, z) = \langle k_x, k_z \rangle$. It is symmetric, and it is pd because
$\sum_{i,j} \alpha_i \alpha_j k(x_i, x_j) = \|\sum_i \alpha_i k_{x_i}\|^2 \ge 0$.

**The reproducing property.** Taking $f = k_z$ gives $k_z(x) = \langle k_z, k_x \rangle = k(x, z)$.
So $k(\cdot, z) = k_z$ lies in $\mathcal H$, and $\langle f, k(\cdot, z) \rangle = f(z)$ for every
$f$ and $z$. The $k(\cdot, z)$ span a dense subspace, since a function orthogonal to all of them
vanishes everywhere. Hence $\mathcal H$ is the RKHS of $k$.
"""
