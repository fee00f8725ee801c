"""`product` and `power`: Schur's theorem, used any whole number of times."""

from itertools import combinations_with_replacement, islice

import sympy as sp

from ..budget import remembered
from ..maths.algebra import Vector, powers, ratio, terms
from ..maths.printing import show
from ..maths.signs import defined
from ..maths.symbols import Expr, Scope, build
from ..maths.variables import Varying
from ..sentences import Sentence
from ..text import Objection
from .combinations import cited_kernels, solutions
from .premises import Premises

_MOST_SET_ASIDE = 3
_MOST_TRIES = 12


def power(target: Expr, scope: Scope, premises: Premises) -> None:
    if not _is_power(target, scope, premises):
        raise _objection(Sentence.not_a_power, target, scope, premises)


def product(target: Expr, scope: Scope, premises: Premises) -> None:
    if all(_is_power(factor, scope, premises) for factor in sp.Mul.make_args(target)):
        return
    kernels = cited_kernels(premises, target, scope)
    if _multiplies_to(target, kernels, scope, premises):
        return
    # k^5 is k^2 k^3 but a whole power of neither, so some factors may have to be set aside first.
    parts = _logarithm(target).keys()
    factors = [kernel for kernel in kernels if _logarithm(kernel).keys() & parts]
    for size in range(1, _MOST_SET_ASIDE + 1):
        for chosen in islice(combinations_with_replacement(factors, size), _MOST_TRIES):
            if _multiplies_to(target, kernels, scope, premises, sp.Mul(*chosen)):
                return
    raise _objection(Sentence.not_a_product, target, scope, premises)


def _objection(template: str, target: Expr, scope: Scope, premises: Premises) -> Objection:
    for factor in sp.Mul.make_args(target):
        for part in dict.fromkeys((factor, factor.as_base_exp()[0])):
            if part.has(Varying):
                premises.note_index_out_of_range(part, scope)
    return premises.objection(template, part=show(target))


def _is_power(target: Expr, scope: Scope, premises: Premises) -> bool:
    if not target.has(Varying):
        return premises.is_weight(target, scope)
    kernels = cited_kernels(premises, target, scope)
    return any(_multiplies_to(target, [kernel], scope, premises) for kernel in kernels)


def _multiplies_to(
    target: Expr, kernels: list[Expr], scope: Scope, premises: Premises, given: Expr = sp.S.One
) -> bool:
    """Whether `target` is c * `given` * a product of whole powers of the kernels."""
    pool = {kernel: _logarithm(kernel) for kernel in kernels}
    for exponents in solutions(_logarithm(target / given), pool):
        if all(_is_count(exponent, scope, premises) for exponent in exponents.values()):
            made = sp.Mul(given, *(build(sp.Pow, *pair) for pair in exponents.items()))
            if premises.is_weight(ratio(target, made), scope):
                return True
    return False


def _is_count(exponent: Expr, scope: Scope, premises: Premises) -> bool:
    return (
        defined(exponent, scope)
        and premises.meets(exponent, "integer", scope, Sentence.bad_exponent)
        and premises.meets(exponent, "nonnegative", scope, Sentence.bad_exponent)
    )


@remembered
def _logarithm(expr: Expr) -> Vector:
    """Coordinates in which products are sums and constant factors vanish."""
    return {
        sp.Tuple(base, part): coefficient
        for base, exponent in powers(expr).items()
        for part, coefficient in terms(exponent).items()
        if base.has(Varying) or part.has(Varying)
    }
