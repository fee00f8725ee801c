"""`feature`: f(x) f(y) is pd for any real f, and so is an inner product of features."""

import sympy as sp

from ..maths.algebra import powers, ratio
from ..maths.identities import vanishes
from ..maths.moving import move, points_in
from ..maths.printing import show
from ..maths.signs import defined, provably
from ..maths.symbols import BINDERS, Expr, Limit, Scope, build, enter, has_fixed_ends
from ..maths.variables import DOT, Variable, Varying
from ..reasons import Reason
from .premises import Premises


def feature(target: Expr, scope: Scope, premises: Premises) -> None:
    if not _is_inner_product(target, scope, premises):
        raise premises.objection(Reason.not_a_feature, part=show(target))


def _is_inner_product(expr: Expr, scope: Scope, premises: Premises) -> bool:
    """A sum or an integral of products f(x) f(y), with non-negative weights."""
    weight, core = expr.as_independent(Varying, as_Add=False)
    if not expr.has(Varying):
        return premises.is_weight(expr, scope)
    if core.func in BINDERS:
        adds = core.func is not Limit and has_fixed_ends(core)
        adds = adds and _is_inner_product(*enter(core, scope), premises)
        return adds and premises.is_weight(weight, scope)
    if core.is_Add and all(_is_inner_product(weight * a, scope, premises) for a in core.args):
        return True
    return _is_a_product(expr, scope, premises) or _has_rank_one(expr, scope, premises)


def _is_a_product(expr: Expr, scope: Scope, premises: Premises) -> bool:
    """c f(x) f(y), perhaps times dot(u(x), u(y)). f is read off as the factors free of y."""
    x, y = premises.given.points
    f = inner = sp.S.One
    for base, exponent in powers(expr).items():
        if isinstance(base, Variable) and base.head == DOT and exponent == 1 and inner == 1:
            u, v = sorted(base.operands, key=lambda operand: y in points_in(operand))
            if points_in(u) == {x} and move(u, {x: y}) == v:
                inner = base
                continue
        for part in sp.Add.make_args(exponent):
            if points_in(sp.Tuple(base, part)) == {x}:
                f *= build(sp.Pow, base, part)
    if (f * inner == 1) or not defined(f, scope):
        return False
    return premises.is_weight(ratio(expr, f * move(f, {x: y}) * inner), scope)


def _has_rank_one(expr: Expr, scope: Scope, premises: Premises) -> bool:
    """A non-negative A with A(x, y)^2 = A(x, x) A(y, y) has the feature sqrt(A(x, x))."""
    x, y = premises.given.points
    if not (expr.has(sp.Abs) or any(not power.exp.is_integer for power in expr.atoms(sp.Pow))):
        return False
    gap = expr**2 - move(expr, {y: x}) * move(expr, {x: y})
    return provably(expr, "nonnegative", scope) and vanishes(gap, scope)
