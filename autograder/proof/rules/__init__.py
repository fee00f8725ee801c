"""The rules of inference. Each rule for pd claims returns quietly, or raises an objection."""

from collections.abc import Callable
from typing import NamedTuple

from ..language.meaning import Claim
from ..maths.algebra import ratio
from ..maths.symbols import Expr, Scope, TooLarge
from ..maths.variables import Varying
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection, Undecided
from .addition import addition
from .calculation import calculation
from .convergence import limit, series
from .counterexample import counterexample
from .disproof import find_witness
from .feature import feature
from .integration import integral
from .minimum import minimum
from .multiplication import power, product
from .premises import Premises
from .pullback import pullback
from .simple import constant, hypothesis, rewrite, scaling


class _Rule(NamedTuple):
    apply: Callable[[Expr, Scope, Premises], None]
    takes_premises: bool = True


_PD_RULES = {
    "hypothesis": _Rule(hypothesis, takes_premises=False),
    "constant": _Rule(constant, takes_premises=False),
    "scaling": _Rule(scaling),
    "sum": _Rule(addition),
    "product": _Rule(product),
    "power": _Rule(power),
    "rewrite": _Rule(rewrite),
    "limit": _Rule(limit),
    "series": _Rule(series),
    "feature": _Rule(feature, takes_premises=False),
    "min": _Rule(minimum, takes_premises=False),
    "pullback": _Rule(pullback),
    "integral": _Rule(integral),
}
_ALIASES = {"schur": "product", "induction": "power", "taylor": "calculation"}
RULES = (*_PD_RULES, "calculation", "counterexample")


def rule_named(name: str) -> str:
    return _ALIASES.get(name, name)


def takes_premises(rule: str) -> bool:
    return rule_named(rule) in _PD_RULES and _PD_RULES[rule_named(rule)].takes_premises


def follows(
    claim: Claim, rule: str, cited: tuple[Claim, ...], allowed: tuple[str, ...], arguments: str
) -> bool:
    """Whether the step is confirmed. One that is definitely invalid raises an objection."""
    name = rule_named(rule)
    if name not in RULES:
        raise Objection(Sentence.unknown_rule, rule=rule, rules=", ".join(allowed))
    if name not in allowed:
        raise Objection(Reason.rule_not_allowed, rule=rule, rules=", ".join(allowed))
    if claim.relation == "not pd":
        return _denial_follows(claim, name, cited, arguments)
    if name == "counterexample":
        raise Objection(Reason.only_denies)
    if claim.relation != "pd":
        if name != "calculation":
            raise Objection(Sentence.needs_calculation, rule=rule)
        return calculation(claim)
    if name == "calculation":
        raise Objection(Sentence.calculation_gives_no_pd, rule=rule)
    premises = Premises(cited, claim.given)
    try:
        _PD_RULES[name].apply(claim.sides[0], claim.scope, premises)
    except Objection as objection:
        if _may_be_our_fault(claim, name, premises):
            raise Undecided(objection.message.template, **objection.message.values) from None
        if not premises.left_open:
            raise
        hopeful = Premises(cited, claim.given, hopeful=True)
        _PD_RULES[name].apply(claim.sides[0], claim.scope, hopeful)
        return False
    return True


def _denial_follows(claim: Claim, rule: str, cited: tuple[Claim, ...], arguments: str) -> bool:
    if rule == "counterexample":
        try:
            counterexample(claim, arguments)
        except TooLarge as error:  # The points may be good ones all the same.
            raise Undecided(error.message.template, **error.message.values) from None
        return True
    if not any(premise.relation == "not pd" for premise in cited):
        raise Objection(Reason.needs_counterexample)
    # Only an identity carries a denial over: a multiple might be 0.
    equal = [claim.sides[0]]
    for sides in (p.sides for p in cited if p.relation == "=" and not p.scope):
        equal += [b for a, b in (sides, sides[::-1]) if ratio(claim.sides[0], a) == 1]
    denied = (p.sides[0] for p in cited if p.relation == "not pd" and not p.scope)
    return rule == "rewrite" and any(ratio(a, b) == 1 for a in denied for b in equal)


def _may_be_our_fault(claim: Claim, rule: str, premises: Premises) -> bool:
    """Matching is complete enough for functions of kernels, but not for formulas in the points.

    There, a step that did not match is invalid only if its claim is false, or its rule has
    nothing to work on.
    """
    kernels = set(map(claim.given.value, claim.given.kernels))
    in_points = bool(claim.sides[0].atoms(Varying) - kernels)
    workable = premises.kernels if takes_premises(rule) else rule not in ("hypothesis", "constant")
    return in_points and bool(workable) and find_witness(claim) is None
