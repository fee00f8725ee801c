"""Prints a notice if Python or a library here is not the version that the grader has.

The notebook's first cell runs this file. It must work on any Python that a student may have.
"""

from __future__ import annotations

import sys
from importlib import metadata


def report(grader: dict[str, str], heading: str, row: str) -> None:
    """Print a `row` for each version in `grader` that differs here."""
    rows = [
        row.format(name=name, yours=_version(name), ours=version)
        for name, version in grader.items()
        if _version(name) != version
    ]
    if rows:
        print(heading, *rows, sep="\n  ")


def _version(name: str) -> str:
    if name == "Python":
        return "{}.{}".format(*sys.version_info)
    try:
        # A library that is already imported stays in use, whatever pip has installed since.
        version = getattr(sys.modules.get(name), "__version__", None) or metadata.version(name)
    except metadata.PackageNotFoundError:
        return "-"
    return version.partition("+")[0]
