"""Symbols that know their range: parameters, the points x and y, and values such as f(x).

A value of a declared kernel or function, or a dot product, is a symbol too. So the algebra needs
to know nothing of them, and what it proves holds for every value in range.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias

import sympy as sp

Expr: TypeAlias = Any

_SIGNS = ("positive", "nonnegative", "negative", "nonpositive")


class Span(NamedTuple):
    """An interval, or the integers in it. Its ends may hold other variables."""

    low: Expr = -sp.oo
    high: Expr = sp.oo
    low_open: bool = True
    high_open: bool = True
    integer: bool = False

    def conditions(self, value: Expr) -> Iterator[tuple[Expr, Any]]:
        """What must be positive, non-negative or an integer for `value` to lie in the span."""
        if self.low is not -sp.oo:
            yield value - self.low, "positive" if self.low_open else "nonnegative"
        if self.high is not sp.oo:
            yield self.high - value, "positive" if self.high_open else "nonnegative"
        if self.integer:
            yield value, "integer"

    def assumptions(self) -> dict[str, bool]:
        low, high = self.low, self.high
        signs = (
            low.is_positive or (self.low_open and low.is_nonnegative),
            low.is_nonnegative,
            high.is_negative or (self.high_open and high.is_nonpositive),
            high.is_nonpositive,
        )
        known = (sign for sign, holds in zip(_SIGNS, signs, strict=True) if holds)
        return {"integer" if self.integer else "real": True, next(known, "real"): True}


NONNEGATIVE = Span(sp.S.Zero, low_open=False)


class Head(NamedTuple):
    """Something that is applied to points. `span` holds its values, `diagonal` those of k(x, x)."""

    name: str
    kind: Literal["kernel", "function", "map", "dot", "norm", "axis"]
    span: Span = Span()
    diagonal: Span = NONNEGATIVE


DOT, NORM, AXIS = Head("dot", "dot"), Head("norm", "norm"), Head("axis", "axis")


class Variable(sp.Symbol):  # type: ignore[misc]
    """A number in `span`, or a vector whose norm is in it. It may be `head(*operands)`."""

    __slots__ = ("_identity", "head", "is_vector", "operands", "span")

    def _hashable_content(self) -> tuple[object, ...]:
        return (*super()._hashable_content(), self._identity)


class Varying(Variable):
    """A variable that depends on x or y. An expression without one is a constant."""

    __slots__ = ()


def variable(
    name: str,
    span: Span,
    *,
    varies: bool = False,
    vector: bool = False,
    head: Head | None = None,
    operands: tuple[Expr, ...] = (),
) -> Expr:
    kind = Varying if varies or any(operand.has(Varying) for operand in operands) else Variable
    symbol = sp.Symbol.__xnew__(kind, name, **(Span() if vector else span).assumptions())
    symbol.span, symbol.is_vector, symbol.head, symbol.operands = span, vector, head, operands
    # Namesakes from different questions must not be equal, or they would share cached answers.
    symbol._identity = _identity((span, vector, head, operands))
    return symbol


def _identity(part: Any) -> str:
    if isinstance(part, Variable):
        return f"{part.name}{part._identity}"
    if isinstance(part, tuple):
        return f"({','.join(map(_identity, part))})"
    if isinstance(part, sp.Basic) and part.args:
        return f"{part.func.__name__}{_identity(part.args)}"
    return str(part)


def variables(*exprs: Expr) -> list[Expr]:
    """The variables in `exprs` and in their spans, each after those that its span holds."""
    found: dict[Expr, None] = {}
    for symbol in sorted(sp.Tuple(*exprs).atoms(Variable), key=lambda v: (v.name, v._identity)):
        ends = [end for end in symbol.span[:2] if not end.is_Number]
        found |= dict.fromkeys([*(variables(*ends) if ends else ()), symbol])
    return list(found)


def the_variable(expr: Expr) -> Expr | None:
    """The one variable in `expr` that depends on the points, if there is just one."""
    found = expr.atoms(Varying)
    return found.pop() if len(found) == 1 else None


def is_vector(expr: Expr) -> bool:
    return any(symbol.is_vector for symbol in expr.atoms(Variable))


def apply(head: Head, *operands: Expr) -> Expr:
    """`head(*operands)`. A vector is a linear combination of symbols that are vectors."""
    if head == NORM:
        return sp.sqrt(apply(DOT, *operands, *operands))
    if head == DOT:
        left, right = map(_components, operands)
        return sp.Add(*(a * b * _dot(u, v) for u, a in left.items() for v, b in right.items()))
    if head.kind == "kernel":
        operands = tuple(sorted(operands, key=str))
    on_diagonal = head.kind == "kernel" and operands[0] == operands[1]
    return _value(head, operands, head.diagonal if on_diagonal else head.span)


def vector(*coordinates: Expr) -> Expr:
    return sp.Add(*(value * apply(AXIS, sp.Integer(i)) for i, value in enumerate(coordinates)))


def _components(combination: Expr) -> dict[Expr, Expr]:
    return {v: combination.diff(v) for v in variables(combination) if v.is_vector}


def _dot(u: Expr, v: Expr) -> Expr:
    if u.head == v.head == AXIS:
        return sp.Integer(u == v)
    if u == v:
        return _value(NORM, (u,), u.span) ** 2
    return _value(DOT, tuple(sorted((u, v), key=str)), Span())


def _value(head: Head, operands: tuple[Expr, ...], span: Span) -> Expr:
    points = ", ".join(map(str, operands)).replace("**", "^")
    name = head.name if (head.kind, points) == ("kernel", "x, y") else f"{head.name}({points})"
    if head.kind in ("map", "axis"):
        return variable(name, NONNEGATIVE, vector=True, head=head, operands=operands)
    return variable(name, span, head=head, operands=operands)


def diagonal_of(symbol: Expr) -> tuple[Expr, Expr]:
    """For k(u, v) or dot(u, v), the same at (u, u) and (v, v): their product bounds its square."""
    u, v = symbol.operands
    return apply(symbol.head, u, u), apply(symbol.head, v, v)


def is_off_diagonal(symbol: Expr) -> bool:
    return len(set(symbol.operands)) == 2 and symbol.head.kind in ("kernel", "dot")


def make_points(span: Span, *, vectors: bool) -> tuple[Expr, ...]:
    return tuple(variable(name, span, varies=True, vector=vectors) for name in "xy")
