"""Puts the picture files that a notebook links to into its cells, and shrinks large pictures."""

import base64
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.errors import Unreadable
from autograder.lms.files import MB, File
from autograder.notebook.cells import Cell
from autograder.notebook.pictures import ADDRESS, LINK, linked_path

_MOST_BYTES = 10 * MB  # of a notebook's pictures; past that, each is shrunk
_MOST_LINKED = 30
_LONGEST_SIDE = 2400  # pixels, which keeps a photographed page legible
_MOST_PIXELS = 60_000_000
_DAMAGED = "damaged-picture"
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def with_pictures(cells: tuple[Cell, ...], files: Mapping[PurePosixPath, File]) -> tuple[Cell, ...]:
    """`files` are those that were handed in, by their path from the notebook's folder."""
    addresses: dict[File, str | None] = {}
    room = _MOST_LINKED

    def inline(link: re.Match[str]) -> str:
        nonlocal room
        path = linked_path(link)
        # An LMS may have flattened the folders, and Windows ignores the case of names.
        named = [file for each, file in files.items() if each.name.lower() == path.name.lower()]
        file = files.get(path) or (named[0] if len(named) == 1 else None)
        if file is None or (room := room - 1) < 0:
            return link[0]
        with suppress(Unreadable):
            addresses[file] = addresses.get(file) or _address(file.read())
        return f"![]({addresses[file]})" if addresses.get(file) else link[0]

    def shrink(match: re.Match[str]) -> str:
        with suppress(ValueError):
            return _address(base64.b64decode(match[0].partition(",")[2])) or _DAMAGED
        return _DAMAGED

    if files:
        cells = tuple(
            replace(c, source=LINK.sub(inline, c.source)) if c.kind == "markdown" else c
            for c in cells
        )
    if sum(len(cell.source) + len(cell.output) for cell in cells) > _MOST_BYTES:
        cells = tuple(
            replace(c, source=ADDRESS.sub(shrink, c.source), output=ADDRESS.sub(shrink, c.output))
            if c.kind != "code" or c.output
            else c
            for c in cells
        )
    return cells


def _address(data: bytes) -> str | None:
    """The picture as a JPEG of bounded size in a `data:` address. None if it cannot be read."""
    from PIL import Image, ImageOps  # slow, and seldom needed

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            opened.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
            if opened.width * opened.height > _MOST_PIXELS:
                return None
            opened.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Exception:  # Pillow's errors for a damaged file share no base class
        return None
    page = Image.new("RGB", picture.size, "white")  # ink on a transparent ground would turn black
    page.paste(picture, mask=picture)
    stream = io.BytesIO()
    page.save(stream, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(stream.getvalue()).decode()}"
