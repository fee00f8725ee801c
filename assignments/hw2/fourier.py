"""The cases and named mistakes of `fourier_features`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, unit_points
from assignments.patterns import failures
from autograder.authoring import Case, Curve, Observation, question, same_inner_products
from solutions import hw2 as solutions


@question(
    solutions.fourier_features,
    judge=same_inner_products(shape=lambda x, c: (len(x), None), scale=1e-3),
)
def fourier_features(rng: Generator) -> Iterator[Case]:
    """Fourier features.

    cos(a − b) = cos a cos b + sin a sin b, so each frequency needs two columns. Their weight
    appears twice in an inner product.
    """

    def coefficients(M: int) -> Array:
        """(M + 1,) values of at least 1.4. Near 0 or 1, a lost square root would not show."""
        return np.round(1.2 + np.abs(decimals(rng, M + 1)), 2)

    def case(name: str, n: int, c: Array) -> Case:
        return Case(name, x=unit_points(rng, n), c=c)

    yield case("a few frequencies", 3, coefficients(2))
    yield case("a few frequencies", 5, coefficients(4))
    yield case("a few frequencies", 4, coefficients(1))
    yield case("many frequencies", 3, coefficients(9))
    yield case("many frequencies", 60, coefficients(40) / (1 + np.arange(41)) ** 2)
    yield case("a single point or a single coefficient", 1, coefficients(2))
    yield case("a single point or a single coefficient", 3, coefficients(0))
    for present in [0, 1, 1], [1, 0, 1, 0], [0, 0]:
        yield case("zero coefficients", 3, coefficients(len(present) - 1) * present)
    x = np.array([0, 1, 0.5, *unit_points(rng, 1).repeat(2)])
    yield Case("repeated points and the ends of the interval", x=x, c=coefficients(3))

    name, x = "points given in separate calls", unit_points(rng, 9)
    yield Case(name, x=x[:2], c=coefficients(1)).beside(x=x[2:4])
    yield Case(name, x=x[:5], c=coefficients(3)).beside(x=x[5:]).beside(x=np.zeros(1))


@fourier_features.plot
def _kernel(solution: Callable[..., Any]) -> Curve:
    """The inner product of the features of x and of 0.3, for c = (2, 0.5, 0.25)"""
    x = np.linspace(0, 1, 51)
    Phi = solution(x, np.array([2, 0.5, 0.25]))
    return Curve(x, Phi @ Phi[15])


def _reweighted(x: Array, first: float, rest: Array) -> Array:
    return solutions.fourier_features(x, np.append(first, rest))


@fourier_features.mistake(credit=0.5)
def no_factor_two(x: Array, c: Array) -> Array:
    """The terms with m ≥ 1 lack their factor 2.

    It comes from the frequencies m and −m together. Weight both columns by √(2cₘ).
    """
    return _reweighted(x, c[0], c[1:] / 2)


@fourier_features.mistake(credit=0.5)
def two_outside_root(x: Array, c: Array) -> Array:
    """The terms with m ≥ 1 have a factor 4 in place of 2.

    A weight appears twice in an inner product, so the 2 goes under the root too.
    """
    return _reweighted(x, c[0], 2 * c[1:])


@fourier_features.mistake(credit=0.6)
def constant_doubled(x: Array, c: Array) -> Array:
    """The constant term is 2c₀ in place of c₀.

    The frequency 0 has no partner −m. Its one column is √c₀.
    """
    return _reweighted(x, 2 * c[0], c[1:])


@fourier_features.mistake(credit=0.6)
def constant_without_root(x: Array, c: Array) -> Array:
    """The constant term is c₀² in place of c₀.

    The constant column needs a root as well.
    """
    return _reweighted(x, c[0] ** 2, c[1:])


@fourier_features.mistake(credit=0.5, where=lambda x, c: len(c) > 1)
def no_constant_feature(x: Array, c: Array) -> Array:
    """The constant term c₀ is missing.

    It needs one constant column.
    """
    return _reweighted(x, 0, c[1:])


@fourier_features.mistake(
    credit=0.4,
    also=[
        lambda x, c: _reweighted(x, c[0] ** 2, c[1:] ** 2 * 2),
        lambda x, c: _reweighted(x, c[0], c[1:] ** 2),
        lambda x, c: _reweighted(x, c[0], c[1:] ** 2 * 2),
    ],
)
def weights_without_root(x: Array, c: Array) -> Array:
    """It weights the columns by cₘ in place of √cₘ.

    The weight appears in both rows, so the inner product gets its square.
    """
    return solutions.fourier_features(x, c**2)


@fourier_features.mistake(credit=0.3)
def cosines_only(x: Array, c: Array) -> Array:
    """It has the cosines but not the sines.

    cos a cos b is only half of cos(a − b). The other half is sin a sin b.
    """
    return solutions.fourier_features(x, c)[:, : len(c)]


@fourier_features.mistake(
    credit=0.5, also=[lambda x, c: solutions.fourier_features(x / (2 * np.pi), c)]
)
def wrong_period(x: Array, c: Array) -> Array:
    """The features do not have period 1.

    The angle for frequency m is 2πmx.
    """
    return solutions.fourier_features(x / 2, c)


@fourier_features.mistake(credit=0.5, where=lambda x, c: len(c) > 1)
def last_frequency_missing(x: Array, c: Array) -> Array:
    """It stops one frequency short.

    `c` has M + 1 entries, and the sum includes m = M.
    """
    return solutions.fourier_features(x, c[:-1])


@fourier_features.mistake(credit=0.5, where=lambda x, c: len(c) > 1)
def frequencies_start_at_zero(x: Array, c: Array) -> Array:
    """It gives cₘ the frequency m − 1.

    `c[1]` belongs to m = 1, but `enumerate(c[1:])` and `range(M)` count from 0.
    """
    return _reweighted(x, c[0] + 2 * c[1], c[2:])


def _right_within_each_call(calls: Sequence[Observation]) -> bool:
    return all(
        np.allclose(call.answer @ call.answer.T, call.expected @ call.expected.T, atol=1e-6)
        for call in failures(calls)
    )


@fourier_features.mistake(credit=0.3, recognise=_right_within_each_call)
def depends_on_other_points(x: Array, c: Array) -> Array:
    """The inner products are right within one call, but not between rows from different calls.

    A row must depend on its own point and on `c` alone, or it is of no use for a new point.
    Factorising the Gram matrix does not give that.
    """
    return solutions.fourier_features(x - x[0], c)


def _right_but_complex(calls: Sequence[Observation]) -> bool:
    return any(np.iscomplex(call.returned).any() for call in calls) and all(
        np.allclose(np.inner(c.returned, np.conj(c.returned)).real, c.expected @ c.expected.T)
        for c in calls
    )


@fourier_features.mistake(credit=0.5, recognise=_right_but_complex)
def complex_features(x: Array, c: Array) -> Array:
    """The features are complex.

    Put their real and imaginary parts, the cosines and the sines, in separate columns.
    """
    m = np.arange(1 - len(c), len(c))
    return np.asarray(np.sqrt(c[np.abs(m)]) * np.exp(2j * np.pi * np.outer(x, m)))
