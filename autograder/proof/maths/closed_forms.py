"""Values of sums and limits that hold for every real k.

SymPy answers for a generic k, and so is asked only about sums and limits that hold no k. The rest
is reduced to the exponential series, the binomial theorem and (1 + a/N)^N by theorems whose
conditions are checked.
"""

from functools import lru_cache

import sympy as sp

from ..limits import CACHE_SIZE
from .algebra import expandable, normal, powers, terms
from .signs import defined, provably
from .sums import binomial_sum, exponential_series, split_geometric
from .symbols import BINDERS, Expr, FiniteSum, K, Limit, Scope, Series, bind, enter, substitute


@lru_cache(CACHE_SIZE)
def closed_form(expr: Expr, scope: Scope) -> Expr:
    """`expr` with each sum and limit replaced by its value, where that is known."""
    if not expr.has(*BINDERS):
        return expr
    if expr.func not in BINDERS:
        return substitute(expr, {arg: closed_form(arg, scope) for arg in expr.args})
    term, inner = enter(expr, scope, eventually(expr))
    evaluate = {FiniteSum: _finite_sum, Series: _series, Limit: _limit}[expr.func]
    result = evaluate(closed_form(term, inner), inner)
    return expr if result is None or not defined(result, scope) else result


def eventually(limit: Expr) -> int:
    """An index from which on a limit's term is examined: the first few may be undefined."""
    sums = limit.atoms(sp.Add)
    return 1 + int(max((abs(part.as_coeff_Add()[0]) for part in sums), default=0))


def converges(binder: Expr, scope: Scope) -> bool:
    """Whether a series or limit is confirmed to have a finite value for every real k."""
    if closed_form(binder, scope) != binder:
        return True
    term, inner = enter(binder, scope)
    return binder.func is Series and _summable(closed_form(term, inner), inner)


def _summable(term: Expr, scope: Scope) -> bool:
    """The ratio test on each part c(m) x^m, where c holds no k."""
    m = scope[-1].symbol
    for part in terms(term, m):
        growth, rest = split_geometric(part, m)
        if rest.free_symbols - {m} or rest.has(*BINDERS):
            return False
        step = sp.limit(sp.combsimp(substitute(rest, {m: m + 1}) / rest), m, sp.oo)
        if step != 0 and not (step.is_Rational and (1 - abs(step * growth)).is_positive):
            return False
    return True


def _finite_sum(term: Expr, scope: Scope) -> Expr | None:
    m, low, high = scope[-1]
    count = sp.expand(high - low + 1)
    if count.is_Integer:
        return sp.Add(*(substitute(term, {m: low + i}) for i in range(count)))
    if term.is_polynomial(m) and expandable(term):
        return sp.summation(term, (m, low, high))
    return binomial_sum(term, m, high) if low == 0 else None


def _series(term: Expr, scope: Scope) -> Expr | None:
    m, low, _ = scope[-1]
    total = sp.S.Zero
    for part, coefficient in terms(term, m).items():
        known = exponential_series(part, scope)
        if known is None and part.free_symbols == {m} and low.is_Integer:
            known = _plain_number(sp.summation(part, (m, low, sp.oo)), part)
        if known is None:
            return None
        total += coefficient * known
    return total if defined(total, scope[:-1]) else normal(total)


def _plain_number(result: Expr, source: Expr) -> Expr | None:
    usable = result.is_comparable and result.is_finite and not result.has(sp.Sum, sp.Limit)
    return result if usable and not source.has(*BINDERS) else None


def _limit(term: Expr, scope: Scope) -> Expr | None:
    n = scope[-1].symbol
    if not term.has(n):
        return term
    if term.func is FiniteSum:
        return _limit_of_partial_sums(term, scope)
    for method in (_rational_limit, _limit_by_continuity, _exponential_limit, _vanishing_limit):
        result = method(term, scope)
        if result is not None and defined(result, scope[:-1]):
            return result
    if term.free_symbols == {n}:
        return _plain_number(sp.limit_seq(term, n) or sp.limit(term, n, sp.oo), term)
    return None


def _limit_of_partial_sums(total: Expr, scope: Scope) -> Expr | None:
    series = as_series(total, scope[-1].symbol)
    if series is None or not converges(series, scope[:-1]):
        return None
    return closed_form(series, scope[:-1])


def as_series(total: Expr, n: Expr) -> Expr | None:
    """The series that the sums `total` are partial sums of, as n grows."""
    if total.func is not FiniteSum:
        return None
    variable, term, low, high = total.args
    if term.has(n) or low.has(n) or high.free_symbols != {n}:
        return None
    slope = high.diff(n)
    grows = slope.is_positive if slope.is_Number else sp.limit(high, n, sp.oo) is sp.oo
    return bind(Series, variable, term, low) if grows else None


def _rational_limit(term: Expr, scope: Scope) -> Expr | None:
    """Compare leading coefficients; that of the denominator must not vanish for any k."""
    n = scope[-1].symbol
    if term.has(*BINDERS) or not term.is_rational_function(n) or not expandable(term):
        return None
    top, bottom = (sp.Poly(part, n) for part in term.as_numer_denom())
    if top.degree() > bottom.degree() or not provably(bottom.LC(), "nonzero", scope[:-1]):
        return None
    return top.nth(bottom.degree()) / bottom.LC()


def _limit_by_continuity(term: Expr, scope: Scope) -> Expr | None:
    if not (term.is_Add or term.is_Mul or term.is_Pow or term.func in _CONTINUOUS):
        return None
    limits = []
    for arg in term.args:
        if (limit := _limit(arg, scope)) is None:
            return None
        limits.append(limit)
    moving_exponent = term.is_Pow and term.exp.has(scope[-1].symbol)
    if moving_exponent and not provably(limits[0], "positive", scope[:-1]):
        return None
    return substitute(term, dict(zip(term.args, limits, strict=True)))


def _exponential_limit(term: Expr, scope: Scope) -> Expr | None:
    """If b -> 1 and x (b - 1) -> a, then b^x -> exp(a). Powers with like exponents share a b."""
    n = scope[-1].symbol
    bases: dict[Expr, Expr] = {}
    rest = sp.S.One
    for base, exponent in powers(term).items():
        for part in sp.Add.make_args(exponent):
            multiple, shape = part.as_independent(n, as_Add=False)
            if (
                part.has(n)
                and base.has(n) | shape.is_Symbol
                and (multiple.is_integer or base.is_positive)
            ):
                bases[shape] = bases.get(shape, sp.S.One) * base**multiple
            else:
                rest *= base**part
    if not bases or term.free_symbols == {n} and term.has(sp.factorial):
        return None
    result = _limit(rest, scope)
    for shape, base in bases.items():
        if result is None or base == term or _limit(base, scope) != 1:
            return None
        rate = _limit(sp.expand_mul(normal(shape * (base - 1))), scope)
        result = None if rate is None else result * sp.exp(rate)
    return result


def _vanishing_limit(term: Expr, scope: Scope) -> Expr | None:
    """The terms of a convergent series, such as k^N/N!, tend to 0."""
    return sp.S.Zero if term.has(K) and _summable(term, scope) else None


_CONTINUOUS = (sp.exp, sp.cosh, sp.sinh, sp.Abs)
