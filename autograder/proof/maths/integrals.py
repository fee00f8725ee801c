"""A table of integrals. Each entry checks the conditions under which it converges absolutely."""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp
from sympy.simplify.fu import TR8

from ..budget import spend
from .algebra import normal, powers, terms
from .signs import defined, provably
from .symbols import BINDERS, Expr, Indicator, Scope, build, extend_real, span_of, substitute
from .variables import Span

_MOST_WAVES = 4
_HIGHEST_POWER = 8


class _Integrand(NamedTuple):
    """t^power exp(-Σ rates[j] t^j) wave rest, where `wave` is a cosine, a sine or 1."""

    t: Expr
    power: Expr
    rates: dict[Expr, Expr]
    wave: Expr
    rest: Expr
    scope: Scope

    def holds(self, *positive: Expr) -> bool:
        return all(provably(expr, "positive", self.scope) for expr in positive)

    def frequency(self) -> Expr | None:
        """b, if the wave is cos(b t) or sin(b t). That of 1 is 0."""
        b = normal(self.wave.args[0] / self.t) if self.wave != 1 else sp.S.Zero
        return None if b.has(self.t) else b


def integral(term: Expr, scope: Scope) -> Expr | None:
    """The integral of `term` over the last variable of the scope, if the table has it."""
    t, (low, high, *_) = scope[-1].symbol, span_of(scope[-1])
    outer = scope[:-1]
    if term.has(*BINDERS):
        return None
    if term.has(Indicator):
        return _cut_off(term, scope)
    if low.is_infinite or high.is_infinite:
        is_line = low.is_infinite and high.is_infinite
        if is_line and (whole := _term_by_term(term, t, outer, _over_the_line)) is not None:
            return whole
        s = extend_real(outer, Span(sp.S.Zero))[-1].symbol
        rays = [s, -s] if is_line else [high - s if low.is_infinite else low + s]
        folded = sp.Add(*(substitute(term, {t: ray}) for ray in rays))
        return _term_by_term(folded, s, outer, _over_the_half_line)
    if (
        low == 0
        and (found := _term_by_term(term, t, outer, lambda f: _from_zero(f, high))) is not None
    ):
        return found
    return _term_by_term(term, t, outer, lambda f: _by_antiderivative(f, low, high))


def is_proper(term: Expr, scope: Scope) -> bool:
    """Whether the integrand is defined on a closed, bounded interval, and so bounded there."""
    t, (low, high, *_) = scope[-1].symbol, span_of(scope[-1])
    if low.is_infinite or high.is_infinite or term.has(*BINDERS):
        return False
    closed = extend_real(scope[:-1], Span(low, high, low_open=False, high_open=False))
    return not term.has(sp.atanh) and defined(term.xreplace({t: closed[-1].symbol}), closed)


def _term_by_term(
    term: Expr, t: Expr, outer: Scope, table: Callable[[_Integrand], Expr | None]
) -> Expr | None:
    """Multiply out, turn products of waves into sums, and look each part up."""
    if term.has(sp.sin, sp.cos):
        if any(_count_waves(part) > _MOST_WAVES for part in terms(term, t)):
            return None
        spend(1000 * len(terms(term, t)))
        term = sp.Add(*(weight * TR8(part) for part, weight in terms(term, t).items()))
    total = sp.S.Zero
    for part, weight in terms(term, t).items():
        constant, integrand = _dissect(part, t, outer)
        if (value := table(integrand)) is None:
            return None
        total += weight * constant * value
    return total


def _count_waves(part: Expr) -> int:
    exponents = (x for base, x in powers(part).items() if base.has(sp.sin, sp.cos))
    return sum(abs(x) if x.is_Integer else _MOST_WAVES + 1 for x in exponents)


def _dissect(part: Expr, t: Expr, outer: Scope) -> tuple[Expr, _Integrand]:
    power = exponent = sp.S.Zero
    constant = wave = rest = sp.S.One
    for base, x in powers(part).items():
        if base == t and not x.has(t):
            power = x
        elif not base.has(t) and base.is_positive:
            exponent += x * sp.log(base)
        elif base.func in (sp.cos, sp.sin) and x == 1 and wave == 1 and base.has(t):
            wave = base
        elif (base**x).has(t):
            rest *= base**x
        else:
            constant *= base**x
    rates = {}
    for shape, coefficient in terms(exponent, t).items():
        base, j = shape.as_base_exp()
        if shape == 1:
            constant *= sp.exp(coefficient)
        elif base == t and j.is_Integer:
            rates[j] = -coefficient
        else:
            rest *= sp.exp(coefficient * shape)
    return constant, _Integrand(t, power, rates, wave, rest, outer)


def _over_the_half_line(f: _Integrand) -> Expr | None:
    p, b, is_sine = f.power, f.frequency(), f.wave.func is sp.sin
    if len(f.rates) == 2:
        return _gaussian_mixture(f)
    if b is None or not f.holds(*f.rates.values()):
        return None
    if f.rest != 1:
        return None if f.rates or is_sine else _lorentzian(f, b)
    if len(f.rates) == 1 and b == 0:  # The gamma function.
        ((j, a),) = f.rates.items()
        s = (p + 1) / j
        return build(sp.gamma, s) * build(sp.Pow, a, -s) / abs(j) if f.holds(s) else None
    if f.rates.keys() == {1} and p.is_Integer and 0 <= p <= _HIGHEST_POWER:
        a = sp.Dummy()
        transform = (b if is_sine else a) / (a**2 + b**2)
        return substitute((-1) ** p * transform.diff(a, p), {a: f.rates[1]})
    if f.rates.keys() == {2} and p == 0 and not is_sine:
        return sp.sqrt(sp.pi / f.rates[2]) * sp.exp(-(b**2) / (4 * f.rates[2])) / 2
    return None


def _gaussian_mixture(f: _Integrand) -> Expr | None:
    """t^p exp(-a t^j - c/t^j), for the p that make it a multiple of exp(-2 sqrt(a c))."""
    j = abs(next(iter(f.rates), sp.S.Zero))
    if f.rates.keys() != {j, -j} or f.wave != 1 or f.rest != 1 or abs(f.power + 1) != j / 2:
        return None
    j *= sp.sign(f.power + 1)
    a, c = f.rates[j], f.rates[-j]
    if not (f.holds(a) and provably(c, "nonnegative", f.scope)):
        return None
    return sp.sqrt(sp.pi / a) * sp.exp(-2 * sp.sqrt(a) * sp.sqrt(sp.factor(c))) / abs(j)


def _lorentzian(f: _Integrand, b: Expr) -> Expr | None:
    """cos(b t)/(u t^2 + v)."""
    bottom = (1 / f.rest).as_poly(f.t)
    if f.power != 0 or bottom is None or bottom.degree() != 2 or bottom.nth(1) != 0:
        return None
    u, v = bottom.nth(2), bottom.nth(0)
    if not f.holds(u, v):
        return None
    return sp.pi / (2 * sp.sqrt(u * v)) * sp.exp(-sp.sqrt(v / u) * sp.Abs(b))


def _over_the_line(f: _Integrand) -> Expr | None:
    """exp(-a t^2 - b t), for a > 0."""
    a, b = f.rates.get(2), f.rates.get(1, sp.S.Zero)
    if a is None or f.rates.keys() - {1, 2} or (f.power, f.wave, f.rest) != (0, 1, 1):
        return None
    return sp.sqrt(sp.pi / a) * sp.exp(b**2 / (4 * a)) if f.holds(a) else None


def _from_zero(f: _Integrand, high: Expr) -> Expr | None:
    """t^p, and on (0, 1) the beta function."""
    p = f.power + 1
    if f.rates or f.wave != 1 or not f.holds(p):
        return None
    if f.rest == 1:
        return build(sp.Pow, high, p) / p
    base, q = f.rest.as_base_exp()
    if high != 1 or base != 1 - f.t or q.has(f.t) or not f.holds(q + 1):
        return None
    return build(sp.gamma, p) * build(sp.gamma, q + 1) / build(sp.gamma, p + q + 1)


def _by_antiderivative(f: _Integrand, low: Expr, high: Expr) -> Expr | None:
    """A whole power, an exponential or a wave, between finite ends."""
    t, b = f.t, f.frequency()
    if f.rest != 1 or b is None or not (f.power.is_Integer and f.power >= 0):
        return None
    if not f.rates and b == 0:
        primitive, divisor = t ** (f.power + 1), f.power + 1
    elif f.power == 0 and f.rates.keys() == {1} and b == 0:
        primitive, divisor = sp.exp(-f.rates[1] * t), -f.rates[1]
    elif f.power == 0 and not f.rates:
        primitive, divisor = -f.wave.diff(t), b**2
    else:
        return None
    if not provably(divisor, "nonzero", f.scope):
        return None
    return (substitute(primitive, {t: high}) - substitute(primitive, {t: low})) / divisor


def _cut_off(term: Expr, scope: Scope) -> Expr | None:
    """Indicators of t < a or t > a move the ends of the integral."""
    t, (low, high, *_) = scope[-1].symbol, span_of(scope[-1])
    lows, highs, rest = [low], [high], sp.S.One
    for factor in sp.Mul.make_args(term):
        base, times = factor.as_base_exp()
        slope = base.args[0].diff(t) if base.func is Indicator else sp.S.Zero
        if slope.is_Rational and slope and times.is_positive:
            (lows if slope > 0 else highs).append(sp.expand_mul(t - base.args[0] / slope))
        else:
            rest *= factor
    ordered = all(
        a.is_infinite or b.is_infinite or provably(b - a, "nonnegative", scope[:-1])
        for a in lows
        for b in highs
    )
    if rest.has(Indicator) or not ordered or sp.Tuple(*lows, *highs).has(t):
        return None
    inner = extend_real(scope[:-1], Span(sp.Max(*lows), sp.Min(*highs)))
    return integral(rest.xreplace({t: inner[-1].symbol}), inner)
