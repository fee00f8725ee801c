"""Model-written and model-labelled proofs. A line that is not valid starts with its mark."""

from pathlib import Path
from typing import NamedTuple

MARKS = {"✗": "invalid", "?": "unconfirmed", "·": "blocked"}


class Case(NamedTuple):
    name: str
    text: str
    verdicts: list[str]
    reasons: list[str | None]


def load(file_name):
    """Cases are separated by `== name`. A line may end in `-> key`, a reason that it must get."""
    cases = []
    for block in Path(__file__).with_name(file_name).read_text(encoding="utf-8").split("== ")[1:]:
        name, *rows = block.strip().splitlines()
        parts = [row.lstrip("".join(MARKS)).partition(" -> ") for row in rows]
        text = "\n".join(step for step, _, _ in parts)
        verdicts = [MARKS.get(row[0], "valid") for row in rows]
        cases.append(Case(name, text, verdicts, [key or None for _, _, key in parts]))
    return cases


def keys(message):
    """The key of a message and of each message inside it."""
    inner = (keys(value) for value in message.values.values() if not isinstance(value, str))
    return {message.key}.union(*inner)
