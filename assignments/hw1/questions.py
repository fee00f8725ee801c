"""hw1: the representer theorem at work."""

# ruff: noqa: F401
from autograder.authoring import Points

from .exercise import ex72_proof, ex72_writeup
from .features import exp_features
from .gaussian import gaussian_gram
from .gram import gram
from .interpolation import min_norm_alpha
from .norm import rkhs_norm_squared
from .pointwise import break_pointwise_bound
from .predict import predict
from .ridge import ridge_alpha

# Delete a line to drop that question.
POINTS = Points(
    gram=10,
    gaussian_gram=10,
    ridge_alpha=15,
    predict=5,
    min_norm_alpha=15,
    rkhs_norm_squared=5,
    break_pointwise_bound=5,
    exp_features=10,
    ex72_proof=15,
    ex72_writeup=10,
)
