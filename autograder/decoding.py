"""Text whose encoding is not known: a CSV file, the names in a zip, a student's helper file."""

import math
from collections.abc import Mapping

# Latin-1 reads any bytes, so there is always a reading.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "latin_1"]


def decode(data: bytes) -> str:
    """The likeliest reading. UTF-8 ranks first, because `best()` misreads short lists of names."""
    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))


def python_sources(files: Mapping[str, bytes]) -> dict[str, str]:
    """The text of each `.py` file, by its path."""
    return {path: decode(data) for path, data in files.items() if path.endswith(".py")}
