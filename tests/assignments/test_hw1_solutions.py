"""The references against oracles that share no code with them, on the hidden cases themselves."""

import mpmath
import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel

from autograder.authoring.loading import load_assignment
from solutions import hw1 as solutions

QUESTIONS = {question.id: question for question in load_assignment("hw1").questions}
precise = mpmath.mp.clone()
precise.dps = 40


def calls(name, seeds=2):
    for seed in range(seeds):
        for case in QUESTIONS[name].cases(np.random.default_rng(seed)):
            yield from case.calls


def form(A, alpha):
    vector = precise.matrix(alpha.tolist())
    return (vector.T * precise.matrix(A.tolist()) * vector)[0]


def test_gram_and_predict():
    for call in calls("predict"):
        k, X, alpha, Z = (call[name] for name in ("k", "X_train", "alpha", "X_new"))
        K = pairwise_kernels(Z.copy(), X.copy(), metric=k)
        np.testing.assert_allclose(solutions.gram(k, Z, X), K)
        sums = [float(precise.fdot(row, alpha)) for row in K]
        np.testing.assert_allclose(solutions.predict(**call), sums, atol=1e-12 * abs(K).max())


def test_gaussian_gram():
    for call in calls("gaussian_gram"):
        X, Z, sigma = call["X"], call["Z"], call["sigma"]
        oracle = rbf_kernel(X, Z, gamma=0.5 / sigma**2)
        np.testing.assert_allclose(solutions.gaussian_gram(**call), oracle, atol=1e-9)
        assert max(np.linalg.norm(np.vstack([X, Z]), axis=1)) <= 100 * sigma


def test_ridge_alpha():
    for call in calls("ridge_alpha"):
        K, y = call["K"], call["y"]
        oracle = KernelRidge(alpha=len(y) * call["lam"], kernel="precomputed").fit(K, y).predict(K)
        np.testing.assert_allclose(K @ solutions.ridge_alpha(**call), oracle, atol=1e-8)


def test_min_norm_alpha_interpolates_or_refuses_as_the_statement_promises():
    refused = 0
    for call in calls("min_norm_alpha"):
        K, y = call["K"], call["y"]
        U, sizes, _ = np.linalg.svd(K)
        assert all(size < 1e-11 or 0.999e-3 < size < 1.001e3 for size in sizes)
        assert 0.1 <= np.linalg.norm(y) <= 100
        miss = np.linalg.norm(U[:, sizes < 1e-11].T @ y) / np.linalg.norm(y)
        assert miss < 1e-9 or miss >= 0.1
        if miss >= 0.1:
            refused += 1
            with pytest.raises(ValueError, match="range"):
                solutions.min_norm_alpha(K, y)
        else:
            values = [float(precise.fdot(row, solutions.min_norm_alpha(K, y))) for row in K[:5]]
            np.testing.assert_allclose(values, y[:5], atol=1e-8 * np.linalg.norm(y))
    assert refused


def test_rkhs_norm_squared():
    for call in calls("rkhs_norm_squared"):
        exact = float(form(call["K"], call["alpha"]))
        assert solutions.rkhs_norm_squared(**call) == pytest.approx(exact, rel=1e-9, abs=1e-12)


def test_break_pointwise_bound():
    for call in calls("break_pointwise_bound"):
        B = call["B"]
        assert np.linalg.eigvalsh(B)[0] > -1e-10
        assert np.linalg.eigvalsh(B)[-1] < 1.001e3
        A, alpha = solutions.break_pointwise_bound(B)
        assert np.array_equal(A, A.T)
        assert np.all(A >= B)
        assert form(A, alpha) < 0


def test_exp_features():
    rng = np.random.default_rng(0)
    for d in range(1, 5):
        for order in range(6):
            x, z = rng.normal(size=(2, d))
            series = precise.polyval(precise.taylor(precise.exp, 0, order)[::-1], float(x @ z))
            product = solutions.exp_features(x, order) @ solutions.exp_features(z, order)
            assert product == pytest.approx(float(series), abs=1e-10)
