"""What the cited steps give: their instances, and non-negative multiples of those."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product

import sympy as sp

from ..budget import remembered
from ..language.given import Given
from ..language.meaning import Claim, at
from ..maths.algebra import normal, ratio
from ..maths.printing import show
from ..maths.signs import Property, decide, defined
from ..maths.symbols import BINDERS, Expr, Index, Scope, TooLarge, span_of, substitute
from ..maths.variables import Varying
from ..sentences import Sentence
from ..text import Objection, Text, text

Values = dict[Expr, Expr]

_FIRST_INDICES = 3
_SMALL_INDICES = 11
_USUAL = Given()


class Premises:
    """The claims that a step cites.

    When `hopeful`, a condition counts as met unless it is refuted. That tells a step which could
    not be confirmed from one which is invalid. `left_open` records that there was such a condition.
    """

    def __init__(
        self, claims: tuple[Claim, ...], given: Given = _USUAL, *, hopeful: bool = False
    ) -> None:
        self.given = given
        self.kernels = [claim for claim in claims if claim.relation == "pd"]
        self.identities = [claim for claim in claims if claim.relation == "="]
        self.hopeful = hopeful
        self.left_open = False
        self._near_miss: Text | None = None

    def objection(self, template: str, /, **values: object) -> Objection:
        """The reason to give: the condition that a near match failed, or else this one."""
        if self._near_miss:
            return Objection(self._near_miss.template, **self._near_miss.values)
        return Objection(template, **values)

    def meets(self, expr: Expr, wanted: Property, scope: Scope, otherwise: str = "") -> bool:
        """Whether a condition holds. If it is refuted, `otherwise` is the reason's template."""
        proved, witness = decide(expr, wanted, scope)
        if witness is not None and otherwise and not self._near_miss:
            self._near_miss = text(otherwise, part=show(expr), where=at(witness))
        if not proved and witness is None:
            self.left_open = True
            return self.hopeful
        return proved

    def is_weight(self, factor: Expr | None, scope: Scope) -> bool:
        """Whether `factor` is a non-negative constant."""
        if factor is None:
            return False
        factor = normal(factor) if factor.has(Varying) else factor
        return (
            not factor.has(Varying)
            and defined(factor, scope)
            and self.meets(factor, "nonnegative", scope, Sentence.negative_factor)
        )

    def give(self, expr: Expr, scope: Scope) -> bool:
        """Whether `expr` is a non-negative constant, or one times a cited kernel."""
        if not expr.has(Varying):
            return self.is_weight(expr, scope)
        for claim in self.kernels:
            for (kernel,) in self.instances(claim, expr, scope):
                if self.is_weight(ratio(expr, kernel), scope):
                    return True
        if self.is_weight(expr, scope):
            return True
        self.note_index_out_of_range(expr, scope)
        return False

    def equals(self, expr: Expr, scope: Scope) -> Iterator[Expr]:
        """What a cited identity, read either way, makes `expr` a non-negative multiple of."""
        for claim in self.identities:
            for sides in self.instances(claim, expr, scope):
                for this, other in (sides, sides[::-1]):
                    if self.is_weight(ratio(expr, this), scope):
                        yield other

    def instances(self, claim: Claim, like: Expr, scope: Scope) -> Iterator[tuple[Expr, ...]]:
        """The sides of a claim at each index in its range that might make it match `like`."""
        if not claim.scope:
            yield claim.sides
            return
        for values, sides in _candidates(claim, like, scope):
            if all(self._in_range(index, values, scope) for index in claim.scope):
                yield sides

    def _in_range(self, index: Index, values: Values, scope: Scope) -> bool:
        span = span_of(index)
        span = span._replace(low=span.low.xreplace(values), high=span.high.xreplace(values))
        return all(
            self.meets(room, sign, scope) for room, sign in span.conditions(values[index.symbol])
        )

    def note_index_out_of_range(self, expr: Expr, scope: Scope) -> None:
        for claim in self.kernels:
            if len(claim.scope) != 1 or claim.scope[0].low.is_infinite:
                continue
            for values, (kernel,) in _candidates(claim, expr, scope):
                (index,), low = values.values(), claim.scope[0].low
                witness = decide(index - low, "nonnegative", scope).witness
                if witness is not None and not self._near_miss and ratio(expr, kernel) is not None:
                    self._near_miss = text(
                        Sentence.index_out_of_range, index=show(index), low=low, where=at(witness)
                    )


def is_instance(goal: Claim, claim: Claim) -> bool:
    if claim.relation != goal.relation:
        return False
    instances = Premises((), goal.given).instances(claim, goal.sides[0], goal.scope)
    return any(ratio(goal.sides[0], kernel) == 1 for (kernel,) in instances)


def _candidates(
    claim: Claim, like: Expr, scope: Scope
) -> Iterator[tuple[Values, tuple[Expr, ...]]]:
    """Guesses at the indices, each with the sides there. Nothing rests on a guess being good."""
    guesses = [_plausible(claim, index, like, scope) for index in claim.scope]
    if len(guesses) == 1:
        choices: Iterable[tuple[Expr, ...]] = zip(guesses[0])
    else:
        choices = product(*(list(islice(some, _FIRST_INDICES)) for some in guesses))
    for choice in choices:
        values = {index.symbol: value for index, value in zip(claim.scope, choice, strict=True)}
        try:
            sides = tuple(substitute(side, values) for side in claim.sides)
        except (TooLarge, ValueError):
            continue
        if not any(side.has(sp.zoo, sp.nan) for side in sides):
            yield values, sides


def _plausible(claim: Claim, index: Index, like: Expr, scope: Scope) -> Iterator[Expr]:
    seen = set()
    for guess in _guesses(claim, index, like, scope):
        if guess in seen or guess.has(*BINDERS) or not defined(guess, scope):
            continue
        seen.add(guess)
        if not (index.symbol.is_integer and guess.is_number and not guess.is_Integer):
            yield guess


def _guesses(claim: Claim, quantified: Index, like: Expr, scope: Scope) -> Iterator[Expr]:
    symbol, low, _ = quantified
    low = low if low.is_finite else sp.S.Zero
    yield from (index.symbol for index in reversed(scope))
    known = {*(index.symbol for index in scope), *claim.given.parameters}
    values = [value for value in _slots(like) if value.free_symbols <= known]
    for slot in _slots(sp.Tuple(*claim.sides)):
        offset, moving = slot.as_independent(symbol, as_Add=True)
        slope, shape = moving.as_independent(symbol, as_Add=False)
        alone = slot.free_symbols - set(claim.given.parameters) == {symbol}
        if alone and shape == symbol:
            yield from (sp.expand_mul((value - offset) / slope) for value in values)
        elif alone and shape.func in (sp.Pow, sp.factorial):
            yield from _indices_that_give(values, slot, symbol, low)
    yield from (low + i for i in range(_FIRST_INDICES))
    yield from (index.symbol + shift for index in scope for shift in (1, -1))
    yield from values


def _indices_that_give(values: list[Expr], slot: Expr, symbol: Expr, low: Expr) -> Iterator[Expr]:
    """The small indices at which a part such as 2^n or n! is one of the values."""
    if any(value.is_Integer and value > 1 for value in values):
        with suppress(TooLarge):
            indices = (low + i for i in range(_SMALL_INDICES))
            yield from (index for index in indices if substitute(slot, {symbol: index}) in values)


@remembered
def _slots(expr: Expr) -> tuple[Expr, ...]:
    """The constant parts in which an index could stand: exponents, bounds, coefficients."""
    found = [sp.S.One]
    for part in sp.preorder_traversal(expr):
        if part.is_Mul:
            constant, rest = part.as_independent(Varying, as_Add=False)
            found += [*constant.as_numer_denom(), constant]
            found.append(sp.powsimp(rest, deep=False).as_base_exp()[1])
        if isinstance(part, sp.Expr):
            found.append(part)
    return tuple(dict.fromkeys(slot for slot in found if not slot.has(Varying)))
