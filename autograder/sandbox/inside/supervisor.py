"""Runs a piece of student code and says how it ended.

This is for good feedback, not for safety: code that defeats it is killed from outside.
"""

import io
import os
import sys
from collections.abc import Callable, Iterable
from itertools import groupby
from linecache import getline
from pathlib import Path
from traceback import clear_frames, walk_stack, walk_tb
from types import FrameType
from typing import Any, NoReturn

from numpy import ndarray

from autograder.sandbox import wire

CELL_PREFIX = "<cell "
_SHOWN_FRAMES = 8
_OUR_FOLDER = str(Path(__file__).parent)


class _Stop(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it pass."""


class Supervisor:
    def __init__(self, scratch: Path, output_bytes: int) -> None:
        self.stop: list[str] | None = None  # the reply, even if the code swallows the exception
        self._scratch = f"{scratch}{os.sep}"
        self._output_bytes = self._output_left = output_bytes
        self._stdout = self._stdin = io.TextIOWrapper(_Terminal(self))
        self._stdout.close()

    def reset(self) -> None:
        """Forgets the last stop and the output so far."""
        self.stop, self._output_left = None, self._output_bytes

    def restore_streams(self) -> None:
        if not _is_usable(self._stdout) or not _is_usable(self._stdin):
            self._stdout, self._stdin = (
                io.TextIOWrapper(_Terminal(self), "utf-8", "replace", write_through=True)
                for _ in range(2)
            )
        sys.stdout = sys.stderr = self._stdout
        sys.stdin = self._stdin

    def attempt(self, action: Callable[[], Any]) -> list[Any]:
        """The start of a reply: "returned" with the action's result, "raised" or "stopped"."""
        try:
            reply = self.stop or ["returned", action()]
        except BaseException as error:
            reply = self._describe(error)
        return self.stop or reply

    def _describe(self, error: BaseException) -> list[Any]:
        if isinstance(error, MemoryError):
            clear_frames(error.__traceback__)  # their variables hold the memory
        where = self._format(walk_tb(error.__traceback__))
        if isinstance(error, MemoryError):
            self.stop = self.stop or ["stopped", "memory", where]
        if isinstance(error, SystemExit):
            return ["stopped", "exit", where]
        try:
            message = str(error)[: wire.TEXT_LENGTH].replace(self._scratch, "")
        except Exception:
            message = ""
        if isinstance(error, SyntaxError) and error.text and not where:
            where = _frame_text(str(error.filename), error.lineno or 1, "<module>", error.text)
        return ["raised", wire.type_names(error), message, where]

    def on_timeout(self, _signal: int, frame: FrameType | None) -> None:
        """Interrupts student code, but never a message that is half sent or half read."""
        self._record("time", frame)
        for caller, _ in walk_stack(frame):
            if self._is_students(caller):
                raise _Stop
            if caller.f_code.co_filename.startswith(f"{_OUR_FOLDER}{os.sep}worker"):
                return

    def print(self, *values: Any, **options: Any) -> None:
        """Spares formatting an array that nobody will read, the slow part of a debugging print."""
        if sys.stdout is self._stdout and options.get("file") in (None, self._stdout):
            values = tuple("." * min(v.size, 1000) if type(v) is ndarray else v for v in values)
        print(*values, **options)

    def count_output(self, size: int) -> None:
        self._output_left -= size
        if self._output_left < 0:
            self.halt("output")

    def halt(self, cause: str) -> NoReturn:
        self._record(cause, sys._getframe())
        raise _Stop

    def _record(self, cause: str, frame: FrameType | None) -> None:
        if self.stop is None or (cause == "time" and self.stop[1] != "time"):
            self.stop = ["stopped", cause, self._format(reversed(list(walk_stack(frame))))]

    def _is_students(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith((CELL_PREFIX, self._scratch))

    def _format(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        places = (
            (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
            for frame, line in frames
            if self._is_students(frame)
        )
        distinct = [place for place, _ in groupby(places)]  # a recursion shows once
        return "\n".join(
            _frame_text(file.removeprefix(self._scratch), line, name, getline(file, line))
            for file, line, name in distinct[-_SHOWN_FRAMES:]
        )


def _frame_text(file: str, line: int, function: str, source: str) -> str:
    return f'File "{file}", line {line}, in {function}\n    {source.strip()[:200]}'


def _is_usable(stream: io.TextIOBase) -> bool:
    try:
        return not stream.closed
    except ValueError:  # detached from its buffer
        return False


class _Terminal(io.BytesIO):
    """Counts and drops what is printed, and stops whatever waits for the keyboard."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor

    def write(self, data: Any, /) -> int:
        self._supervisor.count_output(len(data))
        return len(data)

    def read(self, *_: Any) -> NoReturn:
        self._supervisor.halt("input")

    read1 = readline = read

    def fileno(self) -> int:
        return 1
