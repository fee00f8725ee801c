"""Power series with a finite radius, summed only where the argument is strictly inside it."""

import sympy as sp

from .algebra import degree, normal
from .signs import provably
from .sums import split_geometric, step_ratio
from .symbols import Expr, Scope, build, substitute

_HIGHEST_DEGREE = 8
_MOST_LEFT_OUT = 8


def within_one(z: Expr, scope: Scope) -> bool:
    return provably(1 - z, "positive", scope) and provably(1 + z, "positive", scope)


def power_series(term: Expr, scope: Scope) -> Expr | None:
    """The sum over the last index m of c(m) z^m."""
    m, low, _ = scope[-1]
    if not (low.is_Integer and 0 <= low <= _MOST_LEFT_OUT):
        return None
    z, c = split_geometric(term, m)
    if z == 0 or degree(c) > 2 * _HIGHEST_DEGREE:
        return None
    if not c.is_rational_function(m):
        return _hypergeometric(z, c, scope)
    if c.free_symbols - {m} or degree(c) > _HIGHEST_DEGREE or not within_one(z, scope[:-1]):
        return None
    root = split_geometric(term, m, 2)[0]
    parts = sp.Add.make_args(c if c.is_polynomial(m) else sp.apart(c, m))
    sums = [_simple(part, z, root, scope) for part in parts]
    return None if None in sums else sp.Add(*sums)


def _simple(c: Expr, z: Expr, root: Expr, scope: Scope) -> Expr | None:
    """For a polynomial c, or c = a/(m + b) where 2b is whole. `root` is a square root of z."""
    m, low, _ = scope[-1]
    if c.is_polynomial(m):
        t, total = sp.Dummy(), sp.S.Zero
        for coefficient in sp.Poly(c, m).all_coeffs():
            total = t * total.diff(t) + coefficient * t**low / (1 - t)
        return substitute(sp.factor(total), {t: z})
    line = (1 / c).as_poly(m)
    if line is None or line.degree() != 1:
        return None
    slope, offset = line.all_coeffs()
    shift = offset / slope
    first = low + shift
    if not (2 * shift).is_Integer or not 0 < first <= 2 * _MOST_LEFT_OUT:
        return None
    if shift.is_Integer:
        whole = -sp.log(1 - z) - sum(z**n / n for n in range(1, first))
        return whole / z**shift / slope
    whole = sp.atanh(root) - sum(root**n / n for n in range(1, 2 * first, 2))
    return 2 * whole / root ** (2 * shift) / slope


def _hypergeometric(z: Expr, c: Expr, scope: Scope) -> Expr | None:
    """The binomial series and that of arcsin, known by the ratio of neighbouring terms."""
    m, low, _ = scope[-1]
    step = step_ratio(c, m)
    if step is None:
        return None
    line = sp.cancel(step * (m + 1)).as_poly(m)
    if line is not None and line.degree() == 1 and line.LC().is_Rational:
        scale, a = line.LC(), line.nth(0) / line.LC()
        w = scale * z
        model = [sp.rf(a, n) / sp.factorial(n) * w**n for n in range(low + 1)]
        whole = build(sp.Pow, 1 - w, -a)
    elif (scale := sp.cancel(step * (m + 1) * (4 * m + 6) / (2 * m + 1) ** 2)).is_Rational:
        w = scale * z
        root = sp.sqrt(scale) * split_geometric(z**m, m, 2)[0]
        model = [sp.binomial(2 * n, n) * (w / 4) ** n / (2 * n + 1) for n in range(low + 1)]
        whole = sp.asin(root) / root
    else:
        return None
    # The ratio fixes the terms only up to a factor, and only if the first is not 0.
    first = sp.expand_func(substitute(c, {m: low}))
    if not (provably(first, "nonzero", scope[:-1]) and within_one(w, scope[:-1])):
        return None
    return normal(first * z**low / model[-1]) * (whole - sp.Add(*model[:-1]))
