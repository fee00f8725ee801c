"""The cases and named mistakes of `project_onto_span`."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.linalg import matrix_rank, norm, pinv
from numpy.random import Generator
from scipy.linalg import eigh, lstsq

from assignments.draws import Array, decimals, rotation, small_invertible, spectrum
from assignments.patterns import failures, with_ridges
from autograder.authoring import Case, Observation, question, same
from solutions import hw2 as solutions

Pair = tuple[Array, Array]


def _independent(rng: Generator, n: int, d: int, top: float = 3, bottom: float = 0.5) -> Array:
    """An (n, d) matrix of full rank, with singular values from `top` to `bottom`."""
    rank = min(n, d)
    left, right = rotation(rng, n)[:, :rank], rotation(rng, d)[:rank]
    return left * spectrum(rng, top, bottom, rank) @ right


def _has_plain_rank(Phi: Array, rank: int) -> bool:
    """Whether NumPy's and SciPy's solvers all find this rank, with room to spare.

    The singular values that should be zero must stay under half of each default cutoff: 2e-16 for
    SciPy's `lstsq` on Φ, and 1e-15 for `pinv` on a Gram matrix.
    """
    for matrix, noise in (Phi, 1e-16), (Phi.T, 1e-16), (Phi @ Phi.T, 3e-16), (Phi.T @ Phi, 3e-16):
        values = np.linalg.svd(matrix, compute_uv=False)
        if values[rank - 1] < 1e-3 * values[0] or values[rank:].max() > noise * values[0]:
            return False
    # These two find the rank by other algorithms, whose rounding differs from the SVD's.
    values = np.abs(eigh(Phi @ Phi.T)[0])
    return values[:-rank].max() < 3e-16 * values[-1] and all(
        lstsq(A, A[:, 0], 1e-16, lapack_driver="gelsy")[2] == rank for A in (Phi, Phi.T)
    )


def _dependent(rng: Generator, weights: Array, d: int) -> Array:
    """Φ = WB (n, d) of rank r < d, for integer `weights` W (n, r) and a B of exact quarters."""
    rank = weights.shape[1]
    while True:
        Phi = weights @ np.round(4 * decimals(rng, rank, d)) / 4
        if Phi.any() and _has_plain_rank(Phi, rank):
            return Phi


@question(solutions.project_onto_span, judge=same(scale=lambda theta, **_: norm(theta)))
def project_onto_span(rng: Generator) -> Iterator[Case]:
    """The orthogonal decomposition.

    θ_D is the vector Φᵀα nearest to θ. That is a least-squares problem, whatever the rank of Φ.
    """

    def case(name: str, Phi: Array) -> Case:
        return Case(name, Phi=Phi, theta=decimals(rng, Phi.shape[1]))

    yield case("independent rows", small_invertible(rng, 3)[:2])
    yield case("independent rows", _independent(rng, 4, 9))
    yield case("independent rows", _independent(rng, 12, 30))
    for d in 3, 1:
        yield case("a single row", decimals(rng, 1, d))

    # Each dependent class has an exact zero pivot, so `solve` cannot pass it by luck.
    name = "dependent rows"
    yield case(name, np.outer([1, 2], [1, rng.choice([-2.0, 2.0]), 0]))
    yield case(name, _dependent(rng, np.array([[1, 0], [2, 0], [0, 1]]), 4))
    yield case(name, _dependent(rng, np.array([[1, 0], [0, 1], [1, -1]]), 3))
    yield case(name, _dependent(rng, np.array([[1, 0], [1, 0], [0, 1], [1, 1], [-1, 2]]), 3))
    name = "zero rows"
    yield case(name, np.vstack([np.zeros(3), [0, *decimals(rng, 2)]]))
    yield case(name, np.zeros((2, 3)))

    # One call here spans only a subspace, so that always returning θ_D = θ passes no class.
    name = "rows that span everything"
    Phi = small_invertible(rng, 2)
    yield case(name, Phi).beside(Phi=Phi[:1])
    yield case(name, np.vstack([np.eye(2), [1, 1]]) * 2.0 ** rng.integers(3))
    yield case(name, np.kron(np.ones((3, 1)), np.diag(decimals(rng, 2))))
    name, Phi = "θ inside the span or orthogonal to it", _independent(rng, 2, 4)
    inside, outside = solutions.project_onto_span(Phi, decimals(rng, 4))
    yield Case(name, Phi=Phi, theta=inside).beside(theta=outside).beside(theta=np.zeros(4))

    yield case("very short and very long rows", _independent(rng, 5, 8, 0.06, 0.032))
    yield case("very short and very long rows", _independent(rng, 4, 7, 30, 0.1))


def _split(theta: Array, theta_D: Array) -> Pair:
    return theta_D, theta - theta_D


@project_onto_span.mistake(credit=0.5)
def pair_reversed(Phi: Array, theta: Array) -> Pair:
    """It returns the orthogonal part first.

    The order is `(theta_D, theta_perp)`.
    """
    return solutions.project_onto_span(Phi, theta)[::-1]


@project_onto_span.mistake(credit=0.5)
def remainder_negated(Phi: Array, theta: Array) -> Pair:
    """The orthogonal part has the wrong sign.

    The two parts must add up to θ.
    """
    theta_D, theta_perp = solutions.project_onto_span(Phi, theta)
    return theta_D, -theta_perp


@project_onto_span.mistake(credit=0.2)
def rows_taken_as_orthonormal(Phi: Array, theta: Array) -> Pair:
    """It takes ΦᵀΦθ for the projection.

    That holds only for orthonormal rows. In general the coefficients solve ΦΦᵀα = Φθ.
    """
    return _split(theta, Phi.T @ Phi @ theta)


@project_onto_span.mistake(credit=0.3, where=lambda Phi, theta: bool(Phi.any(axis=1).all()))
def rows_taken_as_orthogonal(Phi: Array, theta: Array) -> Pair:
    """It adds up the projections onto each row.

    Rows that are not orthogonal overlap, and the overlap is counted twice. Solve for all the
    coefficients together.
    """
    return _split(theta, Phi.T @ (Phi @ theta / np.sum(Phi**2, axis=1)))


def _independent_rows(Phi: Array, **_: Array) -> bool:
    return bool(matrix_rank(Phi) == len(Phi))


@project_onto_span.mistake(credit=0.3, where=_independent_rows)
def returns_coefficients(Phi: Array, theta: Array) -> Pair:
    """It returns the coefficients α in place of θ_D.

    θ_D = Φᵀα has as many entries as θ.
    """
    return pinv(Phi.T) @ theta, solutions.project_onto_span(Phi, theta)[1]


def _well_conditioned(Phi: Array, **_: Array) -> bool:
    """Whether Φ has independent rows and a small norm.

    On other Φ the ridge magnifies rounding, so the outputs depend on how the answer is written.
    """
    return _independent_rows(Phi) and bool(norm(Phi, 2) < 5)


def _regularised(ridge: float, Phi: Array, theta: Array) -> Pair:
    return _split(
        theta, Phi.T @ np.linalg.solve(Phi @ Phi.T + ridge * np.eye(len(Phi)), Phi @ theta)
    )


@project_onto_span.mistake(credit=0.6, also=with_ridges(_regularised), where=_well_conditioned)
def ridge_added(Phi: Array, theta: Array) -> Pair:
    """It adds a small constant to the diagonal of the matrix that it inverts.

    That shrinks θ_D, most of all where the rows are short. `lstsq` and `pinv` need no constant.
    """
    return _regularised(1e-6, Phi, theta)


def _projects_onto_columns(calls: Sequence[Observation]) -> bool:
    """Whether it raises for some Φ, and projects onto the columns of each square one.

    For any other shape, the columns either do not fit θ or span everything.
    """
    square = [call for call in calls if len({*call.arguments["Phi"].shape}) == 1]
    return any(call.raised for call in calls) and all(
        np.allclose(call.answer, span_of_columns(**call.arguments), atol=1e-6) for call in square
    )


@project_onto_span.mistake(credit=0.3, recognise=_projects_onto_columns)
def span_of_columns(Phi: Array, theta: Array) -> Pair:
    """It projects onto the span of the columns of Φ.

    The feature vectors are the rows, so the matrix whose columns span D is Φᵀ.
    """
    return solutions.project_onto_span(Phi.T, theta)


def _breaks_on_dependent_rows(calls: Sequence[Observation]) -> bool:
    failed = failures(calls)
    broke = any("LinAlgError" in call.raised for call in failed)
    return broke and not any(_independent_rows(**call.arguments) for call in failed)


@project_onto_span.mistake(credit=0.5, recognise=_breaks_on_dependent_rows)
def needs_independent_rows(Phi: Array, theta: Array) -> Pair:
    """It is right for independent rows, but inverts a matrix that is singular for dependent ones.

    The coefficients α are then not unique, but Φᵀα is. `lstsq` and `pinv` find one such α.
    """
    return _split(theta, Phi.T @ np.linalg.solve(Phi @ Phi.T, Phi @ theta))


def _projects_onto_more(calls: Sequence[Observation]) -> bool:
    def explained(call: Observation) -> bool:
        Phi, theta = call.arguments["Phi"], call.arguments["theta"]
        inside, outside = call.answer
        orthogonal = np.allclose(np.vstack([Phi, inside]) @ outside, 0)
        deficient = matrix_rank(Phi) < min(Phi.shape)
        return bool(deficient and orthogonal and np.allclose(inside + outside, theta))

    return all(call.answer and explained(call) for call in failures(calls))


@project_onto_span.mistake(credit=0.5, recognise=_projects_onto_more)
def span_too_large(Phi: Array, theta: Array) -> Pair:
    """Where the rows are dependent, it projects onto a space larger than their span.

    QR and the SVD return orthonormal vectors even beyond the rank. Keep only the singular vectors
    whose singular value is more than rounding, or use `lstsq`.
    """
    Q = np.linalg.qr(Phi.T)[0]
    return _split(theta, Q @ Q.T @ theta)
