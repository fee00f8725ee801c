"""hw4: kernel ridge regression on real data."""

# ruff: noqa: F401
from autograder.authoring import Points

from .approximations import nystrom_features, random_features, true_statements
from .estimator import KernelRidge, gaussian_kernel
from .selection import best_lam, best_sigma, cv_scores, fit_discussion, loo_error

# Delete a line to drop that question.
POINTS = Points(
    gaussian_kernel=10,
    KernelRidge=20,
    loo_error=15,
    cv_scores=10,
    best_sigma=2,
    best_lam=2,
    fit_discussion=10,
    nystrom_features=13,
    random_features=13,
    true_statements=5,
)
