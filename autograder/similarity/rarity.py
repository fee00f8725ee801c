"""How unusual it is for two of n submissions to be as alike as they are."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Matrix = NDArray[np.floating]

_MANY = 0.25  # of the class; what more students share is no evidence
_LEAST_OVERLAP = 0.5  # of the shorter answer
_SMALLEST_CLASS = 10  # in a smaller class, what only two students have still counts as rare


def in_common(sets: Sequence[Collection[Hashable]]) -> Matrix:
    """The (n, n) sizes of the intersections. The diagonal has the sets' own sizes."""
    numbers: dict[Hashable, int] = {}
    columns = [numbers.setdefault(item, len(numbers)) for each in sets for item in each]
    ends = np.cumsum([0, *map(len, sets)])
    held = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(sets), len(numbers)))
    common: Matrix = (held @ held.T).toarray()
    return common


def likeness(common: Matrix) -> Matrix:
    """From 0 to 1: the size of each intersection over the geometric mean of the two sizes."""
    roots = np.sqrt(np.maximum(common.diagonal(), 1))
    ratios: Matrix = common / np.outer(roots, roots)
    return ratios


def others_as_alike(common: Matrix, weights: Matrix) -> Matrix:
    """At [a, b], how many others have as much in common with a as b has.

    Submission c counts `weights[a, c]` times.
    """
    found = np.empty_like(common)
    for a, (row, weight) in enumerate(zip(common.astype(int), weights, strict=True)):
        at_least = np.cumsum(np.bincount(row, weight)[::-1])[::-1]
        found[a] = at_least[row] - weight
    return found


def strength(common: Matrix, weights: Matrix, lengths: Matrix | float) -> Matrix:
    """The (n, n) evidence in one question: 0, or about −log of the part of the class as alike.

    Counting cannot show an answer to be rarer than 1 in n. So where few others share it, a long
    answer is taken to be rarer still, and its evidence is multiplied by up to `1 + lengths`.
    """
    others = others_as_alike(common, weights)
    usual = (1 + others) / np.maximum(1 + weights.sum(axis=1), _SMALLEST_CLASS)[:, None]
    found = -np.log(usual) * likeness(common) ** 2 * (1 + lengths / (1 + others))
    shorter = np.minimum.outer(common.diagonal(), common.diagonal())
    found[(usual > _MANY) | _is_widespread(common) | (common < _LEAST_OVERLAP * shorter)] = 0
    weaker: Matrix = np.minimum(found, found.T)
    return weaker


def _is_widespread(common: Matrix) -> NDArray[np.bool_]:
    """At [a, b], whether over two students and over `_MANY` of the class share as much with a.

    The last submission is the reference solutions, which are no student.
    """
    students = np.ones_like(common)
    students[:, -1] = 0
    return others_as_alike(common, students) + students > max(2, _MANY * (len(common) - 1))


def by_chance(n: int) -> float:
    """The evidence that one of a class's n²/2 pairs is expected to reach with no copying."""
    return float(np.log(max(n, _SMALLEST_CLASS) ** 2 / 2))
