"""LaTeX as SVG, drawn by the MathJax that Jupyter uses. A page needs no script or font for it."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import nh3
from markupsafe import Markup
from py_mini_racer import JSEvalException, MiniRacer

# Limits for all the formulas of one text, since a few macros can expand to a great deal.
_MOST_SECONDS = 10
_MOST_CHARACTERS = 2_000_000
_MATHJAX_FILES = (
    "loader",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/svg",
    "output/svg/fonts/tex",
)
_GLYPH = re.compile(r'<path id="MJX-[^>]*></path>')
_BOX = {"x", "y", "width", "height"}
_SVG_ATTRIBUTES = {
    "svg": {*_BOX, "viewBox", "preserveAspectRatio", "style"},
    "g": set(),
    "defs": set(),
    "use": {"href"},
    "path": {"id", "d"},
    "rect": {*_BOX, "rx", "data-frame"},
    "line": {"x1", "y1", "x2", "y2", "data-line", "stroke-dasharray"},
    "ellipse": {"cx", "cy", "rx", "ry"},
    "polygon": {"points"},
    "text": {"font-size", "font-family", "font-style", "font-weight"},
}
# LaTeX can set a link, a style or a colour, so MathJax's output is cleaned like any user's HTML.
_CLEANER = nh3.Cleaner(
    tags=set(_SVG_ATTRIBUTES),
    attributes={**_SVG_ATTRIBUTES, "*": {"transform", "fill", "stroke", "stroke-width"}},
    attribute_filter=lambda _, name, value: None if name != "transform" and "(" in value else value,
    filter_style_properties={"vertical-align", "min-width"},
    url_schemes=set(),
)


class Formula(NamedTuple):
    latex: str
    display: bool  # on a line of its own
    typed: str  # with its delimiters


@lru_cache(maxsize=1024)
def typeset(formulas: tuple[Formula, ...]) -> list[Markup]:
    """The formulas of one text, which share macros and labels. A broken one is shown as typed."""
    shown = [Markup("<code>{}</code>").format(formula.typed) for formula in formulas]
    if not formulas:
        return shown
    engine = _mathjax()
    try:
        pictures, glyphs = engine.call("typeset", formulas, timeout_sec=_MOST_SECONDS)
    except JSEvalException:
        return shown
    if sum(len(picture or "") for picture in pictures) > _MOST_CHARACTERS:
        return shown
    for index, (formula, picture) in enumerate(zip(formulas, pictures, strict=True)):
        if picture:
            drawn = _CLEANER.clean(picture.removesuffix("</svg>") + glyphs + "</svg>")
            glyphs = (
                ""  # the first picture carries the glyphs' outlines, and the rest refer to them
            )
            shown[index] = Markup('<span class="{}" role="img" aria-label="{}">{}</span>').format(
                "formula display" if formula.display else "formula", formula.latex, Markup(drawn)
            )
    return shown


def without_repeated_glyphs(page: str) -> str:
    """The page with one outline of each glyph. Every text on it came with its own copies."""
    unused = {glyph: glyph for glyph in _GLYPH.findall(page)}
    return _GLYPH.sub(lambda glyph: unused.pop(glyph[0], ""), page)


@cache
def _mathjax() -> MiniRacer:
    engine = MiniRacer()
    engine.eval("var global = globalThis")
    library = files("mathjax") / "static/mathjax/es5"
    ours = files("autograder.feedback") / "formulas.js"
    for script in (*(library / f"{part}.js" for part in _MATHJAX_FILES), ours):
        engine.eval(script.read_text(encoding="utf-8"))
    return engine
