"""Write-ups, comments and messages as HTML. Nothing that a user typed can run or load anything."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.texmath.index import make_inline_func

from autograder.feedback.as_text import ENGLISH
from autograder.feedback.formulas import Formula, typeset
from autograder.text import Catalogue, Text

_LONGEST_RENDERED = 20_000  # characters; some Markdown takes quadratic time
_MOST_TABLE_CELLS = 10_000
_BRACED = r"\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*+\})*+\})*+\}"  # three deep
_LATEX = rf"((?:\\.|{_BRACED}|[^$\\])++)"  # a dollar in braces ends nothing: \text{for $x$}
# What Jupyter takes for a formula, as (token type, opening delimiter, pattern).
_DOLLARS = [
    ("text", "$", r"(\$\d[^$\n]*\s\$\d)"),  # but not prices: from $5 to $10
    ("math_inline_double", "$$", rf"\$\${_LATEX}\$\$"),
    ("math_inline", "$", rf"\${_LATEX}\$"),
]
_BACKSLASHED = [
    ("math_inline", r"\(", r"\\\((.{1,3000}?)\\\)"),
    ("math_inline", "", r"(\\(?:eq)?ref\{[^{}]{1,100}\})"),
    ("math_inline_double", r"\[", r"\\\[(.{1,3000}?)\\\]"),
    ("math_inline_double", r"\begin", r"(\\begin\{([a-zA-Z]+\*?)\}.{1,3000}?\\end\{\2\})"),
]
_ESCAPED_DOLLAR = ("text", r"\$", r"(\\\$)")
# Markdown splits lists and tables before it looks for formulas. Until then, noncharacters stand
# for a formula's newlines and bars, so that `- y` is no bullet and `|x|` is no table cell.
_SPLITTABLE = re.compile(
    r"\$\$[^`]{1,3000}?\$\$ | \$[^$`\n]+\$ | \\\[[^`]{1,3000}?\\\]"
    r"| \\begin(\{[a-z]+\*?\})[^`]{1,3000}?\\end\1",
    re.VERBOSE,
)
_HIDE, _REVEAL = str.maketrans("\n|", "\ufdd0\ufdd1"), str.maketrans("\ufdd0\ufdd1", "\n|")
# Numbers to keep on one line: a browser would wrap them at a minus sign.
_DECIMAL = re.compile(r"-?\b\d{1,20}(\.\d{1,20})?e[-+]\d{1,3}\b|-\d{1,20}\.\d{1,20}\b")
_FIRST_SLOT = 0xE000  # private-use characters stand for a message's values
_PLACE = re.compile(r'<data value="(\d+)"></data>')  # stands for a formula until it is drawn
_PLACE_OR_SLOT = re.compile(f"{_PLACE.pattern}|[\ue000-\ue0ff]")

# Users get no tag that loads a picture, and none that our own pages are built from.
_TAGS = nh3.ALLOWED_TAGS - {"img", "map", "area", "article", "header", "nav", "data"} | {"font"}
_CLEANER = nh3.Cleaner(
    tags=_TAGS | {"data"},
    attributes={
        "a": {"href"},
        "ol": {"start"},
        "data": {"value"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    attribute_filter=lambda _, name, value: value if name != "href" or _is_web(value) else None,
    link_rel="noreferrer",
)


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


class _Parser(MarkdownIt):
    """Reads formulas anywhere in a paragraph, as Jupyter does, and links only to the web."""

    def __init__(self, preset: str, delimiters: Sequence[tuple[str, str, str]]) -> None:
        super().__init__(preset, {"maxNesting": 12, "html": True})
        for number, (name, opening, pattern) in enumerate(delimiters):
            rex = re.compile(pattern, re.DOTALL)
            rule = make_inline_func({"name": name, "tag": opening, "rex": rex, "tmpl": ""})
            self.inline.ruler.before("escape", f"formula {number}", rule)

    def validateLink(self, url: str) -> bool:
        return _is_web(url)

    def html(self, tokens: Sequence[Token]) -> tuple[str, tuple[Formula, ...]]:
        """HTML with a numbered place for each formula, and the formulas."""
        formulas: list[Formula] = []
        for token in (each for top in tokens for each in (top, *(top.children or ()))):
            if token.type.startswith("heading"):
                token.tag = "h4"
            elif token.type == "html_inline" and not _is_allowed(token.content):
                token.type = "text"
            elif token.type.startswith("math_inline"):
                formulas.append(_formula(token))
                token.type = "html_inline"
                token.content = f'<data value="{len(formulas) - 1}"></data>'
        return self.renderer.render(tokens, self.options, {}).translate(_REVEAL), tuple(formulas)


# An image is shown as a link. References are off: one could repeat a long address many times.
# HTML is read tag by tag, never as a block, so that the formulas in an HTML table are found.
_MARKDOWN = _Parser("js-default", _BACKSLASHED + _DOLLARS)
_MARKDOWN.disable(["image", "reference", "html_block"])
_SENTENCES = _Parser("zero", [_ESCAPED_DOLLAR, *_DOLLARS])
_SENTENCES.enable("backticks")


@lru_cache(maxsize=256)
def markdown(source: str) -> Markup:
    """A write-up as Jupyter shows it. An unsafe tag, or a very long text, is shown as typed."""
    if len(source) > _LONGEST_RENDERED or _table_cells(source) > _MOST_TABLE_CELLS:
        return Markup("<pre>{}</pre>").format(source)
    tokens = _MARKDOWN.parse(_SPLITTABLE.sub(lambda found: found[0].translate(_HIDE), source))
    html, formulas = _MARKDOWN.html(tokens)
    drawn = typeset(formulas)
    return Markup(_PLACE.sub(lambda place: drawn[int(place[1])], _CLEANER.clean(html)))


def comment(typed: str) -> Markup:
    """A TA's text as typed, line by line. Backticks are code and dollars are mathematics."""
    if len(typed) > _LONGEST_RENDERED:
        return Markup("<pre>{}</pre>").format(typed)
    # Markdown would join the lines between backticks.
    html, formulas = _sentence("\n".join(typed.splitlines()).translate(_HIDE))
    return Markup('<span class="typed">{}</span>').format(_filled(html, formulas, {}))


def message(text: str | Text | tuple[Text, ...], catalogue: Catalogue = ENGLISH) -> Markup:
    """A message as HTML. In its template, backticks are code and dollars are mathematics.

    Its values are escaped, except that one between dollars becomes part of that formula.
    """
    if isinstance(text, str):
        return Markup(_DECIMAL.sub(r'<span class="number">\g<0></span>', str(escape(text))))
    if isinstance(text, tuple):
        return escape(catalogue.translate("; ")).join(message(item, catalogue) for item in text)
    template = catalogue.translate(text.template)
    if not text.values:
        return _filled(*_sentence(template), {})
    slots = {name: chr(_FIRST_SLOT + index) for index, name in enumerate(text.values)}
    values = {slots[name]: value for name, value in text.values.items()}
    html, formulas = _sentence(template.format_map(slots))
    if formulas:
        latex = {ord(slot): catalogue.render(value) for slot, value in values.items()}
        formulas = tuple(
            Formula(each.latex.translate(latex), each.display, each.typed.translate(latex))
            for each in formulas
        )
    return _filled(html, formulas, {s: message(value, catalogue) for s, value in values.items()})


@lru_cache(maxsize=4096)
def _sentence(template: str) -> tuple[str, tuple[Formula, ...]]:
    return _SENTENCES.html(_SENTENCES.parseInline(template))


def _filled(html: str, formulas: tuple[Formula, ...], values: Mapping[str, Markup]) -> Markup:
    drawn = typeset(formulas)
    return Markup(
        _PLACE_OR_SLOT.sub(
            lambda at: drawn[int(at[1])] if at[1] else values.get(at[0], at[0]), html
        )
    )


def _is_allowed(tag: str) -> bool:
    return re.split(r"[\s/>]", tag.lstrip("</"))[0].lower() in _TAGS


def _table_cells(source: str) -> int:
    """An upper bound on the cells. Markdown pads short rows, so little text can make many."""
    lines = source.splitlines()
    rules = (line.count("|") + 1 for line in lines if not line.strip("|:-> \t"))
    return max(rules, default=0) * len(lines)


def _formula(token: Token) -> Formula:
    latex = token.content.translate(_REVEAL)
    closing = {r"\(": r"\)", r"\[": r"\]"}.get(token.markup, token.markup)
    typed = latex if token.markup == r"\begin" else token.markup + latex + closing
    return Formula(latex, token.type == "math_inline_double", typed)
