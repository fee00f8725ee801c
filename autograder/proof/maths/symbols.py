"""Expressions as SymPy holds them: indices, sums, limits and integrals.

The last three are functions that SymPy knows nothing about, so it never evaluates one by itself.
Their first argument is the bound variable, named after how many binders nest inside, which makes
expressions that differ only in such names equal.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import sympy as sp

from ..budget import spend
from ..limits import CACHE_SIZE, MAX_ARGUMENT, MAX_DIGITS, MAX_TERMS
from ..reasons import Reason
from ..sentences import Sentence
from ..text import Objection, Undecided
from .variables import NONNEGATIVE, Head, Span, Variable, Varying, apply, make_points, variable
from .variables import Expr as Expr

ANY_POINTS = make_points(NONNEGATIVE, vectors=True)
ONE_KERNEL = Head("k", "kernel")
K = apply(ONE_KERNEL, *ANY_POINTS)
FiniteSum = sp.Function("FiniteSum")  # (variable, term, low, high)
Series = sp.Function("Series")  # (variable, term, low)
Limit = sp.Function("Limit")  # (variable, term)
Integral = sp.Function("Integrated")  # (variable, term, low, high)
BINDERS = (FiniteSum, Series, Limit, Integral)

_FIRST_PLACEHOLDER = 0xE000
_WORK_OF_A_NODE = 4


class Indicator(sp.Function):  # type: ignore[misc]
    """`Indicator(u, at_zero)` is 1 where u > 0, 0 where u < 0, and `at_zero` where u = 0."""

    is_integer = is_nonnegative = True

    @classmethod
    def eval(cls, u: Expr, at_zero: Expr) -> Expr | None:
        if u.is_zero:
            return at_zero
        return sp.S.One if u.is_positive else sp.S.Zero if u.is_negative else None


class TooLarge(Objection):
    """A number is past the stated limits."""


class Index(NamedTuple):
    """An integer from `low` to `high` or without end; or a real `Variable`, which has a span."""

    symbol: Expr
    low: Expr
    high: Expr | None = None


Scope: TypeAlias = tuple[Index, ...]


def placeholder(depth: int) -> str:
    """The name of an index: a private-use character, which a message swaps for the student's."""
    return chr(_FIRST_PLACEHOLDER + depth)


def extend(scope: Scope, low: Expr, high: Expr | None = None) -> Scope:
    """The scope with one more index, whose symbol knows its sign."""
    low = sp.Integer(low) if isinstance(low, int) else low
    sign = "positive" if low.is_positive else "nonnegative" if low.is_nonnegative else "real"
    symbol = sp.Symbol(placeholder(len(scope)), integer=True, **{sign: True})
    return (*scope, Index(symbol, low, high))


def extend_real(scope: Scope, span: Span) -> Scope:
    return (*scope, Index(variable(placeholder(len(scope)), span), span.low, span.high))


def span_of(index: Index) -> Span:
    if not index.symbol.is_integer:
        span: Span = index.symbol.span
        return span
    return Span(index.low, sp.oo if index.high is None else index.high, False, False, True)


def bind(binder: Any, symbol: Expr, term: Expr, *bounds: Expr) -> Expr:
    height = max((int(inner.args[0].name) for inner in term.atoms(*BINDERS)), default=0)
    bound = sp.Symbol(str(height + 1), real=True, integer=binder is not Integral or None)
    return binder(bound, term.xreplace({symbol: bound}), *bounds)


def enter(binder: Expr, scope: Scope, start: int = 1) -> tuple[Expr, Scope]:
    """The term of a sum, limit or integral, and its scope. A limit's index runs from `start`."""
    bound, term, *ends = binder.args
    if binder.func is Integral:
        inner = extend_real(scope, Span(*ends))
    else:
        inner = extend(scope, *(ends or [start]))
    return term.xreplace({bound: inner[-1].symbol}), inner


def has_fixed_ends(binder: Expr) -> bool:
    return not any(end.has(Varying) for end in binder.args[2:])


def refuse_indices(head: Head, operands: list[Expr]) -> None:
    """f(n x) would be one symbol, in which a sum over n could not see n."""
    for symbol in sp.Tuple(*operands).free_symbols:
        if not isinstance(symbol, Variable) or symbol.name[0] >= placeholder(0):
            raise Undecided(Reason.index_inside, name=head.name)


def substitute(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Like `xreplace`, but within the limits on the size of numbers."""
    if expr in values:
        return values[expr]
    args = tuple(substitute(arg, values) for arg in expr.args)
    return expr if args == expr.args else build(expr.func, *args)


def build(function: Any, *args: Expr) -> Expr:
    """`function(*args)`, unless SymPy would have to work out an enormous number for it."""
    spend(_WORK_OF_A_NODE * sum(map(nodes, args)))
    if function is sp.Pow:
        _limit_arguments(args[1])
        _limit_digits(args[0], _size(args[1]))
    elif function is sp.Add:
        spend(_degree_in_signed_symbols(args) ** 3 // 2)
    elif function is FiniteSum:
        _limit_arguments(*args[2:])
        if _length(function(*args)) > MAX_TERMS:
            raise TooLarge(Sentence.too_many_terms, limit=MAX_TERMS)
    elif function is Series:
        _limit_arguments(args[2])
    elif function in (sp.exp, sp.cosh, sp.sinh, sp.factorial, sp.binomial, sp.gamma):
        _limit_arguments(*args)
    result = function(*args)
    _limit_digits(result, 1)
    if function is sp.Pow:  # The exponents of a power of a power multiply.
        _limit_arguments(*(factor.as_base_exp()[1] for factor in sp.Mul.make_args(result)))
    return result


@lru_cache(CACHE_SIZE)
def nodes(expr: Expr) -> int:
    return 1 + sum(map(nodes, expr.args))


def _degree_in_signed_symbols(terms: tuple[Expr, ...]) -> int:
    """To tell the sign of a polynomial in a symbol that has one, SymPy isolates its roots."""
    powers = (power for term in terms for power in term.atoms(sp.Pow) if power.exp.is_Integer)
    signed = (
        p for p in powers if any(s.is_nonnegative or s.is_nonpositive for s in p.free_symbols)
    )
    return int(max((abs(power.exp) for power in signed), default=0))


def _limit_arguments(*args: Expr) -> None:
    if not all(_size(arg) <= MAX_ARGUMENT for arg in args):
        raise TooLarge(Sentence.argument_too_large, limit=MAX_ARGUMENT)


def _limit_digits(expr: Expr, exponent: float) -> None:
    if _digits(expr) * exponent > MAX_DIGITS:
        raise TooLarge(Sentence.number_too_large, limit=MAX_DIGITS)


def _digits(expr: Expr) -> float:
    """The length of the longest number in `expr`."""
    if expr.is_Rational:
        return math.log10(max(abs(expr.p), expr.q))
    return max(map(_digits, expr.args), default=0.0)


def _length(expr: Expr) -> float:
    """Roughly how many terms the longest nest of finite sums has."""
    inside = max(map(_length, expr.args), default=1.0)
    return inside * _size(expr.args[3] - expr.args[2] + 1) if expr.func is FiniteSum else inside


def _size(expr: Expr) -> float:
    """Roughly the largest constant that multiplying `expr` out can give."""
    if expr.is_Rational:
        return abs(float(expr))
    sizes = [_size(arg) for arg in expr.args]
    try:
        if expr.is_Add:
            return sum(sizes)
        if expr.is_Pow:
            return 1.0 if expr.exp.is_negative and expr.free_symbols else math.pow(*sizes)
        if expr.func in (sp.exp, sp.cosh, sp.sinh):
            return math.exp(sizes[0])
        if expr.func in (sp.factorial, sp.gamma):
            return math.gamma(sizes[0] + 1)
    except OverflowError:
        return math.inf
    return math.e if expr is sp.E else math.prod(sizes)
