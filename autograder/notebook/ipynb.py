"""The cells of an `.ipynb` file. Readable sources are enough: no schema is checked."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from pydantic_core import from_json

from autograder.errors import Unreadable
from autograder.notebook.cells import BEGIN_MARK, END_MARK, Cell, CellKind
from autograder.notebook.feedback_cells import without_feedback
from autograder.notebook.outputs import as_markdown
from autograder.notebook.pictures import inlined
from autograder.text import Text, text

MAX_JSON_VALUES = 2_000_000
MAX_CELLS = 2_000

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS: dict[str, CellKind] = {"code": "code", "markdown": "markdown", "heading": "markdown"}


def make_cell(kind: CellKind, source: str) -> Cell:
    source = without_feedback(source).replace("\r\n", "\n").replace("\r", "\n")
    return Cell(kind, source if source.isascii() else _LONE_SURROGATE.sub("\ufffd", source))


def file_text(data: bytes, name: str) -> str:
    """The text of a notebook or a script, in UTF-8, -16 or -32."""
    content = data.decode(json.detect_encoding(data), "replace")
    # A crash while saving can leave a file of nothing but NUL bytes.
    if not content.strip("\0\ufffd \t\r\n"):
        raise Unreadable(text("{file} is empty.", file=name))
    return content


def notebook_cells(data: bytes, name: str) -> tuple[Cell, ...]:
    """The cells of a notebook of nbformat 3 or 4."""
    # Parsed JSON takes many times the memory of its text, so count the values before parsing.
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise Unreadable(
            text("{file} holds too much output. Clear the outputs and submit again.", file=name)
        )
    try:
        document = from_json(data)  # far faster on saved pictures, but only for flawless JSON
    except ValueError:
        document = _lenient_json(file_text(data, name), name)
    cells = _listed(document, "cells") or _version_3_cells(document)
    if not cells:
        raise Unreadable(text("{file} has no notebook cells.", file=name))
    return within_limit(_with_outputs(cells), name)


def _lenient_json(content: str, name: str) -> object:
    try:
        return json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(content, name, error)) from None


def _with_outputs(cells: list[Any]) -> Iterator[Cell]:
    is_for_a_person = False
    for stored in cells:
        cell = _cell(stored)
        if cell.kind != "code":
            begin, end = cell.source.rfind(BEGIN_MARK), cell.source.rfind(END_MARK)
            is_for_a_person = begin > end if begin != end else is_for_a_person
        elif is_for_a_person:
            output = make_cell("markdown", as_markdown(_listed(stored, "outputs"))).source
            cell = replace(cell, output=output)
        yield cell


def within_limit(cells: Iterable[Cell], name: str) -> tuple[Cell, ...]:
    taken = tuple(islice(cells, MAX_CELLS + 1))
    if len(taken) > MAX_CELLS:
        raise Unreadable(
            text("{file} has more than the limit of {limit} cells.", file=name, limit=MAX_CELLS)
        )
    return taken


def _version_3_cells(document: object) -> list[Any]:
    """The cells of all worksheets. nbformat knows how each early writer split their lines."""
    from nbformat.v3 import to_notebook_json  # slow to import, and version 4 does not need it

    with suppress(AttributeError, TypeError, RecursionError):  # it breaks the schema: read as it is
        document = to_notebook_json(document)  # type: ignore[no-untyped-call]
    return [cell for sheet in _listed(document, "worksheets") for cell in _listed(sheet, "cells")]


def _listed(container: object, key: str) -> list[Any]:
    value = container.get(key) if isinstance(container, dict) else None
    return value if isinstance(value, list) else []


def _cell(cell: object) -> Cell:
    if not isinstance(cell, dict):
        return Cell("raw", "")
    source = cell.get("source") or cell.get("input")  # `input` in version 3
    if isinstance(source, list):
        source = "".join([line for line in source if isinstance(line, str)])
    kind = _KINDS.get(str(cell.get("cell_type") or "code").strip().lower(), "raw")
    source = source if isinstance(source, str) else ""
    return make_cell(kind, inlined(source, cell.get("attachments")))


def _why_not_json(content: str, name: str, error: Exception) -> Text:
    start = content[:1024].lstrip()
    if start.startswith("<"):
        return text(
            "{file} is a web page (HTML), not a notebook. Download it as `.ipynb` from the File "
            "menu of Jupyter or Colab.",
            file=name,
        )
    if start.startswith("%PDF"):
        return text("{file} is a PDF, not a notebook. Submit the `.ipynb` file.", file=name)
    if re.search(r"^<{7} ", content, re.MULTILINE):
        return text("{file} has an unresolved Git merge conflict.", file=name)
    if not start.startswith("{") or not isinstance(error, json.JSONDecodeError):
        return text("{file} is not a Jupyter notebook. Submit the `.ipynb` file.", file=name)
    # The file is cut off if all that follows the error is part of one token, such as `fal`.
    rest = content[error.pos :].rstrip("\0 \t\r\n")
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w\\.+-]*", rest):
        return text(
            "{file} is cut off: its JSON ends early. Save and upload the notebook again.", file=name
        )
    return text(
        "{file} is damaged: its JSON is invalid at line {line}.", file=name, line=error.lineno
    )
