"""Starts and ends guest processes. Student code reaches them later, over their own sockets."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from autograder.sandbox.host.sharing import share
from autograder.sandbox.isolation import PACKAGE, Isolation, SandboxFault, library_folders
from autograder.sandbox.scratch import SHARED, remove_folder, remove_root

START_SECONDS = 180  # for the libraries to load, on a cold and busy machine
_INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "MPLCONFIGDIR")
_ENVIRONMENT = {
    "PATH": os.defpath,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "JOBLIB_MULTIPROCESSING": "0",
    # Under a limit on address space OpenBLAS hangs with two threads, and an arena takes 64 MB.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
# The package's parent is on the path only while our own modules load.
_BOOT = """
import sys
sys.path[:] = sys.argv[3:]
from autograder.sandbox.guest.{module} import main
sys.path.pop()
main(int(sys.argv[1]), sys.argv[2])
"""


@dataclass(frozen=True)
class Process:
    pid: int
    channel: socket.socket
    scratch: Path
    end: Callable[[], int]  # kills it, removes its files and gives its exit code
    is_lost: Callable[[], bool]  # whether it went down with its server


class Launcher(Protocol):
    """A way to start guests."""

    def start(self, preload: Sequence[str]) -> Process:
        """A new guest, which has imported these modules and waits to be set up."""

    def is_dead(self) -> bool:
        """Whether it can start no more, and must be replaced."""

    def close(self) -> None: ...


def _python(module: str, channel: socket.socket, folder: Path, **options: Any) -> Any:
    """A fresh interpreter, which inherits no secret and does not see the terminal's Ctrl-C."""
    if sys.platform == "win32":
        channel.set_inheritable(True)
        handles = {"handle_list": [channel.fileno()]}
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList=handles)
    else:
        options["pass_fds"] = [channel.fileno()]
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    arguments = [str(channel.fileno()), str(folder), *library_folders(), str(PACKAGE.parent)]
    with channel:
        return subprocess.Popen(
            [sys.executable, "-S", "-P", "-c", _BOOT.format(module=module), *arguments],
            env={**inherited, **_ENVIRONMENT, "TMPDIR": str(folder)},
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            **options,
        )


class ForkServer:
    """The grader's end of a warm interpreter that forks a confined process on request."""

    def __init__(
        self,
        isolation: Isolation,
        hidden: Sequence[Path],
        handouts: Mapping[str, Path],
        preload: Sequence[str],
    ) -> None:
        # Another user could not enter a private TMPDIR.
        parent = "/tmp" if isolation == "user" else None
        self._root = Path(tempfile.mkdtemp(prefix="kernelgrade-", dir=parent)).resolve()
        try:
            share(handouts, self._root / SHARED, is_confined=isolation != "none")
        except BaseException:
            remove_root(self._root)
            raise
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        self._running: set[int] = set()
        self._started = 0
        with tempfile.TemporaryFile("w+") as settings:
            json.dump(
                {"isolation": isolation, "hidden": list(map(str, hidden)), "preload": preload},
                settings,
            )
            settings.seek(0)
            self._server = _python("server", theirs, self._root, stdin=settings, stderr=self._log)

    def is_dead(self) -> bool:
        # `poll` takes a lock, on which a signal handler that calls `close` would wait for ever.
        pid, peek = self._server.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT
        return self._server.returncode is not None or os.waitid(os.P_PID, pid, peek) is not None

    def start(self, preload: Sequence[str]) -> Process:
        self._started += 1
        scratch = self._root / str(self._started)
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._request(["start", str(scratch), preload], [theirs.fileno()])
        self._running.add(pid)
        return Process(pid, ours, scratch, lambda: self._end(pid), self.is_dead)

    def close(self) -> None:
        with suppress(SandboxFault):
            for pid in list(self._running):
                self._end(pid)
        self._kill()

    def _end(self, pid: int) -> int:
        self._running.discard(pid)
        return self._request(["end", pid], [])

    def _request(self, request: list[Any], descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
            return int(self._control.recv(64))
        except (OSError, ValueError) as error:
            cause = self._last_error()
            self._kill()
            raise SandboxFault(f"The sandbox's server stopped: {cause}") from error
        except BaseException:
            self._kill()  # its late reply would be mistaken for that of the next request
            raise

    def _last_error(self) -> str:
        if self._log.closed:
            return "it was closed"
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it was killed, or did not answer"

    def _kill(self) -> None:
        self._server.kill()  # the kernel then kills its children
        self._server.wait()
        self._control.close()
        self._log.close()
        remove_root(self._root)


class Spawner:
    """Where forking is unsafe or impossible: a new interpreter each time, and no confinement."""

    def __init__(self, handouts: Mapping[str, Path], preload: Sequence[str]) -> None:
        self._preload = preload
        self._root = Path(tempfile.mkdtemp(prefix="kernelgrade-")).resolve() if handouts else None
        if self._root:
            share(handouts, self._root / SHARED, is_confined=False)

    def is_dead(self) -> bool:
        return False

    def start(self, preload: Sequence[str]) -> Process:
        scratch = Path(tempfile.mkdtemp(prefix="kernelgrade-", dir=self._root)).resolve()
        if self._root:
            (scratch / SHARED).symlink_to(self._root / SHARED, target_is_directory=True)
        ours, theirs = socket.socketpair()
        child = _python(
            "spawned", theirs, scratch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        child.stdin.write(json.dumps([*self._preload, *preload]).encode() + b"\n")
        child.stdin.flush()

        def end() -> int:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            child.stdin.close()
            code: int = child.wait()
            remove_folder(scratch)
            return code

        return Process(child.pid, ours, scratch, end, self.is_dead)

    def close(self) -> None:
        """Removes the shared files. Each process has ended with its session."""
        if self._root:
            remove_root(self._root)
