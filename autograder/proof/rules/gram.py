"""Gram matrices at chosen points, for chosen parameters, kernels and functions."""

from collections.abc import Callable, Mapping, Sequence

import sympy as sp

from ..language.given import Given
from ..maths.moving import move
from ..maths.printing import show
from ..maths.signs import decide
from ..maths.variables import AXIS, NORM, Expr, Head, Span, apply, is_vector, variables
from ..reasons import Reason
from ..text import Objection, Undecided

Function = Callable[..., Expr]


class Example:
    """One instance of what is given. Every value that it hands out is checked to be in range."""

    def __init__(
        self, given: Given, values: Mapping[Expr, Expr], functions: Mapping[Head, Function]
    ) -> None:
        self.operands: dict[Head, dict[Expr, None]] = {head: {} for head in functions}
        self._given, self._values, self._functions = given, values, functions
        for parameter, value in values.items():
            self.require(parameter.name, value, parameter.span, vector=parameter.is_vector)

    def require_point(self, point: Expr) -> None:
        x = self._given.points[0]
        if self._given.domain:
            self.require("x", point, x.span, vector=x.is_vector)

    def require(self, name: str, value: Expr, span: Span, *, vector: bool = False) -> None:
        if value != 0 and is_vector(value) != vector:
            raise Objection(Reason.out_of_range, name=name, value=show_value(value))
        for room, wanted in span.conditions(apply(NORM, value) if vector else value):
            proved, witness = decide(room.xreplace(self._values), wanted, ())
            if not proved:
                error = Undecided if witness is None else Objection
                raise error(Reason.out_of_range, name=name, value=show_value(value))

    def entry(self, expr: Expr, a: Expr, b: Expr) -> Expr:
        x, y = self._given.points
        return move(expr, {**self._values, x: a, y: b}, self.value)

    def value(self, head: Head, *operands: Expr) -> Expr:
        if head not in self._functions:
            return apply(head, *operands)
        self.operands[head] |= dict.fromkeys(operands)
        value = move(self._functions[head](*operands), self._values)
        on_diagonal = head.kind == "kernel" and operands[0] == operands[1]
        span = head.diagonal if on_diagonal else head.span
        self.require(head.name, value, span, vector=head.kind == "map")
        return value


def coordinates(vector: Expr, dimension: int = 2) -> list[Expr]:
    found = {int(v.operands[0]): vector.diff(v) for v in variables(vector) if v.head == AXIS}
    return [found.get(i, sp.S.Zero) for i in range(max([dimension, *(i + 1 for i in found)]))]


def show_value(value: Expr, dimension: int = 2) -> str:
    return show_list(coordinates(value, dimension)) if is_vector(value) else show(value)


def show_list(values: Sequence[object]) -> str:
    return f"[{', '.join(map(str, values))}]"
