"""hw2: from local averages to Mercer features."""

# ruff: noqa: F401
from autograder.authoring import Points

from .averaging import nadaraya_watson
from .definiteness import negative_direction
from .features import features_from_gram
from .fourier import fourier_features
from .inner import rkhs_inner
from .logistic import logistic_alpha
from .mercer import mercer_decomposition
from .objectives import objective
from .projection import project_onto_span
from .proofs import representer_writeup, riesz_writeup, rkhs_writeup, tail_proof
from .riesz import reproducing_kernel
from .sobolev import periodic_sobolev_gram

# Delete a line to drop that question.
POINTS = Points(
    nadaraya_watson=8,
    project_onto_span=8,
    representer_writeup=7,
    objective=5,
    logistic_alpha=10,
    negative_direction=5,
    features_from_gram=7,
    rkhs_inner=5,
    rkhs_writeup=8,
    riesz_writeup=5,
    reproducing_kernel=7,
    mercer_decomposition=8,
    fourier_features=7,
    periodic_sobolev_gram=5,
    tail_proof=5,
)
