"""The fork server. It holds the libraries, and never a submission, a reference or a secret."""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from autograder.sandbox.backends.confinement import Confinement
from autograder.sandbox.guest import worker
from autograder.sandbox.preload import import_all
from autograder.sandbox.protocol.messages import CHANNEL
from autograder.sandbox.scratch import SHARED, remove_folder, remove_root


def main(descriptor: int, root: str) -> NoReturn:
    """Serves until the grader's end of the socket closes, however the grader ended."""
    control = socket.socket(fileno=descriptor)
    children: dict[int, Path] = {}
    try:
        settings = json.load(sys.stdin)
        hidden = list(map(Path, settings["hidden"]))
        confinement = Confinement(settings["isolation"], hidden, Path(root))
        worker.prepare()
        import_all(settings["preload"])
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 4096, 1)
            match json.loads(request or "null"):
                case ["start", scratch, preload]:
                    import_all(preload)
                    reply = _fork(descriptors[0], Path(scratch), confinement)
                    children[reply] = Path(scratch)
                case ["end", pid]:
                    reply = _end(pid)
                    remove_folder(children.pop(pid))
                case _:
                    break
            control.send(b"%d" % reply)
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    finally:
        for pid in children:
            _end(pid)
        remove_root(Path(root))
        os._exit(0)


def _fork(channel: int, scratch: Path, confinement: Confinement) -> int:
    scratch.mkdir(mode=0o700)
    if (shared := scratch.with_name(SHARED)).exists():
        (scratch / SHARED).symlink_to(shared)
    gc.freeze()  # stops each child's first garbage collection from copying every page
    if pid := os.fork():
        os.close(channel)
        return pid
    try:
        os.setsid()
        os.dup2(channel, CHANNEL)
        worker.serve(socket.socket(fileno=CHANNEL), scratch, confinement.enter)
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
