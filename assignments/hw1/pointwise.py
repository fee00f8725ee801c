"""The cases and named mistakes of `break_pointwise_bound`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, diagonal_with_zeros, psd, small_invertible
from autograder.authoring import Case, Wrong, question, satisfies
from solutions import hw1 as solutions

from .patterns import pointwise as shows
from .patterns.pointwise import above, sign_of_form, symmetric

Pair = tuple[Array, Array]


def _is_counterexample(answer: Pair, B: Array) -> None:
    A, alpha = answer
    if not symmetric(A, B):
        raise Wrong("`A` is not symmetric.")
    if not above(A, B):
        raise Wrong("Some entry of `A` is smaller than that of `B`.")
    if sign_of_form(A, alpha) >= 0:
        raise Wrong("αᵀAα is not negative.")


@question(solutions.break_pointwise_bound, judge=satisfies(_is_counterexample))
def break_pointwise_bound(rng: Generator) -> Iterator[Case]:
    """An entrywise bound does not carry positivity.

    Raising Aᵢⱼ lowers αᵀAα when αᵢ and αⱼ have opposite signs. Work out how far it must rise for
    this `B`.
    """

    def outer(*entries: float) -> Array:
        return np.outer(entries, entries).astype(float).round(4)

    # Most constructions use the first two points or the last two, so the hard entries go there.
    def with_corners(corner: Array) -> Iterator[Array]:
        yield corner
        yield np.kron(np.eye(2), corner)

    size = float(abs(decimals(rng, 1)[0]))
    for n in 2, 3, 5:
        yield Case("small invertible matrices", B=small_invertible(rng, n))
    yield Case("small invertible matrices", B=np.array([[3 + size, -3], [-3, 3 + size]]))
    for n in 17, 60:
        yield Case("many points", B=psd(rng, n, 20, 5))
    for B in np.zeros((2, 2)), np.zeros((5, 5)), np.eye(3), diagonal_with_zeros(rng, 4):
        yield Case("diagonal and zero matrices", B=B)
    for entries in [0, size], [size, 0], [0, 0, size], [size, 0, 0]:
        yield Case("diagonal and zero matrices", B=np.diag(entries).astype(float))
    for B in 1e3 * np.eye(7), psd(rng, 6, 1e3, 300):
        yield Case("large entries", B=B)
    for sign in 1, -1:
        for B in with_corners(outer(20 + size, sign * (20 + size))):
            yield Case("large entries", B=B)
    for entries in [900 + 10 * size, 0.01], [0.01, 900 + 10 * size]:
        for B in with_corners(np.diag(entries)):
            yield Case("very unequal diagonal entries", B=B)
    for B in outer(size, size, size), outer(1, -1, 1, -1), outer(*decimals(rng, 5)):
        yield Case("low rank", B=B)
    yield Case("low rank", B=psd(rng, 8, 9, 1, rank=3))
    yield Case("small entries", B=psd(rng, 3, 4e-3, 1e-3))
    yield Case("small entries", B=np.array([[0.002, -0.001], [-0.001, 0.002]]))


def _bumped(B: Array, amount: float) -> Pair:
    A, alpha = B.copy(), np.zeros(len(B))
    A[[0, 1], [1, 0]] += amount
    alpha[:2] = 1, -1
    return A, alpha


@break_pointwise_bound.mistake(recognise=shows.one_answer)
def fixed_example(B: Array) -> Pair:
    """It returns the same example whatever `B` is.

    `A` must have the shape of `B` and lie above it. Start from a copy of `B`.
    """
    return np.array([[1.0, 2.0], [2.0, 1.0]]), np.array([1.0, -1.0])


@break_pointwise_bound.mistake(credit=0.4, recognise=shows.asymmetric)
def not_symmetric(B: Array) -> Pair:
    """`A` is not symmetric.

    Whatever you add to entry (i, j), add to entry (j, i) too.
    """
    A, alpha = solutions.break_pointwise_bound(B)
    A[1, 0] = B[1, 0]
    return A, alpha


@break_pointwise_bound.mistake(credit=0.2, recognise=shows.below)
def lowers_an_entry(B: Array) -> Pair:
    """Some entry of `A` ends up below that of `B`.

    You may only add non-negative amounts. Entries of `B` can be negative or large, so multiplying
    or overwriting one can lower it.
    """
    return B - (np.trace(B) + 1) * np.eye(len(B)), np.ones(len(B))


@break_pointwise_bound.mistake(credit=0.1, recognise=shows.one_sign)
def alpha_of_one_sign(B: Array) -> Pair:
    """The entries of α do not differ in sign.

    Then no αᵢαⱼ is negative, and A ≥ B does give αᵀAα ≥ αᵀBα ≥ 0. The counterexample needs
    opposite signs.
    """
    A, alpha = solutions.break_pointwise_bound(B)
    return A, np.abs(alpha)


@break_pointwise_bound.mistake(credit=0.5, recognise=shows.zero_form)
def form_only_zero(B: Array) -> Pair:
    """It brings αᵀAα down to zero, but not below.

    A PSD matrix can give zero too. Raise the entries a little further.
    """
    return _bumped(B, (B[0, 0] + B[1, 1]) / 2 - B[0, 1])


@break_pointwise_bound.mistake(credit=0.5, recognise=shows.one_amount)
def fixed_increase(B: Array) -> Pair:
    """It adds the same amount whatever `B` is, which is too little for a large `B`.

    The increase has to outweigh αᵀBα, so compute it from `B`.
    """
    return _bumped(B, 100)


@break_pointwise_bound.mistake(credit=0.5, recognise=shows.sometimes_too_little)
def increase_too_small(B: Array) -> Pair:
    """The idea works, but for some `B` the increase is too small to make αᵀAα negative.

    αᵀAα = αᵀBα + αᵀ(A − B)α. Choose the increase from αᵀBα for your own α, with something to spare,
    since αᵀBα can be zero.
    """
    return _bumped(B, 2 * np.sqrt(B[0, 0] * B[1, 1]) + 1 - B[0, 1])


@break_pointwise_bound.mistake(credit=0.1, recognise=shows.form_not_lowered)
def change_does_not_lower_the_form(B: Array) -> Pair:
    """What it adds to `B` does not lower αᵀAα at all.

    Adding to the diagonal, or one constant to every entry, adds a PSD matrix. Raise only entries
    (i, j) with αᵢαⱼ < 0.
    """
    return B + 10, _bumped(B, 0)[1]


@break_pointwise_bound.mistake(credit=0.3, recognise=shows.reversed_pair)
def pair_reversed(B: Array) -> Pair:
    """It returns the vector first and the matrix second.

    The order is `(A, alpha)`.
    """
    return solutions.break_pointwise_bound(B)[::-1]


@break_pointwise_bound.mistake(credit=0.4, recognise=shows.two_points)
def two_points_only(B: Array) -> Pair:
    """It is right for n = 2, but α has two entries whatever n is.

    `A` has the shape of `B`, and α has n entries. Those that you do not need can be zero.
    """
    A, alpha = solutions.break_pointwise_bound(B)
    return A, alpha[:2]


@break_pointwise_bound.mistake(credit=0.1, recognise=shows.matrix_alone)
def no_vector(B: Array) -> Array:
    """It returns a matrix but no α.

    The vector is the evidence that `A` is not PSD. Return the pair `(A, alpha)`.
    """
    return solutions.break_pointwise_bound(B)[0]
