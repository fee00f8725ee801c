"""Turn a statement into SymPy expressions, checking first that each part of it is defined.

The checks cannot wait: SymPy simplifies k/k and exp(log(k)) as it builds them.
"""

from typing import NamedTuple

import sympy as sp

from ..maths import numeric
from ..maths.closed_forms import converges
from ..maths.numeric import Point
from ..maths.printing import show, show_point
from ..maths.signs import Property, decide, power_defined
from ..maths.symbols import Expr, FiniteSum, K, Limit, Scope, Series, bind, build, extend
from ..sentences import Sentence
from ..text import Objection, Text, text
from .expressions import Node
from .given import Given
from .statements import Relation, Statement

_ALWAYS_DEFINED = {
    "terms": sp.Add,
    "factors": sp.Mul,
    "exp": sp.exp,
    "cosh": sp.cosh,
    "sinh": sp.sinh,
}
_LATE_INDEX = 30


class Claim(NamedTuple):
    """`scope` holds the index of the `for`, if there is one."""

    relation: Relation
    sides: tuple[Expr, ...]
    scope: Scope
    given: Given


def interpret(statement: Statement) -> tuple[Claim, Text | None]:
    """The claim, and a doubt if part of it was neither confirmed nor refuted to be defined."""
    scope = () if statement.start is None else extend((), statement.start)
    builder = _Builder()
    sides = tuple(builder.expression(side, scope) for side in statement.sides)
    return Claim(statement.relation, sides, scope, statement.given), next(
        iter(builder.doubts), None
    )


def at(point: Point) -> Text:
    """Where something goes wrong, to end a sentence with."""
    return text(Sentence.at, point=show_point(point)) if point else text(Sentence.everywhere)


class _Builder:
    def __init__(self) -> None:
        self.doubts: list[Text] = []

    def expression(self, node: Node, scope: Scope) -> Expr:
        match node.op:
            case "k":
                return K
            case "e":
                return sp.E
            case "number":
                return sp.Rational(node.value.numerator, node.value.denominator)
            case "variable":
                return scope[int(node.value)].symbol
            case "sum" | "series":
                return self._sum(node, scope)
            case "limit":
                return self._limit(node.args[0], scope)
        return self._operation(node.op, [self.expression(arg, scope) for arg in node.args], scope)

    def _operation(self, op: str, args: list[Expr], scope: Scope) -> Expr:
        first = args[0]
        match op:
            case "minus":
                return -first
            case "over":
                self._require(first, "nonzero", scope, Sentence.division_by_zero)
                return 1 / first
            case "power":
                self._require_power(first, args[1], scope)
                return build(sp.Pow, *args)
            case "sqrt":
                self._require(first, "nonnegative", scope, Sentence.root_of_negative)
                return sp.sqrt(first)
            case "log":
                self._require(first, "positive", scope, Sentence.log_of_nonpositive)
                return sp.log(first)
            case "factorial" | "binomial":
                for arg in args:
                    self._require(arg, "integer", scope, Sentence.not_an_integer)
                self._require(first, "nonnegative", scope, Sentence.factorial_of_negative)
                return build(sp.factorial if op == "factorial" else sp.binomial, *args)
        return build(_ALWAYS_DEFINED[op], *args)

    def _require(self, expr: Expr, wanted: Property, scope: Scope, otherwise: str) -> None:
        proved, witness = decide(expr, wanted, scope)
        if witness is not None:
            raise Objection(otherwise, part=show(expr), where=at(witness))
        if not proved:
            self.doubts.append(text(Sentence.maybe_undefined, part=show(expr)))

    def _require_power(self, base: Expr, exponent: Expr, scope: Scope) -> None:
        if power_defined(base, exponent, scope):
            return
        parts = {"base": show(base), "exponent": show(exponent)}
        suspects = list(numeric.points(scope, base, exponent))
        for wanted in ("nonzero", "nonnegative"):
            if root := decide(base, wanted, scope).witness:
                suspects += [{**point, **root} for point in suspects[:1] if K in root]
        for point in suspects:
            b, x = numeric.value(base, point), numeric.value(exponent, point)
            if b is None or x is None:
                continue
            if b == 0 and x < 0:
                raise Objection(Sentence.zero_to_negative, **parts, where=at(point))
            if b < 0 and not numeric.is_whole(x):
                raise Objection(Sentence.negative_to_fraction, **parts, where=at(point))
        self.doubts.append(text(Sentence.maybe_undefined, part=show(build(sp.Pow, base, exponent))))

    def _sum(self, node: Node, scope: Scope) -> Expr:
        bounds = [self.expression(bound, scope) for bound in node.args[1:]]
        for bound in bounds:
            self._require(bound, "integer", scope, Sentence.not_an_integer)
        if node.op == "sum":
            self._require(bounds[1] - bounds[0] + 1, "nonnegative", scope, Sentence.reversed_sum)
        inner = extend(scope, *bounds)
        term = self.expression(node.args[0], inner)
        total = bind(FiniteSum if node.op == "sum" else Series, inner[-1].symbol, term, *bounds)
        total = build(total.func, *total.args)
        return total if node.op == "sum" else self._convergent(total, scope)

    def _limit(self, body: Node, scope: Scope) -> Expr:
        """The first few terms of a sequence need not be defined."""
        inner = extend(scope, 1)
        try:
            term = self.expression(body, inner)
        except Objection:
            inner = extend(scope, _LATE_INDEX)
            term = self.expression(body, inner)
        return self._convergent(bind(Limit, inner[-1].symbol, term), scope)

    def _convergent(self, binder: Expr, scope: Scope) -> Expr:
        if not converges(binder, scope):
            for point in (*numeric.points(scope, binder), *numeric.further_points(scope, binder)):
                if numeric.diverges(binder, point):
                    raise Objection(Sentence.diverges, part=show(binder), where=at(point))
            self.doubts.append(text(Sentence.maybe_divergent, part=show(binder)))
        return binder
