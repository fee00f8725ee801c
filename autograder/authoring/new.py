"""A small working assignment to start from."""

import re
import shutil
from pathlib import Path

from autograder.errors import UserError

_SCAFFOLD = Path(__file__).parent / "scaffold"
_MASTER = "master.ipynb"


def new_assignment(folder: Path) -> list[Path]:
    name = folder.resolve().name
    if not re.fullmatch(r"\w[\w-]*", name):
        raise UserError(f"{name!r} also names the notebook, so use letters, digits, - and _ only.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} exists already. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    master = folder / f"{name}.ipynb"
    master.write_bytes((_SCAFFOLD / _MASTER).read_bytes().replace(b"TITLE", name.encode()))
    return [
        *(shutil.copyfile(path, folder / path.name) for path in sorted(_SCAFFOLD.glob("*.py"))),
        master,
    ]
