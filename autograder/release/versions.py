"""The grader's versions of Python and its libraries, which a release pins and records."""

import json
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

# What a student's notebook may import.
FOR_NOTEBOOKS = ("matplotlib", "numpy", "otter-grader", "pandas", "scipy")
FOR_PROOFS = ("lark", "mpmath", "sympy")
PYTHON = "{}.{}".format(*sys.version_info)


def installed(libraries: Iterable[str]) -> dict[str, str]:
    """Each library's version here, less any label of a local build such as `+mkl`."""
    return {name: metadata.version(name).partition("+")[0] for name in libraries}


def pins(libraries: Iterable[str]) -> list[str]:
    """Requirements such as `numpy==2.4.6`."""
    return [f"{name}=={version}" for name, version in installed(libraries).items()]


def dependencies() -> dict[str, str]:
    """What kernelgrade needs on this platform, as requirements such as `numpy<3,>=2`, by name."""
    required = map(Requirement, metadata.requires("kernelgrade") or [])
    return {
        it.name: f"{it.name}{it.specifier}"
        for it in required
        if not it.marker or it.marker.evaluate({"extra": ""})
    }


def record_release(course: Path, assignment: str, listed: Iterable[str] = ()) -> None:
    record = _record(course, assignment)
    record.parent.mkdir(mode=0o700, exist_ok=True)
    record.touch(mode=0o600)
    record.write_text(json.dumps(_current(listed), indent=1))


def changes_since_release(course: Path, assignment: str) -> list[str]:
    """A warning for the staff, if the course released the assignment with other versions."""
    record = _record(course, assignment)
    try:
        released = dict(json.loads(record.read_bytes()))
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError):
        return [f"{record} cannot be read, so the versions that students were given are unknown."]
    changes = [
        f"{name} {version} (released with {released[name]})"
        for name, version in _current(filter(_is_installed, released)).items()
        if released.get(name, version) != version
    ]
    if not changes:
        return []
    return [
        f"The grader now has {', '.join(changes)}. An answer that worked for a student may fail "
        "here: install the released versions, and grade again."
    ]


def _is_installed(name: str) -> bool:
    return bool(name) and any(metadata.distributions(name=name))


def _current(listed: Iterable[str]) -> dict[str, str]:
    return {"Python": PYTHON} | installed([*FOR_NOTEBOOKS, *FOR_PROOFS, *listed])


def _record(course: Path, assignment: str) -> Path:
    return course / "released" / f"{assignment}.json"
