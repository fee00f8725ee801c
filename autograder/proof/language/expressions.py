"""Parse an expression into a tree in which variables have lost their names."""

import re
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from ..limits import MAX_NESTING
from ..sentences import Sentence
from ..text import Objection
from .given import Given

FUNCTIONS = {
    **dict.fromkeys(["exp", "log", "sqrt", "abs", "factorial", "gamma"], "E"),
    **dict.fromkeys(["cos", "sin", "cosh", "sinh", "tanh", "arctan", "arcsin", "artanh"], "E"),
    **dict.fromkeys(["min", "max"], "E, F"),
    **dict.fromkeys(["sum", "integral"], "E, var, from, to"),
    "limit": "E, var",
    "binomial": "n, j",
    "dot": "u, v",
    "norm": "u",
    "indicator": "E < F",
}
_SYNONYMS = {
    "ln": "log",
    "atan": "arctan",
    "asin": "arcsin",
    "atanh": "artanh",
    "arctanh": "artanh",
}
_FLAT = ("terms", "factors", "beside", "over")
_SCIENTIFIC = re.compile(r"[0-9][eE][-+]?[0-9]+")


class Node(NamedTuple):
    """`value` is that of a number or, for a variable, how many binders lie outside its own.

    `name` is that of something declared, or the sign of a comparison.
    """

    op: str
    args: tuple["Node", ...] = ()
    value: Fraction = Fraction(0)
    name: str = ""


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


class Reader:
    """Reads the expressions of one claim, and keeps the name first bound at each depth."""

    def __init__(self, given: Given) -> None:
        self.names: list[str] = []
        self._given = given
        self._text = ""
        self._outermost: tuple[str, ...] = ()

    def quantify(self, name: str) -> None:
        """Bind a variable of the claim's `for`."""
        self._outermost = self._bind(name, self._outermost)

    def read(self, text: str) -> Node:
        self._text = text = text.strip()
        if text.count("(") != text.count(")"):
            raise Objection(Sentence.unbalanced, text=text)
        if scientific := _SCIENTIFIC.search(text):
            raise Objection(Sentence.two_readings, text=scientific[0])
        try:
            tree = self._parse(text)
        except UnexpectedInput as error:
            raise Objection(
                Sentence.unreadable, text=text, rest=text[error.pos_in_stream :]
            ) from None
        return self._node(tree, self._outermost, 0)

    def _parse(self, text: str) -> Tree[Any]:
        parser, tokens = _parser().parse_interactive(text), list(_parser().lex(text))
        for token in tokens:
            applied = token.type == "NAME" and self._is_applied(token, text[token.end_pos :])
            parser.feed_token(token.update("FUNCTION") if applied else token)
        tree: Tree[Any] = parser.feed_eof(tokens[-1] if tokens else None)  # type: ignore[no-untyped-call]
        return tree

    def _is_applied(self, name: str, rest: str) -> bool:
        """`k(x, y)` and `f(x)` are values, but `k(1 + k)` and `a(1 + k)` are products."""
        if not rest.lstrip().startswith("(") or name in self.names:
            return False
        if name in self._given.kernels:
            depths = accumulate((mark == "(") - (mark == ")") for mark in rest.lstrip())
            inside = zip(rest.lstrip(), takewhile(bool, depths), strict=False)
            return (",", 1) in inside
        if name in self._given.names:
            return self._given.head(name) is not None
        return _SYNONYMS.get(name.lower(), name.lower()) in FUNCTIONS

    def _bind(self, name: str, scope: tuple[str, ...]) -> tuple[str, ...]:
        if name in ("e", *self._given.names, *scope):
            raise Objection(Sentence.cannot_bind, name=name)
        if len(scope) == len(self.names):
            self.names.append(name)
        return (*scope, name)

    def _node(self, tree: Tree[Any], scope: tuple[str, ...], depth: int) -> Node:
        if depth > MAX_NESTING:
            raise Objection(Sentence.too_deep, limit=MAX_NESTING)
        op = str(tree.data)
        children: list[Any] = tree.children
        match op:
            case "number":
                return Node(op, value=Fraction(children[0]))
            case "name":
                return self._variable(str(children[0]), scope)
            case "infinity":
                raise Objection(Sentence.stray_infinity)
            case "call":
                return self._call(children[0], children[1:], scope, depth + 1)
            case "comparison":
                if children[0].lower() != "indicator":
                    raise Objection(Sentence.usage, usage="indicator(E < F)")
                sides = tuple(self._node(side, scope, depth + 1) for side in children[1::2])
                return Node("indicator", sides, name=str(children[2]))
        if _has_two_readings(tree):
            raise Objection(Sentence.two_readings, text=self._source(tree))
        depth += op not in _FLAT
        args = tuple(self._node(child, scope, depth) for child in children)
        if op == "brackets":
            return args[0]
        return Node({"beside": "factors", "bang": "factorial"}.get(op, op), args)

    def _call(self, name: Token, args: list[Tree[Any]], scope: tuple[str, ...], depth: int) -> Node:
        if head := self._given.head(name):
            if len(args) != (2 if head.kind == "kernel" else 1):
                raise Objection(
                    Sentence.usage, usage=f"{name}({'x, y' if head.kind == 'kernel' else 'x'})"
                )
            return Node("apply", tuple(self._node(a, scope, depth) for a in args), name=str(name))
        function = _SYNONYMS.get(name.lower(), name.lower())
        usage = FUNCTIONS[function]
        binds = "var" in usage
        fits = len(args) == len(usage.split(",")) or (usage == "E, F" and len(args) > 2)
        if not fits or "<" in usage or (binds and args[1].data != "name"):
            raise Objection(Sentence.usage, usage=f"{function}({usage})")
        if not binds:
            return Node(function, tuple(self._node(arg, scope, depth) for arg in args))
        body, variable, *bounds = args
        inner = self._node(body, self._bind(str(variable.children[0]), scope), depth)
        if function == "sum" and bounds[1].data == "infinity":
            function, bounds = "series", bounds[:1]
        read = self._end if function == "integral" else self._node
        return Node(function, (inner, *(read(bound, scope, depth) for bound in bounds)))

    def _end(self, tree: Tree[Any], scope: tuple[str, ...], depth: int) -> Node:
        """An end of an integral, which may be infinite."""
        if _unsigned(tree).data != "infinity":
            return self._node(tree, scope, depth)
        return Node("infinity", value=Fraction((-1) ** self._source(tree).count("-")))

    def _variable(self, name: str, scope: tuple[str, ...]) -> Node:
        if name in scope:
            return Node("variable", value=Fraction(scope.index(name)))
        if self._given.value(name) is not None:
            return Node("declared", name=name)
        if self._given.head(name):
            raise Objection(Sentence.usage, usage=f"{name}(x)")
        if name not in ("e", "pi", "π"):
            raise Objection(Sentence.unbound, name=name)
        return Node("e" if name == "e" else "pi")

    def _source(self, tree: Tree[Any]) -> str:
        return self._text[tree.meta.start_pos : tree.meta.end_pos]


def _has_two_readings(tree: Tree[Any]) -> bool:
    children: list[Any] = tree.children
    match tree.data:
        case "factors":  # k/2N
            divisors = [child.children[0] for child in children if child.data == "over"]
            return any(_unsigned(divisor).data == "beside" for divisor in divisors)
        case "beside":
            return any(_run_together(left, right) for left, right in pairwise(children))
        case "bang":  # m!!
            return bool(children[0].data == "bang")
        case "power":  # 2^m!
            return bool(_unsigned(children[1]).data == "bang")
    return False


def _run_together(left: Tree[Any], right: Tree[Any]) -> bool:
    """Whether two factors with no `*` between them are like `2 3`, `2m!` or `k^2m`."""
    base: Any = right.children[0] if right.data == "power" else right
    if base.data == "number":
        return left.data in ("number", "name", "power")
    if base.data == "bang" and base.children[0].data == "name":
        return left.data in ("number", "name", "power")
    touching = left.meta.end_pos == right.meta.start_pos
    return left.data == "power" and touching and _unsigned(left.children[1]).data != "brackets"


def _unsigned(tree: Any) -> Any:
    while tree.data == "minus":
        tree = tree.children[0]
    return tree
