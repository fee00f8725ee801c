"""Parse a formula as it is written by hand: `Σ_(n=0)^N k^n/n!`, `frac(1)(2) xy`, `‖x - y‖^2`.

How far a sum reaches, and whether `f(` is a call, depend on the names, so this is no grammar.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from ..limits import CACHE_SIZE, MAX_NESTING
from ..sentences import Sentence
from ..text import Objection
from .gram import FORM
from .terms import FIRST, GREEK, INFINITY, Term, apply, atom, free_names
from .wording import Wording

FUNCTIONS = (
    *("exp", "cosh", "sinh", "tanh", "cos", "sin", "tan", "sqrt", "log", "abs", "norm", "dot"),
    *("min", "max", "factorial", "binomial", "integral", "pow"),
)
_NAMED = "|".join((*FUNCTIONS, *GREEK, "frac", "lim", "oo", "pi"))
# Letters that belong to a formula. Any other run of them is a word.
SYMBOL = re.compile(
    rf"(?:[a-zA-Z]?(?:{_NAMED}))|[^\W\d_]|[a-df-z]?(?:xy|yx|xz)|[tnms][xyk]|d[tsuw]"
)
_TOKEN = re.compile(rf"\.\.\.|[0-9]*\.?[0-9]+|{_NAMED}|[^\W\d_Σ][0-9]*'*|->|[<>]=|\S")
SCALARS = "tuxzs"  # the usual names of a real variable
_ENDS = ("", ")", ",", "+", "-", "*", "/", "=", "->", ">=", "<=", ">", "<", "^", "!", "_", "d")


@lru_cache(CACHE_SIZE)
def parse_formula(text: str, functions: frozenset[str], known: frozenset[str]) -> Term:
    """`functions` are the names that take an argument. `known` are the names that are no index.

    `S_n` becomes the call `S_(n)`, and a list in brackets the call `list`.
    """
    if scientific := re.search("[0-9][eE][-+]?[0-9]+", text):
        raise Objection(Sentence.two_readings, text=scientific[0])
    for name in re.findall(r"([a-zA-Z]{3,})\(", text):
        if not SYMBOL.fullmatch(name) and name not in functions:
            raise Objection(Wording.unknown_words, words=name)
    parser = _Parser(text, functions, known)
    term = parser.terms()
    parser.expect("")
    return term


class _Parser:
    def __init__(self, text: str, functions: Collection[str], known: Collection[str]) -> None:
        self._text, self._functions, self._known = text, functions, known
        self._tokens = list(_TOKEN.finditer(text))
        self._at = self._depth = 0
        self._bars: list[str] = []

    def terms(self, binding: Term | None = None) -> Term:
        """With `binding`, stop before a term that lacks that variable: it is outside the sum."""
        self._take("+")
        total = apply("neg", self._factors()) if self._take("-") else self._factors()
        while (sign := self._next()) in ("+", "-"):
            before = self._at
            self._at += 1
            term = self._factors()
            if binding and binding.text not in free_names(term):
                self._at = before
                break
            total = apply(sign, total, term)
        return total

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unreadable()

    def _next(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._tokens[at][0] if at < len(self._tokens) else ""

    def _take(self, token: str) -> bool:
        is_next = self._next() == token
        self._at += is_next
        return is_next

    def _unreadable(self) -> Objection:
        if self._text.count("(") != self._text.count(")"):
            return Objection(Sentence.unbalanced, text=self._text)
        place = self._tokens[min(self._at, len(self._tokens) - 1)].start() if self._tokens else 0
        return Objection(Wording.bad_formula, text=self._text, rest=self._text[place:])

    def _goes_on(self) -> bool:
        """Whether another factor follows, with no sign before it."""
        return self._next() not in (*_ENDS, *self._bars[-1:])

    def _touches(self) -> bool:
        return self._tokens[self._at - 1].end() == self._tokens[self._at].start()

    def _factors(self) -> Term:
        product = self._power()
        while True:
            if self._take("/"):
                divisor = self._power()
                is_clear = divisor.op == "!" or (product == atom(1) and not self._is_joined())
                if self._goes_on() and not is_clear:  # k/2N
                    raise Objection(Sentence.two_readings, text=self._text)
                product = apply("/", product, divisor)
            elif self._take("*"):
                product = apply("*", product, self._power())
            elif self._goes_on():
                is_joined, is_number = self._touches(), self._next()[0].isdigit()
                factor = self._power()
                is_bang = factor.op == "!" and factor.args[0].op == "atom"
                if (is_number and product.op == "atom") or (is_joined and is_bang):  # 2m!
                    raise Objection(Sentence.two_readings, text=self._text)
                product = apply("*", product, factor)
            else:
                return product

    def _is_joined(self) -> bool:
        return self._goes_on() and self._touches()

    def _power(self) -> Term:
        if self._take("-"):
            return apply("neg", self._power())
        base = self._atom()
        if self._take("!"):
            base = apply("!", base)
        if not self._take("^"):
            return base
        if self._take("T") or self._skip("(", "T", ")"):
            return apply("dot", base, self._atom())
        is_bracketed = self._next() == "("
        exponent = self._power()
        if exponent.op == "!" and not is_bracketed:  # 2^m!
            raise Objection(Sentence.two_readings, text=self._text)
        if self._has_list():  # k^2(x, y)
            return apply("^", self._call(base), exponent)
        if exponent.op in ("n", "m", "i", "j"):  # k^n(x, y)
            return apply("^", apply(base.text, *exponent.args), atom(exponent.op))
        if exponent.op == "atom" and not is_bracketed and self._is_joined():  # k^2m
            raise Objection(Sentence.two_readings, text=self._text)
        return apply("^", base, exponent)

    def _skip(self, *tokens: str) -> bool:
        are_next = all(self._next(ahead) == token for ahead, token in enumerate(tokens))
        self._at += len(tokens) * are_next
        return are_next

    def _group(self) -> tuple[Term, ...]:
        self.expect("(")
        self._bars.append(")")
        items = [self.terms()]
        while self._take(","):
            items.append(self.terms())
        self._bars.pop()
        self.expect(")")
        return tuple(items)

    def _has_list(self) -> bool:
        """Whether brackets follow that hold a comma of their own."""
        depth = 0
        for token in self._tokens[self._at :]:
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth < 1 or (depth == 1 and token[0] == ","):
                return depth == 1
        return False

    def _atom(self) -> Term:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Objection(Sentence.too_deep, limit=MAX_NESTING)
        term = self._primary()
        self._depth -= 1
        return term

    def _primary(self) -> Term:
        token = self._next()
        if token == "(":
            items = self._group()
            return items[0] if len(items) == 1 else apply("list", *items)
        if not token or not (token[0].isalnum() or token[0] in f".|‖∫{FORM}"):
            raise self._unreadable()
        self._at += 1
        if token in ("|", "‖"):
            self._bars.append(token)
            inside = self.terms()
            self.expect(self._bars.pop())
            return apply("abs" if token == "|" else "norm", inside)
        if token == FORM:
            return apply(FORM, self._factors())
        if token == "frac":
            return apply("/", self._script(), self._script())
        if token in ("Σ", "lim", "∫"):
            return {"Σ": self._sum, "lim": self._limit, "∫": self._integral}[token]()
        if token in FUNCTIONS:
            return self._function(token)
        if not token[0].isalpha():
            return atom(token)
        name = apply(f"{token}_", self._script()) if self._take("_") else atom(token)
        takes_argument = (name.text or name.op) in self._functions and self._next() == "("
        return self._call(name) if takes_argument or self._has_list() else name

    def _call(self, name: Term) -> Term:
        return apply(name.text or name.op, *name.args, *self._group())

    def _script(self) -> Term:
        """A subscript, a bound or a part of a fraction: one token, or a formula in brackets."""
        if self._take("-"):
            return apply("neg", self._script())
        self._take("+")
        if self._next() == "(" or not self._next()[:1].isalnum():
            return self._atom()
        self._at += 1
        return atom(self._next(-1))

    def _function(self, name: str) -> Term:
        if self._take("^"):  # cos^2(x)
            exponent = self._script()
            return apply("^", self._function(name), exponent)
        args = self._group() if self._next() == "(" else (self._power(),)
        if name == "binomial" and len(args) == 1:
            args += self._group()
        if name == "integral" and len(args) != 4:
            raise Objection(Sentence.usage, usage="integral(E, var, from, to)")
        return apply("!" if name == "factorial" and len(args) == 1 else name, *args)

    def _sum(self) -> Term:
        if self._has_list():
            args = self._group()
            args = (args[0], *args[1].args) if args[1].op == "list" else args
            if len(args) != 4:
                raise Objection(Sentence.usage, usage="sum(E, var, from, to)")
            return apply("sum", *args)
        variable: Term | None = None
        low, high = FIRST, INFINITY
        if self._take("_"):
            is_bracketed = self._take("(")
            variable = script = self._script()
            if script.text.isdigit():  # Σ_0^N
                variable, low = None, script
            elif self._take("=") or self._take(">="):
                low = self._script()
            elif self._take("<="):
                high = self._script()
            if is_bracketed:
                self.expect(")")
        if self._take("^"):
            high = self._script()
        return apply("sum", *self._body(variable), low, high)

    def _limit(self) -> Term:
        if self._has_list():
            args = self._group()
            if args[2:] not in ((), (INFINITY,)):
                raise Objection(Sentence.usage, usage="limit(E, var)")
            return apply("limit", *args[:2])
        variable = None
        if self._take("_"):
            is_bracketed = self._take("(")
            variable = self._script()
            self._skip("->", "oo")
            if is_bracketed:
                self.expect(")")
        return apply("limit", *self._body(variable))

    def _body(self, variable: Term | None) -> tuple[Term, Term]:
        """What a sum or limit is of, and its variable: if none was named, the only possible one."""
        if variable:
            return self.terms(variable), variable
        body = self._factors()
        names = {name for name in free_names(body) if name not in self._known}
        names = names - set(SCALARS) or names
        if len(names) != 1:
            raise Objection(Wording.bad_formula, text=self._text, rest=self._text)
        return body, atom(*names)

    def _integral(self) -> Term:
        self.expect("_")
        low = self._script()
        self.expect("^")
        high, body = self._script(), self.terms()
        self.expect("d")
        return apply("integral", body, self._script(), low, high)
