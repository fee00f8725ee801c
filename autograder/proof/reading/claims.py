"""The claims that a formula makes, and their wording in the strict language."""

import re
from contextlib import suppress
from typing import NamedTuple

from ..language.statements import parse_statement
from ..limits import MAX_STEP_LENGTH
from ..sentences import Sentence
from ..text import Objection
from .clauses import IS, Range
from .formulas import SCALARS
from .gram import has_form, kernel_of
from .notation import PRONOUNS, Notation
from .passages import Form
from .terms import BINDERS, FIRST, Term, apply, atom, strict, substitute, walk
from .typesetting import typeset
from .wording import Wording

RELATION = re.compile(rf"(->|[<>]=?|=|{IS})")
_FIRST_INDICES = "012"
_ZERO = atom(0)


class Claim(NamedTuple):
    relation: str
    sides: tuple[Term, ...]
    keyword: str  # the word that began its clause
    is_guessed: bool = False  # as in `passages.Step`
    may_wait: bool = False  # the sign of a quadratic form is often stated before its reason


class Claims:
    def __init__(self, notation: Notation, reals: frozenset[str]) -> None:
        self._notation = notation
        self._given = notation.given
        self._reals = reals

    def of_chain(self, formula: str, keyword: str) -> tuple[list[Claim], list[Term]]:
        """The claims in a chain such as `a = b >= c`, and its sides."""
        sides, signs = self._sides(formula)
        notation = self._notation
        is_form = any(map(has_form, sides))
        if is_form:
            sides = [s if s == _ZERO else kernel_of(s, notation.has_kernel) for s in sides]
        elif signs and self._given.names == ("k",):
            # An identity in a real t is the same identity in the values of k.
            used = {part.text or part.op for side in sides for part in walk(side)}
            scalars = (notation.indices(*sides) | used & {"x", "y"}) & {*SCALARS, "y"}
            is_counted = any(
                p.op == "!" and p.args[0].text in scalars for s in sides for p in walk(s)
            )
            if len(scalars) == 1 and "k" not in used and not is_counted:
                sides = [substitute(side, {min(scalars): atom("k")}) for side in sides]
        is_signed = is_form and signs[-1:] == [">="] and sides[-1] == _ZERO
        if is_signed:
            sides, signs = sides[:-1], signs[:-1]
        elif is_form and _ZERO in sides:
            raise Objection(Wording.not_linear)
        claims = self._links(sides, signs, keyword)
        if is_signed:
            ends = dict.fromkeys((sides[-1], sides[0]))
            claims += [Claim("is pd", (side,), keyword, may_wait=True) for side in ends]
        notation.remember(sides[::-1] if "->" in signs else sides, formula in PRONOUNS)
        is_guessed = any(sign in formula for sign in (*PRONOUNS, IS))
        return [claim._replace(is_guessed=is_guessed) for claim in claims], sides

    def of_pd(self, formula: str, is_denied: bool, keyword: str, has_map: bool) -> list[Claim]:
        """The claims in `formula is pd`. With `has_map`, a feature map is given as the reason."""
        if formula == "...":
            return []
        if signed := re.fullmatch(r"(\w) ?>=? ?0", formula):  # "the constant c >= 0 is pd"
            sign = self.of_chain(formula, "since")[0]
            return sign + self.of_pd(signed[1], is_denied, keyword, False)
        unused = self._notation.features[-1:]
        if has_map and unused and unused[0] not in formula:  # The map must give this kernel.
            formula += f" = dot({unused[0]}(x), {unused[0]}(y))"
        claims, sides = self.of_chain(formula, keyword)
        if any(claim.relation != "=" for claim in claims):
            raise Objection(Sentence.bad_claim)
        relation = "is not pd" if is_denied else "is pd"
        is_guessed = any(sign in formula for sign in PRONOUNS)
        # In `a = b is pd`, the side that is built from parts is the one that a rule gives.
        ends = sorted(dict.fromkeys((sides[-1], sides[0])), key=lambda s: -len(list(walk(s))))
        return claims + [Claim(relation, (side,), keyword, is_guessed) for side in ends]

    def is_sign_of_weight(self, formula: str) -> bool:
        """Whether it says so of a weight with two indices. The rule that uses one checks it."""
        if not (signed := re.fullmatch(r"([^<>=]+)>=? ?0", formula)) or "Σ" in formula:
            return False
        with suppress(Objection):
            weight = self._notation.read(signed[1])
            return len(self._notation.indices(weight)) > 1 and not self._notation.has_kernel(weight)
        return False

    def forms(
        self, claim: Claim, ranges: dict[str, Range], cases: list[str], start: str = ""
    ) -> tuple[Form, ...]:
        """`cases` are the indices of which only one value is spoken of.

        `start` is the first value of any index that was given none.
        """
        indices = sorted(self._notation.indices(*claim.sides))
        unranged = [name for name in indices if name not in ranges]
        if (unranged and len(indices) > 1) or any(
            name in cases or len(name) > 1 for name in unranged
        ):
            raise Objection(Wording.unknown_names, names=", ".join(unranged))
        headers = []
        for name in indices:
            bound, is_real = ranges.get(name, Range(""))
            bound = bound or ("in R" if is_real else f">= {FIRST.text}")
            headers.append(f"{'real ' * (is_real and '>' in bound)}{name} {bound}")
        same = {name: atom(name) for name in indices}  # Renames a sum's variable that clashes.
        sides = [strict(substitute(side, same)) for side in claim.sides]
        wording = " ".join([sides[0], claim.relation, *sides[1:]])
        wording = f"for {', '.join(headers)}: {wording}" if headers else wording
        if len(wording) > MAX_STEP_LENGTH:
            raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
        firsts = start or _FIRST_INDICES
        wordings = dict.fromkeys(wording.replace(FIRST.text, first) for first in firsts)
        return tuple(
            Form(*parse_statement(each, self._given, self._reals), typeset(each, self._given))
            for each in wordings
        )

    def _links(self, sides: list[Term], signs: list[str], keyword: str) -> list[Claim]:
        """A claim for each sign. What stands before an arrow becomes its limit, in `sides` too."""
        claims = []
        for at, sign in enumerate(signs):
            left, right = sides[at : at + 2]
            if sign == "->":
                index = self._notation.indices(left) - self._notation.indices(right)
                if len(index) == 1:
                    left = apply("limit", left, atom(*index))
                elif left.op not in BINDERS:
                    raise Objection(Wording.unclear_subject)
                sides[: at + 1] = [left] * (at + 1)
            pair = (right, left) if "<" in sign else (left, right)
            if left != right:
                claims.append(Claim("=" if sign in ("=", "->") else ">=", pair, keyword))
        if len(claims) > 1 and all(claim.relation == "=" for claim in claims):
            claims += [Claim("=", (sides[0], sides[-1]), keyword)] * (sides[0] != sides[-1])
        return claims

    def _sides(self, formula: str) -> tuple[list[Term], list[str]]:
        """The sides of a chain, and its signs. A new name in it is given its meaning."""
        texts, signs = split_chain(formula)
        if not all(texts):
            raise Objection(Wording.unclear_subject)
        meanings: dict[int, Term] = {}
        for at in (at for at, sign in enumerate(signs) if sign == "="):
            if named := self._notation.define(texts[at], texts[at + 1]):
                meanings |= {at: named, at + 1: named}
        if signs[-1:] == ["="] and re.fullmatch("[A-Z]", texts[-1]):  # "exp(k) = E"
            self._notation.define(texts[-1], texts[-2])
        sides = [meanings.get(at) or self._notation.read(text) for at, text in enumerate(texts)]
        return sides, signs


def stated_start(claim: Claim, sentence: str) -> str:
    """Where a sum has no bounds, the first index that the words beside it give, if not 0."""
    for part in (part for side in claim.sides for part in walk(side)):
        if part.op == "sum" and part.args[2] == FIRST:
            beside = rf"(?<!_\()\b{part.args[1].text}[ ,]*(?:>=|=|from)[ ,]*([1-9])\b"
            if found := re.search(beside, sentence):
                return found[1]
    return ""


def split_chain(formula: str) -> tuple[list[str], list[str]]:
    pieces = [""]
    for piece in RELATION.split(formula):
        is_inside = pieces[-1].count("(") > pieces[-1].count(")")
        is_inside |= bool(re.search(r"(?:Σ|lim)_\w$", pieces[-1]))
        if len(pieces) % 2 and (is_inside or not RELATION.fullmatch(piece)):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return [text.strip() for text in pieces[::2]], [s.replace(IS, "=") for s in pieces[1::2]]
