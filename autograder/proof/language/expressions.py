"""Parse an expression into a tree in which variables have lost their names."""

import re
from fractions import Fraction
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from ..limits import MAX_NESTING
from ..sentences import Sentence
from ..text import Objection

_ARGUMENTS = {"binomial": "n, j", "sum": "E, var, from, to", "limit": "E, var"}
_FLAT = ("terms", "factors", "beside", "over")
_SCIENTIFIC = re.compile(r"[0-9][eE][-+]?[0-9]+")


class Node(NamedTuple):
    """`value` is that of a number or, for a variable, how many binders lie outside its own."""

    op: str
    args: tuple["Node", ...] = ()
    value: Fraction = Fraction(0)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


class Reader:
    """Reads the expressions of one claim, and keeps the name first bound at each depth."""

    def __init__(self, for_variable: str | None) -> None:
        self.names: list[str] = []
        self._text = ""
        self._outermost = self._bind(for_variable, ()) if for_variable else ()

    def read(self, text: str) -> Node:
        self._text = text = text.strip()
        if text.count("(") != text.count(")"):
            raise Objection(Sentence.unbalanced, text=text)
        if scientific := _SCIENTIFIC.search(text):
            raise Objection(Sentence.two_readings, text=scientific[0])
        try:
            tree = _parser().parse(text)
        except UnexpectedInput as error:
            raise Objection(
                Sentence.unreadable, text=text, rest=text[error.pos_in_stream :]
            ) from None
        return self._node(tree, self._outermost, 0)

    def _bind(self, name: str, scope: tuple[str, ...]) -> tuple[str, ...]:
        if name in ("k", "e", *scope):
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
                return _variable(str(children[0]), scope)
            case "infinity":
                raise Objection(Sentence.stray_infinity)
            case "call":
                return self._call(children[0], children[1:], scope, depth + 1)
        if _has_two_readings(tree):
            raise Objection(Sentence.two_readings, text=self._source(tree))
        depth += op not in _FLAT
        args = tuple(self._node(child, scope, depth) for child in children)
        if op == "brackets":
            return args[0]
        return Node({"beside": "factors", "bang": "factorial"}.get(op, op), args)

    def _call(self, name: Token, args: list[Tree[Any]], scope: tuple[str, ...], depth: int) -> Node:
        function = name.lower()
        usage = _ARGUMENTS.get(function, "E")
        binds = "var" in usage
        if len(args) != len(usage.split(",")) or (binds and args[1].data != "name"):
            raise Objection(Sentence.usage, usage=f"{function}({usage})")
        if not binds:
            return Node(function, tuple(self._node(arg, scope, depth) for arg in args))
        body, variable, *bounds = args
        inner = self._node(body, self._bind(str(variable.children[0]), scope), depth)
        if bounds and bounds[1].data == "infinity":
            function, bounds = "series", bounds[:1]
        return Node(function, (inner, *(self._node(bound, scope, depth) for bound in bounds)))

    def _source(self, tree: Tree[Any]) -> str:
        return self._text[tree.meta.start_pos : tree.meta.end_pos]


def _variable(name: str, scope: tuple[str, ...]) -> Node:
    if name in ("k", "e"):
        return Node(name)
    if name not in scope:
        raise Objection(Sentence.unbound, name=name)
    return Node("variable", value=Fraction(scope.index(name)))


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
