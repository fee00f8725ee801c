"""Read a question's `given`: clauses such as `k1, k2 are pd; a > 0; x, y in R^d`."""

import re

import sympy as sp

from ..maths.signs import provably
from ..maths.variables import NONNEGATIVE, Expr, Head, Span, Varying, make_points, variable
from ..reasons import Reason
from ..text import Objection
from .expressions import FUNCTIONS, Reader
from .given import Given
from .meaning import value_of
from .ranges import Range, read_range, split
from .spelling import plain

_NAME = re.compile(r"[^\W\d]\w*")
_IS = re.compile(r"(.+?) (?:is|are) (.+)")
_VECTORS = re.compile(r"(.+) (?:in|∈) R\^\(?(\w+)\)?")
_MAP = re.compile(r"(?:any |an? )?(?:feature )?(?:map|function)s?(?: (?:in)?to R\^\w+)?")
_SUBJECT = re.compile(r"(\w+)(?: ?\((x|y|x, ?y|x, ?x|y, ?y)\))?")
_SIZE = re.compile(r"(abs|norm)\((.*)\)")
_ADJECTIVES = {
    "positive": Range("0"),
    "nonnegative": Range("0", low_open=False),
    "negative": Range(high="0"),
    "integer": Range(integer=True),
    "real": Range(),
}
_FILLERS = {"a", "an", "any", "arbitrary", "valued", "number", "constant"}


def read_given(text: str) -> Given:
    """A later clause may narrow the range of an earlier one, and its ends may use earlier names."""
    declared = _Declarations()
    for clause in re.split(r"[;\n]", text):
        # `plain` makes all brackets round, but here they tell a closed end from an open one.
        spelt = (piece if piece in "[]" else plain(piece) for piece in re.split(r"([][])", clause))
        if (clause := " ".join(filter(None, spelt)).rstrip(".")) and not declared.read(clause):
            raise Objection(Reason.bad_clause, text=clause)
    return declared.given()


class _Declarations:
    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}
        self._spans: dict[str, Span] = {}
        self._dimension: int | None = None

    def given(self) -> Given:
        heads, parameters, given = [], [], Given()
        for name, kind in self._kinds.items():
            span = self._spans.get(name, NONNEGATIVE if kind == "vector" else Span())
            if name == "x":
                given = given._replace(
                    points=make_points(span, vectors=kind == "vector"),
                    domain="vectors" if kind == "vector" else "numbers",
                    dimension=self._dimension,
                )
            elif kind in ("number", "vector"):
                parameters.append(variable(name, span, vector=kind == "vector"))
            else:
                diagonal = _meet(self._spans.get(f"{name}(x, x)", NONNEGATIVE), span)
                heads.append(Head(name, kind, span, diagonal))  # type: ignore[arg-type]
        return given._replace(heads=tuple(heads), parameters=tuple(parameters))

    def read(self, clause: str) -> bool:
        if vectors := _VECTORS.fullmatch(clause):
            self._dimension = int(vectors[2]) if vectors[2].isdigit() else None
            return self._declare(split(vectors[1]), "vector")
        if described := _IS.fullmatch(clause):
            subjects, bounds = read_range(described[1]) or (split(described[1], ",| and "), Range())
            return self._describe(subjects, described[2]) and self._bound(subjects, bounds)
        found = read_range(clause)
        return found is not None and self._bound(*found)

    def _describe(self, names: list[str], description: str) -> bool:
        if re.fullmatch(r"(?:an? )?(?:pd|psd|positive definite)(?: kernels?)?", description):
            return self._declare(names, "kernel")
        if _MAP.fullmatch(description) and re.search(r"map|R\^", description):
            return self._declare(names, "map")
        description, *bound = re.split(r" (?=[<>]|in )", description, maxsplit=1)
        words = {
            word.removesuffix("s") for word in re.split("[ -]", description.replace("non-", "non"))
        }
        kind = "function" if "function" in words else "number"
        ranges = [_ADJECTIVES.get(word) for word in sorted(words - _FILLERS - {"function"})]
        ranges += [(read_range(f"it {text}") or (None, None))[1] for text in bound]
        return self._declare(names, kind) and all(r and self._bound(names, r) for r in ranges)

    def _declare(self, names: list[str], kind: str) -> bool:
        """x and y are one declaration, since a kernel's two arguments range over one set."""
        for name in names:
            is_point = name in ("x", "y")
            if not _NAME.fullmatch(name) or name in ("e", "oo", "exp", "log", "sum", "limit"):
                return False
            if kind not in ("number", "vector") and (is_point or name in FUNCTIONS):
                return False
            if self._kinds.setdefault("x" if is_point else name, kind) != kind:
                return False
        return True

    def _bound(self, subjects: list[str], bounds: Range) -> bool:
        low, high = self._end(bounds.low, -sp.oo), self._end(bounds.high, sp.oo)
        span = Span(low, high, bounds.low_open, bounds.high_open, bool(bounds.integer))
        both_points = len({"x", "y"} & set(subjects)) != 1
        return both_points and all(self._narrow(subject, span) for subject in subjects)

    def _narrow(self, subject: str, span: Span) -> bool:
        size = _SIZE.fullmatch(subject)
        parts = _SUBJECT.fullmatch(size[2] if size else subject)
        if not parts:
            return False
        name = "x" if parts[1] == "y" else parts[1]
        if name not in self._kinds and (parts[2] or not self._declare([name], "number")):
            return False
        kind = self._kinds[name]
        if kind == "map" or (kind == "vector") != bool(size and size[1] == "norm"):
            return span == Span()
        if size and size[1] == "abs":
            if span.low is not -sp.oo:
                return False
            span = span._replace(low=-span.high, low_open=span.high_open)
        if kind == "kernel" and parts[2] and parts[2][0] == parts[2][-1]:
            name += "(x, x)"
        unsigned = kind == "vector" or name.endswith(")")
        self._spans[name] = _meet(self._spans.get(name, NONNEGATIVE if unsigned else Span()), span)
        return True

    def _end(self, text: str | None, otherwise: Expr) -> Expr:
        if text is None:
            return otherwise
        given = self.given()
        end = value_of(Reader(given).read(text), given)
        if end.has(Varying):
            raise Objection(Reason.bad_clause, text=text)
        return end


def _meet(old: Span, new: Span) -> Span:
    """The intersection, which must hold something: else every claim would be true of it."""

    def tighter(a: tuple[Expr, bool], b: tuple[Expr, bool], sign: int) -> tuple[Expr, bool]:
        if a[0] == b[0]:
            return a[0], a[1] or b[1]
        for this, other in ((a, b), (b, a)):
            if other[0].is_infinite:
                return this
            if this[0].is_finite and provably(sign * (this[0] - other[0]), "positive", ()):
                return this
        raise Objection(Reason.bad_range)

    low, low_open = tighter((old.low, old.low_open), (new.low, new.low_open), 1)
    high, high_open = tighter((old.high, old.high_open), (new.high, new.high_open), -1)
    integer = old.integer or new.integer
    if integer and low.is_Rational:
        low, low_open = sp.floor(low) + 1 if low_open else sp.ceiling(low), False
    if integer and high.is_Rational:
        high, high_open = sp.ceiling(high) - 1 if high_open else sp.floor(high), False
    bounded = not (low.is_infinite or high.is_infinite)
    strict = low_open or high_open
    if bounded and not provably(high - low, "positive" if strict else "nonnegative", ()):
        raise Objection(Reason.bad_range)
    return Span(low, high, low_open, high_open, integer)
