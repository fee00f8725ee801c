"""Confines a forked guest: resource limits, then its backend, then the seccomp filter."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

from autograder.sandbox.backends import Backend, linux, seccomp
from autograder.sandbox.backends.landlock import Landlock
from autograder.sandbox.backends.none import Unconfined
from autograder.sandbox.backends.user import OtherUser
from autograder.sandbox.isolation import PACKAGE, Isolation, has_seccomp
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.protocol.messages import CHANNEL

_BACKENDS: dict[Isolation, type[Backend]] = {
    "landlock": Landlock,
    "user": OtherUser,
    "none": Unconfined,
}


class Confinement:
    """Prepared once in the server, and entered by each child."""

    def __init__(self, isolation: Isolation, hidden: list[Path], root: Path) -> None:
        copies = (Path(folder, PACKAGE.name) for folder in sys.path)
        hidden = [*hidden, PACKAGE, *filter(Path.exists, copies)]
        self._server = os.getpid()
        self._backend = _BACKENDS[isolation](hidden, root)
        is_filtered = isolation != "none" and has_seccomp()
        self._filter = seccomp.compile_filter(CHANNEL) if is_filtered else None

    def enter(self, scratch: Path, limits: Limits) -> None:
        null = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(null, standard)
        _set_limits(limits)
        self._backend.enter(scratch, limits)
        os.closerange(3, CHANNEL)
        # A change of user clears this setting, so it must come after the backend.
        linux.prctl(linux.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != self._server:
            raise ProcessLookupError("the server has stopped")
        if self._filter:
            seccomp.load_filter(self._filter)
            # The real `os.system` hides the refusal in its exit status. This one raises it.
            os.system = lambda command: subprocess.call(command, shell=True)


def _set_limits(limits: Limits) -> None:
    with open("/proc/self/statm", "rb", buffering=0) as memory:  # noqa: PTH123
        in_use = int(memory.read().split()[0]) * resource.getpagesize()
    for kind, wanted in (
        (resource.RLIMIT_AS, in_use + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, limits.file_mb * MB),
        (resource.RLIMIT_NOFILE, CHANNEL),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        limit = int(wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling))
        resource.setrlimit(kind, (limit, limit))
