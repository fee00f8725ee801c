"""The cases and named mistakes of `exp_features`."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations_with_replacement
from math import factorial, prod, sqrt

import numpy as np
from numpy.random import Generator

from assignments.draws import Array, decimals, with_norm
from autograder.authoring import Case, question, same_inner_products
from solutions import hw1 as solutions

from .patterns import features as shows


@question(solutions.exp_features, judge=same_inner_products(shape=lambda **_: (None,)))
def exp_features(rng: Generator) -> Iterator[Case]:
    """Features of the truncated exponential.

    Find features for ⟨x, z⟩ᵐ first. Scaling them by c scales the inner product by c², and joining
    two feature vectors adds their inner products.
    """

    def case(name: str, order: int, x: Array, *others: Array) -> Case:
        return reduce(lambda case, z: case.beside(x=z), others, Case(name, x=x, order=order))

    def pair(d: int) -> tuple[Array, Array]:
        """Two points long enough for the top degree to matter, at an obtuse angle."""
        x, z = (np.round(with_norm(decimals(rng, d), rng.uniform(1.3, 2)), 2) for _ in range(2))
        return x, (-z if x @ z > 0 else z)

    # The same points at several orders expose an answer that ignores the order.
    plane = pair(2)
    for points in plane, pair(3):
        yield case("order 2", 2, *points)
    for order, points in (0, plane), (0, pair(1)), (1, plane), (1, pair(4)):
        yield case("orders 0 and 1", order, *points)
    for order, points in (3, plane), (4, pair(3)):
        yield case("orders 3 and 4", order, *points)
    for points in plane, pair(4):
        yield case("order 5", 5, *points)
    for order in 2, 5:
        yield case("one dimension", order, *pair(1))
    x, z = pair(3)
    yield case("zero coordinates", 2, x[:2] * [0, 1], z[:2] * [1, 0])
    yield case("zero coordinates", 3, x * [1, 0, 1], z, np.zeros(3))
    yield case("equal coordinates", 3, np.full(3, x[0]), np.array([z[0], -z[0], z[0]]), z)
    yield case("short and long vectors", 4, x / 30, z / 30)
    yield case("short and long vectors", 5, x / 30, 20 * z, 2 * z)


def _tensor_powers(x: Array, order: int, weight: Callable[[int], float]) -> Array:
    powers = [np.ones(1)]
    for _ in range(order):
        powers.append(np.outer(powers[-1], x).ravel())
    return np.concatenate([weight(m) * power for m, power in enumerate(powers)])


def _root_factorial(m: int) -> float:
    return 1 / sqrt(factorial(m))


def _monomials(x: Array, order: int, weight: Callable[[int, int], float]) -> Array:
    """Each monomial xᵃ once, times `weight(m, a!)`, where m is its degree and a! = a₁! a₂! ⋯."""
    return np.array(
        [
            prod(x[i] for i in indices)
            * weight(m, prod(factorial(indices.count(i)) for i in set(indices)))
            for m in range(order + 1)
            for indices in combinations_with_replacement(range(len(x)), m)
        ]
    )


@exp_features.mistake(credit=0.5, also=[lambda x, order: _monomials(x, order, lambda _, a: 1 / a)])
def factorial_without_root(x: Array, order: int) -> Array:
    """It divides by the factorials in place of their square roots.

    The weight appears in both ψ(x) and ψ(z), so the inner product gets its square.
    """
    return _tensor_powers(x, order, lambda m: 1 / factorial(m))


@exp_features.mistake(credit=0.3)
def no_factorial(x: Array, order: int) -> Array:
    """The inner product is Σ ⟨x, z⟩ᵐ, without the 1/m!.

    Give each degree its own weight, whose square is 1/m!.
    """
    return _tensor_powers(x, order, lambda m: 1)


@exp_features.mistake(credit=0.5)
def root_of_m(x: Array, order: int) -> Array:
    """Degree m is divided by √m in place of √(m!).

    The two agree up to order 2. Dividing by √m works only if each degree is built from the one
    before, already divided.
    """
    return _tensor_powers(x, order, lambda m: 1 / sqrt(max(m, 1)))


@exp_features.mistake(credit=0.5)
def factorial_compounded(x: Array, order: int) -> Array:
    """The weights pile up: degree m is divided by √(1! 2! ⋯ m!).

    If you build each degree from the weighted one before it, divide by √m only.
    """
    return _tensor_powers(x, order, lambda m: prod(map(_root_factorial, range(m + 1))))


@exp_features.mistake(credit=0.3)
def multiplies_by_factorial(x: Array, order: int) -> Array:
    """Degree m is multiplied by √(m!) where it should be divided.

    The series is Σ ⟨x, z⟩ᵐ / m!.
    """
    return _tensor_powers(x, order, lambda m: 1 / _root_factorial(m))


@exp_features.mistake(credit=0.5, where=lambda x, order: order > 0)
def one_degree_short(x: Array, order: int) -> Array:
    """It stops one degree short.

    The sum includes m = `order`, and `range(order)` does not.
    """
    return solutions.exp_features(x, order - 1)


@exp_features.mistake(credit=0.5)
def one_degree_too_many(x: Array, order: int) -> Array:
    """It goes one degree too far.

    The last term has m = `order`.
    """
    return solutions.exp_features(x, order + 1)


@exp_features.mistake(credit=0.5, where=lambda x, order: order > 0)
def no_constant_feature(x: Array, order: int) -> Array:
    """The term m = 0 is missing.

    ⟨x, z⟩⁰ = 1 needs one constant feature.
    """
    return solutions.exp_features(x, order)[1:]


@exp_features.mistake(credit=0.5)
def constant_for_each_coordinate(x: Array, order: int) -> Array:
    """The term m = 0 comes to d in place of 1.

    `x ** 0` has d ones, and the constant feature is a single one.
    """
    return np.append(solutions.exp_features(x, order), np.ones(len(x) - 1))


@exp_features.mistake(credit=0.3)
def top_degree_only(x: Array, order: int) -> Array:
    """It has the features of the top degree alone.

    Keep every degree from 0 to `order`, one after another in the same vector.
    """
    return solutions.exp_features(x, order)[-(len(x) ** order) :]


def _entrywise(x: Array, order: int, constant: Array) -> Array:
    return np.concatenate([constant, *(x**m * _root_factorial(m) for m in range(1, order + 1))])


@exp_features.mistake(credit=0.2, recognise=shows.one_per_coordinate_and_degree)
def no_cross_terms(x: Array, order: int) -> Array:
    """It has one feature for each coordinate and degree, which leaves no room for mixed terms.

    `x ** m` gives Σ xᵢᵐzᵢᵐ, not (Σ xᵢzᵢ)ᵐ. Expanding the power also gives products such as x₁x₂.
    """
    return _entrywise(x, order, np.ones(len(x)))


@exp_features.mistake(
    credit=0.4, also=[lambda x, order: _monomials(x, order, lambda m, _: 1 / factorial(m))]
)
def no_multinomial_weights(x: Array, order: int) -> Array:
    """Each monomial appears once, without its multinomial coefficient.

    x₁x₂ occurs twice in (x₁ + x₂)². Either list every ordered product, or weight each monomial by
    the root of how often it occurs.
    """
    return _monomials(x, order, lambda m, _: _root_factorial(m))


@exp_features.mistake(credit=0.2)
def unweighted_monomials(x: Array, order: int) -> Array:
    """It lists the monomials with no weights.

    The inner product needs both the 1/m! of the series and the multinomial coefficients of
    ⟨x, z⟩ᵐ. Each feature carries the square root of its share.
    """
    return _monomials(x, order, lambda *_: 1)


@exp_features.mistake(credit=0.4)
def degree_bounded_per_coordinate(x: Array, order: int) -> Array:
    """It bounds each exponent by `order`, in place of their total.

    A product of truncated series has terms of degree above `order`. Leave those out.
    """
    series = [_entrywise(np.array([entry]), order, np.ones(1)) for entry in x]
    return reduce(lambda left, right: np.outer(left, right).ravel(), series)


@exp_features.mistake(credit=0.1)
def features_of_the_norm(x: Array, order: int) -> Array:
    """The features depend on the length of x alone.

    They give ‖x‖ᵐ‖z‖ᵐ, but ⟨x, z⟩ᵐ also depends on the angle between the two.
    """
    return _entrywise(np.linalg.norm(x, axis=0, keepdims=True), order, np.ones(1))


@exp_features.mistake(credit=0.6)
def drops_zero_features(x: Array, order: int) -> Array:
    """It leaves out the features that are zero.

    A position in ψ must mean the same monomial for every x, or the inner product pairs up
    different ones.
    """
    features = solutions.exp_features(x, order)
    return features[np.flatnonzero(features)]


@exp_features.mistake(credit=0.1, recognise=shows.one_per_degree)
def one_feature_per_degree(x: Array, order: int) -> Array:
    """It has a single feature for each degree.

    That is enough only for d = 1. Degree m needs every product of m coordinates.
    """
    return solutions.exp_features(x.sum(keepdims=True), order)


@exp_features.mistake(credit=0.5)
def gaussian_factor(x: Array, order: int) -> Array:
    """The features are multiplied by exp(−‖x‖²/2).

    That factor turns exp⟨x, z⟩ into the Gaussian kernel. The series here has none.
    """
    return float(np.exp(-x @ x / 2)) * solutions.exp_features(x, order)


@exp_features.mistake(where=lambda x, order: order > 1)
def removed_np_math(x: Array, order: int) -> Array:
    """It uses `np.math`, which NumPy 2 no longer has.

    Import `math` and call `math.factorial`.
    """
    return _tensor_powers(x, order, lambda m: np.math.factorial(m) ** -0.5)  # type: ignore[attr-defined]


@exp_features.mistake(credit=0.3, recognise=shows.list_of_blocks)
def blocks_not_joined(x: Array, order: int) -> list[Array]:
    """It returns a list with one array for each degree.

    Flatten each and join them into one vector, with `np.concatenate`.
    """
    return np.split(solutions.exp_features(x, order), np.cumsum(len(x) ** np.arange(order)))


@exp_features.mistake(credit=0.3, recognise=shows.sorted_entries)
def sorted_features(x: Array, order: int) -> Array:
    """The features come out sorted by value.

    A position in ψ must mean the same monomial for every x. `np.sort` and `np.unique` lose that.
    """
    return np.sort(solutions.exp_features(x, order))


@exp_features.mistake(credit=0.4, recognise=shows.other_series)
def wrong_coefficients(x: Array, order: int) -> Array:
    """The inner product is a series in ⟨x, z⟩, but not every coefficient is 1/m!.

    Each degree from 0 to `order` must be there once, with a weight whose square is 1/m!.
    """
    return _tensor_powers(x, order, lambda m: _root_factorial(m + 1))


@exp_features.mistake(credit=0.4, recognise=shows.right_without_mixed_terms)
def wrong_mixed_terms(x: Array, order: int) -> Array:
    """It is right in one dimension and up to order 1, but not once coordinates multiply each other.

    Expand (x₁z₁ + x₂z₂)² / 2! by hand, and compare it with your features of degree 2.
    """
    return _monomials(x, order, lambda m, a: sqrt(factorial(m)) / a)
