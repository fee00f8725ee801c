"""The sign of a number, in interval arithmetic, so that rounding can never decide it."""

from functools import reduce
from operator import add, mul
from typing import Any

import sympy as sp
from mpmath.ctx_iv import MPIntervalContext

from ..budget import spend
from .symbols import Expr

_IV = MPIntervalContext()
_IV.dps = 90
_LARGEST_ARGUMENT = 10**9

_FUNCTIONS: dict[Any, Any] = {
    sp.Add: lambda *terms: reduce(add, terms),
    sp.Mul: lambda *factors: reduce(mul, factors),
    sp.Abs: abs,
    sp.exp: _IV.exp,
    sp.log: _IV.log,
    sp.cos: _IV.cos,
    sp.sin: _IV.sin,
    sp.gamma: _IV.gamma,
    sp.cosh: lambda u: (_IV.exp(u) + _IV.exp(-u)) / 2,
    sp.sinh: lambda u: (_IV.exp(u) - _IV.exp(-u)) / 2,
    sp.tanh: lambda u: 1 - 2 / (_IV.exp(2 * u) + 1),
    sp.atan: lambda u: _IV.atan2(u, 1),
    sp.asin: lambda u: _IV.atan2(u, _IV.sqrt(1 - u**2)),
    sp.atanh: lambda u: _IV.log((1 + u) / (1 - u)) / 2,
    sp.Pow: lambda base, exponent: _IV.exp(exponent * _IV.log(base)),
}


def sign(number: Expr) -> int | None:
    """-1, 0 or 1; None if the interval holds 0, or there is no interval."""
    if number.is_Rational:
        return int(sp.sign(number))
    try:
        interval = _enclose(number)
    except (ArithmeticError, ValueError):
        return None
    return 1 if interval.a > 0 else -1 if interval.b < 0 else None


def _enclose(expr: Expr) -> Any:
    spend(5)
    if expr.is_Rational:
        return _IV.mpf(expr.p) / expr.q
    if expr in (sp.E, sp.pi):
        return +(_IV.e if expr is sp.E else _IV.pi)
    if expr.is_Pow and expr.exp.is_Integer:
        return _enclose(expr.base) ** int(expr.exp)
    if expr.func not in _FUNCTIONS:
        raise ArithmeticError
    args = [_enclose(arg) for arg in expr.args]
    if not (expr.is_Add or expr.is_Mul) and abs(args[-1]).b > _LARGEST_ARGUMENT:
        raise ArithmeticError
    result = _FUNCTIONS[expr.func](*args)
    if not isinstance(result, _IV.mpf):
        raise ArithmeticError
    return result
