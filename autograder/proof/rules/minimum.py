"""`min`: min(g(x), g(y)) is pd for any g >= 0, being the integral of a product of indicators."""

import sympy as sp

from ..maths.identities import vanishes
from ..maths.moving import move, points_in
from ..maths.printing import show
from ..maths.symbols import Expr, Scope
from ..maths.variables import Varying
from ..reasons import Reason
from .premises import Premises


def minimum(target: Expr, scope: Scope, premises: Premises) -> None:
    x, y = premises.given.points
    weight, core = target.as_independent(Varying, as_Add=False)
    entries = core.args if core.func is sp.Min else ()
    at_x = [entry for entry in entries if y not in points_in(entry)]
    at_y = [entry for entry in entries if x not in points_in(entry)]
    if not (
        at_x
        and at_y
        and {*at_x, *at_y} == set(entries)
        and vanishes(move(sp.Min(*at_x), {x: y}) - sp.Min(*at_y), scope)
        and all(premises.meets(g, "nonnegative", scope, Reason.negative_min) for g in at_x)
        and premises.is_weight(weight, scope)
    ):
        raise premises.objection(Reason.not_a_min, part=show(target))
