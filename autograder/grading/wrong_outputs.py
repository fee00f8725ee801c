"""A digest of what a function wrongly returned, by which `similar` finds the same mistake twice."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from autograder.calls import Returned
from autograder.grading.trials import Trial


def wrong_outputs(trials: Sequence[Trial]) -> str:
    """Equal for functions that give the same wrong values on these trials. Empty for no such value.

    An error or a None is left out, since unrelated mistakes give the same one.
    """
    digest, is_empty = hashlib.sha256(), True
    for number, trial in enumerate(trials):
        for outcome in trial.outcomes if trial.failure else ():
            if isinstance(outcome, Returned) and outcome.value is not None:
                digest.update(b"\0".join([b"%d" % number, *_rounded(outcome.value)]))
                is_empty = False
    return "" if is_empty else digest.hexdigest()[:12]


def _rounded(value: object) -> Iterator[bytes]:
    """The value's bytes, in single precision, so that two ways to write a formula agree."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _rounded(item)
    elif (
        isinstance(value, np.ndarray | np.number | float) and np.asarray(value).dtype.kind in "iuf"
    ):
        with np.errstate(all="ignore"):
            yield np.asarray(value, np.float32).tobytes()
    else:
        with suppress(ValueError):  # an integer with more digits than Python will print
            yield ascii(value).encode()
