"""The marks around the feedback in a returned notebook, which the student may hand in again.

They are in the cell's text, since editors drop metadata. Markdown does not show them.
"""

import re

_BEGIN, _END = "<!-- kernelgrade feedback -->", "<!-- end of kernelgrade feedback -->"
_FEEDBACK = re.compile(rf"{_BEGIN}.*?(?:{_END}|\Z)", re.DOTALL)


def marked(feedback: str) -> str:
    # The feedback may quote an end mark, which a zero-width space then keeps from being one.
    quoted = feedback.replace(_END, _END.replace(" ", " \u200b", 1))
    return f"{_BEGIN}\n\n{quoted}\n\n{_END}"


def without_feedback(source: str) -> str:
    """The cell without any marked feedback."""
    return _FEEDBACK.sub("", source).strip() if _BEGIN in source else source
