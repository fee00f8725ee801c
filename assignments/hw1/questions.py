"""hw1: the representer theorem at work."""

from .exercise import ex72_proof, ex72_writeup
from .features import exp_features
from .gaussian import gaussian_gram
from .gram import gram
from .interpolation import min_norm_alpha
from .norm import rkhs_norm_squared
from .pointwise import break_pointwise_bound
from .predict import predict
from .ridge import ridge_alpha

__all__ = [
    "break_pointwise_bound",
    "ex72_proof",
    "ex72_writeup",
    "exp_features",
    "gaussian_gram",
    "gram",
    "min_norm_alpha",
    "predict",
    "ridge_alpha",
    "rkhs_norm_squared",
]
