"""The rules that need one match at most."""

from ..maths.algebra import ratio
from ..maths.printing import show
from ..maths.symbols import Expr, Scope, substitute
from ..reasons import Reason
from ..sentences import Sentence
from .premises import Premises


def hypothesis(target: Expr, scope: Scope, premises: Premises) -> None:
    given = premises.given
    if any(premises.is_weight(ratio(target, given.value(k)), scope) for k in given.kernels):
        return
    if given.kernels == ("k",):
        raise premises.objection(Sentence.not_hypothesis)
    raise premises.objection(Reason.not_declared, part=show(target))


def constant(target: Expr, scope: Scope, premises: Premises) -> None:
    if not premises.is_weight(target, scope):
        raise premises.objection(Sentence.not_constant, part=show(target))


def scaling(target: Expr, scope: Scope, premises: Premises) -> None:
    if not (premises.give(target, scope) or _first_is_apart(target, scope, premises)):
        raise premises.objection(Sentence.not_a_multiple, part=show(target))


def _first_is_apart(target: Expr, scope: Scope, premises: Premises) -> bool:
    """One cited step covers the first index, as `k^0 is pd` does, and another the rest."""
    if len(scope) != 1 or not scope[0].symbol.is_integer:
        return False
    index, low, _ = scope[0]
    first, later = (substitute(target, {index: value}) for value in (low, index + 1))
    single = (claim.sides[0] for claim in premises.kernels if not claim.scope)
    is_cited = any(premises.is_weight(ratio(first, kernel), ()) for kernel in single)
    return is_cited and premises.give(later, scope)


def rewrite(target: Expr, scope: Scope, premises: Premises) -> None:
    others = list(premises.equals(target, scope))
    if any(premises.give(expr, scope) for expr in (*others, target)):
        return
    if others:
        raise premises.objection(Sentence.not_cited, part=show(others[0]))
    raise premises.objection(Sentence.no_identity, part=show(target))
