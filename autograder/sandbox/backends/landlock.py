"""The files that student code may touch: libraries and `files/` to read, and its scratch folder."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs, abi

from autograder.sandbox.backends import linux
from autograder.sandbox.isolation import PACKAGE
from autograder.sandbox.limits import Limits
from autograder.sandbox.scratch import SHARED

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    "/sys/devices/system/cpu",
)
_READ = int(AccessFs.READ_FILE | AccessFs.READ_DIR)
_READ_FILE = int(AccessFs.READ_FILE)
_NULL = (os.devnull, int(AccessFs.READ_FILE | AccessFs.WRITE_FILE))
_OWN_MAPS = ("/proc/self/maps", _READ_FILE)  # scikit-learn looks there for its BLAS
_SCRATCH = _READ | int(
    AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)
Rule = tuple[str, int]


class Landlock:
    """Two layers of rules, and an access must pass both.

    Landlock can only allow, so hiding a folder takes a rule for each of its siblings. That long
    layer is built once and allows every scratch folder; a short one narrows it for each child.
    """

    def __init__(self, hidden: list[Path], root: Path) -> None:
        version = landlock.get_abi_version()
        self._handled = landlock.RulesetAttr(
            int(abi.get_supported_fs(version)),
            int(abi.get_supported_net(version)),
            int(abi.get_supported_scope(version)),
        )
        libraries = [Path(folder) for folder in sys.path]
        shared = os.environ.get("LD_LIBRARY_PATH", "").split(":")
        others = {
            path.resolve()
            for path in map(Path, [*_SYSTEM, f"{sys.base_prefix}/lib", *shared])
            if path.is_absolute() and path.exists()
        }
        for folder in others:  # the same package, installed for another Python
            hidden = [*hidden, *folder.glob(f"python*/*-packages/{PACKAGE.name}")]
        if clash := set(hidden) & set(libraries):
            raise ValueError(f"{clash.pop()} holds Python's libraries, so it cannot be hidden.")
        readable = _outermost({*libraries, *(others - set(hidden))}, hidden)
        self._short = [*map(_reading, readable), *map(_reading, root.glob(SHARED)), _NULL]
        holders = {parent for path in hidden for parent in path.parents}
        carved = [part for path in readable for part in _carve(path, set(hidden), holders)]
        # An import lists its folder. That shows the names, never the contents, of what is below.
        listings = [(str(folder), int(AccessFs.READ_DIR)) for folder in libraries]
        narrowed = [("/proc", _READ_FILE), (str(root), _SCRATCH)]
        self._long = self._ruleset([*map(_reading, carved), *listings, _NULL, *narrowed])

    def enter(self, scratch: Path, limits: Limits) -> None:
        linux.drop_capabilities()
        linux.prctl(linux.SET_NO_NEW_PRIVILEGES, 1)
        short = self._ruleset([*self._short, _OWN_MAPS, (str(scratch), _SCRATCH)])
        landlock.restrict_self(self._long, None)
        landlock.restrict_self(short, None)

    def _ruleset(self, rules: Iterable[Rule]) -> landlock.RulesetFd:
        ruleset = landlock.create_ruleset(self._handled)
        for path, access in rules:
            descriptor = os.open(path, os.O_PATH)
            known = access & self._handled.handled_access_fs
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(known, descriptor))
            os.close(descriptor)
        return ruleset


def _reading(path: Path) -> Rule:
    return str(path), _READ if path.is_dir() else _READ_FILE


def _outermost(paths: set[Path], hidden: list[Path]) -> list[Path]:
    """Without the paths that another one covers, unless a hidden folder lies between."""
    stops = paths | set(hidden)
    return [
        path
        for path in paths
        if next((parent for parent in path.parents if parent in stops), None) not in paths
    ]


def _carve(path: Path, hidden: set[Path], holders: set[Path]) -> Iterator[Path]:
    """The largest parts of the path that hold nothing hidden."""
    if path in holders and path.is_dir():
        for child in path.iterdir():
            if child not in hidden and not child.is_symlink():
                yield from _carve(child, hidden, holders)
    else:
        yield path
