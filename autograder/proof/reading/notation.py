"""The student's own names: `K` for the kernel, `z` for the second point, `S_N` for a sum."""

import re
from contextlib import suppress

from ..language.given import Given
from ..limits import MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection
from .dots import without_dots
from .formulas import FUNCTIONS, parse_formula
from .gram import FORM
from .recursion import PREVIOUS, general_term
from .terms import BINDERS, FIRST, GREEK, INFINITY, Term, apply, atom, free_names, substitute, walk
from .wording import Wording

# Each stands in a formula for words that point back: "it", "each term", "the partial sums".
IT, TERM, PARTIAL_SUM, LIMIT = PRONOUNS = "ⅈⅉⅅⅆ"
_BEFORE = "ⅇ"  # and this for the term before, in a recursion

_KERNEL_NAMES = ("k", "K", "k1", "K1", "kappa")
_SECOND_POINTS = ("x'", "z")
_POINT = re.compile(r"[xyzuvstw][0-9]*'*|[xyz]_")
_HEAD = re.compile(
    rf"(?P<name>(?:{'|'.join(GREEK)}|[a-zA-Z])[0-9]*'*)"
    r"(?:_(?:(?P<index>\w)|\((?P<bracketed>\w)(?P<next> ?\+ ?1)?\)))?"
    r" ?(?:\((?P<arguments>[a-zA-Z,'_ 12]+)\))?"
)


class Notation:
    def __init__(self, given: Given, goal: str) -> None:
        self.given = given
        self.features: list[str] = []  # the functions of a point that were defined, and not used
        self._definitions: dict[str, tuple[tuple[str, ...], Term]] = {}
        self._aliases = _KERNEL_NAMES if given.kernels == ("k",) else ()
        self._has_series = False
        self._points: tuple[Term, ...] | None = None
        self.goal: Term | None = None  # where no kernel is given, `k` means this one
        self._goal_text = goal
        self.is_about_exp = goal == "exp(k)"
        if not given.kernels:
            with suppress(Objection):
                self.goal = self.read(goal)

    @property
    def known(self) -> set[str]:
        """The names that are no index."""
        defined = (name.rstrip("_") for name in self._definitions)
        return {*self.given.names, *self._aliases, *defined, "e", "x", "y", *_SECOND_POINTS}

    @property
    def hides_given(self) -> bool:
        return any(name in self._definitions for name in self.given.names)

    def is_goal(self, text: str) -> bool:
        with suppress(Objection):
            return self.read(text) == self.read(self._goal_text)
        return False

    def has_kernel(self, term: Term) -> bool:
        names = free_names(term) | {part.op for part in walk(term)}
        return not names.isdisjoint((*self.given.kernels, "x", "y"))

    def indices(self, *terms: Term) -> set[str]:
        return set().union(*map(free_names, terms)) - {*self.given.names, "x", "y"}

    def read(self, text: str) -> Term:
        """The formula, in the question's names alone."""
        defined = (name for name, (parameters, _) in self._definitions.items() if parameters)
        callable_ = [n for n in defined if len(self._definitions[n][0]) > n.endswith("_")]
        functions = functions_in(self.given).union(callable_)
        self._points = None
        term = self._resolve(parse_formula(text, functions, frozenset(self.known)))
        if "y" not in (names := free_names(term)):
            second = [name for name in _SECOND_POINTS if name in names - set(self.given.names)]
            term = substitute(term, dict.fromkeys(second[:1], atom("y")))
        return without_dots(term, self.known)

    def define(self, head: str, body: str) -> Term | None:
        """If `head = body` introduces a name, remember it and return what it stands for."""
        if not (parts := _HEAD.fullmatch(head)):
            return None
        name, index = parts["name"], parts["index"] or parts["bracketed"] or ""
        name, index = (name + index, "") if index.isdigit() else (name + "_" * bool(index), index)
        arguments = (parts["arguments"] or ",").replace(" ", "").split(",")
        parameters = tuple(filter(None, (index, *(arguments if len(arguments) == 1 else ()))))
        if name in (*self._definitions, "e", "x", "y"):
            return None
        if re.search(rf"\b{re.escape(name)}\(?{index}", body) and index:
            return self._define_recursively(name, index, bool(parts["next"]), body)
        if parts["next"] or (name in "ijlmnpqr" and body.strip().isdigit()):  # only a case
            return None
        if parameters and re.fullmatch(rf"{FORM} ?{parameters[-1]} ?\(x,y\)", body.strip()):
            self._definitions[name] = (parameters, apply(FORM, atom(parameters[-1])))
            return atom(0)
        if name in (*self.given.names, *self._aliases):
            # Only as in `k = exp(k1)`, where the given kernel goes by another of its names.
            used = set(re.findall(r"[a-zA-Z]+[0-9]?", re.sub(r"_\(?([0-9])\)?", r"\1", body)))
            if name in used or used.isdisjoint(self._aliases):
                return None
        meaning = self.read(body)
        if len(unknown := self.indices(meaning) - set(parameters)) > (parameters in ((), ("x",))):
            raise Objection(Wording.unknown_names, names=", ".join(sorted(unknown)))
        if parameters[-1:] == ("z",):  # It was read as the second point.
            meaning = substitute(meaning, {"y": atom("z")})
        if parameters[-1:] and parameters[-1] in self._aliases:  # P_N(k)
            parameters = (*parameters[:-1], "k")
        self._definitions[name] = (parameters, meaning)
        if parameters == ("x",):
            self.features.append(name)
        return meaning

    def _define_recursively(self, name: str, index: str, is_next: bool, body: str) -> Term:
        before = rf"(?:{index}|\({index}\))" if is_next else rf"\({index} ?- ?1\)"
        self._definitions[_BEFORE] = ((), PREVIOUS)
        step = self.read(
            re.sub(rf"\b{re.escape(name)}{before}(?:\(x, ?y\))?", f" {_BEFORE} ", body)
        )
        _, first = self._definitions.get(f"{name[:-1]}0", ((), None))
        if not (first and (term := general_term(step, index, is_next, first))):
            raise Objection(Wording.unknown_names, names=name[:-1])
        self._definitions[name] = ((index,), term)
        return substitute(term, {index: apply("+", atom(index), atom(1))}) if is_next else term

    def remember(self, sides: list[Term], is_pronoun: bool = False) -> None:
        """Note what words such as "it" and "each term" would now mean."""
        meanings = {IT: sides[0]} if self.has_kernel(sides[0]) else {}
        if is_pronoun:
            self._definitions |= {name: ((), meaning) for name, meaning in meanings.items()}
            return
        index = self.indices(sides[0])
        if meanings and len(index) == 1 and not self._has_series and sides[0].op not in BINDERS:
            high = atom("M" if "N" in index else "N")  # With no series yet, they are its terms.
            meanings[PARTIAL_SUM] = apply("sum", sides[0], atom(*index), FIRST, high)
        for side in sides:
            if side.op in BINDERS and self.has_kernel(side):
                is_endless = side.op != "sum" or side.args[3] == INFINITY
                if is_endless:
                    meanings[LIMIT] = next((s for s in sides if s.op not in BINDERS), side)
                elif len(self.indices(side)) == 1 and LIMIT not in self._definitions:
                    meanings[LIMIT] = apply("limit", side, atom(*self.indices(side)))
                total = side.args[0] if side.op == "limit" else side
                if total.op == "sum":
                    high = atom("M" if total.args[1].text == "N" else "N")
                    self._has_series = True
                    meanings[TERM] = total.args[0]
                    meanings[PARTIAL_SUM] = apply("sum", *total.args[:3], high)
        self._definitions |= {name: ((), meaning) for name, meaning in meanings.items()}

    def _resolve(self, term: Term) -> Term:
        name, args = term.text or term.op, term.args
        if name.endswith("_") and args[0].text.isdigit():
            numbered = name[:-1] + args[0].text  # k_1 is k1
            if name not in self._definitions or numbered in self._definitions:
                name, args = numbered, args[1:]
        if name in BINDERS and (args[1].op != "atom" or args[1].text in self.known):
            raise Objection(Sentence.cannot_bind, name=args[1].text or args[1].op)
        if name in ("k", "K") and self.goal and name not in (*self._definitions, *self.given.names):
            points = () if self._are_the_points(args) else map(self._resolve, args)
            return substitute(self.goal, dict(zip("xy", points, strict=False)))
        if name not in self._definitions:
            if name in PRONOUNS:
                raise Objection(Wording.unclear_subject)
            name = "k" if name in self._aliases else self._declared(name)
        if name in (*self._definitions, *self.given.kernels) and self._are_the_points(args[-2:]):
            args = args[:-2]
        args = tuple(map(self._resolve, args))
        if name in self._definitions:
            return self._expand(name, args)
        if name == "*" and self.given.domain == "vectors":
            *scalars, left = args[0].args if args[0].op == "*" else args[:1]
            if left.text in ("x", "y") and args[1].text in ("x", "y", *_SECOND_POINTS):  # 2 x·y
                inner = apply("dot", left, args[1])
                return apply("*", *scalars, inner) if scalars else inner
        if name == "^" and args[0] == atom("e"):
            return apply("exp", args[1])
        if name == "pow" and len(args) == 2:
            return apply("^", *args)
        if name == "dot" and [arg.op for arg in args] == ["list", "list"]:
            return _dot_product(*args)
        if name == "dot" and self.given.domain == "numbers":
            return apply("*", *args)
        is_known = name in (*FUNCTIONS, *BINDERS, "neg", "list", FORM, *self.given.names)
        if args and name[0].isalpha() and not is_known:
            raise Objection(Wording.unknown_names, names=name.rstrip("_"))
        return apply(name, *args) if args else atom(name)

    def _declared(self, name: str) -> str:
        """The question's spelling of a name: `k1` for `K1`, and `σ` for `sigma`."""
        spellings = (name, GREEK.get(name), name.lower() * (name.lower() in self.given.kernels))
        return next((each for each in self.given.names if each in spellings), name)

    def _are_the_points(self, args: tuple[Term, ...]) -> bool:
        """Whether these are two different points, and the only such pair in the formula."""
        if len(set(args)) != 2 or not all(_POINT.fullmatch(a.text or a.op) for a in args):
            return False
        self._points = self._points or args
        return self._points == args

    def _expand(self, name: str, args: tuple[Term, ...]) -> Term:
        parameters, meaning = self._definitions[name]
        if len(args) > len(parameters):
            raise Objection(Wording.unknown_names, names=name.rstrip("_"))
        if name in self.features:
            self.features.remove(name)
        expanded = substitute(meaning, dict(zip(parameters, args, strict=False)))
        if any(count > MAX_STEP_LENGTH for count, _ in enumerate(walk(expanded))):
            raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
        return expanded


def _dot_product(left: Term, right: Term) -> Term:
    if len(left.args) != len(right.args):
        raise Objection(Sentence.usage, usage="dot(x, y)")
    total, *products = (apply("*", *pair) for pair in zip(left.args, right.args, strict=True))
    for product in products:
        total = apply("+", total, product)
    return total


def functions_in(given: Given) -> frozenset[str]:
    """The declared names that take one argument."""
    return frozenset(head.name for head in given.heads if head.kind != "kernel")
