"""An assignment to start from: a small working one, or a copy of another."""

import re
import shutil
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.handouts import FILES, handouts_in
from autograder.authoring.importing import PACKAGE
from autograder.authoring.loading import load_assignment
from autograder.authoring.requirements import REQUIREMENTS
from autograder.errors import UserError
from autograder.text import LANGUAGES

_SCAFFOLD = Path(__file__).parent / "scaffold"
_MASTER = "master.ipynb"


def new_assignment(folder: Path, original: str | Path | None = None) -> list[Path]:
    name = folder.resolve().name
    if not re.fullmatch(r"\w[\w-]*", name):
        raise UserError(f"{name!r} also names the notebook, so use letters, digits, - and _ only.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} exists already. Choose another name.")
    if original is not None:
        return _copy(load_assignment(original), folder)
    folder.mkdir(parents=True, exist_ok=True)
    master = folder / f"{name}.ipynb"
    master.write_bytes((_SCAFFOLD / _MASTER).read_bytes().replace(b"TITLE", name.encode()))
    return [
        *(shutil.copyfile(path, folder / path.name) for path in sorted(_SCAFFOLD.glob("*.py"))),
        master,
    ]


def _copy(original: Assignment, folder: Path) -> list[Path]:
    """Copy the assignment's own files, and no others: its folder may also hold a course."""
    own = [path for it in ("*.py", "*.toml", REQUIREMENTS) for path in original.folder.glob(it)]
    for name in ("data", FILES, *LANGUAGES):
        own += handouts_in(original.folder / name).values()
    files = {path.relative_to(original.folder): path for path in own}
    files[Path(f"{folder.resolve().name}.ipynb")] = original.master
    # A module from outside the folder, such as `solutions.hw1`, is copied to its import path.
    for module, path in original.sources.items():
        parts = module.removeprefix(f"{PACKAGE}.").split(".")
        files[Path(*(parts if path.name == "__init__.py" else parts[:-1]), path.name)] = path
    for relative, path in files.items():
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / relative)
    return sorted(folder / relative for relative in files)
