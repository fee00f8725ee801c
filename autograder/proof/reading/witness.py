"""The points and weights of a counter-example, and what the student works out from them."""

import re
from functools import reduce
from itertools import product

from ..text import Objection
from .notation import Notation
from .terms import Term, apply, atom, strict, substitute
from .wording import Wording

DETERMINANT = "Δ"
_CHOICE = re.compile(r"(x|y|alpha|a|c) ?(?:_?\(?([0-9])\)?)? ?= ?([^=]*)")
_GRAM = re.compile(r"[KG] ?= ?(\(\(.*\)\))")
_WEIGHT = r"(?:alpha|a|c) ?_\(?[ij]\)? ?\*? ?"
_DOUBLE_SUM = re.compile(rf"(?:Σ(?:_\([ij, ]+\)|_[ij]+)? ?)+{_WEIGHT}{_WEIGHT}([^=<>]+)")
_FORM = re.compile(r"(alpha|a|c) ?\^\(?T\)? ?\*? ?[KG] ?\*? ?\1")


class Witness:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._has_test = False  # the student works out a determinant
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

    @property
    def weights(self) -> tuple[str, ...]:
        """Weights that bear out a negative diagonal entry, or a negative 2 by 2 determinant."""
        gram = [f"({strict(entry)})" for entry in self._gram()]
        if self._values("alpha") or not (len(gram) == 1 or self._has_test):
            return ()
        if len(gram) != 4:
            return ("(1)",)
        return f"(-{gram[1]}, {gram[0]})", f"({gram[3]}, -{gram[1]})", f"(1, -{gram[1]})"

    def entries(self, formula: str) -> list[tuple[Term, Term]]:
        """For `K = ((0, 1), (1, 0))`: the kernel at each pair of points, and its stated value."""
        if not (gram := _GRAM.fullmatch(formula)) or not self._values("x"):
            return []
        stated = [entry for row in self._notation.read(gram[1]).args for entry in row.args]
        if len(stated) != len(self._gram()):
            raise Objection(Wording.bad_formula, text=formula, rest=gram[1])
        return list(dict.fromkeys(zip(self._gram(), stated, strict=True)))

    def with_form(self, formula: str) -> str:
        """The formula, with a determinant or `alpha^T K alpha` written out."""
        gram = self._gram()
        if DETERMINANT in formula and len(gram) == 4:
            self._has_test = True
            products = apply("*", gram[0], gram[3]), apply("*", gram[1], gram[2])
            return formula.replace(DETERMINANT, f"({strict(apply('-', *products))})")
        if written := _DOUBLE_SUM.match(formula):
            entry = re.sub(r"x_(?:\(i\)|i)", "x ", re.sub(r"x_(?:\(j\)|j)", "y ", written[1]))
            gram = self._gram(self._notation.read(entry)) if gram else []
            formula = "alpha^T K alpha" + formula[written.end() :] if gram else formula
        weights = list(product(self._values("alpha"), repeat=2))
        if not (weights and _FORM.search(formula) and len(weights) == len(gram)):
            return formula
        pairs = zip(weights, gram, strict=True)
        terms = (apply("*", apply("*", *pair), entry) for pair, entry in pairs)
        return _FORM.sub(f"({strict(reduce(lambda a, b: apply('+', a, b), terms))})", formula)

    def _values(self, name: str) -> tuple[Term, ...]:
        values = tuple(value for _, value in sorted(self._chosen[name].items()))
        return values[0].args if len(values) == 1 and values[0].op == "list" else values

    def _gram(self, kernel: Term | None = None) -> list[Term]:
        pairs = product(self._values("x"), repeat=2)
        kernel = kernel or self._notation.goal or atom("k")
        return [substitute(kernel, {"x": x, "y": y}) for x, y in pairs]
