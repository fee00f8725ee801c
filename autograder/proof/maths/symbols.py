"""Expressions as SymPy holds them: the kernel, indices, sums and limits.

Sums and limits are functions that SymPy knows nothing about, so it never evaluates one by itself.
Their first argument is the bound variable, named after how many binders nest inside, which makes
expressions that differ only in such names equal.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import sympy as sp

from ..limits import MAX_ARGUMENT, MAX_DIGITS, MAX_TERMS
from ..sentences import Sentence
from ..text import Objection

Expr: TypeAlias = Any

K = sp.Symbol("k", real=True)
FiniteSum = sp.Function("FiniteSum")  # (variable, term, low, high)
Series = sp.Function("Series")  # (variable, term, low)
Limit = sp.Function("Limit")  # (variable, term)
BINDERS = (FiniteSum, Series, Limit)

_FIRST_PLACEHOLDER = 0xE000


class TooLarge(Objection):
    """A number is past the stated limits."""


class Index(NamedTuple):
    """An integer variable from `low` to `high`, or without end."""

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


def bind(binder: Any, symbol: Expr, term: Expr, *bounds: Expr) -> Expr:
    height = max((int(inner.args[0].name) for inner in term.atoms(*BINDERS)), default=0)
    variable = sp.Symbol(str(height + 1), integer=True)
    return binder(variable, term.xreplace({symbol: variable}), *bounds)


def enter(binder: Expr, scope: Scope, start: int = 1) -> tuple[Expr, Scope]:
    """The term of a sum or limit, and its scope. The index of a limit runs from `start`."""
    variable, term, *bounds = binder.args
    inner = extend(scope, *(bounds or [start]))
    return term.xreplace({variable: inner[-1].symbol}), inner


def substitute(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Like `xreplace`, but within the limits on the size of numbers."""
    if expr in values:
        return values[expr]
    args = tuple(substitute(arg, values) for arg in expr.args)
    return expr if args == expr.args else build(expr.func, *args)


def build(function: Any, *args: Expr) -> Expr:
    """`function(*args)`, unless SymPy would have to work out an enormous number for it."""
    if function is sp.Pow:
        _limit_arguments(args[1])
        _limit_digits(args[0], _size(args[1]))
    elif function is FiniteSum:
        _limit_arguments(*args[2:])
        if _length(function(*args)) > MAX_TERMS:
            raise TooLarge(Sentence.too_many_terms, limit=MAX_TERMS)
    elif function is Series:
        _limit_arguments(args[2])
    elif function in (sp.exp, sp.cosh, sp.sinh, sp.factorial, sp.binomial):
        _limit_arguments(*args)
    result = function(*args)
    _limit_digits(result, 1)
    if function is sp.Pow:  # The exponents of a power of a power multiply.
        _limit_arguments(*(factor.as_base_exp()[1] for factor in sp.Mul.make_args(result)))
    return result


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
        if expr.func is sp.factorial:
            return math.gamma(sizes[0] + 1)
    except OverflowError:
        return math.inf
    return math.e if expr is sp.E else math.prod(sizes)
