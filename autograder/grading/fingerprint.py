"""What a stored result depends on, besides the submission. It is reused only while that holds."""

import hashlib
import sys
from functools import cache
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.sandbox import Limits, library_folders

_PACKAGE = Path(__file__).parents[1]
_PARTS = ("authoring", "grading", "notebook", "proof", "sandbox")
_DECIDE_GRADES = ("*.py", *(f"{part}/**/*" for part in _PARTS))


def fingerprint(assignment: Assignment, limits: Limits) -> str:
    """A digest of the assignment's files, the limits, the engine, Python and its libraries."""
    libraries = [p.name for folder in library_folders() for p in Path(folder).glob("*.dist-info")]
    parts = (assignment.bundle.digest, limits, engine_version(), sys.version, sorted(libraries))
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def engine_version() -> str:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _DECIDE_GRADES for path in _PACKAGE.glob(pattern)):
        if path.suffix in (".py", ".lark", ".toml"):
            digest.update(path.read_bytes())
    return digest.hexdigest()
