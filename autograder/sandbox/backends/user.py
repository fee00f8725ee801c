"""Isolation by file permissions, for root on a kernel without Landlock."""

import fcntl
import os
import resource
import shlex
import stat
import sys
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.backends import linux
from autograder.sandbox.limits import Limits
from autograder.sandbox.protocol.messages import CHANNEL

_FIRST_ID = 2**30  # far above any account; a child adds its pid, so no two share a user
_NOBODY = 65534


class OtherUser:
    def __init__(self, hidden: list[Path], root: Path) -> None:
        self._hidden = hidden
        self._detours: dict[str, str] = {}
        root.chmod(0o711)
        try:
            linux.make_mounts_private()
        except OSError:
            can_mount = False  # as in most containers
        else:
            can_mount = True
        for folder in sys.path:
            if any(parent in hidden or _is_closed(parent) for parent in Path(folder).parents):
                self._add_detour(folder)
        self._reroute_imports()
        if can_mount:
            closed_file = root / "closed"
            closed_file.touch(mode=0)
            # Nested paths are covered too, innermost first, since a detour bypasses outer covers.
            for path in sorted(set(hidden) - set(root.parents), reverse=True):
                with suppress(OSError):  # each child checks the result
                    linux.cover(path, closed_file)

    def enter(self, scratch: Path, limits: Limits) -> None:
        try:
            user = _FIRST_ID + os.getpid()
            os.chown(scratch, user, user)
        except OSError:
            user = _NOBODY  # a container may map only 65,536 users
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, user, user, follow_symlinks=False)
        if user != _NOBODY:
            most = 2 * limits.threads  # bounds forks where seccomp is missing
            resource.setrlimit(resource.RLIMIT_NPROC, (most, most))
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        if exposed := [str(path) for path in self._hidden if self._can_reach(path)]:
            raise PermissionError(
                "without Landlock, course material must be closed to other users. "
                f"Run: chmod o-rwx {shlex.join(dict.fromkeys(exposed))}"
            )
        for folder in sys.path:
            if not os.access(folder, os.R_OK | os.X_OK):
                raise PermissionError(
                    "without Landlock, Python's libraries must be open to other users. "
                    f"Run: chmod -R o+rX {shlex.quote(os.path.realpath(folder))}"
                )

    def _add_detour(self, folder: str) -> None:
        """An open descriptor leads into a folder past its closed parents, such as root's home."""
        opened = os.open(folder, os.O_PATH)
        kept = fcntl.fcntl(opened, fcntl.F_DUPFD, CHANNEL + 1)
        os.close(opened)
        self._detours[folder] = f"/proc/self/fd/{kept}"

    def _reroute_imports(self) -> None:
        def rerouted(entry: str) -> str:
            for folder in sorted(self._detours, key=len, reverse=True):
                if Path(entry).is_relative_to(folder):
                    return self._detours[folder] + entry.removeprefix(folder)
            return entry

        packages = [vars(module).get("__path__") for module in list(sys.modules.values())]
        for entries in (sys.path, *packages):
            if isinstance(entries, list):
                entries[:] = map(rerouted, entries)

    def _can_reach(self, path: Path) -> bool:
        """Whether the path is open to this user, directly or through `..` from a detour."""
        routes = [
            f"{detour}/{os.path.relpath(path, folder)}" for folder, detour in self._detours.items()
        ]
        return any(
            os.access(route, mode) for route in (str(path), *routes) for mode in (os.R_OK, os.X_OK)
        )


def _is_closed(folder: Path) -> bool:
    return not folder.stat().st_mode & stat.S_IXOTH
