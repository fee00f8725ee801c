"""Look for a small Gram matrix which shows that a claimed kernel is not pd at all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from math import isfinite
from typing import NamedTuple

import sympy as sp

from ..budget import remembered, spend
from ..language.given import Given
from ..language.meaning import Claim, at
from ..maths import numeric
from ..maths.closed_forms import closed_form
from ..maths.moving import move
from ..maths.numeric import Number, Point
from ..maths.printing import show
from ..maths.symbols import BINDERS, Expr, K
from ..maths.variables import DOT, NORM, Head, Span, Varying, apply, make_points, variables, vector
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection, Text, text
from .gram import Example, Function, coordinates, show_list, show_value

# (a, b) for the Gram matrix [[a, b], [b, a]], which is positive semi-definite as a >= |b|.
_ENTRIES = [(1, 0), (1, 1), (1, -1), (0, 0), (2, 1), (2, -2), (10, -10)]
_NUMBERS = tuple(map(sp.Rational, ("1", "2", "0", "-1", "1/2", "3")))
_VECTORS = ((1, 0), (0, 1), (1, 1), (-1, 1), (2, 0), (0, 0))
_MOST_POINTS = 6
_LARGEST_GRAM = 4
_MOST_EXAMPLES = 10
_NEGLIGIBLE = 1e-9

Matrix = list[list[Number]]


class Witness(NamedTuple):
    """`weights` is None where the matrix is not symmetric. `choices` fix what is given."""

    example: Example
    choices: list[str]
    points: list[Expr]
    gram: Matrix
    weights: list[int] | None


def disprove(claim: Claim, goals: tuple[Claim, ...]) -> Text | None:
    """A counter-example to show. One that would serve for a goal `E is not pd` is held back."""
    denials = [goal for goal in goals if goal.relation == "not pd"]
    if not denials and (found := _for_one_kernel(claim)):
        return found
    witness = find_witness(claim)
    if witness is None:
        return None
    for goal in denials:
        gram = _gram(closed_form(goal.sides[0], goal.scope), witness.example, witness.points, {})
        if gram is None or _failure(gram, range(len(gram))):
            return None
    dimension = claim.given.dimension or 2
    points = [
        show_list(coordinates(p, dimension)) if claim.given.domain == "vectors" else show(p)
        for p in witness.points
    ]
    setting = ", ".join([*witness.choices, f"x = {show_list(points)}"])
    gram_shown = show_list(
        [show_list([numeric.show_numbers(n)[0] for n in row]) for row in witness.gram]
    )
    if witness.weights is None:
        return text(Reason.found_asymmetry, setting=setting, gram=gram_shown)
    value = numeric.show_numbers(_form(witness.gram, witness.weights))[0]
    return text(
        Reason.found_negative, setting=setting, gram=gram_shown, alpha=witness.weights, value=value
    )


def _for_one_kernel(claim: Claim) -> Text | None:
    """A function of k alone needs no points: any Gram matrix of k will do."""
    f = closed_form(claim.sides[0], claim.scope)
    if f.has(*BINDERS) or variables(f) not in ([], [K]) or claim.given != Given():
        return None
    for indices in numeric.index_points(claim.scope, f):
        for a, b in _ENTRIES:
            on, off = (numeric.value(f, {K: sp.Integer(x), **indices}) for x in (a, b))
            if on is None or off is None or not numeric.exceeds(abs(off), on):
                continue
            return text(
                Sentence.counterexample,
                gram=[[a, b], [b, a]],
                alpha=(1, -1 if off > 0 else 1),
                value=numeric.show_numbers(2 * (on - abs(off)))[0],
                where=at(indices),
            )
    return None


@remembered
def find_witness(claim: Claim) -> Witness | None:
    expr, given = closed_form(claim.sides[0], claim.scope), claim.given
    if expr.has(*BINDERS):
        return None
    for values, formulas in islice(_choices(expr, claim), _MOST_EXAMPLES):
        with suppress(Objection):  # A guess may be out of range.
            parameters = {p: value for p, value in values.items() if p in given.parameters}
            functions = {head: _function(f, given) for head, f in formulas.items()}
            example = Example(given, parameters, functions)
            points = _points(given, example, parameters)
            if (gram := _gram(expr, example, points, values)) is None:
                continue
            subsets = (combinations(range(len(points)), n + 1) for n in range(_LARGEST_GRAM))
            for chosen in (subset for of_one_size in subsets for subset in of_one_size):
                if failure := _failure(gram, chosen):
                    choices = [f"{name} = {show_value(value)}" for name, value in values.items()]
                    choices += [f"{head.name} = {show(f)}" for head, f in formulas.items()]
                    small = [[gram[i][j] for j in chosen] for i in chosen]
                    return Witness(example, choices, [points[i] for i in chosen], small, failure[0])
    return None


def _choices(expr: Expr, claim: Claim) -> Iterator[tuple[Point, dict[Head, Expr]]]:
    """Values for the constants, and formulas for the kernels and functions. Each kernel is pd."""
    x, y = _symbols(claim.given)
    inner, size = (apply(DOT, x, y), apply(NORM, x)) if x.is_vector else (x * y, x)
    pool = {
        "kernel": [inner, sp.S.One, 2 + inner, inner / 10, (2 + inner) / 20],
        "function": [size, sp.S.One, 1 + size**2, -size],
        "map": [x] if x.is_vector else [vector(x)],
    }
    heads = [head for head in claim.given.heads if head in _heads(expr)]
    constants = [
        s
        for s in sorted(expr.free_symbols, key=str)
        if not s.has(Varying) and not getattr(s, "head", None)
    ]
    constants += [end for end in x.span[:2] if end.free_symbols]
    numbers = list(numeric.points(claim.scope, *constants))
    numbers.sort(key=lambda point: sum(map(_dullness, point.values())))
    formulas = islice(product(*(pool[head.kind] for head in heads)), _MOST_EXAMPLES)
    pairs = product(enumerate(numbers), enumerate(formulas))
    for (_, values), (_, chosen) in sorted(pairs, key=lambda pair: pair[0][0] + pair[1][0]):
        yield values, dict(zip(heads, chosen, strict=True))


def _dullness(value: Expr) -> Expr:
    """Small values come first, but 0 tends to hide a fault."""
    return abs(value) if value else 3


def _heads(expr: Expr) -> set[Head]:
    symbols = variables(expr)
    return {s.head for s in symbols}.union(*(_heads(p) for s in symbols for p in s.operands))


def _symbols(given: Given) -> tuple[Expr, ...]:
    """An undeclared domain may be any set, such as the real line."""
    return given.points if given.domain else make_points(Span(), vectors=False)


def _function(formula: Expr, given: Given) -> Function:
    return lambda *points: move(formula, dict(zip(_symbols(given), points, strict=False)))


def _points(given: Given, example: Example, values: Point) -> list[Expr]:
    x = _symbols(given)[0]
    span = x.span._replace(low=x.span.low.xreplace(values), high=x.span.high.xreplace(values))
    if not x.is_vector:
        return list(numeric.samples(span, _NUMBERS)[:_MOST_POINTS])
    scale = span.high * sp.Rational(2, 3) if span.high.is_finite else 1
    points = []
    for entries in _VECTORS:
        with suppress(Objection):
            example.require_point(point := scale * vector(*entries[: given.dimension]))
            points.append(point)
    return points


def _gram(expr: Expr, example: Example, points: Sequence[Expr], values: Point) -> Matrix | None:
    def entry(a: Expr, b: Expr) -> Number | None:
        known = {symbol: example.entry(symbol, a, b) for symbol in variables(expr)}
        return numeric.value(expr, {**known, **values})

    gram = [[entry(a, b) for b in points] for a in points]
    return None if any(number is None for row in gram for number in row) else gram


def _failure(gram: Matrix, chosen: Sequence[int]) -> tuple[list[int] | None] | None:
    """Why the chosen rows and columns are not PSD: whole weights, or no weights if asymmetric."""
    small = [[gram[i][j] for j in chosen] for i in chosen]
    spend(len(small) ** 3)
    if any(numeric.exceeds(gram[i][j], gram[j][i]) for i in chosen for j in chosen):
        return (None,)
    for direction in _directions([[float(number) for number in row] for row in small]):
        largest = max(map(abs, direction))
        for scale in (1, 2, 3, 5, 10, 100):
            weights = [round(scale * entry / largest) for entry in direction]
            size = _form([[abs(n) for n in row] for row in small], list(map(abs, weights)))
            if numeric.exceeds(size, size + _form(small, weights)):
                return (weights,)
    return None


def _directions(matrix: Matrix) -> Iterator[list[float]]:
    """Gram-Schmidt in the matrix's own product: a direction of negative length, if one turns up."""
    basis: list[list[float]] = []
    for i in range(len(matrix)):
        v = [float(i == j) for j in range(len(matrix))]
        for u in basis:
            length, overlap = _form(matrix, u), _form(matrix, u, v)
            if abs(overlap) < _NEGLIGIBLE:
                continue
            if length < _NEGLIGIBLE:  # Then a long enough stride along u makes the length negative.
                length = overlap * overlap / (abs(_form(matrix, v)) + abs(overlap))
            v = [a - b * overlap / length for a, b in zip(v, u, strict=True)]
        if _form(matrix, v) < -_NEGLIGIBLE and all(map(isfinite, v)):
            yield v
        basis.append(v)


def _form(matrix: Matrix, u: Sequence[Number], v: Sequence[Number] | None = None) -> Number:
    return sum(
        a * entry * b
        for a, row in zip(u, matrix, strict=True)
        for entry, b in zip(row, v or u, strict=True)
    )
