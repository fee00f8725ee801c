"""Put other points in place of x and y, and see which of the two an expression depends on."""

from collections.abc import Callable, Mapping

from .symbols import refuse_indices, substitute
from .variables import DOT, NORM, Expr, Varying, apply, variables

Apply = Callable[..., Expr]


def move(expr: Expr, to: Mapping[Expr, Expr], applying: Apply = apply) -> Expr:
    """`expr` with variables replaced, inside values such as f(x) too."""

    def moved(symbol: Expr) -> Expr:
        if symbol in to or not symbol.head:
            return to.get(symbol, symbol)
        operands = [move(point, to, applying) for point in symbol.operands]
        if symbol.head not in (DOT, NORM):
            refuse_indices(symbol.head, operands)
        return applying(symbol.head, *operands)

    return substitute(expr, {symbol: moved(symbol) for symbol in variables(expr)})


def points_in(expr: Expr) -> set[Expr]:
    found = set()
    for symbol in expr.atoms(Varying):
        found |= set().union(*map(points_in, symbol.operands)) if symbol.head else {symbol}
    return found
