"""`min`: min(g(x), g(y)) is pd for any g >= 0, being the integral of a product of indicators."""

import sympy as sp

from ..maths.identities import vanishes
from ..maths.moving import move
from ..maths.printing import show
from ..maths.symbols import Expr, Scope
from ..maths.variables import Varying
from ..reasons import Reason
from .premises import Premises


def minimum(target: Expr, scope: Scope, premises: Premises) -> None:
    x, y = premises.given.points
    weight, core = target.as_independent(Varying, as_Add=False)
    g = move(core, {y: x})
    if not (
        core.has(sp.Min)
        and vanishes(core - sp.Min(g, move(g, {x: y})), scope)
        and premises.meets(g, "nonnegative", scope, Reason.negative_min)
        and premises.is_weight(weight, scope)
    ):
        raise premises.objection(Reason.not_a_min, part=show(target))
