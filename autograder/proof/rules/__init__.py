"""The rules of inference. Each rule for pd claims returns quietly, or raises an objection."""

from collections.abc import Callable

from ..language.meaning import Claim
from ..maths.symbols import Expr, Scope
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection
from .addition import addition
from .calculation import calculation
from .convergence import limit, series
from .multiplication import power, product
from .premises import Premises
from .simple import constant, hypothesis, rewrite, scaling

_PD_RULES: dict[str, Callable[[Expr, Scope, Premises], None]] = {
    "hypothesis": hypothesis,
    "constant": constant,
    "scaling": scaling,
    "sum": addition,
    "product": product,
    "power": power,
    "rewrite": rewrite,
    "limit": limit,
    "series": series,
}
_ALIASES = {"schur": "product", "induction": "power", "taylor": "calculation"}
RULES = (*_PD_RULES, "calculation")


def rule_named(name: str) -> str:
    return _ALIASES.get(name, name)


def takes_premises(rule: str) -> bool:
    return rule_named(rule) in _PD_RULES.keys() - {"hypothesis", "constant"}


def follows(
    claim: Claim, rule: str, cited: tuple[Claim, ...], allowed: tuple[str, ...], arguments: str
) -> bool:
    """Whether the step is confirmed. One that is definitely invalid raises an objection."""
    name = rule_named(rule)
    if name not in RULES:
        raise Objection(Sentence.unknown_rule, rule=rule, rules=", ".join(RULES))
    if name not in allowed:
        raise Objection(Reason.rule_not_allowed, rule=rule, rules=", ".join(allowed))
    if claim.relation == "not pd":
        return False
    if claim.relation != "pd":
        if name != "calculation":
            raise Objection(Sentence.needs_calculation, rule=rule)
        return calculation(claim)
    if name == "calculation":
        raise Objection(Sentence.calculation_gives_no_pd, rule=rule)
    premises = Premises(cited, hopeful=False)
    try:
        _PD_RULES[name](claim.sides[0], claim.scope, premises)
    except Objection:
        if not premises.left_open:
            raise
        _PD_RULES[name](claim.sides[0], claim.scope, Premises(cited, hopeful=True))
        return False
    return True
