"""Partial credit for a proof that falls short.

Counting lines would reward padding. Every route to an exponential passes the same four stages
instead, and each stage counts once: powers of any degree are pd; so is a family that adds up or
tends to an exponential; that sum or limit is worked out; the goal follows. The stages of any other
goal are its parts, its form as a series or integral if it is a formula in the points, and the goal
itself. A counter-example has no stages, and nor has the way to a false goal.
"""

from collections.abc import Iterable, Iterator

import sympy as sp

from .budget import Budget
from .context import Context
from .judgements import attempt
from .language.meaning import Claim
from .maths.algebra import in_exponentials, powers, terms
from .maths.closed_forms import closed_form, closed_form_off_zero
from .maths.moving import points_in
from .maths.symbols import BINDERS, Expr, FiniteSum, Integral, K, Limit, Scope, Series, bind, enter
from .maths.variables import Varying
from .rules.disproof import find_witness
from .rules.premises import Premises

Stages = tuple[bool, ...]


def progress(valid: Iterable[Claim], context: Context, budget: Budget) -> float:
    goal = context.goals[0]
    if goal.relation != "pd" or budget.ask(_is_false, goal, otherwise=False):
        return 0.0
    by_claim = (budget.ask(_stages, claim, goal, otherwise=None) for claim in valid)
    reached = [any(stage) for stage in zip(*filter(None, by_claim), strict=True)]
    return sum(reached) / (len(reached) + 1)


def _is_false(goal: Claim) -> bool:
    return attempt(lambda: find_witness(goal) is not None) is True


def _stages(claim: Claim, goal: Claim) -> Stages | None:
    """For each stage before the last, whether the claim reaches it."""

    def find() -> list[bool]:
        value = closed_form(goal.sides[0], goal.scope)
        if value.atoms(Varying) == {K} and _is_exponential(value):
            return [*_powers_and_family(claim), _works_out(claim, value)]
        premises = Premises((claim,), goal.given)
        parts = dict.fromkeys(_parts(goal.sides[0], goal.scope))
        if not goal.given.domain:
            return [premises.give(part, scope) for part, scope in parts]
        parts |= dict.fromkeys((factor, goal.scope) for factor in _factors(value))
        useful = (
            (part, scope)
            for part, scope in parts
            if len(points_in(part)) == 2
            and not _is_false(goal._replace(sides=(part,), scope=scope))
        )
        others = premises.equals(goal.sides[0], goal.scope)
        return [
            any(other.has(Series, Integral) for other in others),
            *(premises.give(*p) for p in useful),
        ]

    reached = attempt(find)
    return tuple(reached) if isinstance(reached, list) else None


def _parts(whole: Expr, scope: Scope) -> Iterator[tuple[Expr, Scope]]:
    """The terms, factors and bases inside `whole`, less their constants; symbols are left out."""
    core = whole.as_independent(Varying, as_Add=False)[1]
    inside = [enter(core, scope)] if core.func in BINDERS else [(arg, scope) for arg in core.args]
    for part, inner in inside:
        if (kernel := part.as_independent(Varying, as_Add=False)[1]).has(
            Varying
        ) and not kernel.is_Atom:
            yield kernel, inner
            yield from _parts(kernel, inner)


def _factors(whole: Expr) -> Iterator[Expr]:
    """Factors that show once exponents are multiplied out, as exp(x y) in a Gaussian."""
    for base, exponent in powers(whole).items():
        yield from (base**part for part in sp.Add.make_args(exponent) if exponent.is_Add)


def _powers_and_family(claim: Claim) -> tuple[bool, bool]:
    if claim.relation != "pd" or not claim.scope:
        return False, False
    (family,), ((m, low, _),) = claim.sides, claim.scope
    rising = any(base.has(K) and exponent.has(m) for base, exponent in powers(family).items())
    if not rising and not family.has(FiniteSum):
        return False, False
    ends = (bind(Series, m, family, low), bind(Limit, m, family))
    arrives = any(_is_exponential(closed_form_off_zero(end, ())) for end in ends)
    return rising or arrives, arrives


def _works_out(claim: Claim, goal: Expr) -> bool:
    """No rule subtracts, so the series of exp(k) is no step towards exp(k) - 1 - k."""
    return claim.relation == "=" and any(
        side.has(Limit, Series)
        and not _has_exponentials(side)
        and _is_exponential(other)
        and _is_a_tail(other) >= _is_a_tail(goal)
        for side, other in (claim.sides, claim.sides[::-1])
    )


def _has_exponentials(expr: Expr) -> bool:
    return any(part.has(K) for part in expr.atoms(sp.exp, sp.cosh, sp.sinh))


def _is_a_tail(expr: Expr) -> bool:
    """Whether a power of k is taken away from the exponentials."""
    parts = terms(in_exponentials(expr)).items()
    return any(part.is_polynomial(K) and weight.is_negative for part, weight in parts)


def _is_exponential(expr: Expr) -> bool:
    """Whether `expr` has a term with a factor that rises like exp(k), 2^k or exp(k^2)."""
    if expr.has(*BINDERS):
        return False
    factors = (pair for part in terms(in_exponentials(expr)) for pair in powers(part).items())
    slopes = (x.diff(K).xreplace({K: sp.S.One}) * sp.log(base) for base, x in factors if x.has(K))
    return any(slope.is_positive for slope in slopes)
