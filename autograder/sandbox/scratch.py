"""Removal of a scratch folder, whatever was done to it."""

import os
import shutil
import subprocess
from pathlib import Path


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Folders without permissions, or nested deeper than Python can recurse.
        if os.name == "posix" and folder.exists():
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
