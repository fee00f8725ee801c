"""An assignment's Otter master notebook: reading it, in any language, without importing Otter."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from autograder.authoring.dropping import CellJson, dropped_questions, without_questions
from autograder.authoring.translation import cell_key, translate_code
from autograder.errors import UserError
from autograder.notebook.cells import PLACEHOLDERS, GivenCell, Role
from autograder.notebook.pictures import inlined
from autograder.text import Catalogue, engine_translations

_BOUNDARY = re.compile(r"#\s+(begin|end)\s+(question|prompt|solution|tests)", re.IGNORECASE)
_NAME = re.compile(r"^name:\s*[\"']?([\w-]+)", re.MULTILINE)
_IGNORED = re.compile(r"##?\s*ignore", re.IGNORECASE)
_CLOSING_CALL = re.compile(r"\bgrader\.(export|check_all)\(")
# Otter rewrites a cell that has one of these markers. The student's copy would then differ from
# the master's, and the grader recognises a given cell by its text.
_REWRITTEN = re.compile(
    r"# ?(BEGIN )?(SOLUTION|PROMPT|IGNORE|SEED)( NO PROMPT)?[ \t]*$|^```otter", re.MULTILINE
)

# Plain JSON rather than nbformat's nodes: every command loads an assignment, and importing
# nbformat takes a quarter of a second.
NotebookJson = dict[str, Any]


def read_master(path: Path, lang: str = "en", appendix: Sequence[CellJson] = ()) -> NotebookJson:
    """The master, translated from `<lang>/*.toml` beside it. Each cell's source is one string.

    `appendix` holds further questions, which go after the master's own. Questions that the
    assignment has dropped are left out.
    """
    notebook = _translated(path, lang)[0]
    cells = notebook["cells"]
    owners = [question for _, _, question in _in_blocks(notebook, path)]
    if dropped := dropped_questions(cells, owners, path.parent):
        cells = notebook["cells"] = without_questions(cells, owners, dropped)
    if appendix:
        catalogue = Catalogue(
            {**engine_translations(lang), **read_translations(path.parent / lang)}
        )
        end = _end_of_questions(cells)
        cells[end:end] = [cell | {"source": catalogue.render(cell["source"])} for cell in appendix]
    return notebook


def questions_in(path: Path) -> set[str]:
    """The questions that the master has a section for, dropped ones included."""
    return {question for _, _, question in _in_blocks(_read(path), path) if question}


def untranslated(path: Path, lang: str) -> list[str]:
    """The master's strings, and its Markdown cells' keys, that have no translation into `lang`."""
    return list(dict.fromkeys(_translated(path, lang)[1]))


def given_cells(
    path: Path, lang: str = "en", appendix: Sequence[CellJson] = ()
) -> tuple[GivenCell, ...]:
    """The cells of the student's template, in order, apart from those that Otter adds."""
    given: list[GivenCell] = []
    for cell, block, question in _in_blocks(read_master(path, lang, appendix), path):
        kind, source = cell["cell_type"], inlined(cell["source"], cell.get("attachments"))
        if block in ("hidden", "tests"):
            continue
        if block == "solution" and kind == "markdown":
            if not any((c.kind, c.role, c.question) == (kind, "answer", question) for c in given):
                given.append(GivenCell(kind, PLACEHOLDERS[lang], "answer", question))
            continue
        metadata = cell.get("metadata", {})
        tags = metadata.get("tags", ())
        is_needed = not ("otter_ignore" in tags or metadata.get("otter", {}).get("ignore"))
        role: Role = "prompt" if question and kind == "markdown" else "other"
        if block in ("solution", "prompt"):
            role = "answer"
        elif "setup" in tags:
            role = "setup"
        given.append(GivenCell(kind, source, role, question, is_needed))
    return tuple(given)


def copy_folder(path: Path, destination: Path) -> Path:
    """Copy the master with the files beside it, which its cells and Otter's settings may name."""
    hidden = shutil.ignore_patterns(".*", "__pycache__")
    return Path(shutil.copytree(path.parent, destination, ignore=hidden))


def _end_of_questions(cells: Sequence[CellJson]) -> int:
    """The index after the last question and the code cells that follow it, such as its plot.

    A master with no question ends before its export cell and the Markdown cell just above that.
    """

    def is_closing(cell: CellJson) -> bool:
        return cell["cell_type"] == "code" and bool(_CLOSING_CALL.search(cell["source"]))

    for index in reversed(range(len(cells))):
        if cells[index]["cell_type"] == "raw" and _BOUNDARY.match(cells[index]["source"]):
            code = takewhile(
                lambda cell: cell["cell_type"] == "code" and not is_closing(cell),
                cells[index + 1 :],
            )
            return index + 1 + len(list(code))
    for index, cell in enumerate(cells):
        if is_closing(cell):
            return index - 1 if index and cells[index - 1]["cell_type"] == "markdown" else index
    return len(cells)


def _translated(path: Path, lang: str) -> tuple[NotebookJson, list[str]]:
    notebook = _read(path)
    missing: list[str] = []
    if lang == "en":
        return notebook, missing
    catalogue = read_translations(path.parent / lang)

    def look_up(key: str, english: str) -> str:
        if key not in catalogue:
            missing.append(key)
        return catalogue.get(key, english)

    for cell, block, _ in _in_blocks(notebook, path):
        source = cell["source"]
        if block == "hidden":
            continue
        if cell["cell_type"] == "code":
            cell["source"] = translate_code(source, lambda words: look_up(words, words), lang)
        elif block != "solution" and source.strip():
            cell["source"] = look_up(cell_key(source), source)
    return notebook, missing


def _read(path: Path) -> NotebookJson:
    try:
        notebook: NotebookJson = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            if cell["cell_type"] != "raw" and (marker := _REWRITTEN.search(cell["source"])):
                raise UserError(
                    f"{path}: remove `{marker[0].strip()}`. An answer cell holds only the stub, "
                    "and Otter's blocks are marked by raw cells."
                )
    except OSError as error:
        raise UserError(f"Cannot read the master notebook {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is not a notebook ({error}). Save it again from Jupyter."
        ) from error
    return notebook


def read_translations(folder: Path, cells: bool = True) -> dict[str, str]:
    """The entries of every `*.toml` in a language's folder, with or without those of `[cells]`."""
    found: dict[str, str] = {}
    for path in sorted(folder.glob("*.toml")):
        try:
            entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise UserError(f"{path} is not valid TOML in UTF-8: {error}.") from error
        entries |= entries.get("cells", {}) if cells else {}
        found |= {key: it.strip() for key, it in entries.items() if isinstance(it, str)}
    return found


def _in_blocks(
    notebook: NotebookJson, path: Path
) -> Iterator[tuple[CellJson, str | None, str | None]]:
    """Each cell, with the innermost Otter block and the question that it lies in.

    The block is "hidden" for a raw cell and for one that Otter is told to ignore.
    """
    blocks: list[str] = []
    question = None
    for number, cell in enumerate(notebook["cells"], start=1):
        source, is_raw = cell["source"], cell["cell_type"] == "raw"
        question = question if blocks else None
        if is_raw and (boundary := _BOUNDARY.match(source)):
            side, block = boundary[1].lower(), boundary[2].lower()
            if side == "end" and blocks[-1:] == [block]:
                blocks.pop()
            elif side == "begin" and blocks == ([] if block == "question" else ["question"]):
                blocks.append(block)
                if block == "question":
                    if not (name := _NAME.search(source)):
                        raise UserError(f"{path}, cell {number}: add a line `name: <question id>`.")
                    question = name[1]
            else:
                raise UserError(
                    f"{path}, cell {number}: `{boundary[0]}` is out of place. "
                    "Check that every BEGIN above it has its END."
                )
        innermost = blocks[-1] if blocks else None
        yield cell, "hidden" if is_raw or _IGNORED.match(source) else innermost, question
    if blocks:
        raise UserError(f"{path}: add a raw cell `# END {blocks[-1].upper()}` to {question}.")
