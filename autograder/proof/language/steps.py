"""Cut a line into its parts: `LABEL. [for VAR >= INT:] CLAIM by RULE [from LABELS]`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ..limits import CACHE_SIZE, MAX_ARGUMENT, MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection, Text
from .expressions import Node, Reader

Relation = Literal["pd", "=", ">="]

_LABEL = re.compile(r"(?:step ?)?\(? ?([0-9]{1,9}) ?(?:\)[.:]?|[.:,]) ?", re.I)
_FOR = re.compile(
    r"for ?(?:(?:all|every|each|any) )?(?:integers? )?(?P<name>[^\W\d]\w*)"
    r" ?(?P<sign>> ?=|>) ?(?P<start>[-+]? ?[0-9]+) ?[:,]",
    re.I,
)
_REASON = re.compile(
    r"(?P<claim>.*?),? ?(?<![a-z])by\b:? ?(?P<rule>.*?)(?:,? ?\bfrom(?![a-z]):?(?P<cited>.*))?",
    re.I,
)
_CITED = re.compile(r"(?:[0-9 ,&()]|and|steps?)*", re.I)
_IS_PD = re.compile(
    r" ?is ?(?:an? )?(?:p\.?(?:s\.?)?d\.?|positive[ -]*(?:\(?semi[ -]*\)?[ -]*)?definite)"
    r"(?: kernel)?$",
    re.I,
)
_COMPARISON = re.compile(r"(> ?=|=)")


class Statement(NamedTuple):
    """A claim as written. `start` is the first index of its `for`, if it has one."""

    relation: Relation
    sides: tuple[Node, ...]
    start: int | None


class Step(NamedTuple):
    """`statement` is the reason why the line cannot be read, if it cannot."""

    label: int | None
    statement: Statement | Text
    names: tuple[str, ...] = ()
    rule: str = ""
    cited: tuple[int, ...] = ()


def parse_step(line: str) -> Step:
    """Read a line that is in the plain spelling."""
    # Cut short, so that the cache holds nothing large; the line stays over the limit.
    return _parse_step(line[: MAX_STEP_LENGTH + 1])


@lru_cache(CACHE_SIZE)
def _parse_step(line: str) -> Step:
    numbered = _LABEL.match(line)
    label = int(numbered[1]) if numbered else None
    try:
        if len(line) > MAX_STEP_LENGTH:
            raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
        if not numbered:
            raise Objection(Sentence.no_label)
        parts = _REASON.fullmatch(line[numbered.end() :].rstrip(" .,"))
        if not parts or not parts["rule"]:
            raise Objection(Sentence.no_rule)
        statement, names = parse_statement(parts["claim"])
        return Step(label, statement, names, parts["rule"].lower(), _labels(parts["cited"] or ""))
    except Objection as objection:
        return Step(label, objection.message)


def _labels(cited: str) -> tuple[int, ...]:
    if not _CITED.fullmatch(cited):
        raise Objection(Sentence.bad_citations, text=cited.strip())
    return tuple(dict.fromkeys(map(int, re.findall("[0-9]+", cited))))


def parse_statement(text: str) -> tuple[Statement, tuple[str, ...]]:
    """A claim with its `for`, and the names of its variables from the outermost inwards."""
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
    return Statement(relation, tuple(map(reader.read, sides)), start), tuple(reader.names)


def _split(claim: str) -> tuple[Relation, list[str]]:
    pieces = _COMPARISON.split(claim)
    is_pd = _IS_PD.search(claim)
    if is_pd and len(pieces) == 1 and claim[: is_pd.start()].strip():
        return "pd", [claim[: is_pd.start()]]
    if is_pd or len(pieces) != 3 or "<" in claim or not all(map(str.strip, pieces)):
        raise Objection(Sentence.bad_claim)
    return ("=" if pieces[1] == "=" else ">="), pieces[::2]
