"""Write expressions in the proof language, for messages."""

from collections.abc import Mapping
from itertools import chain, count

import sympy as sp

from ..text import Text
from .symbols import BINDERS, Expr, Indicator, Integral, Limit, Series, placeholder

_SPARE_NAMES = "mnjipqrs"
_DEEPEST = 32
_RENAMED = {sp.Abs: "abs", sp.Min: "min", sp.Max: "max"}


def show(expr: Expr) -> str:
    return str(_respelt(expr)).replace("**", "^")


def show_point(point: Mapping[Expr, Expr]) -> str:
    return ", ".join(f"{symbol} = {show(value)}" for symbol, value in point.items())


def _respelt(expr: Expr) -> Expr:
    """The expression with a symbol, named as it should read, for each part that SymPy misspells."""
    if expr is sp.E:
        return sp.Symbol("e")
    if expr.func is sp.factorial:
        argument = show(expr.args[0])
        return sp.Symbol(f"{argument}!" if expr.args[0].is_Atom else f"({argument})!")
    if expr.func in _RENAMED:
        return sp.Symbol(f"{_RENAMED[expr.func]}({', '.join(map(show, expr.args))})")
    if expr.func is Indicator:
        return sp.Symbol(f"indicator({show(expr.args[0])} {'>=' if expr.args[1] else '>'} 0)")
    if expr.func in BINDERS:
        variable, term, *bounds = expr.args
        name = sp.Symbol(placeholder(_DEEPEST - int(variable.name)), real=True)
        parts = [term.xreplace({variable: name}), name, *bounds]
        parts += [sp.oo] if expr.func is Series else []
        function = {Limit: "limit", Integral: "integral"}.get(expr.func, "sum")
        return sp.Symbol(f"{function}({', '.join(map(show, parts))})")
    return expr.func(*map(_respelt, expr.args)) if expr.args else expr


def with_names(reason: Text, names: tuple[str, ...]) -> Text:
    """Give indices the names that the student chose, as far as they are known."""
    wording = str(reason)
    present = [depth for depth in range(_DEEPEST) if placeholder(depth) in wording]
    chosen = {depth: names[depth] for depth in present if depth < len(names)}
    spare = (name + "'" * primes for primes in count() for name in _SPARE_NAMES)
    unused = (name for name in chain(reversed(names), spare) if name not in chosen.values())
    for depth in reversed(present):  # Innermost first.
        chosen[depth] = chosen.get(depth) or next(unused)
    table = {ord(placeholder(depth)): name for depth, name in chosen.items()}

    def renamed(content: Text) -> Text:
        values = {
            key: renamed(value) if isinstance(value, Text) else str(value).translate(table)
            for key, value in content.values.items()
        }
        return Text(content.template, values)

    return renamed(reason)
