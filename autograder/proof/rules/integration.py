"""`integral`: a convergent integral of pd kernels, between fixed ends, is pd."""

from ..maths.symbols import Expr, Integral, Scope, enter, has_fixed_ends
from ..reasons import Reason
from .addition import adds_up
from .convergence import conclude
from .premises import Premises


def integral(target: Expr, scope: Scope, premises: Premises) -> None:
    sentences = Reason.no_integral, Reason.integrand_not_cited
    conclude(target, scope, premises, (Integral,), _integrand_is_pd, *sentences)


def _integrand_is_pd(binder: Expr, scope: Scope, premises: Premises) -> bool:
    return has_fixed_ends(binder) and adds_up(*enter(binder, scope), premises)
