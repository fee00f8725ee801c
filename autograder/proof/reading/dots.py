"""Read `1 + k + k^2/2 + ...` as a sum, if one general term gives every term that is written."""

import math
import operator
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from zlib import crc32

from ..text import Objection
from .terms import DOTS, INFINITY, Term, apply, atom, free_names, spare_name, substitute, walk
from .wording import Wording

_ARITHMETIC: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "^": math.pow,
    "!": lambda n: math.gamma(n + 1),
}
_FIRST_INDICES = range(4)


def without_dots(term: Term, known: Collection[str]) -> Term:
    """`known` are the names that are no index."""
    terms = _summands(term)
    if DOTS not in terms:
        return term._replace(args=tuple(without_dots(arg, known) for arg in term.args))
    first, last = terms[: terms.index(DOTS)], terms[terms.index(DOTS) + 1 :]
    index = spare_name(term)
    written = next((t for t in last + first[-1:] if free_names(t).difference(known)), None)
    if written and last in ([], [written], [written, DOTS]):
        name = min(free_names(written).difference(known))
        guesses = [substitute(written, {name: index})]
        first = [each for each in first if each != written]
        high = atom(name) if last == [written] else INFINITY
    else:
        guesses, high = [] if last or not first else list(_general(first[-1], index)), INFINITY
    for guess in guesses:
        for low in _FIRST_INDICES:
            made = (substitute(guess, {index.text: atom(low + i)}) for i in range(len(first)))
            with suppress(ArithmeticError, ValueError, KeyError):
                if first and all(map(math.isclose, map(_value, made), map(_value, first))):
                    return apply("sum", guess, index, atom(low), high)
    raise Objection(Wording.unclear_dots)


def _summands(term: Term) -> list[Term]:
    return [*_summands(term.args[0]), term.args[1]] if term.op == "+" else [term]


def _general(last: Term, index: Term) -> Iterator[Term]:
    for power in walk(last):
        if power.op == "^" and power.args[1].text.isdigit():
            yield substitute(last, {power.args[1].text: index})
            even = apply("*", atom(2), index)
            for degree in (index, even, apply("+", even, atom(1))):
                yield apply("/", apply("^", power.args[0], degree), apply("!", degree))


def _value(term: Term) -> float:
    """The value at one arbitrary point. This only picks a reading, which is then shown."""
    if term.op != "atom":
        return _ARITHMETIC[term.op](*map(_value, term.args))
    return 1 + crc32(term.text.encode()) / 2**32 if term.text[0].isalpha() else float(term.text)
