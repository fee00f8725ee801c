"""The cases and named mistakes of `objective`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    mixed_signs,
    psd,
    small_invertible,
    small_singular,
)
from assignments.patterns import failures
from autograder.authoring import Case, Formula, Observation, question, same
from solutions import hw2 as solutions
from solutions.hw2 import Loss

SQUARE = Formula("lambda y, u: float((y - u) ** 2 / 2)")
LOGISTIC = Formula("lambda y, u: float(np.logaddexp(0, -y * u))")
HINGE = Formula("lambda y, u: max(0.0, float(1 - y * u))")
PINBALL = Formula("lambda y, u: float(0.9 * (y - u) if y > u else 0.1 * (u - y))")
DISCOUNTED = Formula("lambda y, u: float((y - u) ** 2 / (1 + y * y))")


def _size_of_penalty(K: Array, alpha: Array, lam: float, **_: object) -> float:
    return float(lam * np.abs(alpha) @ np.abs(K) @ np.abs(alpha))


@question(solutions.objective, judge=same(scale=_size_of_penalty))
def objective(rng: Generator) -> Iterator[Case]:
    """The objective in terms of α.

    The predictions are Kα. Average the loss over the points, then add (λ/2) αᵀKα once.
    """

    def case(name: str, loss: Formula, K: Array, lam: float = 0.3) -> Case:
        n = len(K)
        y, alpha = decimals(rng, n), mixed_signs(rng, n) if n > 1 else decimals(rng, 1)
        if loss in (LOGISTIC, HINGE):
            y = np.sign(y)
        return Case(name, loss=loss, K=K, y=y, alpha=alpha, lam=lam)

    yield case("the square loss", SQUARE, small_invertible(rng, 3))
    yield case("the square loss", SQUARE, psd(rng, 60, 9, 0.5), 0.05)
    yield case("classification losses", HINGE, small_invertible(rng, 3))
    yield case("classification losses", LOGISTIC, psd(rng, 7, 5, 1))
    name = "losses that treat their two arguments differently"
    yield case(name, PINBALL, small_invertible(rng, 2))
    yield case(name, DISCOUNTED, psd(rng, 6, 9, 2))
    for loss in SQUARE, LOGISTIC:
        yield case("a single point", loss, 1 + np.abs(decimals(rng, 1, 1)))
    for K in small_singular(rng)[0], diagonal_with_zeros(rng, 4), np.zeros((2, 2)):
        yield case("singular K", SQUARE, K)
    yield case("very small and very large λ", SQUARE, small_invertible(rng, 2), 1e-4)
    yield case("very small and very large λ", LOGISTIC, psd(rng, 9, 1e3, 10), 10.0)


def _terms(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> tuple[float, float]:
    """The mean loss and the penalty."""
    return solutions.objective(loss, K, y, alpha, 0), float(lam / 2 * alpha @ K @ alpha)


@objective.mistake(credit=0.5)
def sum_for_mean(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It sums the losses in place of averaging them.

    The first term has a factor 1/n.
    """
    risk, penalty = _terms(loss, K, y, alpha, lam)
    return len(y) * risk + penalty


@objective.mistake(credit=0.5)
def penalty_not_halved(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """The penalty is λ αᵀKα, without the ½.

    The objective has λ/2.
    """
    return solutions.objective(loss, K, y, alpha, 2 * lam)


@objective.mistake(credit=0.5)
def penalty_divided_by_n(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It divides the penalty by n too.

    The 1/n belongs to the sum of losses alone.
    """
    return solutions.objective(loss, K, y, alpha, lam / len(y))


@objective.mistake(credit=0.5)
def penalty_times_n(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It counts the penalty n times.

    Add it once, outside the loop. The nλ of ridge regression appears only in the linear system.
    """
    return solutions.objective(loss, K, y, alpha, lam * len(y))


@objective.mistake(credit=0.5)
def loss_halved(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It halves the loss.

    If a loss has a factor ½, that is already inside `loss`.
    """
    risk, penalty = _terms(loss, K, y, alpha, lam)
    return risk / 2 + penalty


@objective.mistake(credit=0.2)
def no_penalty(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It returns the mean loss alone.

    Add the penalty (λ/2) αᵀKα.
    """
    return solutions.objective(loss, K, y, alpha, 0)


@objective.mistake(credit=0.3)
def euclidean_penalty(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It penalises ‖α‖² in place of αᵀKα.

    The penalty is the squared norm of θ = Σ αᵢ φ(xᵢ), and the φ(xᵢ) are not orthonormal.
    """
    return solutions.objective(loss, K, y, alpha, 0) + float(lam / 2 * alpha @ alpha)


@objective.mistake(credit=0.3)
def penalty_on_values(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It penalises ‖Kα‖² in place of αᵀKα.

    ‖Kα‖² is αᵀK²α. The squared norm of θ has K only once.
    """
    return solutions.objective(loss, K, y, alpha, 0) + float(lam / 2 * alpha @ K @ K @ alpha)


@objective.mistake(credit=0.6)
def loss_arguments_swapped(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It calls `loss` with the prediction first.

    The label comes first: `loss(y[i], u[i])`. The square loss hides the difference.
    """
    return solutions.objective(lambda label, value: loss(value, label), K, y, alpha, lam)


@objective.mistake(credit=0.2)
def coefficients_as_predictions(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It compares the labels with α in place of Kα.

    The prediction at xᵢ is (Kα)ᵢ.
    """
    return float(np.mean(list(map(loss, y, alpha)))) + _terms(loss, K, y, alpha, lam)[1]


@objective.mistake(credit=0.1)
def ignores_loss_argument(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It uses the square loss, whatever `loss` is.

    Call the `loss` that you are given.
    """
    return solutions.objective(SQUARE, K, y, alpha, lam)


def _passes_arrays(calls: Sequence[Observation]) -> bool:
    """Whether every call with several points raises what the loss raises when given arrays.

    That is a ValueError from the pinball loss's `if`, and a TypeError from the others' `float`.
    """
    several = [call for call in failures(calls) if len(call.arguments["y"]) > 1]
    return len(several) == sum(len(call.arguments["y"]) > 1 for call in calls) and all(
        ("ValueError" if call.arguments["loss"] == PINBALL else "TypeError") in call.raised
        for call in several
    )


@objective.mistake(credit=0.4, recognise=_passes_arrays)
def loss_given_arrays(loss: Loss, K: Array, y: Array, alpha: Array, lam: float) -> float:
    """It calls `loss` on whole arrays.

    `loss` takes two floats. Call it once for each point.
    """
    return loss(y, K @ alpha) + float(lam / 2 * alpha @ K @ alpha)  # type: ignore[arg-type]
