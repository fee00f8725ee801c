"""Values of sums, limits and integrals that hold over the whole range of every variable.

SymPy answers for a generic k, and so is asked only about sums and limits that hold no k. The rest
is reduced to known series and integrals, the binomial theorem and (1 + a/N)^N by theorems whose
conditions are checked.
"""

import sympy as sp

from ..budget import remembered
from ..limits import MAX_EXPANDED_DEGREE
from .algebra import degree, normal, pay_to_expand, pay_to_search, powers, terms
from .integrals import integral, is_proper
from .power_series import power_series, within_one
from .signs import defined, provably
from .sums import binomial_sum, exponential_series, split_geometric, step_ratio
from .symbols import (
    BINDERS,
    Expr,
    FiniteSum,
    Indicator,
    Integral,
    K,
    Limit,
    Scope,
    Series,
    bind,
    build,
    enter,
    substitute,
)
from .variables import Varying

_HIGHEST_POLE = 6


@remembered
def closed_form(expr: Expr, scope: Scope) -> Expr:
    """`expr` with each sum and limit replaced by its value, where that is known."""
    if not expr.has(*BINDERS):
        return expr
    if expr.func not in BINDERS:
        known = substitute(expr, {arg: closed_form(arg, scope) for arg in expr.args})
        return _with_factor_inside(known, scope) if known.is_Mul else known
    term, inner = enter(expr, scope, eventually(expr))
    evaluate = {FiniteSum: _finite_sum, Series: _series, Limit: _limit, Integral: integral}[
        expr.func
    ]
    result = evaluate(closed_form(term, inner), inner)
    return expr if result is None or not defined(result, scope) else result


def _with_factor_inside(product: Expr, scope: Scope) -> Expr:
    """k * sum(k^m/(m+1)!) has a value at k = 0, which the formula for the series alone lacks."""
    factor, series = product.as_independent(*BINDERS, as_Add=False)
    if series.func is not Series:
        return product
    variable, term, low = series.args
    value = closed_form(Series(variable, factor * term, low), scope)
    return product if value.has(Series) else value


def closed_form_off_zero(expr: Expr, scope: Scope) -> Expr:
    """As `closed_form`, with formulas such as (exp(k) - 1)/k that hold for k != 0 only."""
    expr, clearing = closed_form(expr, scope), K**_HIGHEST_POLE

    def solved(part: Expr) -> Expr:
        if part.func not in BINDERS:
            return substitute(part, {arg: solved(arg) for arg in part.args})
        value = closed_form(clearing * part, scope)
        return part if value.has(*BINDERS) else value / clearing

    return solved(expr)


def eventually(limit: Expr) -> int:
    """An index from which on a limit's term is examined: the first few may be undefined."""
    sums = limit.atoms(sp.Add)
    return 1 + int(max((abs(part.as_coeff_Add()[0]) for part in sums), default=0))


def converges(binder: Expr, scope: Scope) -> bool:
    """Whether a series, limit or integral is confirmed to have a finite value everywhere."""
    if closed_form(binder, scope) != binder:
        return True
    term, inner = enter(binder, scope)
    if binder.func is Integral:
        return is_proper(term, inner)
    return binder.func is Series and _summable(closed_form(term, inner), inner)


def _summable(term: Expr, scope: Scope) -> bool:
    rates = (_growth_rate(part, scope) for part in terms(term, scope[-1].symbol))
    return all(rate is not None and within_one(rate, scope[:-1]) for rate in rates)


def _growth_rate(term: Expr, scope: Scope) -> Expr | None:
    """The limit in the ratio test, for c(m) x^m where c holds no other variable."""
    m = scope[-1].symbol
    growth, rest = split_geometric(term, m)
    if rest.free_symbols - {m} or rest.has(*BINDERS):
        return None
    step = step_ratio(rest, m)
    limit = None if step is None else _rational_limit(step, scope)
    return None if limit is None else abs(limit * growth)


def _finite_sum(term: Expr, scope: Scope) -> Expr | None:
    m, low, high = scope[-1]
    count = sp.expand(high - low + 1)
    if count.is_Integer:
        return sp.Add(*(substitute(term, {m: low + i}) for i in range(count)))
    if term.is_polynomial(m) and pay_to_expand(term) and pay_to_expand(count ** degree(term)):
        return sp.summation(term, (m, low, high))
    return binomial_sum(term, scope)


def _series(term: Expr, scope: Scope) -> Expr | None:
    m, low, _ = scope[-1]
    if any(power.base == 0 for power in term.atoms(sp.Pow)):  # A power series at k = 0.
        rest = low + _HIGHEST_POLE + sp.Dummy(integer=True, positive=True)
        if substitute(term, {m: rest}) == 0:
            return sp.Add(*(substitute(term, {m: low + i}) for i in range(_HIGHEST_POLE + 1)))
    total = sp.S.Zero
    for part, coefficient in terms(term, m).items():
        known = exponential_series(part, scope)
        if known is None:
            known = power_series(part, scope)
        if known is None and part.free_symbols == {m} and low.is_Integer:
            known = _constant_series(part, scope)
        if known is None:
            return None
        total += coefficient * known
    # The formula for a part may divide by what its coefficient holds, as for z^(m+1)/(m+1).
    if defined(total, scope[:-1]):
        return total
    forms = (normal(total), sp.Add(*(c * part for part, c in terms(total).items())))
    return next((form for form in forms if defined(form, scope[:-1])), forms[0])


def _constant_series(term: Expr, scope: Scope) -> Expr | None:
    """A series of plain numbers. SymPy gives values to some that diverge, so that is ruled out."""
    m, low, _ = scope[-1]
    if not pay_to_search(term):
        return None
    series = sp.Sum(term, (m, low, sp.oo))
    rate = _growth_rate(term, scope)
    convergent = series.is_convergent() if rate in (None, 1) else rate < 1
    return _plain_number(series.doit()) if convergent else None


def _plain_number(result: Expr | None) -> Expr | None:
    if result is None or result.has(sp.Sum, sp.Limit, sp.AccumBounds):
        return None
    return result if result.is_comparable and result.is_finite else None


def _limit(term: Expr, scope: Scope) -> Expr | None:
    n = scope[-1].symbol
    if not term.has(n):
        return term
    if term.func is FiniteSum:
        return _limit_of_partial_sums(term, scope)
    for method in (_rational_limit, _exponential_limit, _limit_of_parts, _constant_limit):
        result = method(term, scope)
        if result is not None and defined(result, scope[:-1]):
            return result
    # The terms of a convergent series, such as k^N/N!, tend to 0.
    return sp.S.Zero if term.has(Varying) and _summable(term, scope) else None


def _limit_of_partial_sums(total: Expr, scope: Scope) -> Expr | None:
    series = as_series(total, scope[-1].symbol)
    if series is None:
        return _limit_of_weighted_sums(total, scope)
    return closed_form(series, scope[:-1]) if converges(series, scope[:-1]) else None


def _limit_of_weighted_sums(total: Expr, scope: Scope) -> Expr | None:
    """Partial sums with weights that move, as in sum((1 - m/N) k^m/m!, m, 0, N)."""
    term, inner = enter(total, scope)
    m, low, high = inner[-1]
    result = sp.S.Zero
    for part, weight in terms(term, m).items():
        fixed, moving = weight.as_independent(scope[-1].symbol, as_Add=False)
        series = as_series(bind(FiniteSum, m, fixed * part, low, high), scope[-1].symbol)
        if series is None or not defined(series, scope[:-1]) or not converges(series, scope[:-1]):
            return None
        if (factor := _limit(moving, scope)) is None:
            return None
        result += factor * closed_form(series, scope[:-1])
    return result


def as_series(total: Expr, n: Expr) -> Expr | None:
    """The series that the sums `total` are partial sums of, as n grows."""
    if total.func is not FiniteSum:
        return None
    variable, term, low, high = total.args
    if term.has(n):  # Perhaps it is summed from the far end.
        term = substitute(term, {variable: low + high - variable})
    if term.has(n) or low.has(n):
        return None
    slope = high.diff(n)
    grows = slope.is_positive if slope.is_Number else high.free_symbols == {n} and _grows(high, n)
    return bind(Series, variable, term, low) if grows else None


def _grows(expr: Expr, n: Expr) -> bool:
    if expr.is_polynomial(n) and pay_to_expand(expr):
        return bool(expr.has(n) and sp.degree(expr, n) > 0 and sp.LC(expr, n).is_positive)
    return pay_to_search(expr) and sp.limit(expr, n, sp.oo) is sp.oo


def _rational_limit(term: Expr, scope: Scope) -> Expr | None:
    """Compare leading coefficients; that of the denominator must not vanish for any k."""
    n = scope[-1].symbol
    if term.has(*BINDERS) or not term.is_rational_function(n) or not pay_to_expand(term):
        return None
    top, bottom = (sp.Poly(part, n) for part in term.as_numer_denom())
    if top.degree() > bottom.degree() or not provably(bottom.LC(), "nonzero", scope[:-1]):
        return None
    return top.nth(bottom.degree()) / bottom.LC()


def _exponential_limit(term: Expr, scope: Scope) -> Expr | None:
    """If b -> 1 and x (b - 1) -> a, then b^x -> exp(a). All powers like the first go into b."""
    n = scope[-1].symbol
    if not (term.is_Pow or term.is_Mul):
        return None
    factors = [(b, x) for b, total in powers(term).items() for x in sp.Add.make_args(total)]
    moving = [x for b, x in factors if b.has(n) and x.has(n)]
    if not moving or not term.has(Varying):
        return None
    multiple, shape = max(moving, key=sp.count_ops).as_independent(n, as_Add=False)
    exponent = shape / sp.denom(multiple)
    base = rest = sp.S.One
    for b, x in factors:
        times = x / exponent
        lawful = b.is_positive or (times.is_integer and exponent.is_integer)
        if x.has(n) and lawful and times.is_polynomial(n):
            base *= b**times
        else:
            rest *= b**x
    if base == 1 or degree(base) + degree(rest) > MAX_EXPANDED_DEGREE:
        return None
    if base.has(term) or _limit(base, scope) != 1:
        return None
    rate, others = _limit(normal(exponent * (base - 1)), scope), _limit(rest, scope)
    return None if rate is None or others is None else others * sp.exp(rate)


def _limit_of_parts(term: Expr, scope: Scope) -> Expr | None:
    """Sums, products and continuous functions of convergent sequences."""
    if term.func in (*BINDERS, Indicator) or not (term.has(Varying) or term.has(*BINDERS)):
        return None
    if term.is_Mul:
        expanded = sp.Add(*(weight * part for part, weight in terms(term).items()))
        if expanded.is_Add:
            return _limit(expanded, scope)
        weight, core = term.as_independent(Varying, as_Add=False)
        parts = [weight, *sp.Mul.make_args(core)]
    else:
        parts = list(term.args)
    limits = [_limit(part, scope) for part in parts]
    if None in limits:
        return None
    moving_exponent = term.is_Pow and term.exp.has(scope[-1].symbol)
    if moving_exponent and not provably(limits[0], "positive", scope[:-1]):
        return None
    return build(term.func, *limits)


def _constant_limit(term: Expr, scope: Scope) -> Expr | None:
    """A sequence of plain numbers."""
    n = scope[-1].symbol
    weight, core = normal(term).as_independent(n, as_Add=False)
    if core.free_symbols != {n} or core.has(*BINDERS):
        return None if core.has(n) else weight * core
    if (rate := _growth_rate(core, scope)) not in (None, 1):
        return sp.S.Zero if rate < 1 else None
    if core.is_polynomial(n) or not pay_to_search(core):
        return None
    known = _plain_number(sp.limit_seq(core, n))
    return None if known is None else weight * known
