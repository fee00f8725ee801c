"""What a stored result depends on, besides the submission."""

import hashlib
from functools import cache
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.sandbox import Limits
from autograder.sandbox.isolation import library_folders

_PACKAGE = Path(__file__).parents[1]
_DECIDE_GRADES = ("authoring", "grading", "notebook", "proof", "sandbox")


def fingerprints(assignment: Assignment, limits: Limits) -> dict[str, str]:
    """By question id. A result is stale when its question or anything that ran it changed."""
    libraries = [p.name for folder in library_folders() for p in Path(folder).glob("*.dist-info")]
    shared = f"{limits} {engine_version()} {sorted(libraries)}"
    return {
        name: hashlib.sha256(f"{own} {shared}".encode()).hexdigest()[:16]
        for name, own in assignment.fingerprints.items()
    }


@cache
def engine_version() -> str:
    digest = hashlib.sha256()
    for folder in _DECIDE_GRADES:
        for path in sorted((_PACKAGE / folder).rglob("*")):
            if path.suffix in (".py", ".lark", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()
