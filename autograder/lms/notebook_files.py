"""Which submitted files are notebooks, and their text."""

import json
import re

from autograder.errors import Unreadable
from autograder.lms.files import File
from autograder.text import text

_NAMED_AS_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)*\s*$", re.IGNORECASE)
_STARTS_AS_NOTEBOOK = re.compile(r'\s*\{.*"(cells|worksheets|nbformat)"', re.DOTALL)


def is_notebook(file: File) -> bool:
    """Whether the file is named as a notebook, or is a renamed one that starts as a notebook."""
    if _NAMED_AS_NOTEBOOK.search(file.path.name):
        return True
    if file.path.suffix.lower() not in ("", ".json", ".txt"):
        return False
    try:
        return bool(_STARTS_AS_NOTEBOOK.match(_unicode(file.head(4096))))
    except Unreadable:
        return False


def read_text(file: File) -> str:
    content = _unicode(file.read())
    # A crash while saving can leave a file of nothing but NUL bytes.
    if not content.strip("\0\ufffd \t\r\n"):
        raise Unreadable(text("{file} is empty.", file=file.path.name))
    return content


def _unicode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")
