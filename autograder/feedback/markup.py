"""Markdown and messages as HTML. Nothing that a user typed can become a tag or load anything."""

import re
import secrets
from collections.abc import Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from autograder.feedback.as_text import ENGLISH
from autograder.feedback.mathml import mathml
from autograder.text import Catalogue, Text

_LONGEST_RENDERED = 20_000  # characters; some Markdown takes quadratic time
_MOST_TABLE_CELLS = 10_000
_INLINE = r"(?:\\[^()]|[^\\$\n]|\n(?![ \t]*\n))++"  # a formula stays within its paragraph
_CODE_OR_MATHS = re.compile(
    rf"""
      ^[ ]*(?P<fence>`{{3,}}+|~{{3,}}+)[^`\n]*\n .*? (?:^[ ]*(?P=fence)|\Z)
    | (?P<ticks>`++) (?:(?:[^\n]|\n(?!\n)){{1,3000}}? (?<!`)(?P=ticks)(?!`))?
    | \$\$(?P<dollars>.{{1,3000}}?)\$\$
    | \\\[(?P<brackets>.{{1,3000}}?)\\\]
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}} .{{1,3000}}? \\end\{{(?P=name)\}})
    | \\\((?P<parentheses>{_INLINE})\\\)
    | \$\d[^$\n]*\s\$\d  # prices: from $5 to $10
    | \$(?P<dollar>{_INLINE})\$
    | \\.
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_BLOCKS = ("dollars", "brackets", "environment")
_MATHS = (*_BLOCKS, "parentheses", "dollar")
# Stands for a formula while the Markdown is parsed. It is random so that nobody can type one.
_MARKER = f"x{secrets.token_hex(8)}x"
_MARKED = re.compile(rf"{_MARKER}(\d+)x")
_FIRST_SLOT = 0xE000  # private-use characters stand for a message's values
_SLOT = re.compile("[\ue000-\ue0ff]")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


# An image becomes a link to it. A reference could repeat one long address thousands of times.
_PARSER = _Parser("js-default", {"maxNesting": 12}).disable(["image", "reference"])


def markdown(source: str) -> Markup:
    """Markdown with Jupyter's mathematics. Raw HTML is shown as typed, and so is a very long text.

    As in Jupyter, formulas are set aside first, so that their `*`, `_` and `|` are not Markdown.
    """
    if len(source) > _LONGEST_RENDERED or _table_cells(source) > _MOST_TABLE_CELLS:
        return Markup("<pre>{}</pre>").format(source)
    formulas: list[re.Match[str]] = []

    def set_aside(match: re.Match[str]) -> str:
        if match.lastgroup not in _MATHS:
            return match[0]
        formulas.append(match)
        return f"{_MARKER}{len(formulas) - 1}x"

    tokens = _PARSER.parse(_CODE_OR_MATHS.sub(set_aside, source))
    _finish(tokens, formulas)
    page = _PARSER.renderer.render(tokens, _PARSER.options, {})
    # What is left is in code or in a link's address.
    return Markup(_MARKED.sub(lambda marker: escape(formulas[int(marker[1])][0]), page))


def message(text: str | Text | tuple[Text, ...], catalogue: Catalogue = ENGLISH) -> Markup:
    """In a template, backticks are code and dollars are mathematics. A string is only text."""
    if isinstance(text, str):
        return escape(text)
    if isinstance(text, tuple):
        return escape(catalogue.translate("; ")).join(message(item, catalogue) for item in text)
    template = catalogue.translate(text.template)
    if not text.values:
        return _sentence(template)
    slots = {name: chr(_FIRST_SLOT + index) for index, name in enumerate(text.values)}
    values = {slots[name]: message(value, catalogue) for name, value in text.values.items()}
    sentence = str(_sentence(template.format_map(slots)))
    return Markup(_SLOT.sub(lambda slot: values.get(slot[0], slot[0]), sentence))


@lru_cache(maxsize=4096)
def _sentence(template: str) -> Markup:
    parts, end = [], 0
    for match in _CODE_OR_MATHS.finditer(template):
        parts.append(escape(template[end : match.start()]))
        if match.lastgroup in _MATHS:
            parts.append(_formula(match))
        elif code := match["ticks"] and match[0].strip("`"):
            parts.append(Markup("<code>{}</code>").format(code))
        else:
            parts.append(escape(match[0]))
        end = match.end()
    return Markup().join([*parts, template[end:]])


def _table_cells(source: str) -> int:
    """An upper bound. Short rows are filled out, so a little text can make a huge table."""
    lines = source.splitlines()
    rules = (line.count("|") + 1 for line in lines if not line.strip("|:-> \t"))
    return max(rules, default=0) * len(lines)


def _formula(match: re.Match[str]) -> Markup:
    kind = match.lastgroup or 0
    drawn = mathml(match[kind], block=kind in _BLOCKS)
    return drawn or Markup("<code>{}</code>").format(match[0])


def _finish(tokens: Sequence[Token], formulas: Sequence[re.Match[str]]) -> None:
    """Put the formulas back into the text, and fit the rest to the page around it."""
    for token in tokens:
        if token.type == "text":
            escaped = str(escape(token.content))
            token.content = _MARKED.sub(lambda marker: _formula(formulas[int(marker[1])]), escaped)
            token.type = "html_inline"
        elif token.type.startswith("heading"):
            token.tag = "h4"
        elif token.type == "link_open":
            token.attrSet("rel", "noreferrer")
        token.attrs.pop("style", None)  # a table's alignment, which the review app's policy forbids
        _finish(token.children or (), formulas)
