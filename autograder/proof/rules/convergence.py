"""`limit` and `series`: a pointwise limit of pd kernels is pd.

Convergence needs no check here, since an expression is only built once that is settled.
"""

from collections.abc import Callable

import sympy as sp

from ..maths.closed_forms import as_series, eventually
from ..maths.printing import show
from ..maths.symbols import Expr, FiniteSum, Limit, Scope, Series, bind, enter, extend
from ..maths.variables import Varying
from ..sentences import Sentence
from .addition import every_term
from .premises import Premises


def limit(target: Expr, scope: Scope, premises: Premises) -> None:
    conclude(
        target,
        scope,
        premises,
        (Limit, Series),
        _family_is_pd,
        Sentence.no_limit,
        Sentence.family_not_cited,
    )


def series(target: Expr, scope: Scope, premises: Premises) -> None:
    conclude(
        target,
        scope,
        premises,
        (Limit, Series),
        _terms_are_pd,
        Sentence.no_series,
        Sentence.terms_not_cited,
    )


def conclude(
    target: Expr,
    scope: Scope,
    premises: Premises,
    binders: tuple[Expr, ...],
    is_pd: Callable[[Expr, Scope, Premises], bool],
    no_identity: str,
    not_cited: str,
) -> None:
    """The target, or its other side in a cited identity, is a sum of pd `binders` and kernels."""

    def settled(part: Expr) -> bool:
        if part.func in binders:
            return is_pd(part, scope, premises)
        weight, core = part.as_independent(*binders, as_Add=False)
        if core.func in binders:
            return premises.is_weight(weight, scope) and settled(core)
        return premises.give(part, scope)

    forms = [form for form in (target, *premises.equals(target, scope)) if form.has(*binders)]
    if any(all(map(settled, sp.Add.make_args(form))) for form in forms):
        return
    if not forms:
        raise premises.objection(no_identity, part=show(target))
    missing = next(part for part in sp.Add.make_args(forms[-1]) if not settled(part))
    core = missing.as_independent(Varying, as_Add=False)[1]
    if core.func not in binders:
        raise premises.objection(Sentence.term_not_cited, part=show(missing))
    if (core.func is Limit) != (is_pd is _family_is_pd):
        raise premises.objection(no_identity, part=show(target))
    raise premises.objection(not_cited, part=show(enter(core, scope)[0]))


def _family_is_pd(binder: Expr, scope: Scope, premises: Premises) -> bool:
    """Only late members matter. A series is the limit of its partial sums."""
    if binder.func is Series:
        n = extend(scope, 1)[-1].symbol
        lengths = (bind(FiniteSum, *binder.args, high) for high in (n, n - 1, n + 1))
        return any(_family_is_pd(bind(Limit, n, sums), scope, premises) for sums in lengths)
    starts = [
        int(i.low)
        for claim in premises.kernels
        for i in claim.scope
        if i.low.is_Number and i.low.is_finite
    ]
    return premises.give(*enter(binder, scope, max([0, *starts]) + eventually(binder)))


def _terms_are_pd(binder: Expr, scope: Scope, premises: Premises) -> bool:
    if binder.func is Limit:
        sums, inner = enter(binder, scope)
        binder = as_series(sums, inner[-1].symbol)
    return binder is not None and every_term(binder, scope, premises)
