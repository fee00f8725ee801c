"""The engine's messages: the classes that it shares with the proof checker, and its catalogue."""

from collections.abc import Mapping
from pathlib import Path

from autograder.proof.text import LANGUAGES, Catalogue, Text, text, translations

__all__ = ["LANGUAGES", "Catalogue", "Text", "engine_translations", "text"]


def engine_translations(lang: str) -> Mapping[str, str]:
    """The translations of the engine's own messages, the proof checker's included."""
    return {**translations(lang), **translations(lang, Path(__file__).parent / "locale")}
