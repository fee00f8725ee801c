"""Values as a student reads them."""

from typing import Any

import numpy as np

from autograder.calls import Formula, Opaque

_LONGEST = 400
_NOISE = 1e-13  # what rounding leaves of a zero, beside entries of size 1


def literal(value: Any) -> str:
    """Python that rebuilds an argument to the last bit."""
    if isinstance(value, Formula):
        return value.source
    if isinstance(value, np.ndarray):
        items = (value + 0 if value.dtype.kind == "f" else value).tolist()
        dtype = "" if np.array(items).dtype == value.dtype else f", dtype={str(value.dtype)!r}"
        return f"np.array({literal(items)}{dtype})" + (
            "" if value.size else f".reshape{value.shape}"
        )
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not np.isfinite(value):
        return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
    return repr(value)


def brief(value: Any) -> str:
    """A result to seven digits, with a line for each row of a matrix."""
    printed = _printed(value)
    return printed if len(printed) <= _LONGEST else printed[:_LONGEST] + "…"


def shorten(words: str, longest: int) -> str:
    line = " ".join(words[: 4 * longest].split())
    return line if len(line) <= longest else line[:longest] + "…"


def _printed(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        noise = _NOISE * min(np.abs(value).max(initial=0), 1)
        value = np.where(np.abs(value) < noise, 0, value)
    if isinstance(value, np.ndarray | np.generic):
        return _printed(value.tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_printed(v)}" for k, v in value.items()) + "}"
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
