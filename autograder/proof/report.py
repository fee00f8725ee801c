"""What a check returns, and how it looks in a terminal and in Jupyter."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from .text import Catalogue, Text, translations

LineVerdict = Literal["valid", "invalid", "unconfirmed", "blocked"]
Verdict = Literal["proved", "invalid", "unconfirmed", "empty"]

_MARKS = {"valid": "✓", "invalid": "✗", "unconfirmed": "?"}
_COLOURS = {"valid": "#2e8b45", "invalid": "#d6383f", "unconfirmed": "#b57a00", "blocked": "gray"}


@dataclass(frozen=True)
class Line:
    """A `blocked` line has no fault of its own, but rests on a step that is not valid."""

    source: str
    label: int | None
    verdict: LineVerdict
    message: Text | None


@dataclass(frozen=True, repr=False)
class Report:
    """`progress`, from 0 to 1, is the share of the real work that is validly done."""

    verdict: Verdict
    first_invalid_step: int | None
    lines: tuple[Line, ...]
    summary: Text
    progress: float
    lang: str = "en"

    def _mark(self, line: Line) -> str:
        if line.verdict == "blocked":
            return _MARKS["unconfirmed" if self.verdict == "unconfirmed" else "invalid"]
        return _MARKS[line.verdict]

    def __repr__(self) -> str:
        rows = []
        for line in self.lines:
            rows.append(f"{self._mark(line)} {line.source}")
            if line.message:
                rows.append(f"    {line.message.render(self.lang)}")
        return "\n".join([*rows, self.summary.render(self.lang)])

    def _repr_html_(self) -> str:
        rows = []
        for line in self.lines:
            mark = f'<b style="color:{_COLOURS[line.verdict]}">{self._mark(line)}</b>'
            rows.append(f"<div>{mark} <code>{escape(line.source)}</code></div>")
            if line.message:
                rows.append(f'<div style="margin-left:2em">{_html(line.message, self.lang)}</div>')
        rows.append(f"<p><b>{_html(self.summary, self.lang)}</b></p>")
        # The classes keep MathJax away from a student's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</div>'


def _html(content: object, lang: str) -> str:
    if not isinstance(content, Text):
        return escape(str(content))
    pieces = escape(Catalogue(translations(lang)).translate(content.template)).split("`")
    template = "".join(f"<code>{p}</code>" if i % 2 else p for i, p in enumerate(pieces))
    return template.format_map({k: _html(v, lang) for k, v in content.values.items()})
