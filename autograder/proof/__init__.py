"""A checker for short proofs that a function of a kernel is positive definite.

Students get a copy of this package under another name, so its imports are all relative.
"""

from .report import Line, Report
from .wording import Message, templates

__all__ = ["Line", "Message", "Report", "check", "templates"]


def check(text: str, goal: str = "exp(k) is pd", lang: str = "en") -> Report:
    """Judge every line of `text`, and whether `goal` follows from the valid ones.

    Any text gets a verdict. A bad `goal` or `lang` raises `ValueError`.
    """
    # SymPy takes half a second to load, which a caller that checks no proof should not pay.
    from .checker import check_proof

    templates(lang)
    return check_proof(text, goal, lang)
