"""Markdown and messages as HTML. Nothing that a user typed can become a tag or load anything."""

import re
from collections.abc import Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.texmath.index import make_inline_func

from autograder.feedback.as_text import ENGLISH
from autograder.feedback.mathml import mathml
from autograder.text import Catalogue, Text

_LONGEST_RENDERED = 20_000  # characters; some Markdown takes quadratic time
_MOST_TABLE_CELLS = 10_000
# What Jupyter takes for a formula besides dollars: a token's name, its opening and its pattern.
_DELIMITERS = [
    ("math_inline", r"\(", r"\\\((.{1,3000}?)\\\)"),
    ("math_inline_double", r"\[", r"\\\[(.{1,3000}?)\\\]"),
    ("math_inline_double", r"\begin", r"(\\begin\{([a-z]+\*?)\}.{1,3000}?\\end\{\2\})"),
    ("text", "$", r"(\$\d[^$\n]*\s\$\d)"),  # but not prices: from $5 to $10
]
# Markdown splits lists and tables before it looks for formulas. Until then, noncharacters stand
# for a formula's newlines and bars, so that `- y` is no bullet and `|x|` is no table cell.
_SPLITTABLE = re.compile(
    r"\$\$[^`]{1,3000}?\$\$ | \$[^$`\n]+\$ | \\\[[^`]{1,3000}?\\\]"
    r"| \\begin(\{[a-z]+\*?\})[^`]{1,3000}?\\end\1",
    re.VERBOSE,
)
_HIDE, _REVEAL = str.maketrans("\n|", "\ufdd0\ufdd1"), str.maketrans("\ufdd0\ufdd1", "\n|")
_FIRST_SLOT = 0xE000  # private-use characters stand for a message's values
_SLOT = re.compile("[\ue000-\ue0ff]")


class _Parser(MarkdownIt):
    """Reads formulas anywhere in a paragraph, as Jupyter does, and links only to the web."""

    def __init__(self, preset: str) -> None:
        super().__init__(preset, {"maxNesting": 12, "html": False})
        for name, opening, pattern in _DELIMITERS:
            rex = re.compile(pattern, re.DOTALL)
            rule = make_inline_func({"name": name, "tag": opening, "rex": rex, "tmpl": ""})
            self.inline.ruler.before("escape", opening, rule)
        self.inline.ruler.before("escape", "dollars", math_inline_dollar(allow_double=True))
        for name in ("math_inline", "math_inline_double"):
            self.add_render_rule(name, lambda _, tokens, index, *__: _formula(tokens[index]))

    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


# An image is shown as a link. References are off: one could repeat a long address many times.
_MARKDOWN = _Parser("js-default").disable(["image", "reference"])
_SENTENCES = _Parser("zero").enable("backticks")


def markdown(source: str) -> Markup:
    """Markdown with Jupyter's mathematics. Raw HTML and very long texts are shown as typed."""
    if len(source) > _LONGEST_RENDERED or _table_cells(source) > _MOST_TABLE_CELLS:
        return Markup("<pre>{}</pre>").format(source)
    tokens = _MARKDOWN.parse(_SPLITTABLE.sub(lambda found: found[0].translate(_HIDE), source))
    _fit_to_page(tokens)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}).translate(_REVEAL))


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
    return Markup(_SENTENCES.renderInline(template))


def _table_cells(source: str) -> int:
    """An upper bound on the cells. Markdown pads short rows, so little text can make many."""
    lines = source.splitlines()
    rules = (line.count("|") + 1 for line in lines if not line.strip("|:-> \t"))
    return max(rules, default=0) * len(lines)


def _formula(token: Token) -> str:
    """MathML, or the formula as typed if it cannot be drawn."""
    latex = token.content.translate(_REVEAL)
    closing = {r"\(": r"\)", r"\[": r"\]"}.get(token.markup, token.markup)
    typed = latex if token.markup == r"\begin" else token.markup + latex + closing
    drawn = mathml(latex, block=token.type == "math_inline_double")
    return str(drawn or Markup("<code>{}</code>").format(typed))


def _fit_to_page(tokens: Sequence[Token]) -> None:
    """Make headings small, keep the page's address from linked sites, and drop inline styles."""
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h4"
        elif token.type == "link_open":
            token.attrSet("rel", "noreferrer")
        token.attrs.pop("style", None)  # a table's alignment, which the review app's policy forbids
        _fit_to_page(token.children or ())
