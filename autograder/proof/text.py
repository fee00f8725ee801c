"""Messages that are stored in English and translated when they are shown.

The whole engine uses them. They are in this package because students get it without the rest.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .reading.wording import Wording
from .reasons import Reason
from .sentences import Sentence

LANGUAGES = ("en", "zh")
SENTENCES = (*Sentence, *Reason, *Wording)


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

    @property
    def key(self) -> str:
        """The name of one of the proof checker's sentences. Any other is its own key."""
        return next((known.name for known in SENTENCES if known == self.template), self.template)

    def render(self, lang: str) -> str:
        """A message of the proof checker in `lang`. The engine's need their own `Catalogue`."""
        return Catalogue(translations(lang)).render(self)


def text(template: str, /, **values: object) -> Text:
    """A message, as in `text("Cell {number} failed.", number=3)`."""

    def stored(value: object) -> str | Text | tuple[Text, ...]:
        if isinstance(value, list) and all(isinstance(item, Text) for item in value):
            return tuple(value)
        return value if isinstance(value, Text) else str(value)

    return Text(str(template), {name: stored(value) for name, value in values.items()})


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
def translations(lang: str, locale: Path = Path(__file__).parent / "locale") -> Mapping[str, str]:
    """The entries of every file in `<locale>/<lang>/`, by their English."""
    if lang not in LANGUAGES:
        raise ValueError(f"No messages in {lang!r}: choose one of {', '.join(LANGUAGES)}.")
    found: dict[str, str] = {}
    for path in sorted((locale / lang).glob("*.toml")):
        found |= tomllib.loads(path.read_text(encoding="utf-8"))
    return found


class Objection(Exception):
    """The reason why a step of a proof is invalid."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.message = text(template, **values)


class Undecided(Objection):
    """The reason why a step is neither confirmed nor refuted."""
