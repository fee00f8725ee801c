"""The cases and named mistakes of `ridge_alpha`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.linalg import solve
from numpy.random import Generator

from assignments.draws import (
    Array,
    decimals,
    diagonal_with_zeros,
    eigenvalues_of,
    psd,
    repeats,
    small_invertible,
    small_singular,
)
from assignments.patterns import breaks_on_singular_k
from autograder.authoring import Case, Curve, question
from solutions import hw1 as solutions

from .fits import fitted_curve, same_function
from .kernels import with_repeated_eigenvalues
from .patterns import ridge as shows


@question(solutions.ridge_alpha, judge=same_function)
def ridge_alpha(rng: Generator) -> Iterator[Case]:
    """Kernel ridge regression.

    Set the gradient of the objective to zero, and take out a factor K. Any α that gives the right
    Kα is accepted.
    """

    def case(name: str, K: Array, lam: float | None = None, size: float = 1) -> Case:
        lam = lam or round(float(rng.uniform(0.11, 0.29)), 2)
        return Case(name, K=K, y=size * decimals(rng, len(K)), lam=lam)

    # The same K and y under two penalties expose an answer that ignores λ.
    yield case("invertible K", small_invertible(rng, 3)).beside(lam=1.5)
    yield case("a single point", np.abs(decimals(rng, 1, 1)), 0.3)
    yield case("invertible K", psd(rng, 60, 40, 20))
    yield case("repeated eigenvalues", with_repeated_eigenvalues(rng))

    # Each singular class has an exact zero pivot, so `solve` on K itself cannot pass it by luck.
    yield case("low rank", small_singular(rng)[0])
    yield case("low rank", psd(rng, 12, 10, 0.5, rank=3))
    yield case("low rank", psd(rng, 30, 100, 1, rank=20), 0.01)
    yield case("repeated points", np.ones((2, 2)) * 2.0 ** rng.integers(3), 0.25)
    index = repeats(rng, 6, 11)
    yield case("repeated points", psd(rng, 6, 4, 0.3)[np.ix_(index, index)])
    yield case("diagonal and zero matrices", diagonal_with_zeros(rng, 4))
    yield case("diagonal and zero matrices", np.zeros((3, 3)))

    # A constant added to the diagonal does most harm on the smallest K with the smallest λ.
    yield case("very small λ", np.array([[1e-3]]), 1e-4)
    yield case("very small λ", np.where(np.eye(2), 4, decimals(rng, 1)), 1e-4)
    yield case("very small λ", psd(rng, 5, 0.02, 1e-3), 1e-4)
    yield case("very small λ", psd(rng, 20, 10, 1e-3), 1e-4)
    yield case("very large λ", small_invertible(rng, 3), 10.0)
    yield case("very large λ", psd(rng, 25, 1e3, 1), 10.0, size=20)
    yield case("large and small eigenvalues", psd(rng, 25, 1e3, 0.01), 1e-3)
    yield case("large and small eigenvalues", psd(rng, 8, 1e3, 0.05), 0.01, size=0.05)
    # The largest condition number is on a diagonal K, where a sound method loses nothing to
    # rounding.
    yield case("large and small eigenvalues", np.diag(rng.permutation([1e3, 5e-4])), 1e-4)
    # An iteration that stops at a residual of 1e-5 ‖y‖ never fits this y's second entry.
    y = decimals(rng, 1) * [1, 8e-6]
    yield Case("large and small eigenvalues", K=np.diag([20.0, 2.0]), y=y, lam=0.1)


@ridge_alpha.plot
def _fit(solution: Callable[..., Any]) -> Curve:
    """The ridge fit to nine points, for λ = 0.05"""
    return fitted_curve(lambda K, y: solution(K, y, 0.05))


def _shifted(K: Array, y: Array, shift: float) -> Array:
    return solve(K + shift * np.eye(len(y)), y)


def _well_conditioned(K: Array, **_: Any) -> bool:
    """Whether K is invertible, with a condition number below 1000.

    On other K a wrong system can be singular, so that its solution depends on the solver.
    """
    eigenvalues = eigenvalues_of(K)
    return bool(eigenvalues[0] > 1e-3 * eigenvalues[-1] > 0)


@ridge_alpha.mistake(credit=0.5)
def forgot_n(K: Array, y: Array, lam: float) -> Array:
    """It solves (K + λI)α = y, with λ in place of nλ.

    The loss is a mean, and clearing its 1/n multiplies λ by n. Trying only n = 1 hides this.
    """
    return _shifted(K, y, lam)


@ridge_alpha.mistake(credit=0.5)
def half_penalty(K: Array, y: Array, lam: float) -> Array:
    """It adds nλ/2 to the diagonal, in place of nλ.

    The gradient of (λ/2) αᵀKα is λKα: the 2 from the square cancels the ½.
    """
    return _shifted(K, y, len(y) * lam / 2)


@ridge_alpha.mistake(credit=0.5)
def double_penalty(K: Array, y: Array, lam: float) -> Array:
    """It adds 2nλ to the diagonal, in place of nλ.

    The loss and the penalty each have a ½, and differentiating cancels both.
    """
    return _shifted(K, y, 2 * len(y) * lam)


@ridge_alpha.mistake(credit=0.4)
def divides_by_n(K: Array, y: Array, lam: float) -> Array:
    """It adds λ/n to the diagonal, in place of nλ.

    The 1/n is on the loss. Multiply the whole equation by n to clear it.
    """
    return _shifted(K, y, lam / len(y))


@ridge_alpha.mistake(credit=0.3, also=[lambda K, y, lam: _shifted(K, y, 2 * lam)])
def wrong_factor_for_n(K: Array, y: Array, lam: float) -> Array:
    """The factor n is missing from nλ, and a factor 2 is out of place.

    Differentiate the two terms one at a time, and keep the 1/n of the loss.
    """
    return _shifted(K, y, lam / 2)


@ridge_alpha.mistake(credit=0.4)
def n_squared(K: Array, y: Array, lam: float) -> Array:
    """It adds n²λ to the diagonal, in place of nλ.

    n is the number of points, `len(y)`. `K.size` counts all n² entries.
    """
    return _shifted(K, y, K.size * lam)


@ridge_alpha.mistake(credit=0.4)
def labels_not_scaled(K: Array, y: Array, lam: float) -> Array:
    """It solves (K/n + λI)α = y, so α is n times too large.

    Dividing the equation by n divides the right-hand side too.
    """
    return len(y) * solutions.ridge_alpha(K, y, lam)


@ridge_alpha.mistake(credit=0.4)
def n_from_rank(K: Array, y: Array, lam: float) -> Array:
    """It takes n to be the rank of K.

    n is the number of terms in the loss, `len(y)`, whether or not points repeat.
    """
    shift = np.linalg.matrix_rank(K) * lam
    return np.linalg.pinv(K + shift * np.eye(len(y))) @ y


@ridge_alpha.mistake(
    credit=0.3, also=[lambda K, y, lam: solve(K + lam, y)], where=_well_conditioned
)
def scalar_added_everywhere(K: Array, y: Array, lam: float) -> Array:
    """It adds the penalty to every entry of K.

    `K + c` adds c everywhere. The identity matrix, `np.eye(n)`, puts it on the diagonal alone.
    """
    return solve(K + len(y) * lam, y)


@ridge_alpha.mistake(
    credit=0.3, also=[lambda K, y, lam: _shifted(K @ K, K @ y, lam)], where=_well_conditioned
)
def euclidean_penalty(K: Array, y: Array, lam: float) -> Array:
    """It penalises ‖α‖², as linear ridge regression with K for a design matrix would.

    The penalty is the squared RKHS norm of the function, αᵀKα, whose gradient has a factor K.
    """
    return _shifted(K @ K, K @ y, len(y) * lam)


@ridge_alpha.mistake(credit=0.3, where=_well_conditioned)
def penalty_subtracted(K: Array, y: Array, lam: float) -> Array:
    """It subtracts nλ from the diagonal.

    The gradient of the loss is K(Kα − y)/n and that of the penalty is +λKα, so the two add.
    """
    return _shifted(K, y, -len(y) * lam)


@ridge_alpha.mistake(credit=0.1, where=_well_conditioned)
def no_penalty(K: Array, y: Array, lam: float) -> Array:
    """It solves Kα = y, whatever λ is.

    That interpolates the labels. The penalty should pull the fit away from them.
    """
    return solve(K, y)


@ridge_alpha.mistake(credit=0.4)
def returns_fitted_values(K: Array, y: Array, lam: float) -> Array:
    """It returns the fitted values Kα in place of the coefficients α.

    Stop one step earlier: `predict` turns α into values.
    """
    return K @ solutions.ridge_alpha(K, y, lam)


@ridge_alpha.mistake(credit=0.1)
def multiplies_for_solving(K: Array, y: Array, lam: float) -> Array:
    """It multiplies y by K + nλI, where it should solve a system with that matrix.

    `np.linalg.solve(A, y)` finds the α with Aα = y.
    """
    return K @ y + len(y) * lam * y


@ridge_alpha.mistake(credit=0.2)
def entrywise_inverse(K: Array, y: Array, lam: float) -> Array:
    """It inverts the matrix entry by entry.

    `A ** -1` and `1 / A` are not the inverse matrix. Use `np.linalg.solve`.
    """
    return 1 / (K + len(y) * lam * np.eye(len(y))) @ y


@ridge_alpha.mistake(credit=0.4, where=_well_conditioned)
def entrywise_product(K: Array, y: Array, lam: float) -> Array:
    """It multiplies the inverse by y entry by entry, which gives a matrix.

    `*` is the entrywise product; a matrix times a vector is `@`.
    """
    return np.linalg.inv(K + len(y) * lam * np.eye(len(y))) * y


@ridge_alpha.mistake(credit=0.6, recognise=breaks_on_singular_k)
def needs_invertible_k(K: Array, y: Array, lam: float) -> Array:
    """It is right for an invertible K, but inverts or factorises a matrix that is singular if K is.

    K is singular as soon as a point repeats. K + nλI never is: take the common factor K out of the
    gradient, and solve with that matrix.
    """
    return solve(K @ K + len(y) * lam * K, K @ y)


@ridge_alpha.mistake(credit=0.4, also=[lambda K, y, lam: _shifted(K, y / len(y), lam)])
def labels_divided_by_n(K: Array, y: Array, lam: float) -> Array:
    """It divides y by n, but not K.

    The 1/n of the loss multiplies all of Kα − y.
    """
    return solutions.ridge_alpha(K, y / len(y), lam)


@ridge_alpha.mistake(credit=0.3, also=[lambda K, y, lam: _shifted(K, K @ y, lam)])
def factor_k_on_one_side(K: Array, y: Array, lam: float) -> Array:
    """A factor K is on one side of the equation only.

    A zero gradient means K(K + nλI)α = Ky. Take K out of both sides.
    """
    return np.linalg.pinv(K @ K + len(y) * lam * K) @ y


@ridge_alpha.mistake(
    credit=0.2, also=[lambda K, y, lam: solve(K + lam * K, y)], where=_well_conditioned
)
def penalty_matrix_k(K: Array, y: Array, lam: float) -> Array:
    """It adds a multiple of K in place of a multiple of the identity.

    The gradient of the loss has K twice and that of the penalty once, which leaves K + nλI.
    """
    return solve(K + len(y) * lam * K, y)


@ridge_alpha.mistake(credit=0.4)
def centres_labels(K: Array, y: Array, lam: float) -> Array:
    """It subtracts the mean from y.

    This model has no intercept that would add the mean back. Fit the labels as they are.
    """
    return solutions.ridge_alpha(K, y - y.mean(), lam)


def _with_diagonal(K: Array, y: Array, value: float) -> Array:
    return solve(np.where(np.eye(len(y)), value, K), y)


@ridge_alpha.mistake(
    credit=0.3,
    also=[lambda K, y, lam: _with_diagonal(K, y, 1 + len(y) * lam)],
    where=_well_conditioned,
)
def diagonal_overwritten(K: Array, y: Array, lam: float) -> Array:
    """It replaces the diagonal of K, where it should add to it.

    Entry (i, i) of K + nλI is Kᵢᵢ + nλ, and Kᵢᵢ can be any non-negative number.
    """
    return _with_diagonal(K, y, len(y) * lam)


@ridge_alpha.mistake(credit=0.4, recognise=shows.other_shift)
def wrong_shift(K: Array, y: Array, lam: float) -> Array:
    """It solves (K + cI)α = y, but c is not always nλ.

    The gradient is K(Kα − y)/n + λKα, with n = `len(y)`. Use λ as it is given: nλ > 0 already makes
    the system solvable.
    """
    return _shifted(K, y, len(y) * lam**2)


@ridge_alpha.mistake(credit=0.6, recognise=shows.misses_when_ill_conditioned)
def misses_when_ill_conditioned(K: Array, y: Array, lam: float) -> Array:
    """It misses only where the eigenvalues of K are small or far apart.

    Small eigenvalues count when λ is small, so cut none off. An iteration is slowest along them,
    and can stop too early. A direct solve has neither problem.
    """
    eigenvalues, U = np.linalg.eigh(K)
    U = U[:, eigenvalues > 1e-3 * eigenvalues[-1]]
    alpha: Array = U @ U.T @ solutions.ridge_alpha(K, y, lam)
    return alpha
