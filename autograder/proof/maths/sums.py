"""The two sums that are known in closed form: the exponential series and the binomial theorem."""

import sympy as sp

from ..budget import spend
from .algebra import normal, pay_to_expand, powers
from .signs import provably
from .symbols import Expr, FiniteSum, Scope, bind, build, nodes, substitute

_MOST_LOOSE_FACTORS = 4
_MOST_LEFT_OUT = 8
_WORK_OF_CANCELLING = 2000


def split_geometric(term: Expr, m: Expr, stride: int = 1) -> tuple[Expr, Expr]:
    """(x, rest) with `term` = x^(stride m) * rest, where x holds no m."""
    growth = rest = sp.S.One
    for base, exponent in powers(term).items():
        slope = exponent.diff(m)
        if not base.has(m) and not slope.has(m) and (slope.is_integer or base.is_positive):
            growth *= base ** (slope / stride)
            exponent = sp.expand(exponent - slope * m)
        rest *= base**exponent
    return growth, rest


def step_ratio(c: Expr, m: Expr) -> Expr | None:
    """c(m + 1)/c(m), if that is a rational function of m."""
    step = substitute(c, {m: m + 1}) / c
    if gammas := step.atoms(sp.factorial, sp.binomial, sp.gamma):
        if not _may_cancel(step, gammas):
            return None
        step = sp.gammasimp(step.rewrite(sp.gamma))
    return step if step.is_rational_function(m) and pay_to_expand(step) else None


def _may_cancel(expr: Expr, gammas: set[Expr]) -> bool:
    """Cancelling (m + 900)! against m! would write out 900 factors."""
    numbers = sp.Tuple(*gammas).atoms(sp.Rational)
    spend(_WORK_OF_CANCELLING * len(gammas))
    return pay_to_expand(expr) and all(max(abs(n.p), n.q) <= 2 * _MOST_LEFT_OUT for n in numbers)


def cancel_factorials(expr: Expr) -> Expr:
    gammas = expr.atoms(sp.factorial, sp.binomial)
    return sp.combsimp(expr) if gammas and _may_cancel(expr, gammas) else expr


def exponential_series(term: Expr, scope: Scope) -> Expr | None:
    """The sum over the last index m of p(m) x^(a m) / (a m + b)!, for a = 1 or 2.

    With n = a m + b this is x^-b q(x d/dx) applied to exp, cosh or sinh, less the first terms.
    """
    m, low, _ = scope[-1]
    factorials = [f for f in term.atoms(sp.factorial) if f.has(m)]
    if len(factorials) != 1:
        return None
    offset, moving = sp.expand(factorials[0].args[0]).as_coeff_Add()
    if moving not in (m, 2 * m) or not offset.is_Integer:
        return None
    stride = int(moving / m)
    growth, polynomial = split_geometric(term * factorials[0], m, stride)
    if not pay_to_expand(polynomial):
        return None
    for _ in range(_MOST_LOOSE_FACTORS):  # n! (n + 1) is (n + 1)!
        if polynomial.is_polynomial(m):
            break
        offset += 1
        polynomial = sp.cancel(polynomial * (moving + offset))
    if not polynomial.is_polynomial(m) or not pay_to_expand(polynomial):
        return None
    x, n = sp.Dummy(), sp.Dummy(integer=True)
    weight = sp.Poly(polynomial.xreplace({m: (n - offset) / stride}), n)
    whole = sp.exp(x) if stride == 1 else sp.sinh(x) if offset % 2 else sp.cosh(x)
    total = sp.S.Zero
    for coefficient in weight.all_coeffs():
        total = sp.expand_mul(x * total.diff(x) + coefficient * whole)
        spend(20 * nodes(total))
    first, summand = stride * low + offset, weight.as_expr() * x**n / sp.factorial(n)
    if first.is_Integer and first >= 0:
        earlier = range(first % stride, first, stride)
        total -= sp.Add(*(substitute(summand, {n: sp.Integer(i)}) for i in earlier))
    elif stride == 1 and provably(first, "nonnegative", scope[:-1]):
        total -= bind(FiniteSum, n, summand, sp.S.Zero, first - 1)
    else:
        return None
    return None if growth == 0 else substitute(total / x**offset, {x: growth})


def binomial_sum(term: Expr, scope: Scope) -> Expr | None:
    """The sum over the last index j of c x^j binomial(n, j): c (1 + x)^n, less terms left out."""
    j, low, high = scope[-1]
    tops = [part.args[0] for part in term.atoms(sp.binomial)]
    tops += [sp.expand(part.args[0] + j) for part in term.atoms(sp.factorial)]
    for n in sorted({top for top in tops if not top.has(j)}, key=sp.default_sort_key):
        short = sp.expand(n - high)
        if not all(end.is_Integer and 0 <= end <= _MOST_LEFT_OUT for end in (low, short)):
            continue
        spelt_out = sp.factorial(n) / (sp.factorial(j) * sp.factorial(n - j))
        growth, rest = split_geometric(term.xreplace({sp.binomial(n, j): spelt_out}) / spelt_out, j)
        if rest.has(j) or not provably(n, "nonnegative", scope[:-1]):
            continue
        left_out = [(i, sp.Integer(i)) for i in range(low)] + [(i, n - i) for i in range(short)]
        parts = [build(sp.Pow, 1 + growth, n)]
        parts += [-sp.ff(n, i) / sp.factorial(i) * build(sp.Pow, growth, x) for i, x in left_out]
        return sp.Add(*(normal(rest * part) for part in parts))
    return None
