"""Look for a small Gram matrix which shows that a claimed kernel is not pd at all."""

import sympy as sp

from ..language.meaning import Claim, at
from ..maths import numeric
from ..maths.closed_forms import closed_form
from ..maths.symbols import BINDERS, K
from ..sentences import Sentence
from ..text import Text, text

# (a, b) for the Gram matrix [[a, b], [b, a]], which is positive semi-definite as a >= |b|.
_ENTRIES = [(1, 0), (1, 1), (1, -1), (0, 0), (2, 1), (2, -2), (10, -10)]


def disprove(claim: Claim, goals: tuple[Claim, ...]) -> Text | None:
    f = closed_form(claim.sides[0], claim.scope)
    if f.has(*BINDERS):
        return None
    for indices in numeric.index_points(claim.scope, f):
        for a, b in _ENTRIES:
            on, off = (numeric.value(f, {K: sp.Integer(x), **indices}) for x in (a, b))
            if on is None or off is None or not numeric.exceeds(abs(off), on):
                continue
            return text(
                Sentence.counterexample,
                gram=[[a, b], [b, a]],
                alpha=(1, -1 if off > 0 else 1),
                value=numeric.show_numbers(2 * (on - abs(off)))[0],
                where=at(indices),
            )
    return None
