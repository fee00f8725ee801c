"""Decide whether an expression is non-negative, non-zero or an integer over a whole range."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Literal, NamedTuple

import sympy as sp

from ..budget import remembered, spend
from . import numeric
from .algebra import expandable, in_exponentials, normal, pay_to_expand, powers
from .numeric import Number, Point
from .symbols import (
    BINDERS,
    Expr,
    FiniteSum,
    Indicator,
    Integral,
    Limit,
    Scope,
    TooLarge,
    enter,
    nodes,
    substitute,
)
from .variables import (
    DOT,
    Span,
    Variable,
    Varying,
    diagonal_of,
    is_off_diagonal,
    the_variable,
    variable,
    variables,
)

Property = Literal["nonnegative", "positive", "nonzero", "integer"]

_HOLDS: dict[Property, Callable[[Number], bool]] = {
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "nonzero": lambda x: x != 0,
    "integer": numeric.is_whole,
}
_CHECKED_ONE_BY_ONE = 4
_MOST_SPLITS = 4
_MOST_DERIVATIVES = 2
KINKS = (sp.Abs, sp.Min, sp.Max)
_ROUGH = (*KINKS, Indicator, sp.gamma, sp.asin, sp.atanh)


class Finding(NamedTuple):
    """Proved; or refuted at `witness`; or neither."""

    proved: bool
    witness: Point | None = None


@remembered
def decide(expr: Expr, wanted: Property, scope: Scope) -> Finding:
    """Whether `expr`, which must be defined, has the property over the whole range."""
    if expr.is_Atom and getattr(expr, f"is_{wanted}"):
        return Finding(True)
    for point in numeric.points(scope, expr):
        number = numeric.value(expr, point)
        if number is not None and not _HOLDS[wanted](number):
            return Finding(False, point)
    with suppress(TooLarge):
        if _prove(expr, wanted, scope):
            return Finding(True)
    return Finding(False, None if wanted == "integer" else _near_roots(expr, wanted, scope))


def provably(expr: Expr, wanted: Property, scope: Scope) -> bool:
    return decide(expr, wanted, scope).proved


def inside(value: Expr, span: Span, scope: Scope) -> bool:
    return all(provably(room, wanted, scope) for room, wanted in span.conditions(value))


def defined(expr: Expr, scope: Scope) -> bool:
    """Whether a quotient or product of defined expressions has a real value everywhere."""
    if expr.func in BINDERS:
        return defined(*enter(expr, scope))
    if expr in (sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I):
        return False
    if not all(defined(arg, scope) for arg in expr.args):
        return False
    if expr.func in (sp.log, sp.gamma):
        return provably(expr.args[0], "positive", scope)
    return not expr.is_Pow or power_defined(expr.base, expr.exp, scope)


def power_defined(base: Expr, exponent: Expr, scope: Scope) -> bool:
    if provably(exponent, "integer", scope):
        return provably(exponent, "nonnegative", scope) or provably(base, "nonzero", scope)
    # 0^x jumps at x = 0, and matching relies on every power being continuous in k.
    least: Property = "positive" if exponent.has(Varying) else "nonnegative"
    return provably(base, "positive", scope) or (
        provably(base, "nonnegative", scope) and provably(exponent, least, scope)
    )


@remembered
def _prove(expr: Expr, wanted: Property, scope: Scope) -> bool:
    spend(10 * nodes(expr))
    expr = _without_opaque_parts(expr, scope)
    if getattr(expr, f"is_{wanted}"):
        return True
    inherits = expr.is_Mul or (expr.is_Add and wanted != "nonzero")
    if inherits and all(_prove(arg, wanted, scope) for arg in expr.args):
        return True
    if expr.is_Pow and wanted != "integer" and _prove(expr.base, wanted, scope):
        return True
    if (
        wanted == "nonzero"
        and expr.has(Variable)
        and any(provably(e, "positive", scope) for e in (expr, -expr))
    ):
        return True
    if wanted != "integer" and expr.has(*KINKS):
        return all(
            not piece.has(*KINKS) and _prove(piece, wanted, scope) for piece in pieces(expr, scope)
        )
    return any(
        all(_by_indices(case, wanted, scope) for case in _over_spans(form))
        for form in _relaxations(expr)
    )


def _by_indices(expr: Expr, wanted: Property, scope: Scope) -> bool:
    return any(all(_evident(case, wanted) for case in cases) for cases in _case_splits(expr, scope))


def pieces(expr: Expr, scope: Scope, splits: int = _MOST_SPLITS) -> Iterator[Expr]:
    """Forms of `expr` without abs, min and max. At every point, one of them is its value.

    Each has variables of a narrower range, in which the sign under the next abs may be known.
    """
    kinks = [part for part in sp.postorder_traversal(expr) if part.func in KINKS]
    if not kinks or expr.has(*BINDERS):
        yield expr
        return
    kink = kinks[0]
    if kink.func is sp.Abs:
        gap, above, below = kink.args[0], kink.args[0], -kink.args[0]
    else:
        first, rest = kink.args[0], kink.func(*kink.args[1:])
        if len(kink.args) > 2:
            yield expr
            return
        gap, above, below = first - rest, *((first, rest) if kink.func is sp.Max else (rest, first))
    for sign, value in ((1, above), (-1, below)):
        if provably(sign * gap, "nonnegative", scope):
            yield from pieces(substitute(expr, {kink: value}), scope, splits)
            return
    if splits == 0:
        yield expr
        return
    cases = [substitute(expr, halved) for halved in _halves(gap)]
    for case in cases or [substitute(expr, {kink: value}) for value in (above, below)]:
        yield from pieces(case, scope, splits - 1)


def _halves(gap: Expr) -> Iterator[dict[Expr, Expr]]:
    """Cut the range of a variable in two where `gap` is likely to change sign."""
    present = [symbol for symbol in variables(gap) if gap.has(symbol)]
    for symbol in reversed(present):
        slope = gap.diff(symbol)
        others = [other for other in present if other != symbol]
        cuts = [symbol - gap / slope] if slope.is_Rational and slope else []
        cuts += [
            o for o in others if o.span == symbol.span and sp.expand(gap.xreplace({symbol: o})) == 0
        ]
        if cuts and not symbol.is_vector:
            cut = sp.expand_mul(cuts[0])
            for half in ({"low": cut, "low_open": False}, {"high": cut, "high_open": False}):
                span = symbol.span._replace(**half)
                yield {symbol: variable(symbol.name, span, varies=isinstance(symbol, Varying))}
            return


def _relaxations(expr: Expr) -> Iterator[Expr]:
    """`expr`, then forms that take at least its values, with a wave or a product set free."""
    yield expr
    unit = Span(-sp.S.One, sp.S.One, low_open=False, high_open=False)
    waves = sorted(expr.atoms(sp.sin, sp.cos, sp.tanh), key=sp.default_sort_key)
    if waves:
        spans = (Span(*unit[:2]) if wave.func is sp.tanh else unit for wave in waves)
        yield substitute(expr, {w: variable(str(w), s) for w, s in zip(waves, spans, strict=True)})
    for product in filter(is_off_diagonal, variables(expr)):
        first, second = diagonal_of(product)
        if product.head == DOT or expr.has(first, second):
            distance = sp.Dummy(nonnegative=True)
            cosine = variable(f"cos {product}", unit)
            forms = [(first + second - distance) / 2, cosine * sp.sqrt(first) * sp.sqrt(second)]
            # In a ball, what matters is mostly the size of the product; elsewhere, the distance.
            in_a_ball = any(symbol.span.high.is_finite for symbol in variables(first))
            for form in reversed(forms) if in_a_ball else forms:
                yield substitute(expr, {product: form})


def _over_spans(expr: Expr) -> Iterator[Expr]:
    """Forms of `expr` in symbols whose sign is all their range. Together they take its values."""
    bounded = [v for v in variables(expr) if expr.has(v) and v.span[:2] != Span()[:2]]
    if not bounded:
        yield expr
        return
    low, high, low_open, high_open, integer = bounded[-1].span
    if low.is_infinite or high.is_infinite:
        end, inwards, is_open = (high, -1, high_open) if low.is_infinite else (low, 1, low_open)
        whole = (integer and end.is_integer) or None
        values = [
            end + inwards * sp.Dummy(nonnegative=True, positive=is_open or None, integer=whole)
        ]
    else:
        t = sp.Dummy(nonnegative=True, positive=low_open or None)
        values = [(low + high * t) / (1 + t), *([] if high_open else [high])]
    for value in values:
        yield from _over_spans(substitute(expr, {bounded[-1]: value}))


def _without_opaque_parts(expr: Expr, scope: Scope) -> Expr:
    """Stand a symbol of the right sign in for what SymPy cannot see the sign of."""
    if expr.func is sp.factorial:
        return expr if expr.is_positive else sp.Dummy(integer=True, positive=True)
    if expr.func is sp.binomial:
        top, bottom = expr.args
        if not _prove(top, "integer", scope):  # Its factors run from `top` to `top - bottom + 1`.
            return sp.Dummy(real=True, positive=_prove(top - bottom + 1, "positive", scope) or None)
        within = all(_prove(x, "nonnegative", scope) for x in (bottom, top - bottom))
        natural = _prove(top, "nonnegative", scope)
        return sp.Dummy(integer=True, nonnegative=natural or None, positive=within or None)
    if expr.func in BINDERS:
        term, inner = enter(expr, scope)
        some = expr.func is not FiniteSum or _prove(
            expr.args[3] - expr.args[2], "nonnegative", scope
        )
        if expr.func not in (Limit, Integral) and some and _prove(term, "positive", inner):
            return sp.Dummy(positive=True)
        return sp.Dummy(real=True, nonnegative=_prove(term, "nonnegative", inner) or None)
    parts = {arg: _without_opaque_parts(arg, scope) for arg in expr.args}
    return substitute(expr, parts)


def _case_splits(expr: Expr, scope: Scope) -> Iterator[list[Expr]]:
    """Lists of expressions in variables >= 0; each list takes every value that `expr` takes."""
    if not scope:
        yield [expr]
        return
    symbol, low, high = scope[-1]
    if not (symbol.is_integer and expr.has(symbol)):
        yield from _case_splits(expr, scope[:-1])
        return
    t = sp.Dummy(integer=True, nonnegative=True)
    splits = [[low + t], [low + 2 * t, low + 2 * t + 1]]
    splits.append([low + i for i in range(_CHECKED_ONE_BY_ONE)] + [low + _CHECKED_ONE_BY_ONE + t])
    if high is not None:
        splits.insert(1, [high - t])
    for split in splits:
        cases = [_case_splits(substitute(expr, {symbol: x}), scope[:-1]) for x in split]
        for lists in zip(*cases, strict=False):
            yield [case for cases_of_one in lists for case in cases_of_one]


def _evident(expr: Expr, wanted: Property, derivatives: int = _MOST_DERIVATIVES) -> bool:
    fact = f"is_{wanted}"
    if expr.has(sp.zoo, sp.nan):
        return False
    if getattr(expr, fact) is not None or not pay_to_expand(expr):
        return bool(getattr(expr, fact))
    if wanted != "integer" and len(expr.free_symbols) == 1 and expr.is_polynomial():
        polynomial = sp.Poly(expr, *expr.free_symbols)
        spend(polynomial.degree() ** 3)
        if polynomial.domain.is_Numerical and polynomial.count_roots() == 0:
            return bool(getattr(polynomial.eval(0), fact))
    spend(nodes(expr) ** 2 // 4)
    for form in _forms(expr):
        spend(10 * nodes(form))
        if getattr(form, fact):
            return True
    return wanted in ("positive", "nonnegative") and (
        _is_a_square_and_more(expr, wanted) or _rises(expr, wanted, derivatives)
    )


def _forms(expr: Expr) -> Iterator[Expr]:
    # Splitting (a + b)^(m n + ...) gives powers that `pay_to_expand` has not reckoned with.
    moving = (power for power in expr.atoms(sp.Pow) if power.exp.free_symbols)
    is_tame = not any(power.base.has(sp.Add) and not power.exp.is_Atom for power in moving)
    yield sp.expand(expr, power_exp=is_tame)
    yield normal(expr)
    if is_tame and pay_to_expand(exponentials := sp.together(in_exponentials(expr))):
        top, bottom = exponentials.as_numer_denom()
        yield sp.expand(top) / bottom
        yield sp.together(sp.expand(exponentials))


def _is_a_square_and_more(expr: Expr, wanted: Property) -> bool:
    """a t^2 + b t + c is at least c - b^2/(4 a), if a > 0."""
    for t in sorted(expr.free_symbols, key=sp.default_sort_key):
        if expr.is_polynomial(t) and (polynomial := sp.Poly(expr, t)).degree() == 2:
            a, b, c = polynomial.all_coeffs()
            if a.is_positive:
                return _evident(sp.expand(4 * a * c - b**2), wanted, 0)
    return False


def _rises(expr: Expr, wanted: Property, derivatives: int) -> bool:
    """A smooth function of t >= 0 that starts at 0 or above and never falls, as log(1 + t)."""
    if derivatives == 0 or expr.is_rational_function() or expr.has(*_ROUGH):
        return False
    for t in sorted(expr.atoms(sp.Dummy), key=sp.default_sort_key):
        if not t.is_nonnegative or t.is_integer or not _is_smooth(expr, t):
            continue
        start = substitute(expr, {t: sp.S.Zero})
        slope = substitute(expr.diff(t), {t: sp.Dummy(positive=True)})
        first, then = ("nonnegative", wanted) if t.is_positive else (wanted, "nonnegative")
        if _evident(start, first, derivatives - 1) and _evident(slope, then, derivatives - 1):  # type: ignore[arg-type]
            return True
    return False


def _is_smooth(expr: Expr, t: Expr) -> bool:
    """Whether no pole or branch lies at t > 0, and no power such as 0^t jumps at t = 0."""
    if any(power.exp.has(t) and not power.base.is_positive for power in expr.atoms(sp.Pow)):
        return False
    risky = [p.base for p in expr.atoms(sp.Pow) if not (p.exp.is_Integer and p.exp > 0)]
    risky += [log.args[0] for log in expr.atoms(sp.log)]
    later = {t: sp.Dummy(positive=True)}
    parts = sorted((part for part in risky if part.has(t)), key=sp.default_sort_key)
    return all(_evident(part.xreplace(later), "positive", 0) for part in parts)


def _near_roots(expr: Expr, wanted: Property, scope: Scope) -> Point | None:
    """A witness at or beside a root of the one variable, which fixed samples are likely to miss."""
    k = the_variable(expr)
    if k is None or variables(expr) != [k] or expr.has(*BINDERS) or not expandable(expr):
        return None
    indices = next(numeric.index_points(scope, expr), None)
    if indices is None:
        return None
    ends = _roots(substitute(expr, indices), k)
    between = [(a + b) / 2 for a, b in pairwise(ends)]
    for root in (*ends, *between, *(end + shift for end in ends for shift in (1, -1))):
        number = numeric.value(expr, {k: root, **indices})
        if number is not None and not _HOLDS[wanted](number) and inside(root, k.span, ()):
            return {k: root, **indices}
    return None


def _roots(expr: Expr, k: Expr) -> list[Expr]:
    """The real roots of those factors that are of degree 1 or 2, in k or in exp(k)."""
    found: list[Expr] = []
    for base in powers(in_exponentials(expr)):
        for unknown, inverse in ((k, sp.Id), (sp.exp(k), sp.log)):
            polynomial = base.as_poly(unknown) if expandable(base) else None
            if (
                polynomial
                and polynomial.degree() in (1, 2)
                and not polynomial.free_symbols_in_domain
            ):
                found += map(inverse, sp.roots(polynomial))
    return sorted(root for root in found if root.is_comparable)
