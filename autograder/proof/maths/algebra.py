"""Matching up to arithmetic and the laws of exponents.

Every expression here is known to be defined on its whole range, and that makes formal
manipulation sound: x^(a + b) = x^a x^b holds for x != 0, and so by continuity wherever both
expressions being compared are defined. An expression made here, such as a quotient, need not be
defined; whoever uses one as a value checks it with `signs.defined`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce

import sympy as sp

from ..budget import remembered, spend
from ..limits import MAX_EXPANDED_DEGREE, MAX_TERMS
from .symbols import BINDERS, Expr, Integral, bind, build, nodes
from .variables import Varying

Vector = Mapping[Expr, Expr]

_LARGEST_TRIAL_DIVISOR = 1000
_SMALL = 12
_SEARCHABLE = (sp.exp, sp.log, sp.cosh, sp.sinh, sp.factorial, sp.binomial, sp.Abs)
_WORK_OF_A_SEARCH = 200_000


def degree(expr: Expr) -> int:
    """A bound on the degree of `expr` as a polynomial in everything that it holds."""
    degrees = [degree(arg) for arg in expr.args]
    if expr.is_Mul:
        return sum(degrees)
    if expr.is_Pow or expr.func is sp.exp:
        base, exponent = expr.as_base_exp()
        multiple = sum(abs(term.as_coeff_Mul()[0].p) for term in sp.Add.make_args(exponent))
        return max(degree(base) * int(multiple), *degrees)
    if expr.func in (sp.cosh, sp.sinh, sp.tanh, sp.cos, sp.sin):
        return degree(sp.exp(expr.args[0], evaluate=False))
    return max(degrees, default=int(not expr.is_Rational))


def _width(expr: Expr) -> int:
    """A bound on the number of terms that multiplying `expr` out gives."""
    widths = [_width(arg) for arg in expr.args]
    if expr.is_Add:
        return sum(widths)
    if expr.is_Pow:
        times = abs(int(expr.exp.as_coeff_Add()[0]))
        return max(math.comb(widths[0] + times - 1, times), *widths)
    return math.prod(widths) if expr.is_Mul else max(widths, default=1)


@remembered
def expandable(expr: Expr) -> bool:
    return degree(expr) <= MAX_EXPANDED_DEGREE and _width(expr) <= MAX_TERMS


def pay_to_expand(expr: Expr) -> bool:
    """Whether `expr` may be multiplied out. If so, that work is counted."""
    spend(nodes(expr))
    if expandable(expr):
        spend(10 * _width(expr) * (1 + degree(expr)))
    return expandable(expr)


def _factorable(expr: Expr) -> bool:
    """Factoring slows down steeply with the degree, once there are several unknowns."""
    unknowns = len(expr.atoms(sp.Symbol, sp.Function))
    if not pay_to_expand(expr) or (unknowns > 1 and degree(expr) * unknowns > 8 * _SMALL):
        return False
    spend(degree(expr) ** 2 * unknowns**2)
    return True


def pay_to_search(expr: Expr) -> bool:
    """Whether `expr` is small enough for one of SymPy's open-ended searches. That is counted."""
    numbers = (max(abs(number.p), number.q) for number in expr.atoms(sp.Rational))
    if nodes(expr) > 2 * _SMALL or max([degree(expr), *numbers]) > _SMALL or _nesting(expr) > 2:
        return False
    if any(part.func not in _SEARCHABLE for part in expr.atoms(sp.Function)):
        return False
    spend(_WORK_OF_A_SEARCH)
    return True


def _nesting(expr: Expr) -> int:
    """How deep functions, and powers other than whole ones, lie inside each other."""
    counts = expr.is_Function or (expr.is_Pow and not expr.exp.is_Integer)
    # A factorial is as hard as two: its asymptotic expansion holds n^n.
    return (
        int(counts)
        + (expr.func in (sp.factorial, sp.binomial, sp.gamma))
        + max(map(_nesting, expr.args), default=0)
    )


@remembered
def powers(expr: Expr) -> Vector:
    """`expr` as a product of irreducible bases, each with its exponent."""
    spend(nodes(expr))
    if expr.is_Add:
        tidy = sp.Add(*map(normal, expr.args))
        parts = sp.factor(tidy) if _factorable(tidy) else sp.factor_terms(tidy)
        pairs = [part.as_base_exp() for part in sp.Mul.make_args(parts)]
        return _merge(*({b: x} if b.is_Add else powers(b**x) for b, x in pairs))
    if expr.is_Mul:
        return _merge(*map(powers, expr.args))
    if expr.is_Rational and expr != 0:
        primes = sp.factorrat(expr, limit=_LARGEST_TRIAL_DIVISOR)
        return {sp.Integer(prime): sp.Integer(times) for prime, times in primes.items()}
    if expr.is_Pow or expr.func is sp.exp:
        base, exponent = expr.as_base_exp()
        exponent = _expanded(exponent)
        inner = powers(base)
        if base != 0 and (exponent.is_integer or all(b.is_positive for b in inner)):
            return _merge({b: sp.expand_mul(x * exponent) for b, x in inner.items()})
        return {expr: sp.S.One} if base == 0 else {sp.expand_mul(base): exponent}
    if expr.func in BINDERS:
        return _binder_powers(expr)
    return {
        expr.func(*(sp.expand_mul(normal(a)) for a in expr.args)) if expr.args else expr: sp.S.One
    }


def _expanded(exponent: Expr) -> Expr:
    if exponent.is_Atom or not pay_to_expand(exponent):
        return exponent
    return sp.expand(normal(exponent))


def _binder_powers(binder: Expr) -> Vector:
    variable, term, *bounds = binder.args
    in_range = not bounds or bounds[0].is_nonnegative
    index = sp.Dummy(real=True, integer=variable.is_integer, nonnegative=in_range or None)
    if binder.func is Integral and in_range:  # The ends of an integral do not count.
        index = sp.Dummy(positive=True)
    tidy = normal(term.xreplace({variable: index})).xreplace({index: variable})
    outside, inside = tidy.as_independent(variable, as_Add=False)
    core = bind(binder.func, variable, inside, *map(sp.expand_mul, bounds))
    return _merge(powers(outside), {core: sp.S.One})


def _merge(*vectors: Vector) -> Vector:
    total: dict[Expr, Expr] = defaultdict(lambda: sp.S.Zero)
    for vector in vectors:
        for key, value in vector.items():
            total[key] += value
    return {key: value for key, value in total.items() if value != 0}


def _pieces(vector: Vector) -> list[Expr]:
    """The factors of a product of powers, with x^(a + b) as x^a and x^b."""
    return [
        build(sp.Pow, base, part)
        for base, exponent in vector.items()
        for part in sp.Add.make_args(exponent)
    ]


def in_exponentials(expr: Expr) -> Expr:
    return expr.rewrite([sp.cosh, sp.sinh, sp.tanh], sp.exp)


def normal(expr: Expr) -> Expr:
    return expr if expr.is_Atom else sp.Mul(*_pieces(powers(expr)))


@remembered
def terms(expr: Expr, variable: Expr = Varying) -> Vector:
    """`expr` multiplied out: each product that holds `variable`, and 1, with its coefficient."""
    if not expr.has(variable):
        return _merge({sp.S.One: expr})
    if expr.is_Add:
        return _merge(*(terms(arg, variable) for arg in expr.args))
    factors: list[Vector] = []
    for piece in _pieces(powers(expr)):
        base, exponent = piece.as_base_exp()
        if not piece.has(variable):
            factors.append({sp.S.One: piece})
        elif base.is_Add and exponent.is_Integer and exponent > 0 and expandable(expr):
            factors += [terms(base, variable)] * int(exponent)
        else:
            factors.append({piece: sp.S.One})
    return reduce(_multiply, factors, {sp.S.One: sp.S.One})


def _multiply(left: Vector, right: Vector) -> Vector:
    spend(10 * len(left) * len(right))
    return _merge(*({a * b: x * y} for a, x in left.items() for b, y in right.items()))


@remembered
def is_zero(expr: Expr) -> bool:
    if expr.is_Atom:
        return bool(expr == 0)
    if all(normal(coefficient) == 0 for coefficient in terms(expr).values()):
        return True
    numerator, denominator = sp.Add(*(c * t for t, c in terms(expr).items())).as_numer_denom()
    return denominator.has(Varying) and all(normal(c) == 0 for c in terms(numerator).values())


@remembered
def ratio(expr: Expr, unit: Expr) -> Expr | None:
    """The constant c with `expr` = c * `unit`, if there is one."""
    (a, core), (b, unit_core) = (e.as_independent(Varying, as_Add=False) for e in (expr, unit))
    if unit == 0:
        return None
    if core == unit_core or expr == 0:
        return a / b
    quotient = sp.Mul(*_pieces(_merge(powers(expr), {b: -x for b, x in powers(unit).items()})))
    if not quotient.has(Varying):
        return quotient
    mine, theirs = terms(expr), terms(unit)
    if not theirs or mine.keys() != theirs.keys():
        return None
    key = min(theirs, key=sp.default_sort_key)
    factor = normal(mine[key] / theirs[key])
    return factor if is_zero(expr - factor * unit) else None
