"""Turn a statement into SymPy expressions, checking first that each part of it is defined.

The checks cannot wait: SymPy simplifies k/k and exp(log(k)) as it builds them.
"""

from typing import NamedTuple

import sympy as sp

from ..limits import MAX_ARGUMENT
from ..maths import numeric
from ..maths.closed_forms import converges
from ..maths.numeric import Point
from ..maths.printing import show, show_point
from ..maths.signs import Property, decide, power_defined, provably
from ..maths.symbols import (
    Expr,
    FiniteSum,
    Indicator,
    Integral,
    Limit,
    Scope,
    Series,
    bind,
    build,
    extend,
    extend_real,
    refuse_indices,
)
from ..maths.variables import (
    AXIS,
    DOT,
    NORM,
    Span,
    Varying,
    apply,
    is_vector,
    variables,
    vector,
)
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection, Text, Undecided, text
from .expressions import Node
from .given import Given
from .statements import Quantifier, Relation, Statement

_ALWAYS_DEFINED = {
    "terms": sp.Add,
    "factors": sp.Mul,
    "exp": sp.exp,
    "cosh": sp.cosh,
    "sinh": sp.sinh,
    "tanh": sp.tanh,
    "cos": sp.cos,
    "sin": sp.sin,
    "arctan": sp.atan,
    "abs": sp.Abs,
    "min": sp.Min,
    "max": sp.Max,
}
_LATE_INDEX = 30


class Claim(NamedTuple):
    """`scope` holds the variables of the `for`, if there is one."""

    relation: Relation
    sides: tuple[Expr, ...]
    scope: Scope
    given: Given


def interpret(statement: Statement) -> tuple[Claim, Text | None]:
    """The claim, and a doubt if part of it was neither confirmed nor refuted to be defined."""
    builder = _Builder(statement.given)
    scope: Scope = ()
    for quantifier in statement.quantifiers:
        scope = builder.quantify(quantifier, scope)
    sides = tuple(builder.expression(side, scope) for side in statement.sides)
    return Claim(statement.relation, sides, scope, statement.given), next(
        iter(builder.doubts), None
    )


def at(point: Point) -> Text:
    """Where something goes wrong, to end a sentence with."""
    return text(Sentence.at, point=show_point(point)) if point else text(Sentence.everywhere)


def value_of(node: Node, given: Given) -> Expr:
    """A number or a vector that stands outside any claim."""
    builder = _Builder(given)
    value = builder.value(node, ())
    if builder.doubts:
        raise Undecided(builder.doubts[0].template, **builder.doubts[0].values)
    return value


class _Builder:
    def __init__(self, given: Given) -> None:
        self.doubts: list[Text] = []
        self._given = given

    def quantify(self, quantifier: Quantifier, scope: Scope) -> Scope:
        low = self.expression(quantifier.low, scope) if quantifier.low else -sp.oo
        high = self.expression(quantifier.high, scope) if quantifier.high else sp.oo
        if low.has(Varying) or high.has(Varying):
            raise Objection(Sentence.bad_for)
        if not quantifier.integer:
            return extend_real(scope, Span(low, high, quantifier.low_open, quantifier.high_open))
        ends = [low + int(quantifier.low_open)]
        ends += [high - int(quantifier.high_open)] if quantifier.high else []
        for end in ends:
            self._require(end, "integer", scope, Sentence.not_an_integer)
            if end.is_Integer and abs(end) > MAX_ARGUMENT:
                raise Objection(Sentence.argument_too_large, limit=MAX_ARGUMENT)
        return extend(scope, *ends)

    def expression(self, node: Node, scope: Scope) -> Expr:
        """A number."""
        value = self.value(node, scope)
        if is_vector(value):
            raise self._not_a_number(value)
        return value

    def _not_a_number(self, value: Expr) -> Objection:
        if self._given.domain is None and value in self._given.points:
            return Objection(Sentence.unbound, name=value)
        # `|x|` and `x^2` are common ways to write a norm, so this may be only notation.
        return Undecided(Reason.not_a_number, part=show(value))

    def value(self, node: Node, scope: Scope) -> Expr:
        """A number, or a linear combination of vectors."""
        match node.op:
            case "declared":
                return self._given.value(node.name)
            case "e":
                return sp.E
            case "pi":
                return sp.pi
            case "infinity":
                return int(node.value) * sp.oo
            case "number":
                return sp.Rational(node.value.numerator, node.value.denominator)
            case "variable":
                return scope[int(node.value)].symbol
            case "sum" | "series":
                return self._sum(node, scope)
            case "limit":
                return self._limit(node.args[0], scope)
            case "integral":
                return self._integral(node, scope)
            case "apply" | "dot" | "norm":
                return self._applied(node, scope)
        linear = node.op in ("terms", "factors", "minus")
        args = [(self.value if linear else self.expression)(arg, scope) for arg in node.args]
        if vectors := [arg for arg in args if is_vector(arg)]:
            wanted = len(args) if node.op == "terms" else 1
            if len(vectors) != wanted or (
                self._given.domain is None and vectors[0] in self._given.points
            ):
                raise self._not_a_number(vectors[0])
        if node.op == "indicator":
            sign = 1 if node.name[0] == ">" else -1
            return build(Indicator, sign * (args[0] - args[1]), sp.Integer("=" in node.name))
        return self._operation(node.op, args, scope)

    def _applied(self, node: Node, scope: Scope) -> Expr:
        operands = [self.value(arg, scope) for arg in node.args]
        if head := self._given.head(node.name):
            refuse_indices(head, operands)
            return apply(head, *operands)
        if not any(map(is_vector, operands)):
            return build(sp.Abs if node.op == "norm" else sp.Mul, *operands)
        for operand in operands:
            if operand != 0 and not is_vector(operand):
                raise Objection(Reason.not_a_vector, part=show(operand))
            if self._given.domain is None and operand.has(*self._given.points):
                raise self._not_a_number(self._given.points[0])
        if len({v.head == AXIS for v in variables(*operands) if v.is_vector}) > 1:
            raise Undecided(Sentence.not_confirmed)
        return apply(NORM if node.op == "norm" else DOT, *operands)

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
            case "vector":
                return vector(*args)
            case "gamma":
                self._require(first, "positive", scope, Reason.outside_function)
                return build(sp.gamma, first)
            case "arcsin" | "artanh":
                for room in (1 - first, 1 + first):
                    least: Property = "nonnegative" if op == "arcsin" else "positive"
                    self._require(room, least, scope, Reason.outside_function)
                return build(sp.asin if op == "arcsin" else sp.atanh, first)
            case "binomial" if not (
                first.is_integer or first.has(Varying) or provably(first, "integer", scope)
            ):
                self._require(args[1], "integer", scope, Sentence.not_an_integer)
                self._require(args[1], "nonnegative", scope, Sentence.factorial_of_negative)
                return build(sp.binomial, *args)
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
                suspects += [
                    {**point, **root} for point in suspects[:1] if root.keys() <= point.keys()
                ]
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

    def _integral(self, node: Node, scope: Scope) -> Expr:
        low, high = (self.expression(end, scope) for end in node.args[1:])
        if low is sp.oo or high is -sp.oo:
            raise Objection(Reason.reversed_integral, part="-oo", where=at({}))
        if low is not -sp.oo and high is not sp.oo:
            self._require(high - low, "nonnegative", scope, Reason.reversed_integral)
        inner = extend_real(scope, Span(low, high))
        term = self.expression(node.args[0], inner)
        return self._convergent(bind(Integral, inner[-1].symbol, term, low, high), scope)

    def _convergent(self, binder: Expr, scope: Scope) -> Expr:
        if not converges(binder, scope):
            for point in (*numeric.points(scope, binder), *numeric.further_points(scope, binder)):
                if numeric.diverges(binder, point):
                    plain = self._given == Given()
                    raise Objection(
                        Sentence.diverges if plain else Reason.diverges_on_domain,
                        part=show(binder),
                        where=at(point),
                    )
            self.doubts.append(text(Sentence.maybe_divergent, part=show(binder)))
        return binder
