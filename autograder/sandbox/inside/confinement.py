"""What a forked process gives up before it runs student code. Linux only."""

import os
import resource
import signal
import sys
from pathlib import Path

from autograder.sandbox.inside import linux, seccomp
from autograder.sandbox.inside.landlock import FileRules
from autograder.sandbox.inside.other_user import OtherUser
from autograder.sandbox.isolation import PACKAGE, Isolation, has_seccomp
from autograder.sandbox.limits import MB, Limits

# The descriptors from here up are ours: student code can neither close nor replace them.
CHANNEL = 128


class Confinement:
    """Prepared once in the server, and entered by each child."""

    def __init__(self, isolation: Isolation, hidden: list[Path], root: Path) -> None:
        copies = (Path(folder, PACKAGE.name) for folder in sys.path)
        hidden = [*hidden, PACKAGE, *filter(Path.exists, copies)]
        self._server = os.getpid()
        self._files = FileRules(hidden, root) if isolation == "landlock" else None
        self._user = OtherUser(hidden, root, CHANNEL + 1) if isolation == "user" else None
        is_filtered = isolation != "none" and has_seccomp()
        self._filter = seccomp.compile_filter(CHANNEL) if is_filtered else None

    def enter(self, scratch: Path, limits: Limits) -> None:
        null = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(null, standard)
        _set_limits(limits)
        if self._user:
            self._user.enter(scratch, limits)
        if self._files:
            linux.drop_capabilities()
            self._files.enter(scratch)
        os.closerange(3, CHANNEL)
        # After the change of user, which would clear it.
        linux.prctl(linux.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != self._server:
            raise ProcessLookupError("the server has stopped")
        if self._filter:
            seccomp.load_filter(self._filter)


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
