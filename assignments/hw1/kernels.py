"""Kernels, points and Gram matrices that several questions share."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    COSINE,
    CUBIC,
    GAUSSIAN,
    LINEAR,
    TINY_LINEAR,
    Array,
    decimals,
    repeats,
    rotation,
    with_spectrum,
)
from autograder.authoring import Formula


def equally_many(X: Array, Z: Array, **_: object) -> bool:
    return len(X) == len(Z)


def mirrored(K: Array) -> Array:
    """The upper triangle of K (n, n), on both sides of the diagonal."""
    return np.triu(K) + np.triu(K, 1).T


def with_repeated_eigenvalues(rng: Generator) -> Array:
    """A dense, well-conditioned K (8, 8) for which `eig`, unlike `eigh`, gives a skewed basis."""
    return with_spectrum(rotation(rng, 8), np.repeat([6.0, 2.0], 4))


def kernels_and_points(rng: Generator) -> Iterator[tuple[str, Formula, Array, Array]]:
    """A class's name, a kernel, X (n, d) and Z (m, d)."""

    def points(n: int, d: int) -> Array:
        return decimals(rng, n, d)

    # The same points under two kernels expose an answer that ignores k.
    X, Z = points(2, 2), points(3, 2)
    yield "two sets of different sizes", CUBIC, X, Z
    yield "two sets of different sizes", COSINE, X, Z
    yield "two sets of different sizes", GAUSSIAN, points(5, 4), points(3, 4)
    yield "two different sets of one size", CUBIC, points(2, 2), points(2, 2)
    yield "two different sets of one size", GAUSSIAN, points(4, 3), points(4, 3)
    X = points(3, 2)
    yield "the same points twice", CUBIC, X, X
    for n, m in (1, 1), (1, 3), (3, 1):
        yield "a single point", CUBIC, points(n, 2), points(m, 2)
    line = points(5, 1)
    yield "one dimension", CUBIC, line[:3], line[3:]
    X = points(2, 2)
    yield "negative kernel values", LINEAR, X, np.vstack([-X, points(1, 2)])
    X = points(3, 3) * (1 - np.eye(3))
    X[0] = 0
    yield "repeated points and zeros", CUBIC, X[repeats(rng, 3, 5)], X[repeats(rng, 3, 4)]
    yield "very small and very large values", TINY_LINEAR, rng.normal(size=(3, 2)), points(2, 2)
    yield "very small and very large values", CUBIC, 30 * rng.normal(size=(3, 5)), points(4, 5)
    yield "many points", LINEAR, rng.normal(size=(60, 3)), rng.normal(size=(2, 3))
    yield "many points", LINEAR, rng.normal(size=(2, 8)), rng.normal(size=(60, 8))
