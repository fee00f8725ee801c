"""hw4's references against scikit-learn, which shares no code with them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from autograder.authoring.loading import load_assignment
from solutions import hw4

RNG = np.random.default_rng(0)
X, y, Z = RNG.normal(size=(9, 2)), RNG.normal(size=9), RNG.normal(size=(4, 2))
KERNEL, GAMMA = hw4.gaussian_kernel(0.5), 2.0
THEIRS = KernelRidge(alpha=9 * 0.1, kernel="rbf", gamma=GAMMA)


def test_the_estimator():
    assert_allclose(hw4.KernelRidge(KERNEL, 0.1).fit(X, y).predict(Z), THEIRS.fit(X, y).predict(Z))


def test_the_closed_form_is_the_error_of_n_fits():
    left_out = cross_val_predict(THEIRS, X, y, cv=LeaveOneOut())
    assert hw4.loo_error(KERNEL(X, X), y, 0.1) == pytest.approx(np.mean((y - left_out) ** 2))


def test_nystrom_features():
    ours = hw4.nystrom_features(KERNEL, X, Z)
    theirs = Nystroem(gamma=GAMMA, n_components=len(Z), random_state=0).fit(Z).transform(X)
    assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-12)


def test_the_best_pair_is_inside_the_grid_and_rounding_cannot_change_it():
    questions = {question.id: question for question in load_assignment("hw4").questions}
    table = questions["cv_scores"].right
    least, second = sorted(table["loo"])[:2]
    assert second > 1.001 * least
    for column in "sigma", "lam":
        assert table[column].min() < questions[f"best_{column}"].right < table[column].max()
