"""Decide whether an expression is non-negative, non-zero or an integer over a whole range."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

import sympy as sp

from ..budget import scratch
from . import numeric
from .algebra import expandable, in_exponentials
from .numeric import Number, Point
from .symbols import BINDERS, Expr, FiniteSum, K, Limit, Scope, TooLarge, enter, substitute

Property = Literal["nonnegative", "positive", "nonzero", "integer"]

_HOLDS: dict[Property, Callable[[Number], bool]] = {
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "nonzero": lambda x: x != 0,
    "integer": numeric.is_whole,
}
_CHECKED_ONE_BY_ONE = 4


class Finding(NamedTuple):
    """Proved; or refuted at `witness`; or neither."""

    proved: bool
    witness: Point | None = None


@scratch
def decide(expr: Expr, wanted: Property, scope: Scope) -> Finding:
    """Whether `expr`, which must be defined, has the property for every k and index in range."""
    if expr.is_Atom and getattr(expr, f"is_{wanted}"):
        return Finding(True)
    for point in numeric.points(scope, expr):
        number = numeric.value(expr, point)
        if number is not None and not _HOLDS[wanted](number):
            return Finding(False, point)
    with suppress(TooLarge):
        if _prove(expr, wanted, scope):
            return Finding(True)
    return Finding(False, None if wanted == "integer" else _near_roots(expr, wanted, scope))


def provably(expr: Expr, wanted: Property, scope: Scope) -> bool:
    return decide(expr, wanted, scope).proved


def defined(expr: Expr, scope: Scope) -> bool:
    """Whether a quotient or product of defined expressions has a real value everywhere."""
    if expr.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I):
        return False
    if expr.func in BINDERS:
        return defined(*enter(expr, scope))
    if not all(defined(arg, scope) for arg in expr.args):
        return False
    return not expr.is_Pow or power_defined(expr.base, expr.exp, scope)


def power_defined(base: Expr, exponent: Expr, scope: Scope) -> bool:
    if provably(exponent, "integer", scope):
        return provably(exponent, "nonnegative", scope) or provably(base, "nonzero", scope)
    # 0^x jumps at x = 0, and matching relies on every power being continuous in k.
    least: Property = "positive" if exponent.has(K) else "nonnegative"
    return provably(base, "positive", scope) or (
        provably(base, "nonnegative", scope) and provably(exponent, least, scope)
    )


def _prove(expr: Expr, wanted: Property, scope: Scope) -> bool:
    expr = _without_opaque_parts(expr, scope)
    if getattr(expr, f"is_{wanted}"):
        return True
    inherits = expr.is_Mul or (expr.is_Add and wanted != "nonzero")
    if inherits and all(_prove(arg, wanted, scope) for arg in expr.args):
        return True
    if expr.is_Pow and wanted != "integer" and _prove(expr.base, wanted, scope):
        return True
    return any(all(_evident(case, wanted) for case in cases) for cases in _case_splits(expr, scope))


def _without_opaque_parts(expr: Expr, scope: Scope) -> Expr:
    """Stand a symbol of the right sign in for what SymPy cannot see the sign of."""
    if expr.func is sp.factorial:
        return expr if expr.is_positive else sp.Dummy(integer=True, positive=True)
    if expr.func is sp.binomial:
        top, bottom = expr.args
        inside = all(_prove(x, "nonnegative", scope) for x in (bottom, top - bottom))
        return sp.Dummy(integer=True, nonnegative=True, positive=inside or None)
    if expr.func in BINDERS:
        term, inner = enter(expr, scope)
        some = expr.func is not FiniteSum or _prove(
            expr.args[3] - expr.args[2], "nonnegative", scope
        )
        if expr.func is not Limit and some and _prove(term, "positive", inner):
            return sp.Dummy(positive=True)
        return sp.Dummy(real=True, nonnegative=_prove(term, "nonnegative", inner) or None)
    parts = {arg: _without_opaque_parts(arg, scope) for arg in expr.args}
    return substitute(expr, parts)


def _case_splits(expr: Expr, scope: Scope) -> Iterator[list[Expr]]:
    """Lists of expressions in variables >= 0; each list takes every value that `expr` takes."""
    if not scope:
        yield [expr]
        return
    symbol, low, high = scope[-1]
    if not expr.has(symbol):
        yield from _case_splits(expr, scope[:-1])
        return
    t = sp.Dummy(integer=True, nonnegative=True)
    splits = [[low + t], [low + 2 * t, low + 2 * t + 1]]
    splits.append([low + i for i in range(_CHECKED_ONE_BY_ONE)] + [low + _CHECKED_ONE_BY_ONE + t])
    if high is not None:
        splits.insert(1, [high - t])
    for split in splits:
        cases = [_case_splits(substitute(expr, {symbol: x}), scope[:-1]) for x in split]
        for lists in zip(*cases, strict=False):
            yield [case for cases_of_one in lists for case in cases_of_one]


def _evident(expr: Expr, wanted: Property) -> bool:
    fact = f"is_{wanted}"
    if getattr(expr, fact) is not None or not expandable(expr):
        return bool(getattr(expr, fact))
    if wanted != "integer" and expr.is_polynomial(K) and expr.free_symbols == {K}:
        polynomial = sp.Poly(expr, K)
        if polynomial.domain.is_Numerical and polynomial.count_roots() == 0:
            return bool(getattr(polynomial.eval(0), fact))
    forms = (sp.expand, sp.factor, lambda e: sp.together(sp.expand(in_exponentials(e))))
    return any(getattr(form(expr), fact) for form in forms)


def _near_roots(expr: Expr, wanted: Property, scope: Scope) -> Point | None:
    """A witness at or beside a root in k, which the fixed samples are likely to miss."""
    if not expr.has(K) or expr.has(*BINDERS) or not expandable(expr):
        return None
    indices = next(numeric.index_points(scope, expr), None)
    if indices is None:
        return None
    roots = sp.solveset(substitute(expr, indices), K, sp.S.Reals)
    if not roots.is_FiniteSet:
        return None
    ends = sorted(root for root in roots if root.is_comparable)
    between = [(a + b) / 2 for a, b in pairwise(ends)]
    for k in (*ends, *between, *(end + shift for end in ends for shift in (1, -1))):
        number = numeric.value(expr, {K: k, **indices})
        if number is not None and not _HOLDS[wanted](number):
            return {K: k, **indices}
    return None
