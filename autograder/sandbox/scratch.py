"""Removal of a scratch folder, whatever was done to it."""

import os
import shutil
import subprocess
from pathlib import Path

SHARED = "files"  # the folder beside the scratch folders that each of them links to


def remove_root(root: Path) -> None:
    """Removes the parent of all scratch folders.

    The shared files go first: they are hard links, which `remove_folder` must not `chmod`.
    """
    shutil.rmtree(root / SHARED, ignore_errors=True)
    remove_folder(root)


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Folders without permissions, or nested deeper than Python can recurse.
        if os.name == "posix" and folder.exists():
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
