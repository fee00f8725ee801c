"""Confirm that an expression without sums or limits is 0 over its whole range."""

from collections.abc import Iterator

import sympy as sp

from .algebra import in_exponentials, is_zero, pay_to_expand, powers
from .signs import KINKS, pieces, provably
from .symbols import BINDERS, Expr, Scope, build, substitute


def vanishes(expr: Expr, scope: Scope) -> bool:
    if is_zero(expr):
        return True
    if expr.has(*BINDERS):
        return is_zero(in_exponentials(expr))
    if expr.has(*KINKS):
        return all(_vanishes_smoothly(piece, scope) for piece in pieces(expr, scope))
    return _vanishes_smoothly(expr, scope)


def _vanishes_smoothly(expr: Expr, scope: Scope) -> bool:
    return any(map(is_zero, _forms(expr, scope)))


def _forms(expr: Expr, scope: Scope) -> Iterator[Expr]:
    """Equal forms, in which fewer and fewer kinds of function are left."""
    yield expr
    if not pay_to_expand(expr):
        return
    if expr.has(sp.gamma):
        yield (expr := sp.expand_func(expr))
    yield (expr := _split(in_exponentials(expr), scope))
    if expr.has(sp.sin, sp.cos):
        yield expr.rewrite([sp.sin, sp.cos], sp.exp)


def _split(expr: Expr, scope: Scope) -> Expr:
    """Take logarithms and roots factor by factor, and write exp(u log b) as b^u."""
    if expr.is_Atom:
        return expr
    expr = substitute(expr, {arg: _split(arg, scope) for arg in expr.args})
    if expr.func is sp.atanh:
        (z,) = expr.args
        return _split(sp.log(1 + z) - sp.log(1 - z), scope) / 2
    if expr.func is sp.log and (factors := _positive_factors(expr.args[0], scope)):
        return sp.Add(*(x * sp.log(base) for base, x in factors))
    is_root = expr.is_Pow and not expr.exp.is_integer
    if is_root and (factors := _positive_factors(expr.base, scope)):
        return sp.Mul(*(build(sp.Pow, base, x * expr.exp) for base, x in factors))
    if expr.func is sp.exp and expr.has(sp.log) and pay_to_expand(expr.args[0]):
        return sp.Mul(*map(_as_power, sp.Add.make_args(sp.expand_mul(expr.args[0]))))
    return expr


def _as_power(exponent: Expr) -> Expr:
    logs = [factor for factor in sp.Mul.make_args(exponent) if factor.func is sp.log]
    if len(logs) != 1:
        return sp.exp(exponent)
    return build(sp.Pow, logs[0].args[0], exponent / logs[0])


def _positive_factors(positive: Expr, scope: Scope) -> list[tuple[Expr, Expr]] | None:
    """A number >= 0 is the product of the sizes of its factors. These must have a known sign."""
    factors = []
    for base, x in powers(positive).items():
        size = next((b for b in (base, -base) if provably(b, "positive", scope)), None)
        if size is None:
            return None
        factors.append((size, x))
    return factors
