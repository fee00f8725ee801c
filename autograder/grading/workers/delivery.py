"""Getting an assignment's `files/` to the workers of a cluster: once a run, in pieces."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from autograder.authoring.bundle import Bundle
from autograder.authoring.handouts import handouts_digest, handouts_in
from autograder.errors import UserError

_PIECE_BYTES = 8 * 2**20


def handouts_here(bundle: Bundle, run: str) -> Path:
    """The folder that holds the bundle's `files/` on this worker."""
    if _inbox(run).is_dir():
        return _inbox(run)
    if not _is_on_this_disk(bundle.handouts, bundle.handouts_digest):
        raise UserError("files/ changed, or this worker joined, during the run. Grade again.")
    return bundle.handouts


@contextmanager
def delivered(client: Any, bundle: Bundle, run: str) -> Iterator[None]:
    """While this is open, every worker that does not share our disk has a copy of `files/`."""
    has_them = client.run(_is_on_this_disk, bundle.handouts, bundle.handouts_digest)
    workers = [worker for worker, has in has_them.items() if not has]
    if not workers:
        yield
        return
    try:
        for name, path in handouts_in(bundle.handouts).items():
            with path.open("rb") as file:
                for offset in range(0, path.stat().st_size or 1, _PIECE_BYTES):
                    client.run(_store, run, name, offset, file.read(_PIECE_BYTES), workers=workers)
        yield
    finally:
        with suppress(OSError):  # the cluster has gone
            client.run(_discard, run, on_error="ignore")


def _is_on_this_disk(folder: Path, digest: str) -> bool:
    return not digest or handouts_digest(folder) == digest


def _inbox(run: str) -> Path:
    return Path(tempfile.gettempdir(), f"kernelgrade-files-{run}")


def _store(run: str, name: str, offset: int, piece: bytes) -> None:
    """Writes one piece of a file. It never truncates, since workers may share the file."""
    path = _inbox(run) / name
    _inbox(run).mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o644), "wb") as file:
        file.seek(offset)
        file.write(piece)


def _discard(run: str) -> None:
    shutil.rmtree(_inbox(run), ignore_errors=True)
