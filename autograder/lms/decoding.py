"""Text that Excel or a zip tool wrote without saying in which encoding."""

import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]


def decode(data: bytes) -> str:
    """Valid UTF-8 is UTF-8, however odd a list of names looks; anything else is a best guess."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    return data.decode(errors="replace") if best is None else str(best)
