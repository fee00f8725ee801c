"""hw2's references against oracles that share no code with them."""

import mpmath
import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose
from sklearn.decomposition import KernelPCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsRegressor

from solutions import hw2


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_nadaraya_watson_is_a_weighted_mean_of_all_neighbours(rng):
    X, y, X_new = rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=(4, 2))
    oracle = KNeighborsRegressor(9, weights=lambda distance: np.exp(-((distance / 0.7) ** 2)))
    means = hw2.nadaraya_watson(lambda u: np.exp(-u @ u), X, y, X_new, 0.7)
    assert_allclose(means, oracle.fit(X, y).predict(X_new))


def test_nadaraya_watson_looks_one_way_and_falls_back_on_the_mean():
    X, y = np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 3.0, 8.0])
    means = hw2.nadaraya_watson(lambda u: float(u[0] > 0), X, y, np.array([[1.5], [-1.0]]), 1.0)
    assert means.tolist() == [2, 4]


def test_the_projection_agrees_with_exact_arithmetic(rng):
    Phi = rng.integers(-3, 4, (4, 2)) @ rng.integers(-3, 4, (2, 5))
    theta = rng.integers(-5, 6, 5)
    exact = sympy.Matrix(Phi).pinv() * sympy.Matrix(Phi @ theta)
    inside = np.array(exact, dtype=float).ravel()
    parts = hw2.project_onto_span(Phi.astype(float), theta.astype(float))
    assert_allclose(parts, [inside, theta - inside], atol=1e-12)


@pytest.mark.parametrize("lam", [1e-3, 0.05, 1])
@pytest.mark.parametrize("d", [2, 12])
def test_kernel_logistic_regression_agrees_with_the_primal(rng, lam, d):
    X, y = rng.normal(size=(10, d)), np.resize([1.0, -1.0], 10)
    primal = LogisticRegression(C=1 / (10 * lam), fit_intercept=False, tol=1e-12, max_iter=9999)
    theta = primal.fit(X, y).coef_[0]
    alpha = hw2.logistic_alpha(X @ X.T, y, lam)
    assert_allclose(X.T @ alpha, theta, atol=1e-4)
    value = hw2.objective(lambda label, u: np.log1p(np.exp(-label * u)), X @ X.T, y, alpha, lam)
    assert value == pytest.approx(log_loss(y, primal.predict_proba(X)) + lam / 2 * theta @ theta)


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_negative_direction_agrees_with_exact_arithmetic(rng, shift):
    F = rng.integers(-3, 4, (4, 2))
    K = F @ F.T + shift * np.eye(4, dtype=int)
    alpha = hw2.negative_direction(K.astype(float))
    assert (alpha is None) == sympy.Matrix(K).is_positive_semidefinite
    assert alpha is None or alpha @ K @ alpha < 0


def test_features_have_the_inner_products_of_the_points(rng):
    X = rng.normal(size=(8, 3))
    Phi = hw2.features_from_gram(X @ X.T)
    assert_allclose(Phi @ Phi.T, X @ X.T, atol=1e-12)


def test_the_inner_product_is_that_of_explicit_features(rng):
    X, alpha, Z, beta = (rng.normal(size=shape) for shape in [(4, 2), 4, (3, 2), 3])
    f, g = np.einsum("i,ia,ib", alpha, X, X), np.einsum("j,ja,jb", beta, Z, Z)
    value = hw2.rkhs_inner(lambda x, z: (x @ z) ** 2, X, alpha, Z, beta)
    assert value == pytest.approx(np.sum(f * g))


def test_the_kernel_of_polynomials_in_l2_is_a_sum_over_legendre_polynomials(rng):
    x, z, degrees = rng.uniform(size=3), rng.uniform(size=5), np.arange(4)
    G = 1 / (degrees[:, None] + degrees + 1)
    P, Q = (np.polynomial.legendre.legvander(2 * t - 1, 3) for t in (x, z))
    K = hw2.reproducing_kernel(G, x[:, None] ** degrees, z[:, None] ** degrees)
    assert_allclose(K, P * (2 * degrees + 1) @ Q.T, atol=1e-9)


def test_the_mercer_decomposition_of_a_centred_kernel_is_kernel_pca(rng):
    X, centring = rng.normal(size=(7, 2)), np.eye(7) - 1 / 7
    lams, Phi = hw2.mercer_decomposition(centring @ rbf_kernel(X) @ centring)
    scores = KernelPCA(4, kernel="rbf").fit_transform(X)
    assert_allclose(lams[:4], scores.var(axis=0))
    assert_allclose(abs(Phi[:, :4]), abs(scores / scores.std(axis=0)), atol=1e-8)


@pytest.mark.parametrize("M", [0, 1, 6])
def test_fourier_features_give_the_series(rng, M):
    x, z, c = rng.uniform(size=4), rng.uniform(size=3), rng.uniform(size=M + 1)
    series = sum(c[abs(m)] * np.exp(2j * np.pi * m * (x[:, None] - z)) for m in range(-M, M + 1))
    assert_allclose(hw2.fourier_features(x, c) @ hw2.fourier_features(z, c).T, series, atol=1e-12)


@pytest.mark.parametrize("s", [1, 2])
def test_the_sobolev_kernel_is_a_clausen_function(s):
    x, z = np.array([0, 0.13, 1]), np.array([0, 0.62])
    series = [[float(1 + 2 * mpmath.clcos(2 * s, 2 * mpmath.pi * (a - b))) for b in z] for a in x]
    assert_allclose(hw2.periodic_sobolev_gram(x, z, s), series)
