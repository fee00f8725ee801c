"""Evaluate expressions at sample points. Numbers only ever refute; they confirm nothing."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, TypeAlias

import mpmath
import sympy as sp

from ..limits import MAX_ARGUMENT
from .symbols import Expr, FiniteSum, K, Limit, Scope, Series, TooLarge, substitute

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

_NEAR = tuple(map(sp.Rational, ("0", "1", "-1", "2", "-2", "1/2", "-7/3", "10", "-10")))
_DISTANT = (50, 1000)
_OFFSETS = (0, 1, 2, 3, 6, 25)
_FUNCTIONS = {
    sp.exp: _MP.exp,
    sp.cosh: _MP.cosh,
    sp.sinh: _MP.sinh,
    sp.cos: _MP.cos,  # the value of an alternating series
    sp.sin: _MP.sin,
    sp.log: _MP.log,
    sp.factorial: _MP.factorial,
    sp.binomial: _MP.binomial,
    sp.Abs: abs,
    sp.Pow: _MP.power,
}


class Divergent(ArithmeticError):
    """A series or limit plainly has no finite value."""


def points(scope: Scope, *exprs: Expr, ks: tuple[Expr, ...] = _NEAR) -> Iterator[Point]:
    """Values for k and the indices in range, simplest first, as far as `exprs` depend on them."""
    values_of_k = [{K: k} for k in ks] if sp.Tuple(*exprs).has(K) else [{}]
    for indices, k in product(index_points(scope, *exprs), values_of_k):
        yield {**k, **indices}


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
    if not sp.Tuple(*exprs).has(symbol):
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
    if expr.is_Rational:
        return _MP.mpf(expr.p) / expr.q
    if expr in at:
        return at[expr]
    if expr is sp.E:
        return +_MP.e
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
    return result


def _total(numbers: list[Number]) -> Number:
    total = _MP.fsum(numbers)
    return total if abs(total) > _ROUNDING * max(map(abs, numbers), default=0) else _MP.zero


def _term(binder: Expr, at: Mapping[Expr, Number], index: int) -> Number:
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


def _terms_persist(series: Expr, at: Mapping[Expr, Number]) -> bool:
    """Whether the terms do not shrink, or keep one sign and shrink no faster than 1/m."""
    near, beside, far = (_term(series, at, index) for index in _FAR)
    slowest = _FAR[0] / _FAR[2] if near * beside > 0 else 1
    return bool(abs(far) > 0.9 * slowest * abs(near))
