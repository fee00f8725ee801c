"""Join wrapped lines, part steps that share a line, and find each line's label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..language.spelling import plain

_LABEL = re.compile(
    r"(?:[-*•·+>]\s+|•|\\item\b\s*)?"
    r"(?:\**(?:step|步骤)\s*(\d{1,9})\s*[.:：)、]?\**|第(\w{1,2})步[:：，,、]?"
    r"|(?:[(（]|\[\(?)?(\d{1,9}|[a-h]|[ivx]{1,4})[)）\]]\]?[.:]?(?!\s*(?:[+*/^!=]|-\S))"
    r"|(\d{1,9}[a-d]?)(?:[.:](?!\d)|[、。．：°º])|([a-h]|[ivx]{1,4})\.(?= )|([①-⑳]))?",
    re.I,
)
_DASH = re.compile(r"^\s*[-–—](?!>)")
_TAG = re.compile(r"(?:(?:[.。$ ]\s+|\s*[-.…]{3,}\s*)[(（](\d{1,2})[)）]|\\tag\{(\d{1,2})\}\$*)$")
_NEXT_STEP = re.compile(r"(?<=[\w)])(?: /|;) (?=\d+\. [^#]* by )")
_DANGLING = re.compile(r"(?:[=+]|\b(?:for|the|of|and|is|are|a|by|to|that|from|all|every))\s*$")
_CONTINUES = re.compile(
    r"[$&\s]*(?:=(?!>)|>=|≥|\\geq?\b)|(?:by|from) (?!.*\bp\.?s?\.?d\b)[^,]*(?:, ?\d+)*$"
)
_CONCLUDES = re.compile(r"(?i:so|hence|thus|therefore|then)\b")
_NUMERALS = "一二三四五六七八九十"


class Row(NamedTuple):
    """`body` is `source` without its label."""

    source: str
    label: str | None
    body: str


def rows(lines: list[str]) -> Iterator[Row]:
    count = 0
    # "1 - k is pd" has a label only among lines that are all numbered so.
    has_dashes = len(lines) > 2 and all(
        re.match(rf"{number} ?[-–] ", line) for number, line in enumerate(lines, 1)
    )
    # Nor is a dash a minus sign if it follows every label, as in "1.- k is pd".
    bodies = [body for label, body in map(_label, lines) if label]
    ends_labels = len(bodies) > 1 and all(map(_DASH.match, bodies))
    for source in _unwrapped(lines):
        label, body = _label(_without_bars(source))
        body = _DASH.sub("", body) if ends_labels else body
        # A number with no stop after it is a label only if it is the next one: "1 is pd" has none.
        after = r"\s+(?!is\b|and\b|p\.?s?\.?d)(?=[a-zA-Z$])" + r"|\.(?=1)" * bool(count)
        after = " ?[-–] " if has_dashes else after
        if bare := re.match(rf"{count + 1}(?:{after})", source):
            label, body = str(count + 1), source[bare.end() :]
        elif label is None and (tag := _TAG.search(body, len(body) - 40)):
            label, body = tag[1] or tag[2], body[: tag.start()]
        count += label is not None
        yield Row(source, label, body)


def _without_bars(line: str) -> str:
    """A row of a Markdown table, as a line of text."""
    if not (line.startswith(("| ", "|-", "|:")) and line.endswith((" |", "-|", ":|"))):
        return line
    first, *others = (cell.strip("-:# ") for cell in re.split(r"(?<=[-: ])\|(?=[-: ])", line[1:-1]))
    return f"{first}. {', '.join(others)}" if first.isdigit() else ", ".join([first, *others])


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for line in (part for row in lines for part in _steps_in(row)):
        is_open = joined and "#" not in joined[-1] and not _label(line)[0]
        if is_open and _goes_on(joined[-1], line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _goes_on(above: str, line: str) -> bool:
    if _CONTINUES.match(line) and not re.search(r"\bby\b", above):
        return True
    is_clipped = re.search(r"\b(?:since|as|because) \S+ (?:is|are)$", above)  # "since k is"
    return bool(_DANGLING.search(above) and not (is_clipped or _CONCLUDES.match(line)))


def _steps_in(line: str) -> list[str]:
    """Numbered steps may share a line, with `/` or `;` between them."""
    return [line] if "#" in line else _NEXT_STEP.split(line)


def _label(line: str) -> tuple[str | None, str]:
    found = _LABEL.match(line)
    assert found  # Each part of the pattern is optional.
    label = plain(found[found.lastindex]).lower() if found.lastindex else None
    numeral = _NUMERALS.find(label or "?") + 1
    return str(numeral) if numeral else label, line[found.end() :]
