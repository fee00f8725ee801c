"""Partial credit for a proof that falls short.

Counting lines would reward padding. Every route to an exponential passes the same four stages
instead, and each stage counts once: powers of any degree are pd; so is a family that adds up or
tends to an exponential; that sum or limit is worked out; the goal follows.
"""

from collections.abc import Iterable
from functools import lru_cache

import sympy as sp

from .judgements import attempt
from .language.meaning import Claim
from .limits import CACHE_SIZE
from .maths.algebra import in_exponentials, powers, terms
from .maths.closed_forms import closed_form
from .maths.symbols import BINDERS, Expr, FiniteSum, K, Limit, Series, bind

_STAGES = 4


def progress(valid: Iterable[Claim], goal: Claim) -> float:
    return len({stage for claim in valid for stage in _stages(claim, goal)}) / _STAGES


@lru_cache(CACHE_SIZE)
def _stages(claim: Claim, goal: Claim) -> frozenset[str]:
    reached = attempt(lambda: _find_stages(claim, goal.sides[0]))
    return reached if isinstance(reached, frozenset) else frozenset()


def _find_stages(claim: Claim, goal: Expr) -> frozenset[str]:
    if not _is_exponential(goal):
        return frozenset()
    if claim.relation == "=":
        worked_out = any(
            side.has(Limit, Series) and not _has_exponentials(side) and _is_exponential(other)
            for side, other in (claim.sides, claim.sides[::-1])
        )
        return frozenset({"value"} if worked_out else ())
    if claim.relation != "pd" or not claim.scope:
        return frozenset()
    (family,), ((m, low, _),) = claim.sides, claim.scope
    rising = any(base.has(K) and exponent.has(m) for base, exponent in powers(family).items())
    if not rising and not family.has(FiniteSum):
        return frozenset()
    stages = {"powers"} if rising else set()
    ends = (bind(Series, m, family, low), bind(Limit, m, family))
    if any(_is_exponential(closed_form(end, ())) for end in ends):
        stages |= {"powers", "family"}
    return frozenset(stages)


def _has_exponentials(expr: Expr) -> bool:
    return any(part.has(K) for part in expr.atoms(sp.exp, sp.cosh, sp.sinh))


def _is_exponential(expr: Expr) -> bool:
    """Whether `expr` has a term exp(a k) with a > 0."""
    rates = (part.args[0] / K for part in terms(in_exponentials(expr)) if part.func is sp.exp)
    return not expr.has(*BINDERS) and any(rate.is_positive for rate in rates)
