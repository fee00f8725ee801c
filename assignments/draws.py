"""Random inputs for the kernel assignments.

Conditioning is always chosen, never left to chance: the Gram matrix of random points can be so
close to singular that rounding would decide a grade. Small inputs are made of short decimals,
because feedback prints the smallest one that fails.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from autograder.authoring import Formula

Array = NDArray[np.floating]

LINEAR = Formula("lambda x, z: float(x @ z)")
CUBIC = Formula("lambda x, z: float(1 + x @ z) ** 3")
TINY_LINEAR = Formula("lambda x, z: 1e-7 * float(x @ z)")
GAUSSIAN = Formula("lambda x, z: float(np.exp(-((x - z) @ (x - z)) / 4))")
COSINE = Formula("lambda x, z: float(np.cos(2 * (x[0] - z[0])))")

_SIZES = np.arange(20, 200) / 100


def decimals(rng: Generator, *shape: int) -> Array:
    """Distinct numbers of either sign and of size 0.2 to 2, with two decimals; at most 180."""
    count = math.prod(shape)
    signed: Array = np.copysign(rng.permutation(_SIZES)[:count], rng.random(count) - 0.5)
    return signed.reshape(shape)


def mixed_signs(rng: Generator, n: int) -> Array:
    """(n,) decimals, n ≥ 2, of which at least one is positive and one negative."""
    vector = decimals(rng, n)
    vector[:2] = abs(vector[0]), -abs(vector[1])
    return rng.permutation(vector)


def with_norm(vector: Array, norm: float) -> Array:
    scaled: Array = vector * (norm / np.linalg.norm(vector))
    return scaled


def rotation(rng: Generator, n: int) -> Array:
    """A random (n, n) orthogonal matrix."""
    Q: Array = np.linalg.qr(rng.standard_normal((n, n)))[0]
    return Q


def with_spectrum(U: Array, eigenvalues: ArrayLike) -> Array:
    """Σ λᵣ uᵣuᵣᵀ over the first columns of U (n, n), symmetric to the last bit."""
    values = np.asarray(eigenvalues)
    columns = U[:, : len(values)]
    K: Array = (columns * values) @ columns.T
    return (K + K.T) / 2


def spectrum(rng: Generator, top: float, bottom: float, count: int) -> Array:
    """(count,) eigenvalues, count ≥ 2, from `top` to `bottom` and spread evenly in log between."""
    steps = np.arange(count, dtype=float)
    steps[1:-1] += rng.uniform(-0.4, 0.4, count - 2)
    values: Array = top * (bottom / top) ** (steps / (count - 1))
    return values


def psd(rng: Generator, n: int, top: float, bottom: float, rank: int | None = None) -> Array:
    """A dense (n, n) matrix whose `rank` non-zero eigenvalues run from `top` to `bottom`."""
    return with_spectrum(rotation(rng, n), spectrum(rng, top, bottom, rank or n))


def small_invertible(rng: Generator, n: int) -> Array:
    """FFᵀ + I for an (n, n) F of one-decimal entries: dense, with eigenvalues of at least 1."""
    F = np.round(decimals(rng, n, n), 1)
    K: Array = np.round(F @ F.T, 2) + np.eye(n)
    return K


def small_singular(rng: Generator) -> tuple[Array, Array]:
    """A (3, 3) integer Gram matrix of rank 2 with no repeated point, and a null vector (3,).

    Elimination meets an exact zero, so rounding cannot hide the singularity from `solve` or
    `cholesky`. With these lengths every eigensolver puts the zero eigenvalue below 1e-16 of the
    largest. With equal ones, SciPy's `eigh` gives 9e-16, which is above the cutoff of `pinvh`.
    """
    axes, weights = np.diag([2.0, 1.0]), rng.choice([-1.0, 1.0], 2)
    F = np.vstack([axes, weights @ axes])
    return F @ F.T * 2.0 ** rng.integers(2), np.append(weights, -1.0)


def repeats(rng: Generator, distinct: int, n: int) -> NDArray[np.int64]:
    """(n,) indices below `distinct` < n that use each at least once, in random order."""
    extra = rng.integers(distinct, size=n - distinct)
    return rng.permutation(np.concatenate([np.arange(distinct), extra]))


def diagonal_with_zeros(rng: Generator, n: int) -> Array:
    """An (n, n) diagonal PSD matrix, n ≥ 2, with one zero on its diagonal."""
    entries = np.abs(decimals(rng, n))
    entries[rng.integers(n)] = 0
    return np.diag(entries)


def eigenvalues_of(K: Array) -> Array:
    """(n,) in rising order, for a symmetric K (n, n). Cached: each diagnosis meets the same K."""
    return _eigenvalues(np.asarray(K, float).tobytes(), len(K)).copy()


@lru_cache(maxsize=512)
def _eigenvalues(entries: bytes, n: int) -> Array:
    return np.linalg.eigvalsh(np.frombuffer(entries).reshape(n, n))


def is_singular(K: Array) -> bool:
    sizes = np.abs(eigenvalues_of(K)).tolist()
    return bool(min(sizes) <= 1e-10 * max(sizes))


def unit_points(rng: Generator, n: int) -> Array:
    """(n,) distinct points inside (0, 1), with two decimals; at most 98."""
    points: Array = (1 + rng.permutation(98)[:n]) / 100
    return points
