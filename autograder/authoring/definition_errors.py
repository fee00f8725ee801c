"""Errors in an assignment's own files, each as one line that names the file and the question."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.authoring.shipped import ENTRY_FILE
from autograder.errors import UserError

_DEFINITION = re.compile(
    r"^@question\b.*?^def (\w+)|^@(\w+)\.(?:mistake|plot)\b"
    r"|^(\w+) = (?:choice|proof|value|written)\(",
    re.MULTILINE | re.DOTALL,
)


class DefinitionError(Exception):
    def __init__(self, question_id: str, problem: str) -> None:
        super().__init__(f"question {question_id}: {problem}")


@contextmanager
def definition_errors(folder: Path, question_id: str | None = None) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(locate(error, folder, question_id)) from error


def locate(error: Exception, folder: Path, question_id: str | None = None) -> str:
    """The error as one line, starting with the assignment's last file and line in its traceback."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(folder)]
    place = f"{own[-1][0]}, line {own[-1][1]}" if own else str(folder / ENTRY_FILE)
    if isinstance(error, DefinitionError):
        return f"{place}: {error}"
    question_id = question_id or (_question_near(*own[-1]) if own else None)
    about = f"question {question_id}: " if question_id else ""
    return f"{place}: {about}{type(error).__name__}: {error}"


def _question_near(path: Path, line: int | None) -> str | None:
    """The question defined at or above this line, read from text that may not even parse."""
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines(keepends=True)
    end = len("".join(lines[: line or 0]))
    found = [match for match in _DEFINITION.finditer("".join(lines)) if match.start() < end]
    return found[-1][found[-1].lastindex or 0] if found else None
