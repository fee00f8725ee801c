"""`pullback`: if A(x, y) is pd, so is A(g(x), g(y)), for any map g into the domain."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import sympy as sp

from ..maths.algebra import ratio
from ..maths.moving import move, points_in
from ..maths.printing import show
from ..maths.signs import defined
from ..maths.symbols import Expr, Scope, TooLarge
from ..maths.variables import NORM, Varying, apply, is_vector, variables
from ..reasons import Reason
from ..text import Undecided
from .combinations import cited_kernels
from .premises import Premises

_MOST_MAPS = 24


def pullback(target: Expr, scope: Scope, premises: Premises) -> None:
    x, y = premises.given.points
    for kernel in cited_kernels(premises, target, scope):
        for g in islice(dict.fromkeys(_maps(target, kernel, x)), _MOST_MAPS):
            with suppress(TooLarge, Undecided, ValueError):  # A guess may leave the reals.
                pulled = move(kernel, {x: g, y: move(g, {x: y})})
                if (
                    not pulled.has(sp.zoo, sp.nan)
                    and (weight := ratio(target, pulled)) is not None
                    and _maps_into_domain(g, scope, premises)
                    and premises.is_weight(weight, scope)
                ):
                    return
    raise premises.objection(Reason.not_a_pullback, part=show(target))


def _maps_into_domain(g: Expr, scope: Scope, premises: Premises) -> bool:
    """The cited step holds on the domain only. An undeclared domain is any set at all."""
    x, domain = premises.given.points[0], premises.given.domain
    indices = {index.symbol for index in scope}
    if g.free_symbols - indices - set(variables(g)):  # It would fall under a sum in the kernel.
        return False
    if domain is None:
        return defined(g, scope)
    if is_vector(g) != x.is_vector or not defined(g, scope):
        return False
    conditions = x.span.conditions(apply(NORM, g) if x.is_vector else g)
    return all(premises.meets(room, sign, scope, Reason.leaves_domain) for room, sign in conditions)


def _maps(target: Expr, kernel: Expr, x: Expr) -> Iterator[Expr]:
    """Guesses at g: the parts of the target in x alone, then multiples. A bad one does no harm."""
    operands = [point for symbol in variables(target) for point in symbol.operands]
    parts = [*operands, *sp.preorder_traversal(target)]
    for part in list(parts):
        if part.is_Add or part.is_Mul:
            own = [arg for arg in part.args if points_in(arg) == {x}]
            constants = [arg for arg in part.args if not arg.has(Varying)]
            parts += [part.func(*own), part.func(*own, *constants)]
    parts += [part.base ** (part.exp / 2) for part in parts if part.is_Pow and part.exp == 2]
    parts += [part.args[0] for part in parts if part.func is sp.exp]
    plain = [part for part in dict.fromkeys(parts) if points_in(part) == {x}]
    yield from plain
    for mine in _coefficients(target):
        for theirs in _coefficients(kernel):
            if (scale := mine / theirs) != 1:
                for g in [x, *plain[:2]]:
                    yield from (sp.sqrt(sp.Abs(scale)) * g, scale * g)


def _coefficients(expr: Expr) -> list[Expr]:
    products = (part for part in sp.preorder_traversal(expr) if part.is_Mul and part.has(Varying))
    found = (part.as_independent(Varying, as_Add=False)[0] for part in products)
    return list(
        dict.fromkeys([*(c for c in found if c.free_symbols <= expr.free_symbols), sp.S.One])
    )
