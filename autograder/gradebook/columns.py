"""How values are written into the gradebook's columns, and read back."""

import json
import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from autograder.notebook.cells import Cell, Notebook
from autograder.text import Text

T = TypeVar("T")

MAX_TEXT = 5000  # characters in a comment or a reason


def dump(value: object) -> str:
    """JSON for dataclasses and plain data. A lone surrogate from student code becomes `?`."""
    return json.dumps(value, default=_as_json, ensure_ascii=False).encode(errors="replace").decode()


def load(kind: type[T], stored: str) -> T:
    value: T = _adapter(kind).validate_json(stored)  # type: ignore[arg-type]
    return value


def load_message(stored: str) -> Text | None:
    return None if stored == "null" else load(Text, stored)


def load_time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


def dump_time(time: datetime | None) -> str | None:
    return time.astimezone(UTC).isoformat() if time else None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def pack(notebook: Notebook) -> bytes:
    cells = [cell.stored for cell in notebook.cells]
    files = {path: data.hex() for path, data in notebook.files.items()}
    stored = {"cells": cells, "files": files, "left_out": notebook.left_out}
    return zlib.compress(json.dumps(stored).encode())


def unpack(packed: bytes) -> Notebook:
    notebook = json.loads(zlib.decompress(packed))
    return Notebook(
        tuple(Cell(*fields) for fields in notebook["cells"]),
        {path: bytes.fromhex(data) for path, data in notebook["files"].items()},
        tuple(notebook.get("left_out", ())),
    )


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return sorted(value) if isinstance(value, frozenset) else vars(value)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
