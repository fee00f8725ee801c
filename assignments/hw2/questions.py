"""hw2: from local averages to Mercer features."""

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

__all__ = [
    "features_from_gram",
    "fourier_features",
    "logistic_alpha",
    "mercer_decomposition",
    "nadaraya_watson",
    "negative_direction",
    "objective",
    "periodic_sobolev_gram",
    "project_onto_span",
    "representer_writeup",
    "reproducing_kernel",
    "riesz_writeup",
    "rkhs_inner",
    "rkhs_writeup",
    "tail_proof",
]
