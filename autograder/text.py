"""Messages that are stored in English and translated when they are shown."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_LOCALE = Path(__file__).parent / "locale"


@dataclass(frozen=True)
class Text:
    """An English template, which is also its key in the catalogues, and the values for it.

    Backticks mark code and dollars mark mathematics. A value that is a string is never markup
    and never translated; a tuple is shown as a list of its items.
    """

    template: str
    values: Mapping[str, "str | Text | tuple[Text, ...]"] = field(default_factory=dict)

    def __str__(self) -> str:
        return Catalogue().render(self)


def text(template: str, /, **values: object) -> Text:
    """A message, as in `text("Cell {number} failed.", number=3)`. The template is a literal."""

    def stored(value: object) -> str | Text | tuple[Text, ...]:
        if isinstance(value, list) and all(isinstance(item, Text) for item in value):
            return tuple(value)
        return value if isinstance(value, Text) else str(value)

    return Text(template, {name: stored(value) for name, value in values.items()})


@dataclass(frozen=True)
class Catalogue:
    """English templates and their translations. What has none stays English."""

    translations: Mapping[str, str] = field(default_factory=dict)

    def translate(self, english: str) -> str:
        return self.translations.get(english, english)

    def render(self, message: "str | Text | tuple[Text, ...]") -> str:
        if isinstance(message, str):
            return message
        if isinstance(message, tuple):
            return self.translate("; ").join(map(self.render, message))
        template = self.translate(message.template)
        # An author's sentence has no values, and may hold the braces of LaTeX.
        if not message.values:
            return template
        return template.format_map({k: self.render(v) for k, v in message.values.items()})


@cache
def engine_translations(lang: str) -> Mapping[str, str]:
    """The translations of the engine's own messages: every file in `locale/<lang>/`."""
    translations: dict[str, str] = {}
    for path in sorted((_LOCALE / lang).glob("*.toml")):
        translations |= tomllib.loads(path.read_text(encoding="utf-8"))
    return translations
