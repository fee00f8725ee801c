"""`calculation`: try to refute an identity or inequality with numbers, then to confirm it."""

import sympy as sp

from ..budget import spend
from ..language.meaning import Claim, at
from ..limits import MAX_EXPANDED_DEGREE, MAX_TERMS
from ..maths import numeric
from ..maths.algebra import expandable, in_exponentials, is_zero, pay_to_search
from ..maths.closed_forms import closed_form, closed_form_off_zero
from ..maths.identities import vanishes
from ..maths.signs import decide, provably
from ..maths.sums import cancel_factorials
from ..maths.symbols import (
    BINDERS,
    Expr,
    FiniteSum,
    Integral,
    K,
    Limit,
    Scope,
    Series,
    nodes,
    substitute,
)
from ..maths.variables import variables
from ..sentences import Sentence
from ..text import Objection


def calculation(claim: Claim) -> bool:
    """Whether the claim is confirmed. One that is false raises an objection with a witness."""
    left, right = (closed_form(side, claim.scope) for side in claim.sides)
    if left == right:
        return True
    for point in numeric.points(claim.scope, left, right):
        _compare(claim, left, right, point)
    difference = left - right
    if claim.relation == ">=" and _never_negative(difference, claim.scope):
        return True
    if _vanishes(difference, claim.scope):
        return True
    for point in numeric.further_points(claim.scope, left, right):
        _compare(claim, left, right, point)
    if (witness := decide(difference, "nonnegative", claim.scope).witness) is not None:
        _compare(claim, left, right, witness)
    if not expandable(difference) and variables(difference) in ([], [K]):
        raise Objection(Sentence.expansion_too_large, degree=MAX_EXPANDED_DEGREE, terms=MAX_TERMS)
    return False


def _compare(claim: Claim, left: Expr, right: Expr, point: numeric.Point) -> None:
    a, b = numeric.value(left, point), numeric.value(right, point)
    if a is None or b is None:
        return
    roughly = left.has(Limit) or right.has(Limit)
    too_large = claim.relation == "=" and numeric.exceeds(a, b, roughly=roughly)
    if too_large or numeric.exceeds(b, a, roughly=roughly):
        shown = numeric.show_numbers(a, b)
        raise Objection(Sentence.false, left=shown[0], right=shown[1], where=at(point))


def _vanishes(expr: Expr, scope: Scope) -> bool:
    if vanishes(expr, scope):
        return True
    if expr.has(Series):
        return _vanishes_at_and_off_zero(expr, scope)
    if expr.has(*BINDERS):
        return _vanishes_by_induction(expr, scope)
    if is_zero(cancel_factorials(expr)):
        return True
    return variables(expr) in ([], [K]) and pay_to_search(expr) and sp.simplify(expr) == 0


def _vanishes_at_and_off_zero(expr: Expr, scope: Scope) -> bool:
    """For series such as sum(k^m/(m+1)!), whose formula divides by k."""
    off_zero = closed_form_off_zero(expr, scope)
    if off_zero.has(*BINDERS) or not is_zero(in_exponentials(off_zero)):
        return False
    return is_zero(closed_form(substitute(expr, {K: sp.S.Zero}), scope))


def _vanishes_by_induction(expr: Expr, scope: Scope) -> bool:
    """For sums whose upper bound alone moves with the index: a base case, and equal increments."""
    if len(scope) != 1 or not scope[0].symbol.is_integer or expr.has(Limit, Integral):
        return False
    n, start, _ = scope[0]
    longer = {}
    for total in expr.atoms(FiniteSum):
        variable, term, low, high = total.args
        added = sp.expand(substitute(high, {n: n + 1}) - high)
        if term.has(n, *BINDERS) or low.has(n) or not (added.is_Integer and added >= 0):
            return False
        new_terms = (substitute(term, {variable: high + 1 + i}) for i in range(added))
        longer[total] = total + sp.Add(*new_terms)
    increment = substitute(expr, {**longer, n: n + 1}) - expr
    increment = sp.expand_mul(increment)
    base_case = closed_form(substitute(expr, {n: start}), scope)
    if increment.has(*BINDERS) or base_case.has(*BINDERS):
        return False
    return _vanishes(base_case, ()) and _vanishes(increment, scope)


def _never_negative(expr: Expr, scope: Scope) -> bool:
    functions = {part.func for part in expr.atoms(sp.Function)}
    smooth = functions <= {
        sp.exp,
        sp.cosh,
        sp.sinh,
        sp.factorial,
        sp.binomial,
        sp.log,
        sp.cos,
        sp.sin,
    }
    smooth = smooth and all(power.exp.is_integer for power in expr.atoms(sp.Pow))
    if not (smooth and variables(expr) == [K] and expandable(expr)):
        return provably(expr, "nonnegative", scope)
    return (
        _convex_from_zero(expr, scope)
        or provably(expr, "nonnegative", scope)
        or (
            expr.free_symbols == {K}
            and pay_to_search(expr)
            and bool(sp.minimum(expr, K, sp.S.Reals).is_nonnegative)
        )
    )


def _convex_from_zero(expr: Expr, scope: Scope, derivatives: int = 12) -> bool:
    """f >= 0 if f(0) >= 0, f'(0) = 0 and f'' >= 0, as for exp(k) - 1 - k."""
    at_zero, slope = (substitute(f, {K: sp.S.Zero}) for f in (expr, expr.diff(K)))
    if derivatives == 0 or not is_zero(slope) or not at_zero.is_nonnegative:
        return False
    spend(20 * nodes(expr) ** 2)
    curvature = expr.diff(K, 2)
    return bool(curvature.is_nonnegative) or _convex_from_zero(curvature, scope, derivatives - 2)
