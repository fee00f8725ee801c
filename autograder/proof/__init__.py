"""A checker for short proofs that a function of a kernel is positive definite.

Students get a copy of this package under another name, so its imports are all relative.
"""

import gc
from collections.abc import Callable, Iterable
from functools import cache

from .report import Line, Report
from .text import SENTENCES, translations
from .text import Text as Message

__all__ = ["Line", "Message", "Report", "check", "templates"]


def check(
    text: str,
    goal: str = "exp(k) is pd",
    lang: str = "en",
    *,
    given: str = "k is pd",
    rules: Iterable[str] | None = None,
) -> Report:
    """Judge every line of `text`, and whether `goal` follows from the valid ones.

    `goal` is `E is pd`, `E is not pd`, or `E is pd?` for either. `given` declares its names, as in
    `k1, k2 are pd; a > 0; x, y in R`. `rules`, if given, are the only ones allowed.
    Any text gets a verdict. A bad `goal`, `given`, rule or `lang` raises `ValueError`.
    """
    translations(lang)  # Raises for an unknown language, before any work is done.
    return _checker()(text, goal, lang, given, None if rules is None else tuple(rules))


def templates(lang: str) -> dict[str, str]:
    """The template of each message in `lang`, by its key."""
    return {sentence.name: Message(sentence.value).render(lang) for sentence in SENTENCES}


@cache
def _checker() -> Callable[..., Report]:
    """Import the checker on first use, because SymPy is slow to load."""
    collecting = gc.isenabled()
    gc.disable()  # Loading makes many objects and no garbage.
    try:
        # SymPy imports this at its first sum, which would count against that step's budget.
        import sympy.tensor.tensor  # noqa: F401

        from .checker import check_proof
    finally:
        # Freezing and unfreezing moves the new objects to the oldest generation, unscanned.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()
    return check_proof
