"""One spelling for the many ways in which a symbol gets typed."""

import re
import unicodedata

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹ⁿᵐᵏ]+")
# A Chinese keyboard gives …… for ^, 》 for > and 【】 for square brackets.
_SYMBOLS = {
    "……": "^",
    "**": "^",
    "==": "=",
    "∞": " oo ",
    "∀": "for ",
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("÷∕", "/"),
    **dict.fromkeys("[{【", "("),
    **dict.fromkeys("]}】", ")"),
    **dict.fromkeys("。｡", "."),
    **dict.fromkeys("、;", ","),
    **dict.fromkeys("》〉", ">"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", ""),
    "ˆ": "^",
}
_SYMBOL = re.compile("|".join(map(re.escape, _SYMBOLS)))


def plain(line: str) -> str:
    """The line in plain symbols and single spaces, without its comment."""
    line = _SUPERSCRIPTS.sub(r"^(\g<0>)", line)
    line = unicodedata.normalize("NFKC", _respell(line))
    return " ".join(_respell(line).partition("#")[0].split())


def _respell(line: str) -> str:
    return _SYMBOL.sub(lambda match: _SYMBOLS[match[0]], line)
