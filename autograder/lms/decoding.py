"""Text that Excel or a zip tool wrote without saying in which encoding."""

import math

# Latin-1 reads any bytes, so there is always a reading.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "latin_1"]


def decode(data: bytes) -> str:
    """The likeliest reading. UTF-8 ranks first, because `best()` misreads short lists of names."""
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))
