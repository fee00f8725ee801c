"""Show a claim of the strict language as mathematics, so that a student sees how it was read."""

import re
from functools import lru_cache

from ..language.given import Given
from ..limits import CACHE_SIZE
from ..text import Objection, Text, text
from .formulas import parse_formula
from .notation import functions_in
from .terms import latex
from .wording import Wording

_CLAIM = re.compile(
    r"(?:for ?(?:all |every |each |any )?(?P<range>[^:]*>=? ?-? ?\d+(?=,[^:]*$)|[^:]*)[:,])?"
    r"(?P<sides>.*?)(?P<pd> ?is ?(?P<denied>not )?(?:an? )?p(?:\.?s?\.?d|ositive).*)?",
    re.I,
)


@lru_cache(CACHE_SIZE)
def typeset(claim: str, given: Given) -> Text | str:
    parts = _CLAIM.fullmatch(claim.strip())
    assert parts  # Each part of the pattern is optional.
    shown = _formula(parts["sides"], given)
    if parts["pd"]:
        shown = text(Wording.reads_not_pd if parts["denied"] else Wording.reads_pd, kernel=shown)
    if parts["range"]:
        ranges = parts["range"].strip().replace(">=", "≥").replace(" in ", " ∈ ")
        shown = text(Wording.reads_for, claim=shown, range=ranges)
    return shown


def _formula(sides: str, given: Given) -> Text | str:
    """Mathematics made from the parsed formula, so that none of it is the student's markup."""
    pieces = re.split(r"(>? ?=)", re.sub(r"\blimit\b", "lim", re.sub(r"\bsum\b", "Σ", sides)))
    try:
        pieces[::2] = [
            latex(parse_formula(side, functions_in(given), frozenset())) for side in pieces[::2]
        ]
    except Objection:
        return sides
    pieces[1::2] = [r"\ge" if ">" in sign else "=" for sign in pieces[1::2]]
    return Text(f"${' '.join(pieces)}$")
