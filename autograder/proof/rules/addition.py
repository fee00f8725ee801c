"""`sum`: a finite sum of pd kernels is pd."""

import sympy as sp

from ..maths.algebra import is_zero, terms
from ..maths.printing import show
from ..maths.symbols import (
    Expr,
    FiniteSum,
    Scope,
    Series,
    enter,
    extend,
    has_fixed_ends,
    substitute,
)
from ..maths.variables import Varying
from ..sentences import Sentence
from .combinations import cited_kernels, solutions
from .premises import Premises

_MOST_SEPARATE_TERMS = 8


def addition(target: Expr, scope: Scope, premises: Premises) -> None:
    if adds_up(target, scope, premises):
        return
    missing = next(part for part in sp.Add.make_args(target) if not adds_up(part, scope, premises))
    core = missing.as_independent(Varying, as_Add=False)[1]
    if core.func is Series:
        raise premises.objection(Sentence.infinite_sum)
    if core.func is FiniteSum:
        raise premises.objection(Sentence.terms_not_cited, part=show(enter(core, scope)[0]))
    raise premises.objection(Sentence.term_not_cited, part=show(missing))


def every_term(total: Expr, scope: Scope, premises: Premises) -> bool:
    """Whether each term of a sum or series is pd. Different steps may cover different terms."""
    if not has_fixed_ends(total):
        return False
    term, inner = enter(total, scope)
    if adds_up(term, inner, premises):
        return True
    symbol, low, high = inner[-1]

    def covered(first: Expr, stride: int) -> bool:
        rest = extend(scope, 0)
        return adds_up(substitute(term, {symbol: first + stride * rest[-1].symbol}), rest, premises)

    if high is not None and (high - low).is_Integer:
        indices = [low + i for i in range(high - low + 1)]
        return all(adds_up(substitute(term, {symbol: i}), scope, premises) for i in indices)
    if not any(claim.scope for claim in premises.kernels):
        return False
    for first in (low + i for i in range(_MOST_SEPARATE_TERMS)):
        if covered(first, 1) or (covered(first, 2) and covered(first + 1, 2)):
            return True
        if not adds_up(substitute(term, {symbol: first}), scope, premises):
            break
    return False


def adds_up(expr: Expr, scope: Scope, premises: Premises) -> bool:
    if premises.give(expr, scope):
        return True
    weight, core = expr.as_independent(Varying, as_Add=False)
    if core.func is FiniteSum:
        return premises.is_weight(weight, scope) and every_term(core, scope, premises)
    parts = sp.Add.make_args(core)
    separable = len(parts) > 1 and premises.is_weight(weight, scope)
    if separable and all(adds_up(part, scope, premises) for part in parts):
        return True
    return _rearranged(expr, scope, premises)


def _rearranged(expr: Expr, scope: Scope, premises: Premises) -> bool:
    """Sums whose terms have merged or cancelled, such as 1 + k + (exp(k) - 1 - k)."""
    sums = [part.as_independent(Varying, as_Add=False)[1] for part in sp.Add.make_args(expr)]
    kernels = [sp.S.One, *cited_kernels(premises, expr, scope)]
    kernels += [s for s in sums if s.func is FiniteSum and every_term(s, scope, premises)]
    return any(
        all(premises.is_weight(weight, scope) for weight in weights.values())
        and is_zero(expr - sp.Add(*(weight * kernel for kernel, weight in weights.items())))
        for weights in solutions(terms(expr), {kernel: terms(kernel) for kernel in kernels})
    )
