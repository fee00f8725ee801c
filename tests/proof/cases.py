"""Model-written and model-labelled proofs. A line that is not valid starts with its mark."""

from pathlib import Path
from typing import NamedTuple

MARKS = {"✗": "invalid", "?": "unconfirmed", "·": "blocked", "¿": "unread"}


class Case(NamedTuple):
    name: str
    goal: str
    text: str
    verdicts: list[str]
    reasons: list[str | None]


def load(file_name):
    """Cases are separated by `== name [-> goal]`. A line may end in `-> key`, its reason."""
    cases = []
    for block in Path(__file__).with_name(file_name).read_text(encoding="utf-8").split("== ")[1:]:
        heading, *rows = block.strip().splitlines()
        name, _, goal = heading.partition(" -> ")
        parts = [row.lstrip("".join(MARKS)).partition(" -> ") for row in rows]
        text = "\n".join(step for step, _, _ in parts)
        verdicts = [MARKS.get(row[0], "valid") for row in rows]
        reasons = [key or None for _, _, key in parts]
        cases.append(Case(name, goal or "exp(k) is pd", text, verdicts, reasons))
    return cases


def keys(message):
    """The key of a message and of each message inside it."""
    inner = (keys(value) for value in message.values.values() if not isinstance(value, str))
    return {message.key}.union(*inner)
