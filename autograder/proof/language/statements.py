"""Parse a claim: `[for RANGES:] E is pd`, `E is not pd`, `E = F` or `E >= F`."""

import re
from typing import Literal, NamedTuple

from ..limits import MAX_ARGUMENT, MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection
from .expressions import Node, Reader
from .given import Given

Relation = Literal["pd", "not pd", "=", ">="]

_FOR = re.compile(
    r"for ?(?:(?:all|every|each|any) )?(?:integers? )?(?P<name>[^\W\d]\w*)"
    r" ?(?P<sign>> ?=|>) ?(?P<start>[-+]? ?[0-9]+) ?[:,]",
    re.I,
)
_IS_PD = re.compile(
    r" ?is ?(?P<denied>not )?(?:an? )?"
    r"(?:p\.?(?:s\.?)?d\.?|positive[ -]*(?:\(?semi[ -]*\)?[ -]*)?definite)(?: kernel)?$",
    re.I,
)
_COMPARISON = re.compile(r"(> ?=|=)")


class Statement(NamedTuple):
    """A claim as written. `start` is the first index of its `for`, if it has one."""

    relation: Relation
    sides: tuple[Node, ...]
    start: int | None
    given: Given


def parse_statement(
    text: str, given: Given, reals: frozenset[str] = frozenset()
) -> tuple[Statement, tuple[str, ...]]:
    """A claim, and the names of its variables from the outermost inwards.

    The `for` is one of `for n >= 0:`, `for real t > 0:`, `for t in (0, 1):`, `for t in R:` or
    `for t > 0, n >= 1:`. A variable with only a lower bound is an integer, unless it is in `reals`.
    """
    start = None
    if header := _FOR.match(text):
        start = int(header["start"].replace(" ", "")) + (header["sign"] == ">")
        if abs(start) > MAX_ARGUMENT:
            raise Objection(Sentence.argument_too_large, limit=MAX_ARGUMENT)
        text = text[header.end() :]
    if re.search(r"\bfor(all)?\b", text, re.I):
        raise Objection(Sentence.bad_for)
    reader = Reader(header["name"] if header else None)
    relation, sides = _split(text)
    return Statement(relation, tuple(map(reader.read, sides)), start, given), tuple(reader.names)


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
    pieces = _COMPARISON.split(claim)
    is_pd = _IS_PD.search(claim)
    if is_pd and len(pieces) == 1 and claim[: is_pd.start()].strip():
        return "not pd" if is_pd["denied"] else "pd", [claim[: is_pd.start()]]
    if is_pd or len(pieces) != 3 or "<" in claim or not all(map(str.strip, pieces)):
        raise Objection(Sentence.bad_claim)
    return ("=" if pieces[1] == "=" else ">="), pieces[::2]
