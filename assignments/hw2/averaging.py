"""The cases and named mistakes of `nadaraya_watson`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, repeats
from assignments.patterns import failures
from autograder.authoring import Case, Curve, Formula, Observation, question, same
from solutions import hw2 as solutions
from solutions.hw2 import Window

# Each also takes a scalar, so that an answer which passes a distance gets its mistake named.
BELL = Formula("lambda u: float(np.exp(-np.sum(u * u) / 2))")
BOX = Formula("lambda u: float(np.max(np.abs(u)) <= 1)")
PARABOLA = Formula("lambda u: max(0.0, float(1 - np.sum(u * u)))")
LOPSIDED = Formula("lambda u: float(np.exp(np.sum(u - u * u / 2)))")


@question(solutions.nadaraya_watson, judge=same(scale=lambda y, **_: np.abs(y).max()))
def nadaraya_watson(rng: Generator) -> Iterator[Case]:
    """The Nadaraya–Watson estimator.

    For each new point, divide the weighted sum of the labels by the sum of that point's weights.
    """

    def case(name: str, q: Formula, X: Array, X_new: Array, h: float = 1.505) -> Case:
        """h has three decimals and the points two, so that none lies on the edge of a window."""
        y = np.round(decimals(rng, len(X)) + 3 * np.arange(len(X)) ** 2 / len(X), 2)
        return Case(name, q=q, X=X, y=y, X_new=np.round(X_new, 2), h=h)

    def points(n: int, d: int, m: int) -> tuple[Array, Array]:
        """X (n, d), and m new points that each have a near neighbour in it."""
        X = decimals(rng, n, d)
        return X, X[np.arange(m) % n] + decimals(rng, m, d) / 10

    yield case("a Gaussian window", BELL, *points(3, 2, 2))
    yield case("a Gaussian window", BELL, *points(4, 3, 4), h=2.5)
    yield case("a Gaussian window", BELL, *points(60, 2, 2), h=0.7)
    yield case("one dimension", BELL, *points(3, 1, 2), h=0.8)
    yield case("one dimension", PARABOLA, *points(7, 1, 9))
    for n, m in (1, 1), (1, 3), (3, 1):
        yield case("a single point", BELL, *points(n, 2, m))

    name = "windows that are not radial or not even"
    yield case(name, LOPSIDED, *points(3, 1, 2))
    yield case(name, LOPSIDED, *points(5, 2, 3))
    yield case(name, BOX, *points(12, 3, 4), h=2.005)

    name = "new points whose weights are all zero"
    X, X_new = points(3, 1, 2)
    yield case(name, BOX, X, X_new + np.array([[0], [9]]), h=0.505)
    X, X_new = points(6, 2, 4)
    yield case(name, PARABOLA, X, X_new + np.array([[9], [0], [-9], [0]]))
    yield case(name, BOX, X, X_new[:1] + 9)

    # Sums of weights near 1e-22 and 1e-43: far from underflow, and below any usual threshold.
    name, X = "weights that are small but not zero", np.array([[0.0], [0.1], [-1.0]])
    yield case(name, BELL, X, np.array([[10], [-15]]) + decimals(rng, 2, 1) / 10, h=1.0)

    name, (X, _) = "repeated points and labels that cancel", points(3, 2, 1)
    yield case(name, BELL, X[repeats(rng, 3, 5)], np.vstack([X[:2], np.zeros(2)]))
    X, y = np.array([[0.0], [0.0], [5.0]]), decimals(rng, 2)[[0, 0, 1]] * [1, -1, 1]
    yield Case(name, q=BOX, X=X, y=y, X_new=np.array([[0.25]]), h=0.5)

    X, X_new = points(5, 2, 3)
    yield case("very small and very large bandwidths", BELL, 50 * X + 4000, 50 * X_new + 4000, 100)
    yield case("very small and very large bandwidths", BELL, X / 50, X_new / 50, 0.03)


@nadaraya_watson.plot
def _estimate(solution: Callable[..., Any]) -> Curve:
    """The estimate from nine points, with a parabolic window and h = 0.8"""
    x, grid = np.linspace(-2, 2, 9), np.linspace(-3.5, 3.5, 81)
    y = 1 + np.sin(2 * x)
    return Curve(grid, solution(PARABOLA, x[:, None], y, grid[:, None], 0.8), np.c_[x, y])


def _weights(q: Window, X: Array, X_new: Array, h: float, **_: Any) -> Array:
    return np.array([[q(u) for u in (x - X) / h] for x in X_new])


def _totals(**arguments: Any) -> Array:
    totals: Array = _weights(**arguments).sum(axis=1)
    return totals


def _ordinary_weights(**arguments: Any) -> bool:
    """Whether every new point has a total weight above 1e-3.

    Otherwise a mistake's outputs also depend on how the answer treats an empty window.
    """
    return bool(_totals(**arguments).min() > 1e-3)


@nadaraya_watson.mistake(credit=0.6, where=_ordinary_weights)
def difference_reversed(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It gives the window xᵢ − x in place of x − xᵢ.

    The two agree only for an even window. The new point comes first.
    """
    return solutions.nadaraya_watson(q, X, y, X_new, -h)


@nadaraya_watson.mistake(credit=0.5, where=_ordinary_weights)
def window_of_distance(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It gives the window the distance ‖x − xᵢ‖/h in place of the vector (x − xᵢ)/h.

    A window need not be radial. Pass it the whole vector.
    """
    return solutions.nadaraya_watson(lambda u: q(np.sqrt([u @ u])), X, y, X_new, h)


@nadaraya_watson.mistake(credit=0.3, where=lambda h, **_: 0.5 < h < 3)
def bandwidth_outside_window(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """The bandwidth has no effect on the result.

    Divide x − xᵢ by h inside `q`. A factor outside `q` cancels in the weighted mean.
    """
    return solutions.nadaraya_watson(q, X, y, X_new, 1)


@nadaraya_watson.mistake(
    credit=0.4,
    also=[lambda q, X, y, X_new, h: solutions.nadaraya_watson(q, X, y, X_new, h**2)],
    where=lambda h, **_: 0.5 < h < 3,
)
def wrong_power_of_bandwidth(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It scales x − xᵢ by a wrong power of h.

    The window's argument is (x − xᵢ)/h. Any square is the window's own business.
    """
    return solutions.nadaraya_watson(q, X, y, X_new, 1 / h)


@nadaraya_watson.mistake(
    credit=0.2,
    also=[lambda q, X, y, X_new, h: _weights(q, X, X_new, h) @ y / len(y)],
    where=_ordinary_weights,
)
def weights_not_normalised(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It does not divide by the sum of the weights.

    A weighted mean of equal labels must be that label, so the weights have to add up to 1.
    """
    return _weights(q, X, X_new, h) @ y


@nadaraya_watson.mistake(credit=0.3, where=_ordinary_weights)
def normalised_over_new_points(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It normalises the weights along the wrong axis.

    Each new point has its own sum, taken over the training points.
    """
    weights = _weights(q, X, X_new, h)
    return np.asarray(weights / weights.sum(axis=0) @ y)


@nadaraya_watson.mistake(credit=0.6)
def one_empty_window_spoils_all(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """If one new point has no weight, it returns the plain mean at all of them.

    Decide for each new point on its own.
    """
    if _weights(q, X, X_new, h).any(axis=1).all():
        return solutions.nadaraya_watson(q, X, y, X_new, h)
    return np.full(len(X_new), y.mean())


def _divides_by_zero(calls: Sequence[Observation]) -> bool:
    return all(
        not _totals(**call.arguments).all()
        and ("ZeroDivisionError" in call.raised or np.isnan(call.returned).any())
        for call in failures(calls)
    )


@nadaraya_watson.mistake(credit=0.6, recognise=_divides_by_zero)
def nan_for_empty_window(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It divides by zero where all the weights are zero.

    Test the sum of the weights first, and return the plain mean of `y` where it is zero.
    """
    weights = _weights(q, X, X_new, h)
    return np.asarray(weights @ y / weights.sum(axis=1))


def _zero_where_empty(calls: Sequence[Observation]) -> bool:
    """Whether it gives 0 for each empty window, and nearly the right value for the others.

    The usual cause is a small number added to the denominator, which moves every value a little.
    """

    def explained(call: Observation) -> bool:
        totals = _totals(**call.arguments)
        close = np.isclose(call.answer, call.expected, atol=1e-3)
        return bool(np.all(call.answer[totals == 0] == 0) and close[totals > 1e-3].all())

    return all(call.answer is not None and explained(call) for call in calls)


@nadaraya_watson.mistake(credit=0.6, recognise=_zero_where_empty)
def zero_for_empty_window(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It returns 0 where all the weights are zero.

    The answer there is the plain mean of `y`. A small number in the denominator does not give it.
    """
    weights = _weights(q, X, X_new, h)
    return np.asarray(weights @ y / (weights.sum(axis=1) + 1e-12))


def _mean_where_small(calls: Sequence[Observation]) -> bool:
    return all(
        _totals(**call.arguments).max() < 1e-3
        and np.allclose(call.answer[-1], call.arguments["y"].mean())
        for call in failures(calls)
    )


@nadaraya_watson.mistake(credit=0.8, recognise=_mean_where_small)
def small_weights_taken_for_zero(q: Window, X: Array, y: Array, X_new: Array, h: float) -> Array:
    """It returns the plain mean where the weights are small but not zero.

    Only the ratios of the weights matter, however small they are. Compare their sum with 0 itself.
    """
    means = solutions.nadaraya_watson(q, X, y, X_new, h)
    return np.where(_weights(q, X, X_new, h).sum(axis=1) < 1e-12, y.mean(), means)
