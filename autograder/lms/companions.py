"""The handed-in files that go with a notebook: its helpers and its data."""

import posixpath
import re
from contextlib import suppress
from pathlib import PurePosixPath

from autograder.errors import Unreadable
from autograder.lms.files import MB, File
from autograder.lms.linked_pictures import with_pictures
from autograder.notebook.cells import Cell, Notebook, python_source
from autograder.text import text

MAX_COMPANION_BYTES = 5 * MB

# These come with the template, so they are not the student's work.
_HANDED_OUT = {"tests", "proofcheck", "proofcheck.py", "selfcheck"}
_LOADS_CODE = re.compile(r"\bimport|%aimport|%run|%load|\.py\b|sys\.path")
_MAGICS = re.compile(r"^[ \t]*[%!].*", re.MULTILINE)


def is_script(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".py" and _HANDED_OUT.isdisjoint(path.parts)


def with_companions(
    path: PurePosixPath, cells: tuple[Cell, ...], handed_in: dict[PurePosixPath, File]
) -> Notebook:
    """The notebook at `path`, with the files in or below its folder that its code names."""
    others = {
        PurePosixPath(posixpath.relpath("/" / each, "/" / path.parent)): file
        for each, file in handed_in.items()
        if each != path
    }
    below = {name: file for name, file in others.items() if name.parts[0] != ".."}
    sources = [cell.source for cell in cells if cell.kind == "code"]
    files = _helpers(path, sources, below)
    code = "\n".join([*sources, *map(python_source, files.values())])
    room = MAX_COMPANION_BYTES - sum(map(len, files.values()))
    for name, file in sorted(below.items(), key=lambda item: item[1].size):
        if name.suffix.lower() != ".py" and file.size <= room and _names_data(code, name.name):
            with suppress(Unreadable):
                files[str(name)] = file.read()
                room -= file.size
    return Notebook(
        with_pictures(cells, others), files, tuple(sorted(set(map(str, others)).difference(files)))
    )


def _helpers(
    path: PurePosixPath, sources: list[str], below: dict[PurePosixPath, File]
) -> dict[str, bytes]:
    """The modules and packages that the code imports or runs, or that those do in turn."""
    unused = {name: file for name, file in below.items() if is_script(path.parent / name)}
    helpers: dict[str, bytes] = {}
    room = MAX_COMPANION_BYTES
    pending = list(sources)
    while unused and pending:
        lines = " ".join(filter(_LOADS_CODE.search, pending.pop().splitlines()))
        words = set(re.findall(r"\w+", lines))
        for helper in list(unused):
            if words.issuperset(re.findall(r"\w+", helper.parts[0].removesuffix(".py"))):
                file = unused.pop(helper)
                if (room := room - file.size) < 0:
                    raise Unreadable(
                        text(
                            "The helper files of {file} are larger than the limit of {limit} MB.",
                            file=path.name,
                            limit=MAX_COMPANION_BYTES // MB,
                        )
                    )
                helpers[str(helper)] = data = file.read()
                pending.append(python_source(data))
    return helpers


def _names_data(code: str, name: str) -> bool:
    """Whether a string ends in the file's name, or a magic such as `%run` has it."""
    if name not in code:
        return False
    whole = rf"(?<![\w.-]){re.escape(name)}"
    if any(re.search(rf"{whole}(?![\w.-])", line) for line in _MAGICS.findall(code)):
        return True
    # Every template has its own name in a string, for Otter, and does not read it.
    return not name.endswith(".ipynb") and bool(re.search(rf"""{whole}["']""", code))
