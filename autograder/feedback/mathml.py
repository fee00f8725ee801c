r"""LaTeX as MathML, which browsers draw with no script.

latex2mathml's own output is not safe: `\text{<script>}` comes out as a tag, and `\href` and
`\style` as attributes. So its tree is written out here, with only what is known to be harmless.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.walker import Node, walk
from markupsafe import Markup, escape

_LONGEST = 3_000
_MOST_NODES = 5_000
# A macro can double its input at each use.
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|(?:re)?newenvironment|def|let)(?![a-zA-Z])")
_TAGS = re.compile(
    "m(ath|i|n|o|text|space|row|frac|sqrt|root|style|phantom|enclose|sub|sup|subsup|under|over"
    "|underover|table|tr|td)"
)
_SMALL_LENGTH = r"[0-3](\.\d+)?(em|ex|pt|px)?"
_ATTRIBUTES = {
    "display": "block",
    "mathvariant": "normal",
    "columnalign": "left|right|center",
    "form": "prefix|infix|postfix",
    "scriptlevel": "[012]",
    "notation": "box",
    **dict.fromkeys(
        ("accent", "displaystyle", "fence", "largeop", "movablelimits", "stretchy"), "true|false"
    ),
    **dict.fromkeys(
        ("width", "lspace", "rspace", "minsize", "maxsize", "linethickness"), _SMALL_LENGTH
    ),
}
# Environments that the library lacks, and the nearest that it has.
_ENVIRONMENTS = {
    "align*": re.compile(r"(?<=\\begin\{|..\\end\{)(aligned|eqnarray\*?)(?=\})"),
    "matrix": re.compile(r"(?<=\\begin\{|..\\end\{)(gathered|gather\*?|multline\*?)(?=\})"),
}
_RELATIONS = re.compile("[≺≻≼≽⪯⪰⩽⩾≔≜⊙]")
_LETTER = re.compile(r"(?:LATIN|GREEK) (CAPITAL|SMALL) LETTER (\w+)")


@lru_cache(maxsize=4096)
def mathml(latex: str, *, block: bool = False) -> Markup | None:
    """None if the formula is malformed, too large, or defines a macro."""
    if len(latex) > _LONGEST or _DEFINITION.search(latex):
        return None
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):  # the library would draw a part, and say nothing
        return None
    for known, unknown in _ENVIRONMENTS.items():
        latex = unknown.sub(known, latex)
    try:
        if any(islice(_nodes(walk(latex)), _MOST_NODES, None)):
            return None
        return Markup(_written(convert_to_element(latex, display="block" if block else "inline")))
    except Exception:  # the library's errors share no base class, and it lets built-in ones out
        return None


def _nodes(nodes: Sequence[Node]) -> Iterator[Node]:
    r"""Each node as often as it would be written: `\sideset` uses its argument three times."""
    for node in nodes:
        yield node
        yield from _nodes(node.children or ())


def _written(element: Element) -> str:
    _mend(element)
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value)
    )
    content = str(escape(element.text or ""))
    return f"<{tag}{attributes}>{content}{''.join(map(_written, element))}</{tag}>"


def _mend(element: Element) -> None:
    """Put right what browsers, which know only MathML Core, would draw badly."""
    variant = element.get("mathvariant", "normal")
    words = "".join(_styled(each, variant) for each in html.unescape(element.text or ""))
    element.text = words
    if element.tag == "mi" and _RELATIONS.fullmatch(words):
        element.tag = "mo"
    elif element.tag == "mi" and len(words) > 1:
        element.text += "\N{THIN SPACE}"  # as in log x
    elif element.tag == "mo" and words in ("‖", "⟨", "⟩", "/") and "minsize" not in element.attrib:
        element.attrib = {"stretchy": "false", "lspace": "0", "rspace": "0"} | element.attrib


def _styled(character: str, variant: str) -> str:
    """The letter in a style such as "double-struck", where Unicode has one: ℝ for R."""
    if variant != "normal" and (letter := _LETTER.fullmatch(unicodedata.name(character, ""))):
        name = f"{variant.upper().replace('BOLD-', 'BOLD ')} {letter[1]} {letter[2]}"
        for candidate in (f"MATHEMATICAL {name}", name):
            with suppress(KeyError):
                return unicodedata.lookup(candidate)
    return character
