"""Which submitted files are notebooks, and their text."""

import re

from autograder.errors import Unreadable
from autograder.lms.files import File
from autograder.notebook.ipynb import file_text

_NAMED_AS_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)*\s*$", re.IGNORECASE)
_STARTS_AS_NOTEBOOK = re.compile(r'\s*\{.*"(cells|worksheets|nbformat)"', re.DOTALL)


def is_notebook(file: File) -> bool:
    """Whether the file is named as a notebook, or is a renamed one that starts as a notebook."""
    if _NAMED_AS_NOTEBOOK.search(file.path.name):
        return True
    if file.path.suffix.lower() not in ("", ".json", ".txt"):
        return False
    try:
        return bool(_STARTS_AS_NOTEBOOK.match(file_text(file.head(4096), file.path.name)))
    except Unreadable:
        return False


def read_text(file: File) -> str:
    return file_text(file.read(), file.path.name)
