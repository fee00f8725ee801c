"""The one read-only copy of an assignment's `files/` that all guests of a launcher share."""

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def share(files: Mapping[str, Path], folder: Path, *, is_confined: bool) -> None:
    """Puts the files under `folder`, since the assignment's own folder is hidden from guests.

    Confined code cannot write there, so a hard link serves. Unconfined code gets a real copy.
    """
    for name, source in files.items():
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if is_confined and source.stat().st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
            with suppress(OSError):  # on another file system
                target.hardlink_to(source.resolve())
                continue
        shutil.copyfile(source, target)
        target.chmod(0o444)
    for parent, _, _ in os.walk(folder):
        Path(parent).chmod(0o755 if is_confined else 0o555)
