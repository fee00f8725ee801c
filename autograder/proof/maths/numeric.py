"""Evaluate expressions at sample points. Numbers only ever refute; they confirm nothing."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from random import Random
from typing import Any, TypeAlias

import mpmath
import sympy as sp

from ..budget import spend
from ..limits import CACHE_SIZE, MAX_ARGUMENT
from .symbols import (
    Expr,
    FiniteSum,
    Indicator,
    Integral,
    Limit,
    Scope,
    Series,
    TooLarge,
    substitute,
)
from .variables import DOT, Span, diagonal_of, is_off_diagonal, variables

Number: TypeAlias = Any
Point: TypeAlias = Mapping[Expr, Expr]

# A context of our own, since the precision of the global one is shared with every thread.
_MP = mpmath.MPContext()
_MP.dps = 90
_ROUNDING = _MP.mpf(10) ** -70
_HUGE = _MP.mpf(10) ** 60
_FAR = (10**12, 10**12 + 1, 10**24)
_MOST_TERMS = 300
_BATCH = 20
_MOST_WRITTEN = 3
_MIXTURES = 14

_NEAR = tuple(map(sp.Rational, ("0", "1", "-1", "2", "-2", "1/2", "-7/3", "10", "-10")))
_DISTANT = (50, 1000)
_OFFSETS = (0, 1, 2, 3, 6, 25)
_FUNCTIONS = {
    sp.exp: _MP.exp,
    sp.cosh: _MP.cosh,
    sp.sinh: _MP.sinh,
    sp.tanh: _MP.tanh,
    sp.cos: _MP.cos,
    sp.sin: _MP.sin,
    sp.atan: _MP.atan,
    sp.asin: _MP.asin,
    sp.atanh: _MP.atanh,
    sp.gamma: _MP.gamma,
    sp.Min: min,
    sp.Max: max,
    Indicator: lambda u, at_zero: _MP.mpf(u > 0) if u else at_zero,
    sp.log: _MP.log,
    sp.factorial: _MP.factorial,
    sp.binomial: _MP.binomial,
    sp.Abs: abs,
    sp.Pow: _MP.power,
}


class Divergent(ArithmeticError):
    """A series, limit or integral plainly has no finite value."""


def points(scope: Scope, *exprs: Expr, ks: tuple[Expr, ...] = _NEAR) -> Iterator[Point]:
    """Values in range for the variables and indices in `exprs`, simplest first.

    Each point can come about: one that is shown as evidence is no artefact of the symbols.
    """
    unknowns = variables(*exprs)
    if any(not point.is_Atom for unknown in unknowns for point in unknown.operands):
        return  # f(x^2) and f(x) may be one number, which their symbols do not show.
    crossed = [unknown for unknown in unknowns if is_off_diagonal(unknown)]
    if len(unknowns) > 1 or any(unknown.head == DOT for unknown in crossed):
        unknowns = variables(
            *unknowns, *(d for u in crossed if u.head == DOT for d in diagonal_of(u))
        )
    ends = [end for unknown in unknowns for end in unknown.span[:2]]
    for indices in index_points(scope, *exprs, *ends):
        seen = []
        for choice in _choices(len(unknowns), len(ks)):
            point: dict[Expr, Expr] = {}
            for unknown, i in zip(unknowns, choice, strict=True):
                low, high = (end.xreplace({**point, **indices}) for end in unknown.span[:2])
                if values := samples(unknown.span._replace(low=low, high=high), ks):
                    point[unknown] = values[i % len(values)]
            if len(point) == len(unknowns) and point not in seen and _can_occur(point):
                seen.append(point)
                yield {**point, **indices}


@cache
def _choices(unknowns: int, values: int) -> list[tuple[int, ...]]:
    """Which sample each unknown takes: first all the same one, then a fixed mixture."""
    rng = Random(0)
    mixed = [tuple(rng.randrange(values) for _ in range(unknowns)) for _ in range(_MIXTURES)]
    return list(dict.fromkeys([*((i,) * unknowns for i in range(values)), *mixed]))


@lru_cache(CACHE_SIZE)
def samples(span: Span, wanted: tuple[Expr, ...] = _NEAR) -> tuple[Expr, ...]:
    """Numbers in a span whose ends are numbers: its closed ends, and then simple ones."""
    low, high = span[:2]
    if not (low.is_number and high.is_number):
        return ()
    ends = [end for end in (low, high) if end.is_finite]
    if len(ends) == 2:
        inside = [low + (high - low) * sp.Rational(i, 20) for i in (10, 5, 15, 19, 1)]
    else:
        inside = [end + step for end in ends for step in _NEAR]
    return tuple(
        number
        for number in dict.fromkeys((*ends, *wanted, *inside))
        if all(getattr(room, f"is_{sign}") for room, sign in span.conditions(number))
    )


def _can_occur(point: Point) -> bool:
    """Cauchy-Schwarz must hold, and x must not be y where values such as f(x) are free."""
    if len(point) == 1:
        return True
    for unknown in filter(is_off_diagonal, point):
        first, second = (entry.xreplace(point) for entry in diagonal_of(unknown))
        if (point[unknown] ** 2 - first * second).is_positive:
            return False
    places = [value for unknown, value in point.items() if not unknown.head]
    return len(set(places)) == len(places) or not any(
        operand in point for unknown in point for operand in unknown.operands
    )


def further_points(scope: Scope, *exprs: Expr) -> Iterator[Point]:
    """Large k, and k at or past the numbers that `exprs` hold.

    Rounding can mislead out here, so these are only for claims that could not be confirmed.
    """
    written = sorted({abs(x) for x in sp.Tuple(*exprs).atoms(sp.Rational)})[-_MOST_WRITTEN:]
    sizes = [*written, *(2 * x for x in written[-1:]), *map(sp.Integer, _DISTANT)]
    ks = dict.fromkeys(k for size in sizes for k in (size, -size) if k not in _NEAR)
    return points(scope, *exprs, ks=tuple(ks))


def index_points(scope: Scope, *exprs: Expr) -> Iterator[Point]:
    if not scope:
        yield {}
        return
    symbol, low, high = scope[-1]
    if not (symbol.is_integer and sp.Tuple(*exprs).has(symbol)):
        yield from index_points(scope[:-1], *exprs)
        return
    bounds = [low] if high is None else [low, high]
    # A sign that changes late, as that of 100 - m, does so at a number written in the expression.
    largest = max(map(abs, sp.Tuple(*exprs).atoms(sp.Integer)), default=sp.S.Zero)
    for outer in index_points(scope[:-1], *exprs, *bounds):
        try:
            first, *last = (substitute(bound, outer) for bound in bounds)
        except TooLarge:
            continue
        if all(bound.is_Integer for bound in (first, *last)):
            indices = [*(first + offset for offset in _OFFSETS), *last, largest, largest + 1]
            for index in dict.fromkeys(indices):
                if first <= index and (not last or index <= last[0]):
                    yield {**outer, symbol: index}


def value(expr: Expr, point: Point) -> Number | None:
    """The real value at a point, or None where it cannot be worked out."""
    try:
        return _evaluate(expr, {symbol: _evaluate(x, {}) for symbol, x in point.items()})
    except (ArithmeticError, ValueError):
        return None


def diverges(expr: Expr, point: Point) -> bool:
    try:
        _evaluate(expr, {symbol: _evaluate(x, {}) for symbol, x in point.items()})
    except (ArithmeticError, ValueError) as error:
        return isinstance(error, Divergent)
    return False


def is_whole(number: Number) -> bool:
    return bool(abs(number - _MP.nint(number)) <= _ROUNDING * (1 + abs(number)))


def exceeds(a: Number, b: Number, *, roughly: bool = False) -> bool:
    """Whether a > b beyond doubt. The value of a limit is known only `roughly`."""
    return bool(a - b > (1e-6 if roughly else 1e-40) * (1 + abs(a) + abs(b)))


def show_numbers(*numbers: Number) -> list[str]:
    """The numbers with as few digits as tell them apart."""
    for digits in (4, 8, 16, 45):
        shown = [_MP.nstr(number, digits).removesuffix(".0") for number in numbers]
        if len(set(shown)) == len(shown):
            break
    return shown


def _evaluate(expr: Expr, at: Mapping[Expr, Number]) -> Number:
    spend(1)
    if expr.is_Rational:
        return _MP.mpf(expr.p) / expr.q
    if expr in at:
        return at[expr]
    if expr is sp.E:
        return +_MP.e
    if expr is sp.pi:
        return +_MP.pi
    if expr.func is Integral:
        raise Divergent if _blows_up(expr, at) else ArithmeticError
    if expr.func is Limit:
        return _limit(expr, at)
    if expr.func in (FiniteSum, Series):
        return _sum(expr, at)
    args = [_evaluate(arg, at) for arg in expr.args]
    if expr.is_Add:
        return _total(args)
    if expr.is_Mul:
        return _MP.fprod(args)
    if expr.func not in _FUNCTIONS or abs(args[-1]) > _HUGE:
        raise ArithmeticError
    if expr.is_Pow and is_whole(args[1]):
        args[1] = _MP.nint(args[1])
    result = _FUNCTIONS[expr.func](*args)
    if not isinstance(result, _MP.mpf) or not _MP.isfinite(result):
        raise ArithmeticError
    has_roots = expr.func in (sp.sin, sp.cos, sp.log)
    return _MP.zero if has_roots and abs(result) < _ROUNDING * abs(args[0]) else result


def _total(numbers: list[Number]) -> Number:
    total = _MP.fsum(numbers)
    return total if abs(total) > _ROUNDING * max(map(abs, numbers), default=0) else _MP.zero


def _term(binder: Expr, at: Mapping[Expr, Number], index: Number) -> Number:
    return _evaluate(binder.args[1], {**at, binder.args[0]: _MP.mpf(index)})


def _limit(limit: Expr, at: Mapping[Expr, Number]) -> Number:
    n, term = limit.args
    if term.func is FiniteSum and term.args[3] == n and not sp.Tuple(*term.args[:3]).has(n):
        return _sum(Series(*term.args[:3]), at)
    near, beside, far = (_term(limit, at, index) for index in _FAR)
    if max(abs(near - far), abs(beside - far)) < 1e-8 * (1 + abs(far)):
        return far
    if abs(far) > 1.5 * abs(near) + 1 or abs(near - beside) > 0.01 * (1 + abs(near)):
        raise Divergent
    raise ArithmeticError


def _sum(total: Expr, at: Mapping[Expr, Number]) -> Number:
    """A long sum is cut off once its terms have died away."""
    bounds = [_evaluate(bound, at) for bound in total.args[2:]]
    if max(map(abs, bounds)) > _HUGE:
        raise ArithmeticError
    first, *last = (int(_MP.nint(bound)) for bound in bounds)
    if last and last[0] - first <= MAX_ARGUMENT:
        return _total([_term(total, at, index) for index in range(first, last[0] + 1)])
    if not last and _terms_persist(total, at):
        raise Divergent
    final = abs(_term(total, at, last[0] if last else _FAR[0]))
    summands: list[Number] = []
    while len(summands) < _MOST_TERMS:
        start = first + len(summands)
        batch = [_term(total, at, index) for index in range(start, start + _BATCH)]
        summands += batch
        if max(final, *map(abs, batch)) <= _ROUNDING * max(map(abs, summands)):
            return _total(summands)
    raise ArithmeticError


def _blows_up(integral: Expr, at: Mapping[Expr, Number]) -> bool:
    """Whether the integrand is as large as 1/t towards an end. Waves might cancel that."""
    if integral.has(sp.sin, sp.cos):
        return False
    for end, inwards in zip(integral.args[2:], (1, -1), strict=True):
        if end.is_infinite:
            near, far = (abs(_term(integral, at, -inwards * t)) * t for t in _FAR[::2])
        else:
            edge = _evaluate(end, at)
            near, far = (
                abs(_term(integral, at, edge + _MP.mpf(inwards) / t)) / t for t in _FAR[::2]
            )
        if far > 0.999 * near:
            return True
    return False


def _terms_persist(series: Expr, at: Mapping[Expr, Number]) -> bool:
    """Whether the terms do not shrink, or keep one sign and shrink no faster than 1/m."""
    near, beside, far = (_term(series, at, index) for index in _FAR)
    slowest = _FAR[0] / _FAR[2] if near * beside > 0 else 1
    return bool(abs(far) > 0.9 * slowest * abs(near))
