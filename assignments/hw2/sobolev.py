"""The cases and named mistakes of `periodic_sobolev_gram`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, unit_points
from autograder.authoring import Case, Curve, Observation, question, same
from solutions import hw2 as solutions

_PEAK = {1: 1 + np.pi**2 / 3, 2: 1 + np.pi**4 / 45}  # the kernel at t = 0
_FACTOR = {1: 2 * np.pi**2, 2: -((2 * np.pi) ** 4) / 24}
_BERNOULLI = {1: [1, -1, 1 / 6], 2: [1, -2, 1, 0, -1 / 30]}


@question(solutions.periodic_sobolev_gram, judge=same(scale=lambda s, **_: _PEAK[s]))
def periodic_sobolev_gram(rng: Generator) -> Iterator[Case]:
    """The periodic Sobolev kernels.

    Bring each difference xᵢ − zⱼ into [0, 1), then apply the closed form for the given s.
    """
    # Few entries in all, so that a series long enough for 1e-6 still finishes in time.
    for s in 1, 2:
        # Sorted and interleaved, so that differences of both signs occur.
        points = np.sort(unit_points(rng, 5))
        yield Case(f"s = {s}", x=points[[3, 1]], z=points[[2, 4, 0]], s=s)
        yield Case(f"s = {s}", x=points[[2, 0]], z=points[[1, 4]], s=s)
    for s in 1, 2:
        x, z = unit_points(rng, 3), unit_points(rng, 2)
        yield Case("the same points twice", x=x, z=x, s=s)
        yield Case("the ends of the interval", x=np.array([0, 1, x[0]]), z=np.array([1.0, 0]), s=s)
        yield Case("a single point", x=x[:1], z=np.array([x[0] + 0.01, *z][: 2 * s - 1]), s=s)
    yield Case("a single point", x=x[1:], z=z[:1], s=1)


@periodic_sobolev_gram.plot
def _section(solution: Callable[..., Any]) -> Curve:
    """The kernel k(x, 0.3) for s = 2"""
    x = np.linspace(0, 1, 41)
    return Curve(x, solution(x, np.array([0.3]), 2)[:, 0])


def _closed_form(t: Array, s: int) -> Array:
    return np.asarray(1 + _FACTOR[s] * np.polyval(_BERNOULLI[s], t))


@periodic_sobolev_gram.mistake(
    credit=0.5, also=[lambda x, z, s: _closed_form(np.fmod(x[:, None] - z, 1), s)]
)
def no_fractional_part(x: Array, z: Array, s: int) -> Array:
    """It puts negative differences into the polynomial as they are.

    The closed form holds on [0, 1] only. `t % 1` brings t there; `fmod` and `modf` keep its sign.
    """
    return _closed_form(x[:, None] - z, s)


@periodic_sobolev_gram.mistake(credit=0.5)
def sign_for_order_two(x: Array, z: Array, s: int) -> Array:
    """For s = 2 the polynomial has the wrong sign.

    B₄(0) is negative, and the kernel must be largest at t = 0.
    """
    K = solutions.periodic_sobolev_gram(x, z, s)
    return K if s == 1 else 2 - K


@periodic_sobolev_gram.mistake(credit=0.5)
def no_constant_term(x: Array, z: Array, s: int) -> Array:
    """Every entry is too small by 1.

    The kernel starts with the constant 1, which is the frequency m = 0.
    """
    return solutions.periodic_sobolev_gram(x, z, s) - 1


@periodic_sobolev_gram.mistake(credit=0.4)
def no_factor_two(x: Array, z: Array, s: int) -> Array:
    """The sum over m lacks its factor 2.

    The frequencies m and −m each give one cosine.
    """
    return (solutions.periodic_sobolev_gram(x, z, s) + 1) / 2


@periodic_sobolev_gram.mistake(
    credit=0.4, also=[lambda x, z, s: solutions.periodic_sobolev_gram(x, z, 2)]
)
def ignores_order(x: Array, z: Array, s: int) -> Array:
    """It uses the same formula for both values of s.

    s = 1 needs B₂, and s = 2 needs B₄.
    """
    return solutions.periodic_sobolev_gram(x, z, 1)


def _polynomial_rescaled(calls: Sequence[Observation]) -> bool:
    """Whether, for each s, the kernel minus 1 is a multiple of the right one.

    A factor within 1% of 1 is left to the general mistake `imprecise`.
    """
    factors = []
    for s in _FACTOR:
        pairs = [
            np.reshape([c.answer, c.expected], (2, -1)) for c in calls if c.arguments["s"] == s
        ]
        mine, right = np.hstack(pairs) - 1
        factors.append(mine @ right / (right @ right))
        if not np.allclose(mine, factors[-1] * right, atol=1e-5):
            return False
    return all(factors) and not np.allclose(factors, 1, atol=0.01)


@periodic_sobolev_gram.mistake(credit=0.4, recognise=_polynomial_rescaled)
def wrong_factor(x: Array, z: Array, s: int) -> Array:
    """A Bernoulli polynomial has the wrong factor in front of it.

    The factor is 2π² for s = 1 and −(2π)⁴/24 for s = 2. Mind the brackets.
    """
    return 1 + (solutions.periodic_sobolev_gram(x, z, s) - 1) / {1: 1, 2: 8}[s]


def _errors_of_a_tail(calls: Sequence[Observation]) -> bool:
    """Whether the errors are those of a series that is cut short.

    For s = 1, the tail after M terms is g ≈ 2/M at t = 0, and below g²/|sin πt| elsewhere.
    """
    t = np.concatenate(
        [np.subtract.outer(c.arguments["x"], c.arguments["z"]).ravel() for c in calls]
    )
    errors = np.concatenate([np.ravel(call.expected - call.answer) for call in calls])
    gap = errors[t == 0].max()
    return bool(0 < gap < 0.5 and np.all(np.abs(errors * np.sin(np.pi * t)) <= gap**2 + 1e-9))


@periodic_sobolev_gram.mistake(credit=0.6, recognise=_errors_of_a_tail)
def series_cut_short(x: Array, z: Array, s: int) -> Array:
    """It sums too few terms of the series.

    For s = 1 and t = 0, stopping after M terms loses about 2/M. The closed form loses nothing.
    """
    m = np.arange(1.0, 101)
    return np.asarray(1 + 2 * np.cos(2 * np.pi * (x[:, None] - z)[..., None] * m) @ m ** (-2 * s))
