"""Parse a claim: `[for RANGES:] E is pd`, `E is not pd`, `E = F` or `E >= F`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ..limits import CACHE_SIZE, MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection
from .expressions import Node, Reader
from .given import Given
from .ranges import Range, read_range, split

Relation = Literal["pd", "not pd", "=", ">="]

_FOR = re.compile(
    r"for ?(?:(?:all|every|each|any) )?([^:]*):|for ?(?:(?:all|every|each|any) )?([^,]*),", re.I
)
_KIND = re.compile(r"(?:(integer|real)s? )?(.*)", re.I)
_NAME = re.compile(r"[^\W\d]\w*")
_IS_PD = re.compile(
    r" ?is ?(?P<denied>not )?(?:an? )?"
    r"(?:p\.?(?:s\.?)?d\.?|positive[ -]*(?:\(?semi[ -]*\)?[ -]*)?definite)(?: kernel)?$",
    re.I,
)
_MOST_QUANTIFIERS = 3


class Quantifier(NamedTuple):
    """The range of one variable of a `for`. An end is None where there is none."""

    low: Node | None
    high: Node | None
    low_open: bool
    high_open: bool
    integer: bool


class Statement(NamedTuple):
    """A claim as written."""

    relation: Relation
    sides: tuple[Node, ...]
    quantifiers: tuple[Quantifier, ...]
    given: Given


@lru_cache(CACHE_SIZE)
def parse_statement(
    text: str, given: Given, reals: frozenset[str] = frozenset()
) -> tuple[Statement, tuple[str, ...]]:
    """A claim, and the names of its variables from the outermost inwards.

    The `for` is one of `for n >= 0:`, `for real t > 0:`, `for t in (0, 1):`, `for t in R:` or
    `for t > 0, n >= 1:`. A variable compared with whole numbers is an integer, unless in `reals`.
    """
    reader, quantifiers = Reader(given), []
    if header := _FOR.match(text):
        clauses = split(header[1] or header[2] or "", ",| and ")
        if len(clauses) > _MOST_QUANTIFIERS:
            raise Objection(Sentence.bad_for)
        quantifiers = [_quantifier(clause, reader, reals) for clause in clauses]
        text = text[header.end() :]
    if re.search(r"\bfor(all)?\b", text, re.I):
        raise Objection(Sentence.bad_for)
    relation, sides = _split(text)
    statement = Statement(relation, tuple(map(reader.read, sides)), tuple(quantifiers), given)
    return statement, tuple(reader.names)


def _quantifier(clause: str, reader: Reader, reals: frozenset[str]) -> Quantifier:
    kind, rest = _KIND.findall(clause)[0]
    names, bounds = read_range(rest) or ([rest], Range())
    if len(names) != 1 or not _NAME.fullmatch(names[0]):
        raise Objection(Sentence.bad_for)
    whole = not re.search(r"[./]|pi", f"{bounds.low} {bounds.high}")
    usual = whole and names[0] not in reals if bounds.integer is None else bounds.integer
    integer = kind.lower() == "integer" if kind else usual
    if integer and bounds.low is None:
        raise Objection(Sentence.bad_for)
    low, high = (None if end is None else reader.read(end) for end in bounds[:2])
    reader.quantify(names[0])
    return Quantifier(low, high, bounds.low_open, bounds.high_open, integer)


def integrated(text: str) -> frozenset[str]:
    """The names that `integral(E, name, from, to)` binds anywhere in `text`: a proof's `reals`."""
    names = set()
    for call in re.finditer(r"\bintegral ?\(", text, re.I):
        depth = 0
        for mark in re.finditer(r"[()]|, ?(\w*)", text[call.end() :][:MAX_STEP_LENGTH]):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if depth == 0 and mark[1]:
                names.add(mark[1])
                break
    return frozenset(names)


def _split(claim: str) -> tuple[Relation, list[str]]:
    if claim.count("(") != claim.count(")"):
        raise Objection(Sentence.unbalanced, text=claim.strip())
    pieces = split(claim, "(> ?=|=)")
    is_pd = _IS_PD.search(claim)
    if is_pd and len(pieces) == 1 and claim[: is_pd.start()].strip():
        return "not pd" if is_pd["denied"] else "pd", [claim[: is_pd.start()]]
    if is_pd or len(pieces) != 3 or len(split(claim, "<")) > 1 or not all(map(str.strip, pieces)):
        raise Objection(Sentence.bad_claim)
    return ("=" if pieces[1] == "=" else ">="), pieces[::2]
