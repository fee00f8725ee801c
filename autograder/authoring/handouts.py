"""An assignment's `files/`: the data that students get beside the notebook."""

import hashlib
import os
from pathlib import Path

from autograder.errors import UserError

FILES = "files"
_HASHED_BYTES = 32 * 2**20


def handouts_in(folder: Path) -> dict[str, Path]:
    """Each file by its POSIX path below the folder. Links are followed, hidden names left out."""
    found = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        for path in (Path(parent, name) for name in names if name[0] != "."):
            if not (path.is_file() and os.access(path, os.R_OK)):
                raise UserError(f"{path} cannot be read. Is it a link to a file that has moved?")
            found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def handouts_digest(folder: Path) -> str:
    """A digest of the contents or, for a large folder, of the sizes and modification times.

    Empty if there is no file.
    """
    paths = handouts_in(folder)
    stats = {name: path.stat() for name, path in paths.items()}
    parts: dict[str, object] = {name: (it.st_size, it.st_mtime_ns) for name, it in stats.items()}
    if sum(it.st_size for it in stats.values()) <= _HASHED_BYTES:
        parts = {name: hashlib.sha256(path.read_bytes()).digest() for name, path in paths.items()}
    return hashlib.sha256(repr(parts).encode()).hexdigest() if parts else ""
