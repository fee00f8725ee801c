"""An assignment's `requirements.txt`: the packages that it needs beside the grader's own."""

import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.errors import UserError

REQUIREMENTS = "requirements.txt"


def read_requirements(path: Path) -> dict[str, str]:
    """The requirements that apply here, such as `pandas>=2`, by canonical name."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    except (OSError, UnicodeError) as error:
        raise UserError(f"{path} cannot be read as UTF-8 text: {error}") from error
    found: dict[str, str] = {}
    for line in filter(None, (line.partition("#")[0].strip() for line in lines)):
        try:
            it = Requirement(line)
        except InvalidRequirement:
            it = None
        if it is None or it.url or it.extras:
            raise UserError(
                f"{path} has {line!r}. A line names one package and, if you wish, its versions, "
                "such as scikit-learn>=1.5. Options, addresses and extras cannot be checked."
            )
        if not it.marker or it.marker.evaluate():
            name = canonicalize_name(it.name)
            found[name] = f"{name}{it.specifier & Requirement(found.get(name, name)).specifier}"
    return found


def require_installed(requirements: Iterable[str]) -> None:
    unmet = []
    for wanted in map(Requirement, requirements):
        try:
            version = metadata.version(wanted.name)
        except metadata.PackageNotFoundError:
            unmet.append(f"{wanted} (not installed)")
            continue
        if not wanted.specifier.contains(version, prereleases=True):
            unmet.append(f"{wanted} ({version} is installed)")
    if unmet:
        raise UserError(
            f"The assignment's {REQUIREMENTS} asks for {', '.join(unmet)}. Install it with: "
            f"{sys.executable} -m pip install -r {REQUIREMENTS}"
        )


def modules_of(package: str) -> list[str]:
    """The top-level modules that a package installs, such as `sklearn` for scikit-learn."""
    lines = (metadata.distribution(package).read_text("RECORD") or "").splitlines()
    paths = (line.partition(",")[0] for line in lines)
    names = (path.removesuffix(".py").removesuffix("/__init__") for path in paths)
    return [name for name in names if name.isidentifier()]
