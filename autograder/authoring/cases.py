"""Inputs for a student's function."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from autograder.tables import is_sparse, is_table

Arguments = Mapping[str, Any]


class Case:
    """The arguments of a call, in the class of cases called `name`. Students see the name."""

    def __init__(self, name: str, /, **arguments: Any) -> None:
        self.name = name
        self.calls: tuple[Arguments, ...] = (arguments,)

    def beside(self, **changes: Any) -> "Case":
        """A copy of this case with one more call: the first call, with `changes` to its arguments.

        The calls are judged together and pass together, as an infeasible input and its twin do.
        """
        longer = copy(self)
        longer.calls = (*self.calls, {**self.calls[0], **changes})
        return longer

    @property
    def size(self) -> int:
        """The number of values in the arguments. Feedback prefers a small case."""
        return sum(_count(value) for call in self.calls for value in call.values())


def _count(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    if is_table(value) or is_sparse(value):  # a sparse matrix counts its stored entries
        return int(value.size)
    if isinstance(value, list | tuple):
        return sum(map(_count, value))
    return len(value) if isinstance(value, dict) else 1
