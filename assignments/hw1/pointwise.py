"""`break_pointwise_bound`."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, diagonal_with_zeros, psd, small_invertible
from autograder.authoring import Case, Observation, Wrong, question, satisfies
from solutions import hw1 as solutions

Pair = tuple[Array, Array]


def _symmetric(A: Array, B: Array) -> bool:
    return bool(np.all(np.abs(A - A.T) <= 1e-9 * (np.abs(A) + np.abs(B).max())))


def _above(A: Array, B: Array) -> bool:
    return bool(np.all(B - 1e-9 * np.abs(B).max() <= A))


def _negative_form(A: Array, alpha: Array) -> bool:
    """αᵀAα < 0 by more than its own rounding, however large or small α is."""
    if not (alpha.any() and A.any()):
        return False
    A, alpha = A / np.abs(A).max(), alpha / np.abs(alpha).max()
    return bool(alpha @ A @ alpha < -1e-14 * (np.abs(alpha) @ np.abs(A) @ np.abs(alpha)))


def _is_counterexample(answer: Pair, B: Array) -> None:
    A, alpha = answer
    if not _symmetric(A, B):
        raise Wrong("`A` is not symmetric.")
    if not _above(A, B):
        raise Wrong("Some entry of `A` is smaller than that of `B`.")
    if not _negative_form(A, alpha):
        raise Wrong("αᵀAα is not negative.")


@question(solutions.break_pointwise_bound, points=5, judge=satisfies(_is_counterexample))
def break_pointwise_bound(rng: Generator) -> Iterator[Case]:
    """An entrywise bound does not carry positivity.

    Raising Aᵢⱼ lowers αᵀAα when αᵢ and αⱼ have opposite signs. Work out how far it must rise for
    this `B`.
    """

    def outer(*entries: float) -> Array:
        return np.round(np.outer(entries, entries), 4)

    # Most constructions use the first two points or the last two, so the hard entries go there.
    def with_corners(corner: Array) -> Iterator[Array]:
        yield corner
        yield np.kron(np.eye(2), corner)

    size = float(abs(decimals(rng, 1)[0]))
    for n in 2, 3, 4, 5:
        yield Case("small invertible matrices", B=small_invertible(rng, n))
    yield Case("small invertible matrices", B=np.array([[3 + size, -3], [-3, 3 + size]]))
    for n in 17, 60:
        yield Case("many points", B=psd(rng, n, 20, 5))
    for B in np.zeros((2, 2)), np.zeros((5, 5)), np.eye(3), diagonal_with_zeros(rng, 4):
        yield Case("diagonal and zero matrices", B=B)
    for entries in [0, size], [size, 0], [0, 0, size], [size, 0, 0]:
        yield Case("diagonal and zero matrices", B=np.diag(entries).astype(float))
    for B in 1e3 * np.eye(2), 1e3 * np.eye(7), psd(rng, 6, 1e3, 300):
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


def _failures_all(
    holds: Callable[[Array, Array, Array], object],
) -> Callable[[Sequence[Observation]], bool]:
    """Recognises answers whose every failure is a pair for which `holds(A, alpha, B)`."""
    return lambda calls: all(
        call.answer is not None and holds(call.answer[0], call.answer[1], call.arguments["B"])
        for call in calls
        if not call.passed
    )


def _one_answer_for_all(calls: Sequence[Observation]) -> bool:
    first = calls[0].returned
    return isinstance(first, tuple | list) and len({repr(call.returned) for call in calls}) == 1


@break_pointwise_bound.mistake(recognise=_one_answer_for_all)
def fixed_example(B: Array) -> Pair:
    """It returns the same example whatever `B` is.

    `A` must have the shape of `B` and lie above it. Start from a copy of `B`.
    """
    return np.array([[1.0, 2.0], [2.0, 1.0]]), np.array([1.0, -1.0])


@break_pointwise_bound.mistake(
    credit=0.4, recognise=_failures_all(lambda A, _, B: not _symmetric(A, B))
)
def not_symmetric(B: Array) -> Pair:
    """`A` is not symmetric.

    Whatever you add to entry (i, j), add to entry (j, i) too.
    """
    A, alpha = solutions.break_pointwise_bound(B)
    A[1, 0] = B[1, 0]
    return A, alpha


@break_pointwise_bound.mistake(
    credit=0.2, recognise=_failures_all(lambda A, _, B: not _above(A, B))
)
def lowers_an_entry(B: Array) -> Pair:
    """Some entry of `A` ends up below that of `B`.

    You may only add non-negative amounts. Entries of `B` can be negative or large, so multiplying
    or overwriting one can lower it.
    """
    return B - (np.trace(B) + 1) * np.eye(len(B)), np.ones(len(B))


@break_pointwise_bound.mistake(
    credit=0.1,
    recognise=_failures_all(
        lambda A, alpha, B: (
            np.ptp(np.sign(alpha)) < 2 and _above(A, B) and np.any(A != B) and len(B) > 0
        )
    ),
)
def alpha_of_one_sign(B: Array) -> Pair:
    """The entries of α do not differ in sign.

    Then no αᵢαⱼ is negative, and A ≥ B does give αᵀAα ≥ αᵀBα ≥ 0. The counterexample needs
    opposite signs.
    """
    A, alpha = solutions.break_pointwise_bound(B)
    return A, np.abs(alpha)


def _only_too_small(A: Array, alpha: Array, B: Array) -> bool:
    """More of the same change would have made a counterexample."""
    return _symmetric(A, B) and _above(A, B) and _negative_form(A - B, alpha)


def _adds_one_amount(calls: Sequence[Observation]) -> bool:
    if any(call.answer is None for call in calls) or not _failures_all(_only_too_small)(calls):
        return False
    amounts = [np.max(call.answer[0] - call.arguments["B"]) for call in calls]
    return bool(np.allclose(amounts, amounts[0]))


@break_pointwise_bound.mistake(credit=0.5, recognise=_adds_one_amount)
def fixed_increase(B: Array) -> Pair:
    """It adds the same amount whatever `B` is, which is too little for a large `B`.

    The increase has to outweigh αᵀBα, so compute it from `B`.
    """
    return _bumped(B, 100)


def _sometimes_too_little(calls: Sequence[Observation]) -> bool:
    def explained(A: Array, alpha: Array, B: Array) -> bool:
        return _only_too_small(A, alpha, B) or (
            np.array_equal(A, B) and np.ptp(np.sign(alpha)) == 2
        )

    works = any(call.passed for call in calls)
    return works and _failures_all(explained)(calls) and not _adds_one_amount(calls)


@break_pointwise_bound.mistake(credit=0.5, recognise=_sometimes_too_little)
def increase_too_small(B: Array) -> Pair:
    """The idea works, but for some `B` the increase is too small to make αᵀAα negative.

    αᵀAα = αᵀBα + αᵀ(A − B)α. Choose the increase from αᵀBα for your own α, with something to spare,
    since αᵀBα can be zero.
    """
    return _bumped(B, 2 * np.sqrt(B[0, 0] * B[1, 1]) + 1 - B[0, 1])


def _raises_the_form(A: Array, alpha: Array, B: Array) -> bool:
    mixed = np.ptp(np.sign(alpha)) == 2
    return mixed and _symmetric(A, B) and _above(A, B) and not _negative_form(A - B, alpha)


def _never_lowers_the_form(calls: Sequence[Observation]) -> bool:
    return not any(call.passed for call in calls) and _failures_all(_raises_the_form)(calls)


@break_pointwise_bound.mistake(credit=0.1, recognise=_never_lowers_the_form)
def change_does_not_lower_the_form(B: Array) -> Pair:
    """What it adds to `B` does not lower αᵀAα at all.

    Adding to the diagonal, or one constant to every entry, adds a PSD matrix. Raise only entries
    (i, j) with αᵢαⱼ < 0.
    """
    return B + 10, _bumped(B, 0)[1]


def _pair_reversed(calls: Sequence[Observation]) -> bool:
    return all(
        isinstance(call.returned, tuple | list)
        and [np.shape(part) for part in call.returned] == [p.shape for p in call.expected[::-1]]
        for call in calls
    )


@break_pointwise_bound.mistake(credit=0.3, recognise=_pair_reversed)
def pair_reversed(B: Array) -> Pair:
    """It returns the vector first and the matrix second.

    The order is `(A, alpha)`.
    """
    return solutions.break_pointwise_bound(B)[::-1]
