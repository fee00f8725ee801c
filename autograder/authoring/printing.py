"""Values as a student reads them."""

from typing import Any

import numpy as np

from autograder.calls import Formula, Opaque

_LONGEST = 400


def literal(value: Any) -> str:
    """Python that rebuilds an argument to the last bit."""
    if isinstance(value, Formula):
        return value.source
    if isinstance(value, np.ndarray):
        return f"np.array({(value + 0 if value.dtype.kind == 'f' else value).tolist()})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def brief(value: Any) -> str:
    """A result to seven digits, with a line for each row of a matrix."""
    printed = _printed(value)
    return printed if len(printed) <= _LONGEST else printed[:_LONGEST] + "…"


def shorten(words: str, longest: int) -> str:
    line = " ".join(words[: 4 * longest].split())
    return line if len(line) <= longest else line[:longest] + "…"


def _printed(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        return _printed(value.tolist())
    if isinstance(value, list | tuple):
        has_rows = any(isinstance(item, list | np.ndarray) for item in value[:1])
        shown = [*map(_printed, value[:20]), *(["…"] if len(value) > 20 else [])]
        items = (",\n " if has_rows else ", ").join(shown)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, float):
        return f"{value + 0:.7g}"
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST:
        return "…"
    return f"<{value.type_name}>" if isinstance(value, Opaque) else repr(value)
