"""The hidden cases and named mistakes. Students never see this file."""

import numpy as np

import solutions
from autograder.authoring import Case, question, same


# A starter question. Delete both functions, and it leaves the students' notebook too.
# `scale` is the size of the terms, so that a true variance of zero leaves room for rounding.
@question(solutions.sample_variance, points=10, judge=same(scale=lambda x: np.mean(x**2)))
def sample_variance(rng):
    """The sample variance.

    Subtract the mean, square, add up, and divide by the degrees of freedom.
    """
    yield Case("a few values", x=rng.permutation(10)[:3].astype(float))
    yield Case("many values", x=rng.normal(1, 3, size=50))
    yield Case("equal values", x=np.full(4, rng.uniform(1, 2)))


@sample_variance.mistake(credit=0.5)
def divides_by_n(x):
    """It divides by n in place of n − 1.

    The mean is estimated from the same data, which uses up one degree of freedom.
    """
    return np.var(x)
