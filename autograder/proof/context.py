"""The question that a proof answers: what is given, the goal, and the rules that are allowed."""

from functools import lru_cache
from typing import NamedTuple

from .budget import Budget
from .language.declarations import read_given
from .language.given import Given
from .language.meaning import Claim, interpret
from .language.spelling import plain
from .language.statements import parse_statement
from .limits import CACHE_SIZE
from .maths.printing import with_names
from .maths.variables import Span, variable
from .rules import RULES, rule_named
from .sentences import Sentence
from .text import Objection, Text, text


class Context(NamedTuple):
    """Any one of `goals` meets the question: `E is pd?` has two. `rules` are those it allows."""

    given: Given
    goals: tuple[Claim, ...]
    rules: tuple[str, ...]


@lru_cache(CACHE_SIZE)
def read_context(goal: str, given: str, rules: tuple[str, ...] | None) -> Context:
    """Raises `ValueError`, since a fault here is the author's and not the student's."""
    try:
        declared = read_given(given)
    except Objection as objection:
        raise ValueError(f"Bad given {given!r}: {objection.message}") from None
    return Context(declared, _read_goals(goal, declared), _read_rules(rules))


def _read_goals(goal: str, given: Given) -> tuple[Claim, ...]:
    wording = plain(goal).rstrip(". ")
    try:
        statement, names = parse_statement(wording.rstrip("? "), given)
    except Objection as objection:
        raise ValueError(f"Bad goal {goal!r}: {objection.message}") from None
    too_hard: tuple[Claim | None, Text | None] = None, text(Sentence.out_of_time)
    try:
        claim, doubt = Budget().ask(interpret, statement, otherwise=too_hard)
    except Objection as objection:
        unmet = variable("undefined", Span(), varies=True)
        claim, doubt = Claim(statement.relation, (unmet,), (), given), objection.message
    # A goal that is undefined somewhere in a declared domain is just a goal that no proof meets:
    # the step that states it is told where.
    if doubt and (given.domain is None or claim is None):
        raise ValueError(f"Bad goal {goal!r}: {with_names(doubt, names)}")
    if claim is None or claim.relation not in ("pd", "not pd"):
        raise ValueError(f"Bad goal {goal!r}: write it as `E is pd`, `E is not pd` or `E is pd?`.")
    if wording.endswith("?"):
        return claim._replace(relation="pd"), claim._replace(relation="not pd")
    return (claim,)


def _read_rules(rules: tuple[str, ...] | None) -> tuple[str, ...]:
    if rules is None:
        return RULES
    if unknown := [rule for rule in rules if rule_named(rule) not in RULES]:
        raise ValueError(f"Bad rule {unknown[0]!r}: the rules are {', '.join(RULES)}.")
    return tuple(rule for rule in RULES if rule in map(rule_named, rules))
