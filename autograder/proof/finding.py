"""Derivations of more than one rule. Each link in them is checked by a rule, like any step."""

from collections.abc import Iterator

import sympy as sp

from .context import Context
from .judgements import VALID, attempt, inference
from .language.meaning import Claim
from .maths.closed_forms import converges
from .maths.symbols import BINDERS, Expr, FiniteSum, Limit, Scope, Series, bind, enter

_LATER = ("product", "limit", "pullback")  # Where another rule fits too, it is the plainer one.


def likely_rules(claim: Claim, rules: tuple[str, ...]) -> list[str]:
    """The rules in the order to try them, less those that the claim's shape rules out."""
    kernel = claim.sides[0]
    fits = {
        "sum": kernel.has(sp.Add, FiniteSum) or not claim.scope,
        "power": kernel.has(sp.Pow),
        "product": kernel.is_Mul or kernel.is_Pow or kernel.func is sp.exp,
        "limit": not claim.scope or kernel.has(Limit, Series),
        "series": not claim.scope or kernel.has(Limit, Series),
    }
    return sorted((rule for rule in rules if fits.get(rule, True)), key=_LATER.__contains__)


def is_built(
    claim: Claim, rules: tuple[str, ...], premises: tuple[Claim, ...], context: Context
) -> bool:
    """Whether `rules` give the claim, working up through its parts and those of the identities."""

    def build() -> bool:
        known = premises
        wholes = [*(premise for premise in premises if premise.relation == "="), claim]
        parts = (p for whole in wholes for side in whole.sides for p in _parts(side, whole.scope))
        claims = (claim._replace(sides=(part,), scope=scope) for part, scope in parts)
        for part in dict.fromkeys(claims):
            if part != claim and part not in known and follows(part, known):
                known += (part,)
        return follows(claim, known)

    def follows(part: Claim, known: tuple[Claim, ...]) -> bool:
        return any(
            inference(part, rule, known, context) == VALID for rule in likely_rules(part, rules)
        )

    return claim.relation == "pd" and attempt(build) is True


def other_side(identity: Claim | None, claim: Claim) -> Claim | None:
    """The same claim, about what the identity makes its kernel equal to."""
    if identity and identity.scope == claim.scope:
        for this, other in (identity.sides, identity.sides[::-1]):
            if this == claim.sides[0]:
                return claim._replace(sides=(other,))
    return None


def unwritten_identity(claim: Claim, premise: Claim, context: Context) -> Claim | None:
    """That the claimed kernel is the premise's kernel, or the sum or limit of its family."""

    def find() -> Claim | None:
        (kernel,), ends = premise.sides, list(premise.sides)
        if premise.scope:
            ((index, low, _),) = premise.scope
            ends = [bind(Series, index, kernel, low), bind(Limit, index, kernel)]
            ends = [end for end in ends if converges(end, ())]
        identities = (claim._replace(relation="=", sides=(end, *claim.sides)) for end in ends)
        confirmed = (i for i in identities if inference(i, "calculation", (), context) == VALID)
        return next(confirmed, None)

    is_possible = claim.relation == premise.relation == "pd" and not claim.scope
    found = attempt(find) if is_possible else None
    return found if isinstance(found, Claim) else None


def _parts(whole: Expr, scope: Scope) -> Iterator[tuple[Expr, Scope]]:
    """The terms, factors and bases in `whole`, innermost first, and then `whole` itself."""
    indices = [index.symbol for index in scope]
    if whole.func in BINDERS:
        endless = Series(*whole.args[:3]) if whole.func is FiniteSum else whole
        if not endless.has(*indices):
            yield from _parts(*enter(endless, ()))
    elif whole.is_Add or whole.is_Mul or whole.is_Pow:
        for arg in whole.args[:1] if whole.is_Pow else whole.args:
            yield from _parts(arg, scope)
        if whole.is_Mul:  # f(x) f(y) is pd, though neither factor is.
            one_sided = [arg for arg in whole.args if len(arg.free_symbols - {*indices}) == 1]
            yield from [(sp.Mul(*one_sided), scope)] * (len(one_sided) > 1)
    if whole.free_symbols - {*indices}:
        yield whole, scope if whole.has(*indices) else ()
