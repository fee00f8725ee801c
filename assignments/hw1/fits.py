"""What `ridge_alpha` and `min_norm_alpha` share: their judge, and the plot of a fit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from assignments.draws import Array
from autograder.authoring import Curve, same
from solutions import hw1 as solutions

# Where K is singular α is not unique, but the function is, and Kα determines it.
same_function = same(lambda alpha, K, **_: K @ alpha, scale=lambda y, **_: np.linalg.norm(y))


def fitted_curve(solve: Callable[[Array, Array], Any]) -> Curve:
    """The function with coefficients `solve(K, y)`, on nine fixed points and a Gaussian kernel."""
    x, grid = np.linspace(-2, 2, 9), np.linspace(-2.5, 2.5, 81)
    y = np.sin(2 * x) + 0.3 * np.cos(9 * x)
    K, across = (solutions.gaussian_gram(t[:, None], x[:, None], 0.5) for t in (x, grid))
    return Curve(grid, across @ solve(K, y), np.column_stack([x, y]))
