"""Cut a line into its parts: `LABEL. [for VAR >= INT:] CLAIM by RULE [from LABELS]`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..limits import CACHE_SIZE, MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection, Text
from .given import Given
from .statements import Statement, parse_statement

_LABEL = re.compile(r"(?:step ?)?\(? ?([0-9]{1,9}) ?(?:\)[.:]?|[.:,]) ?", re.I)
_REASON = re.compile(
    r"(?P<claim>.*?),? ?(?<![a-z])by\b:? ?(?P<rule>.*?)(?:,? ?\bfrom(?![a-z]):?(?P<cited>.*))?",
    re.I,
)
_CITED = re.compile(r"(?:[0-9 ,&()]|and|steps?)*", re.I)
_ARGUMENTS = re.compile(r"(counter[- ]?example)\b[ :,]*(.*)", re.I)


class Step(NamedTuple):
    """`statement` is the reason why the line cannot be read, if it cannot.

    `arguments` are the rule's own, as typed: `x = (1, 2), alpha = (3, -2)`.
    """

    label: int | None
    statement: Statement | Text
    names: tuple[str, ...] = ()
    rule: str = ""
    cited: tuple[int, ...] = ()
    arguments: str = ""
    claim: str = ""  # as typed


def parse_step(line: str, given: Given, reals: frozenset[str]) -> Step:
    """Read a line that is in the plain spelling."""
    # Cut short, so that the cache holds nothing large; the line stays over the limit.
    return _parse_step(line[: MAX_STEP_LENGTH + 1], given, reals)


@lru_cache(CACHE_SIZE)
def _parse_step(line: str, given: Given, reals: frozenset[str]) -> Step:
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
        statement, names = parse_statement(parts["claim"], given, reals)
        rule, arguments = parts["rule"], ""
        if with_arguments := _ARGUMENTS.fullmatch(rule):
            rule, arguments = "counterexample", with_arguments[2]
        cited = _labels(parts["cited"] or "")
        return Step(label, statement, names, rule.lower(), cited, arguments, parts["claim"])
    except Objection as objection:
        return Step(label, objection.message)


def _labels(cited: str) -> tuple[int, ...]:
    if not _CITED.fullmatch(cited):
        raise Objection(Sentence.bad_citations, text=cited.strip())
    return tuple(dict.fromkeys(map(int, re.findall("[0-9]+", cited))))
