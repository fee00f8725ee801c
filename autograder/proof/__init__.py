"""A checker for short proofs that a function of a kernel is positive definite.

Students get a copy of this package under another name, so its imports are all relative.
"""

import gc
from collections.abc import Callable
from functools import cache

from .report import Line, Report
from .wording import Message, templates

__all__ = ["Line", "Message", "Report", "check", "templates"]


def check(text: str, goal: str = "exp(k) is pd", lang: str = "en") -> Report:
    """Judge every line of `text`, and whether `goal` follows from the valid ones.

    Any text gets a verdict. A bad `goal` or `lang` raises `ValueError`.
    """
    templates(lang)
    return _checker()(text, goal, lang)


@cache
def _checker() -> Callable[[object, str, str], Report]:
    """SymPy is slow to load, which a caller that checks no proof should not pay."""
    collecting = gc.isenabled()
    gc.disable()  # Loading makes many objects and no garbage.
    try:
        # SymPy would load this for its first sum, where every call is traced.
        import sympy.tensor.tensor  # noqa: F401

        from .checker import check_proof
    finally:
        if not gc.get_freeze_count():  # Count the new objects as old, or they are scanned at once.
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()
    return check_proof
