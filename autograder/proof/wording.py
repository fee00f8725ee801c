"""Messages are keys and values; their wording is in `messages/<lang>.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import MappingProxyType

_CATALOGUES = Path(__file__).parent / "messages"


@cache
def templates(lang: str) -> Mapping[str, str]:
    """Each key's `str.format` template. Backticks mark code; there is no other markup."""
    paths = {path.stem: path for path in _CATALOGUES.glob("*.toml")}
    if lang not in paths:
        raise ValueError(f"No messages in {lang!r}: choose one of {', '.join(sorted(paths))}.")
    return MappingProxyType(tomllib.loads(paths[lang].read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Message:
    key: str
    values: Mapping[str, "str | Message"] = field(default_factory=dict)

    def render(self, lang: str) -> str:
        values = {k: v if isinstance(v, str) else v.render(lang) for k, v in self.values.items()}
        return templates(lang)[self.key].format_map(values)


def message(key: str, /, **values: object) -> Message:
    return Message(key, {k: v if isinstance(v, Message) else str(v) for k, v in values.items()})


class Objection(Exception):
    """The reason why a step is invalid."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.message = message(key, **values)
