"""Parse what says where variables lie: `a > 0`, `0 < t <= 1`, `x, y in (0, oo)`, `n in N`."""

import re
from typing import NamedTuple

_ORDER = re.compile(r" ?([<>≤] ?=?) ?")
_INTERVAL = re.compile(r"([(\[])(.*)([)\]])")
_SETS = {"R": (None, False), "Z": (None, True), "N": ("0", True)}


class Range(NamedTuple):
    """The ends are text, or None where there is none. `integer` is None if it was not said."""

    low: str | None = None
    high: str | None = None
    low_open: bool = True
    high_open: bool = True
    integer: bool | None = None


def split(text: str, separator: str = ",") -> list[str]:
    """Split where a regular expression matches outside all brackets. Its groups are kept."""
    pieces, depth, start = [], 0, 0
    for mark in re.finditer(rf"{separator}|[()\[\]]", text):
        if mark[0] in "([)]":
            depth += 1 if mark[0] in "([" else -1
        elif depth <= 0:
            pieces += [text[start : mark.start()], *mark.groups()]
            start = mark.end()
    return [piece.strip() for piece in (*pieces, text[start:])]


def read_range(text: str) -> tuple[list[str], Range] | None:
    """The subjects and their range. With one sign, the subjects stand left unless a number does."""
    subjects, is_in, where = text.replace("∈", " in ").partition(" in ")
    if is_in:
        found = _read_set(where.strip())
        return None if found is None else (split(subjects), found)
    pieces = split(text, _ORDER.pattern)
    terms, signs = pieces[::2], pieces[1::2]
    if len(signs) not in (1, 2) or len({sign[0] == ">" for sign in signs}) != 1:
        return None
    strict = [sign in "<>" for sign in signs]
    if len(signs) == 1 and re.match(r"[-.\d]", terms[0]):
        terms, strict = [*terms, "oo"], [*strict, True]
    elif len(signs) == 1:
        terms, strict = ["oo", *terms], [True, *strict]
    if signs[0][0] == ">":
        terms, strict = terms[::-1], strict[::-1]
    return split(terms[1]), Range(_end(terms[0]), _end(terms[2]), strict[0], strict[1])


def _read_set(text: str) -> Range | None:
    if text in _SETS:
        return Range(_SETS[text][0], low_open=False, integer=_SETS[text][1])
    interval = _INTERVAL.fullmatch(text)
    if not interval or len(ends := split(interval[2])) != 2:
        return None
    return Range(_end(ends[0]), _end(ends[1]), interval[1] == "(", interval[3] == ")", False)


def _end(text: str) -> str | None:
    return None if re.fullmatch(r"[-+]? ?(oo|inf|infinity)", text, re.I) else text
