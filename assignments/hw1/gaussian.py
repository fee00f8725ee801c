"""The cases and named mistakes of `gaussian_gram`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, repeats, with_norm
from autograder.authoring import Case, Curve, question, same
from solutions import hw1 as solutions

from .kernels import equally_many, mirrored
from .patterns import gaussian as shows
from .patterns.common import right_exactly_where


@question(solutions.gaussian_gram, judge=same(scale=lambda **_: 1.0))
def gaussian_gram(rng: Generator) -> Iterator[Case]:
    """The Gaussian Gram matrix.

    Entry (i, j) is exp(−‖X[i] − Z[j]‖² / (2σ²)). Check the distance, then the denominator.
    """

    def case(name: str, n: int, m: int, d: int, sigma: float) -> Case:
        """X (n, d) and Z (m, d) about a bandwidth apart, so the kernel is neither 0 nor 1."""
        spread = sigma / np.sqrt(d)
        points = np.round(spread * decimals(rng, n + m, d), 4)
        return Case(name, X=points[:n], Z=points[n:], sigma=sigma)

    def bandwidth() -> float:
        """A σ far from 1 and 2, at which some of σ, σ², 2σ and their inverses are equal."""
        return round(float(rng.uniform(2.6, 4.4)), 1)

    # The same points under two bandwidths expose an answer that ignores σ.
    yield case("two sets of different sizes", 2, 3, 2, bandwidth()).beside(sigma=bandwidth() + 2)
    yield case("two sets of different sizes", 7, 4, 5, bandwidth() / 10)
    yield case("two different sets of one size", 2, 2, 2, bandwidth())
    yield case("two different sets of one size", 5, 5, 3, bandwidth() / 10)
    for n, m in (1, 1), (1, 4), (4, 1):
        yield case("a single point", n, m, 3, bandwidth())
    yield case("one dimension", 3, 2, 1, bandwidth())
    yield case("very small and very large σ", 6, 5, 2, 0.03)
    yield case("very small and very large σ", 5, 6, 3, 100.0)

    # ‖x‖² − 2⟨x, x⟩ + ‖x‖² rounds below zero for some points. These sets are small enough to print.
    name, sigma = "coinciding points", bandwidth()
    for n, d in (3, 3), (6, 7), (6, 7):
        X = decimals(rng, n, d)
        yield Case(name, X=X, Z=X, sigma=sigma)
    # Near copies of two points each round differently, so some squared distance is almost sure to
    # fall below zero, whatever the order of the sums.
    X, Z = np.repeat(decimals(rng, 2, 7), 7, axis=0) + 1e-11 * rng.normal(size=(2, 14, 7))
    yield Case(name, X=X, Z=Z, sigma=sigma)
    X = rng.normal(size=(8, 5)) * (rng.random((8, 5)) < 0.8)
    X[0] = 0
    yield Case(name, X=X[repeats(rng, 8, 10)], Z=X[repeats(rng, 8, 9)], sigma=sigma / 2)

    for n, sigma in (2, bandwidth()), (8, 0.03), (8, 100.0):
        centre = with_norm(rng.normal(size=3), 96)
        X, Z = (sigma * (centre + rng.uniform(-1.5, 1.5, (count, 3))) for count in (n, n + 1))
        yield Case("points far from the origin", X=X, Z=Z, sigma=sigma)

    # Few pairs, since an answer may call a Python function on each one.
    for n, m in (60, 3), (2, 60):
        X, Z = rng.normal(size=(n, 2)), rng.normal(size=(m, 2))
        yield Case("many points, near and far apart", X=X, Z=Z, sigma=bandwidth() / 10)
    X = rng.uniform(-68, 68, (4, 2))
    Z = X[:3] + decimals(rng, 3, 2)
    yield Case("many points, near and far apart", X=X, Z=Z, sigma=1.0)


@gaussian_gram.plot
def _bump(solution: Callable[..., Any]) -> Curve:
    """k(x, 0) along the diagonal of the plane, for σ = 1.5"""
    grid = np.linspace(-5, 5, 59)
    X = np.column_stack([grid, grid]) / np.sqrt(2)
    return Curve(grid, solution(X, np.zeros((1, 2)), 1.5))


def _differences(X: Array, Z: Array) -> Array:
    return X[:, None, :] - Z[None, :, :]


def _squared(X: Array, Z: Array) -> Array:
    distances: Array = np.sum(_differences(X, Z) ** 2, axis=2)
    return distances


def _decay(squared: Array, denominator: float) -> Array:
    K: Array = np.exp(-squared / denominator)
    return K


def _bell(squared: Array, sigma: float) -> Array:
    return _decay(squared, 2 * sigma**2)


@gaussian_gram.mistake(credit=0.5, also=[lambda X, Z, sigma: _decay(_squared(X, Z), sigma)])
def sigma_not_squared(X: Array, Z: Array, sigma: float) -> Array:
    """The denominator has σ in place of σ².

    σ is a length, like ‖x − z‖, so it is squared too. Trying only σ = 1 hides this.
    """
    return _decay(_squared(X, Z), 2 * sigma)


@gaussian_gram.mistake(credit=0.5)
def lost_factor_two(X: Array, Z: Array, sigma: float) -> Array:
    """The denominator is σ² in place of 2σ².

    Books differ on this factor; here the kernel is exp(−‖x − z‖² / (2σ²)).
    """
    return _decay(_squared(X, Z), sigma**2)


@gaussian_gram.mistake(credit=0.5)
def two_is_squared(X: Array, Z: Array, sigma: float) -> Array:
    """The denominator is (2σ)² in place of 2σ².

    Square σ first, then double it.
    """
    return _decay(_squared(X, Z), (2 * sigma) ** 2)


@gaussian_gram.mistake(credit=0.5)
def multiplies_by_sigma(X: Array, Z: Array, sigma: float) -> Array:
    """It multiplies by σ² where it should divide.

    `d / 2 * sigma**2` means `(d / 2) * sigma**2`. Put the whole denominator in brackets.
    """
    return _bell(_squared(X, Z), 1 / sigma)


@gaussian_gram.mistake(credit=0.3, also=[lambda X, Z, sigma: _decay(_squared(X, Z), 2 / sigma)])
def sigma_as_gamma(X: Array, Z: Array, sigma: float) -> Array:
    """It uses σ as the rate γ in exp(−γ‖x − z‖²).

    That is scikit-learn's parameter. The two are related by γ = 1 / (2σ²).
    """
    return _decay(_squared(X, Z), 1 / sigma)


@gaussian_gram.mistake(credit=0.2, also=[lambda X, Z, sigma: np.exp(-_squared(X, Z))])
def ignores_sigma(X: Array, Z: Array, sigma: float) -> Array:
    """The result does not depend on σ.

    Use the argument `sigma`, not a fixed bandwidth.
    """
    return _bell(_squared(X, Z), 1)


@gaussian_gram.mistake(
    credit=0.5,
    also=[
        lambda X, Z, sigma: _decay(np.sqrt(_squared(X, Z)), sigma),
        lambda X, Z, sigma: _decay(np.sqrt(_squared(X, Z)), 2 * sigma),
    ],
)
def distance_not_squared(X: Array, Z: Array, sigma: float) -> Array:
    """The exponent has ‖x − z‖ in place of ‖x − z‖².

    `np.linalg.norm` returns the distance itself, and so does `cdist` by default.
    """
    return _bell(np.sqrt(_squared(X, Z)), sigma)


@gaussian_gram.mistake(credit=0.5)
def distance_squared_twice(X: Array, Z: Array, sigma: float) -> Array:
    """The exponent has ‖x − z‖⁴.

    A sum of squares, or `sqeuclidean`, is already the squared distance.
    """
    return _bell(_squared(X, Z) ** 2, sigma)


@gaussian_gram.mistake(credit=0.3)
def squares_the_sum(X: Array, Z: Array, sigma: float) -> Array:
    """It adds the differences of the coordinates and then squares.

    Square first, then add. The two agree only in one dimension.
    """
    return _bell(_differences(X, Z).sum(axis=2) ** 2, sigma)


@gaussian_gram.mistake(
    credit=0.3, also=[lambda X, Z, sigma: _bell(np.abs(_differences(X, Z)).sum(axis=2), sigma)]
)
def manhattan_distance(X: Array, Z: Array, sigma: float) -> Array:
    """It measures distance by adding absolute differences.

    ‖x − z‖ is the Euclidean norm: its square is the sum of the squared differences.
    """
    return _bell(np.abs(_differences(X, Z)).sum(axis=2) ** 2, sigma)


@gaussian_gram.mistake(credit=0.5)
def mean_over_coordinates(X: Array, Z: Array, sigma: float) -> Array:
    """It averages the squared differences over the d coordinates.

    ‖x − z‖² is their sum.
    """
    return _bell(_squared(X, Z) / X.shape[1], sigma)


@gaussian_gram.mistake(credit=0.3)
def lost_minus_sign(X: Array, Z: Array, sigma: float) -> Array:
    """The exponent has lost its minus sign.

    The kernel is 1 where x = z and falls towards 0 as the points move apart.
    """
    return _bell(-_squared(X, Z), sigma)


@gaussian_gram.mistake(credit=0.3)
def divides_after_exp(X: Array, Z: Array, sigma: float) -> Array:
    """The division by 2σ² is outside the exponential.

    Check where the bracket of `np.exp` closes.
    """
    return np.exp(-_squared(X, Z)) / (2 * sigma**2)


def _density(X: Array, Z: Array, sigma: float, dimension: int = 1) -> Array:
    return solutions.gaussian_gram(X, Z, sigma) / float(np.sqrt(2 * np.pi) * sigma) ** dimension


@gaussian_gram.mistake(credit=0.5, also=[lambda X, Z, sigma: _density(X, Z, sigma, X.shape[1])])
def normalised_as_density(X: Array, Z: Array, sigma: float) -> Array:
    """It has the normalising constant of the normal density.

    The kernel has none: k(x, x) = 1 for every σ.
    """
    return _density(X, Z, sigma)


def _expanded(X: Array, Z: Array, cross: float) -> Array:
    squared: Array = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) + cross * X @ Z.T
    return squared


@gaussian_gram.mistake(credit=0.4, also=[lambda X, Z, sigma: _bell(_expanded(X, Z, 2), sigma)])
def wrong_cross_term(X: Array, Z: Array, sigma: float) -> Array:
    """The cross term of the expanded square is wrong.

    ‖x − z‖² = ‖x‖² − 2⟨x, z⟩ + ‖z‖².
    """
    return _bell(_expanded(X, Z, -1), sigma)


def _norms_swapped(X: Array, Z: Array, sigma: float) -> Array:
    return _bell((X**2).sum(axis=1) + (Z**2).sum(axis=1)[:, None] - 2 * X @ Z.T, sigma)


@gaussian_gram.mistake(credit=0.4, also=[_norms_swapped])
def norms_on_wrong_axis(X: Array, Z: Array, sigma: float) -> Array:
    """The squared norms of `X` are added along the wrong axis.

    ‖X[i]‖² belongs to row i, so it needs shape (n, 1). A vector of shape (n,) is added as a row.
    """
    return _bell((X**2).sum(axis=1) + (Z**2).sum(axis=1) - 2 * X @ Z.T, sigma)


@gaussian_gram.mistake(credit=0.2)
def ignores_z(X: Array, Z: Array, sigma: float) -> Array:
    """It compares `X` with itself and never uses `Z`.

    Rows come from `X` and columns from `Z`.
    """
    return solutions.gaussian_gram(X, X, sigma)


@gaussian_gram.mistake(credit=0.7, recognise=shows.nan_where_points_coincide)
def root_of_negative_rounding(X: Array, Z: Array, sigma: float) -> Array:
    """It gives `nan` where two points coincide, and is right elsewhere.

    ‖x‖² − 2⟨x, z⟩ + ‖z‖² can round to just below zero, which has no square root. You need only the
    squared distance, so take no root.
    """
    return _bell(np.sqrt(_expanded(X, Z, -2)) ** 2, sigma)


@gaussian_gram.mistake(credit=0.7, recognise=shows.overflow_far_from_origin)
def overflows_far_from_origin(X: Array, Z: Array, sigma: float) -> Array:
    """It overflows for points far from the origin, though the formula is right on paper.

    exp(⟨x, z⟩ / σ²) can be too large for a float even when x is near z. Add the exponents first,
    and take one exponential.
    """
    rows, columns = _bell((X**2).sum(axis=1), sigma), _bell((Z**2).sum(axis=1), sigma)
    K: Array = rows[:, None] * np.exp(X @ Z.T / sigma**2) * columns
    return K


@gaussian_gram.mistake(credit=0.2, where=equally_many)
def one_norm_for_all(X: Array, Z: Array, sigma: float) -> float:
    """It takes one norm of the whole of `X - Z`, and returns a single number.

    Each pair needs its own distance. `X[:, None] - Z[None]` has shape (n, m, d): sum its squares
    over the last axis.
    """
    return float(np.exp(-np.sum((X - Z) ** 2) / (2 * sigma**2)))


@gaussian_gram.mistake(credit=0.2, where=equally_many)
def pairs_in_step(X: Array, Z: Array, sigma: float) -> Array:
    """It pairs the i-th point of `X` with the i-th point of `Z` only.

    `X - Z` subtracts row by row. `X[:, None] - Z[None]` has all n × m pairs.
    """
    return _bell(np.sum((X - Z) ** 2, axis=1), sigma)


@gaussian_gram.mistake(
    credit=0.2,
    also=[
        lambda X, Z, sigma: _bell(np.sum(_differences(X, Z) ** 2, axis=1), sigma),
        lambda X, Z, sigma: _bell(_differences(X, Z) ** 2, sigma),
        lambda X, Z, sigma: _bell(_squared(X, Z).sum(), sigma),
    ],
)
def coordinates_not_summed(X: Array, Z: Array, sigma: float) -> Array:
    """It sums the squared differences over the wrong axes, or not at all.

    They have shape (n, m, d), and the sum is over the d coordinates: `axis=2`.
    """
    return _bell(np.sum(_differences(X, Z) ** 2, axis=0), sigma)


@gaussian_gram.mistake(credit=0.2)
def difference_of_squares(X: Array, Z: Array, sigma: float) -> Array:
    """It uses ‖x‖² − ‖z‖² for ‖x − z‖².

    Subtract the points first, then square.
    """
    return _bell(_differences(X**2, Z**2).sum(axis=2), sigma)


@gaussian_gram.mistake(credit=0.2)
def no_exponential(X: Array, Z: Array, sigma: float) -> Array:
    """It returns the exponent, without taking the exponential.

    Apply `np.exp` to each entry.
    """
    return -_squared(X, Z) / (2 * sigma**2)


@gaussian_gram.mistake(credit=0.5, where=equally_many)
def unit_diagonal(X: Array, Z: Array, sigma: float) -> Array:
    """It sets the diagonal to 1, even where `X` is not `Z`.

    Entry (i, i) compares `X[i]` with `Z[i]`, which need not be the same point.
    """
    return np.where(np.eye(len(X), len(Z)), 1.0, solutions.gaussian_gram(X, Z, sigma))


@gaussian_gram.mistake(
    credit=0.3,
    where=equally_many,
    also=[lambda X, Z, sigma: mirrored(solutions.gaussian_gram(Z, X, sigma))],
)
def assumes_symmetric(X: Array, Z: Array, sigma: float) -> Array:
    """It fills one triangle and mirrors it.

    Entries (i, j) and (j, i) compare different pairs of points unless `X` is `Z`.
    """
    return mirrored(solutions.gaussian_gram(X, Z, sigma))


@gaussian_gram.mistake(credit=0.3, recognise=right_exactly_where(equally_many))
def assumes_square(X: Array, Z: Array, sigma: float) -> Array:
    """It is right only where `X` and `Z` have equally many points.

    `X` has n points and `Z` has m. Check the shape that you allocate and the range of each loop.
    """
    return solutions.gaussian_gram(X, Z[np.arange(len(X))], sigma)


@gaussian_gram.mistake(credit=0.3, recognise=right_exactly_where(lambda X, **_: X.shape[1] == 1))
def one_dimension_only(X: Array, Z: Array, sigma: float) -> Array:
    """It is right only for points with one coordinate.

    ‖x − z‖² adds the squared differences of all d coordinates.
    """
    return solutions.gaussian_gram(X[:, :1], Z[:, :1], sigma)


@gaussian_gram.mistake(credit=0.5, recognise=shows.other_bandwidth)
def wrong_denominator(X: Array, Z: Array, sigma: float) -> Array:
    """The squared distances are right, but what divides them is not 2σ².

    Compare your exponent with −‖x − z‖² / (2σ²), bracket by bracket. σ is never zero, so add no
    constant for safety.
    """
    return _decay(_squared(X, Z), sigma**2 / 2)
