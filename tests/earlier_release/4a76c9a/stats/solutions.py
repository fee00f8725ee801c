"""Reference solutions. Students never see the code; a docstring is that question's statement."""

import numpy as np
from numpy.typing import NDArray


def sample_variance(x: NDArray[np.floating]) -> float:
    """The unbiased sample variance of the `(n,)` array `x`, for n ≥ 2."""
    return float(np.sum((x - np.mean(x)) ** 2) / (len(x) - 1))
