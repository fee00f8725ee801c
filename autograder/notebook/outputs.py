"""A code cell's saved outputs as Markdown, for the person who marks a plot or a table."""

import re
from typing import Any

from autograder.notebook.pictures import KINDS, inlined

_MOST_OUTPUTS = 30
_LONGEST_TEXT = 4000


def as_markdown(outputs: list[Any]) -> str:
    parts = (_output(each) for each in outputs[:_MOST_OUTPUTS] if isinstance(each, dict))
    return "\n\n".join(filter(None, parts))


def fenced(words: str) -> str:
    """Text that shows as typed, whatever backticks it has."""
    fence = "`" * max([4, *(len(run) + 1 for run in re.findall("`+", words))])
    return f"{fence}text\n{words}\n{fence}"


def _output(output: dict[str, Any]) -> str:
    data = output.get("data")
    forms = data if isinstance(data, dict) else {}
    if not forms.keys().isdisjoint(KINDS):
        return inlined("![](attachment:figure)", {"figure": forms})
    if isinstance(markdown := forms.get("text/markdown"), str | list):
        return "".join(map(str, markdown))
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    said = output.get("text") or forms.get("text/plain") or error
    words = "".join(map(str, said)) if isinstance(said, list) else str(said)
    shown = words if len(words) <= _LONGEST_TEXT else words[:_LONGEST_TEXT] + "…"
    return fenced(shown.strip("\n")) if shown.strip() else ""
