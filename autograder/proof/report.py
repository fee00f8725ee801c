"""What a check returns, and how it looks in a terminal and in Jupyter."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from .text import Catalogue, Text, translations

LineVerdict = Literal["valid", "invalid", "unconfirmed", "blocked", "unread"]
Verdict = Literal["proved", "invalid", "unconfirmed", "empty"]

_MARKS = {"valid": "✓", "invalid": "✗", "unconfirmed": "?", "unread": "?"}
_COLOURS = {"✓": "#2e8b45", "✗": "#d6383f", "?": "#b57a00"}
_IGNORED = "tex2jax_ignore mathjax_ignore"  # keeps MathJax away from a student's dollar signs


@dataclass(frozen=True)
class Line:
    """A `blocked` line has no fault of its own, but rests on a step that is not valid.

    `readings` has each claim of the line as it was understood, with its rule and premises.
    """

    source: str
    label: int | None
    verdict: LineVerdict
    message: Text | None
    readings: tuple[Text, ...] = ()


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
            colour = "gray" if line.verdict == "blocked" else _COLOURS[self._mark(line)]
            mark = f'<b style="color:{colour}">{self._mark(line)}</b>'
            rows.append(f'<div>{mark} <code class="{_IGNORED}">{escape(line.source)}</code></div>')
            rows += [
                f'<div style="margin:.2em 0 .4em 2em">{_html(said, self.lang)}</div>'
                for said in filter(None, (*line.readings, line.message))
            ]
        rows.append(f"<p><b>{_html(self.summary, self.lang)}</b></p>")
        return f"<div>{''.join(rows)}</div>"


def _html(content: object, lang: str) -> str:
    if isinstance(content, tuple):
        return "; ".join(_html(item, lang) for item in content)
    if not isinstance(content, Text):
        plain = escape(str(content))
        # Some versions of Jupyter look for mathematics whatever the class, but never in code.
        has_markup = "$" in plain or "\\" in plain
        return f'<code class="{_IGNORED}">{plain}</code>' if has_markup else plain
    pieces = escape(Catalogue(translations(lang)).translate(content.template)).split("`")
    template = "".join(f"<code>{p}</code>" if i % 2 else p for i, p in enumerate(pieces))
    if not content.values:
        return template
    return template.format_map({k: _html(v, lang) for k, v in content.values.items()})
