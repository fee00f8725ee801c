"""`counterexample`: points and weights with a negative quadratic form, or a lack of symmetry.

`E is not pd` denies that E is pd for everything given, so the student may also choose the
parameters, kernels and functions. What is not chosen stays a symbol, and every value must then do.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, combinations, product

import sympy as sp

from ..budget import spend
from ..language.expressions import Node, Reader
from ..language.given import Given
from ..language.meaning import Claim, value_of
from ..language.ranges import split
from ..limits import MAX_POINTS
from ..maths import intervals, numeric
from ..maths.closed_forms import closed_form
from ..maths.identities import vanishes
from ..maths.moving import move, points_in
from ..maths.printing import show
from ..maths.signs import provably
from ..maths.symbols import Expr, Scope, nodes
from ..maths.variables import (
    NONNEGATIVE,
    NORM,
    Head,
    Span,
    Varying,
    apply,
    is_vector,
    make_points,
    vector,
)
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection, Undecided
from .feature import feature
from .gram import Example, Function, coordinates
from .premises import Premises

_CHOICE = re.compile(r"(?:with |and )?(\w+) ?(?:\([xy, ]*\))? ?= ?(.+)")
_SYNONYMS = {"α": "alpha", "points": "x", "weights": "alpha"}


def counterexample(claim: Claim, arguments: str) -> None:
    given, choices = claim.given, _read_choices(arguments, claim.given)
    points = _read_points(choices, given)
    weights = _read_list(choices.pop("alpha"), given) if "alpha" in choices else None
    if weights and (len(weights) != len(points) or any(map(is_vector, weights))):
        raise Objection(Reason.counterexample_usage)
    values = {
        p: _constant(Reader(given).read(choices[p.name]), given)
        for p in given.parameters
        if p.name in choices
    }
    if any(value.has(*given.parameters) for value in values.values()):
        raise Objection(Reason.counterexample_usage)
    local = _with_a_domain(given, points)
    formulas = {head: choices[head.name] for head in given.heads if head.name in choices}
    example = Example(
        given, values, {h: _function(h, f, local, points) for h, f in formulas.items()}
    )
    for point in points:
        example.require_point(point)

    kernel = closed_form(claim.sides[0], claim.scope)
    gram = [[example.entry(kernel, a, b) for b in points] for a in points]
    for head, formula in formulas.items():
        if head.kind == "kernel":
            _require_pd(head, formula, example, local)
    pairs = combinations(range(len(points)), 2)
    gaps = [gram[i][j] - gram[j][i] for i, j in pairs]
    if any(_sign(gap, claim.scope) in (1, -1) for gap in gaps):
        return
    if weights is None:
        symmetric = all(_sign(gap, claim.scope) == 0 for gap in gaps)
        raise Objection(Reason.symmetric) if symmetric else Undecided(Reason.sign_unknown)
    entries = product(enumerate(weights), repeat=2)
    form = move(sp.Add(*(a * b * gram[i][j] for (i, a), (j, b) in entries)), values)
    sign = _sign(form, claim.scope)
    if sign is None:
        raise Undecided(Reason.sign_unknown)
    if sign >= 0:
        number = numeric.value(form, {})
        shown = show(form) if number is None else numeric.show_numbers(number)[0]
        raise Objection(Reason.form_not_negative, value=shown)


def _sign(expr: Expr, scope: Scope) -> int | None:
    if not expr.free_symbols:
        sign = intervals.sign(expr)
    else:
        sign = next((s for s in (-1, 1) if provably(s * expr, "positive", scope)), None)
    return 0 if sign is None and vanishes(expr, scope) else sign


def _read_choices(arguments: str, given: Given) -> dict[str, str]:
    choices = {}
    for part in split(arguments, ",| and "):
        choice = _CHOICE.fullmatch(part)
        name = choice and _SYNONYMS.get(choice[1], choice[1])
        if not choice or name in choices or name not in ("x", "y", "alpha", *given.names):
            raise Objection(Reason.counterexample_usage)
        choices[name] = choice[2].replace("[", "(").replace("]", ")")
    if "x" not in choices:
        raise Objection(Reason.counterexample_usage)
    return choices


def _read_points(choices: dict[str, str], given: Given) -> list[Expr]:
    """`x = [a, b, ...]`, or `x = a, y = b`."""
    text = f"({choices['x']}, {choices['y']})" if "y" in choices else choices["x"]
    points = _read_list(text, given)
    sizes = (len(coordinates(point, 1)) for point in points if is_vector(point))
    if given.dimension and max(sizes, default=0) > given.dimension:
        raise Objection(Reason.out_of_range, name="x", value=text)
    if given.domain == "vectors" and not any(map(is_vector, points)):
        return [vector(point) for point in points]  # Numbers lie on the first axis.
    return points


def _read_list(text: str, given: Given) -> list[Expr]:
    items = split(text[1:-1]) if text[0] + text[-1] == "()" and _is_one_bracket(text) else [text]
    if len(items) > MAX_POINTS:
        raise Objection(Reason.too_many_points, limit=MAX_POINTS)
    return [_constant(Reader(given).read(item), given) for item in items]


def _is_one_bracket(text: str) -> bool:
    depths = accumulate((mark == "(") - (mark == ")") for mark in text[:-1])
    return all(depths)


def _constant(node: Node, given: Given) -> Expr:
    value = value_of(node, given)
    if value.has(Varying):
        raise Objection(Reason.counterexample_usage)
    return value


def _with_a_domain(given: Given, points: Sequence[Expr]) -> Given:
    """What a chosen formula may use. An undeclared domain becomes one that holds the points."""
    given = given._replace(heads=())
    if given.domain:
        return given
    if any(map(is_vector, points)):
        return given._replace(domain="vectors", points=make_points(NONNEGATIVE, vectors=True))
    span = Span(sp.Min(*points), sp.Max(*points), low_open=False, high_open=False)
    return given._replace(domain="numbers", points=make_points(span, vectors=False))


def _function(head: Head, formula: str, given: Given, points: list[Expr]) -> Function:
    """A formula in x and y; or a table of the values at the points, which must be distinct."""
    node = Reader(given).read(formula)
    if node.op == "vector" and head.kind != "map":
        rows = [row.args for row in node.args] if head.kind == "kernel" else [node.args]
        if {len(node.args), *map(len, rows)} != {len(points)}:
            raise Objection(Reason.counterexample_usage)
        for a, b in combinations(points, 2):
            if _sign(apply(NORM, a - b) if is_vector(a - b) else a - b, ()) not in (1, -1):
                raise Objection(Reason.counterexample_usage)
        return lambda *at: _constant(
            rows[points.index(at[0]) if len(at) == 2 else 0][points.index(at[-1])], given
        )
    expr = closed_form(value_of(node, given), ())
    if head.kind != "kernel" and given.points[1] in points_in(expr):
        raise Objection(Reason.counterexample_usage)

    def at_points(*operands: Expr) -> Expr:
        for operand in operands:  # The formula is known to be defined on the domain only.
            Example(given, {}, {}).require_point(operand)
        return move(expr, dict(zip(given.points, operands, strict=False)))

    return at_points


def _require_pd(head: Head, formula: str, example: Example, given: Given) -> None:
    """A PSD matrix extends to a pd kernel, so only the points at which it was used matter."""
    used = list(example.operands[head])
    rows = [[example.value(head, a, b) for b in used] for a in used]
    pairs = combinations(range(len(used)), 2)
    verdicts = [_sign(rows[i][j] - rows[j][i], ()) for i, j in pairs]
    is_psd = False if {1, -1} & set(verdicts) else None if None in verdicts else _is_psd(rows)
    if is_psd is False:
        raise Objection(Reason.chosen_not_pd, name=head.name)
    if is_psd is None:
        try:
            feature(value_of(Reader(given).read(formula), given), (), Premises((), given))
        except Objection:
            raise Undecided(Sentence.not_confirmed) from None


def _is_psd(rows: list[list[Expr]]) -> bool | None:
    """Eliminate the first row and column of a symmetric matrix, and go on with the rest."""
    if not rows:
        return True
    (pivot, *edge), *rest = rows
    spend(len(rows) ** 2 * nodes(pivot) * 10)
    sign = _sign(pivot, ())
    if sign == 0 and all(_sign(entry, ()) == 0 for entry in edge):
        return _is_psd([row[1:] for row in rest])
    if sign != 1:
        return None if sign is None or (sign == 0 and any(e.free_symbols for e in edge)) else False
    return _is_psd(
        [[a - row[0] * b / pivot for a, b in zip(row[1:], edge, strict=True)] for row in rest]
    )
