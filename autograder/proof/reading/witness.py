"""The points and weights of a counter-example, and what the student works out from them."""

import re
from functools import reduce
from itertools import product

from ..text import Objection
from .notation import Notation
from .terms import Term, apply, atom, strict, substitute
from .wording import Wording

_CHOICE = re.compile(r"(x|y|alpha|a|c) ?(?:_?\(?([0-9])\)?)? ?= ?([^=]*)")
_GRAM = re.compile(r"[KG] ?= ?(\(\(.*\)\))")
_FORM = re.compile(r"(alpha|a|c) ?\^\(?T\)? ?\*? ?[KG] ?\*? ?\1")


class Witness:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._chosen: dict[str, dict[str, Term]] = {"x": {}, "alpha": {}}

    def choose(self, formula: str) -> bool:
        """Take note of a formula such as `x1 = 0` or `alpha = (1, -1)`, if it is one."""
        choice = _CHOICE.fullmatch(formula)
        if not choice or not (choice[1] in "xy" or choice[2] or "," in choice[3]):
            return False
        value = self._notation.read(choice[3])
        if self._notation.has_kernel(value):
            return False
        name = "x" if choice[1] in "xy" else "alpha"
        self._chosen[name][choice[2] or choice[1]] = value
        return True

    @property
    def arguments(self) -> str:
        """As the rule `counterexample` takes them."""
        lists = {name: apply("list", *self._values(name)) for name in self._chosen}
        return ", ".join(f"{name} = {strict(each)}" for name, each in lists.items() if each.args)

    def entries(self, formula: str) -> list[tuple[Term, Term]]:
        """For `K = ((0, 1), (1, 0))`: the kernel at each pair of points, and its stated value."""
        if not (gram := _GRAM.fullmatch(formula)) or not self._values("x"):
            return []
        stated = [entry for row in self._notation.read(gram[1]).args for entry in row.args]
        if len(stated) != len(self._gram()):
            raise Objection(Wording.bad_formula, text=formula, rest=gram[1])
        return list(dict.fromkeys(zip(self._gram(), stated, strict=True)))

    def with_form(self, formula: str) -> str:
        """The formula, with `alpha^T K alpha` written out."""
        weights = list(product(self._values("alpha"), repeat=2))
        if not (weights and _FORM.search(formula) and len(weights) == len(self._gram())):
            return formula
        pairs = zip(weights, self._gram(), strict=True)
        terms = (apply("*", apply("*", *pair), entry) for pair, entry in pairs)
        return _FORM.sub(f"({strict(reduce(lambda a, b: apply('+', a, b), terms))})", formula)

    def _values(self, name: str) -> tuple[Term, ...]:
        values = tuple(value for _, value in sorted(self._chosen[name].items()))
        return values[0].args if len(values) == 1 and values[0].op == "list" else values

    def _gram(self) -> list[Term]:
        pairs = product(self._values("x"), repeat=2)
        kernel = self._notation.goal or atom("k")
        return [substitute(kernel, {"x": x, "y": y}) for x, y in pairs]
