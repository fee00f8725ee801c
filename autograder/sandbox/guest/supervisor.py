"""Runs a piece of student code and says how it ended.

This is for good feedback, not for safety: code that defeats it is killed from outside.
"""

import io
import os
import sys
from collections.abc import Callable, Iterable
from itertools import groupby
from linecache import getline
from os import scandir, stat
from pathlib import Path
from traceback import clear_frames, walk_stack, walk_tb
from types import FrameType
from typing import Any, NoReturn

from numpy import ndarray

from autograder.calls import Raised, Returned, Stopped
from autograder.sandbox.guest.lacks import lack_of
from autograder.sandbox.protocol.messages import TEXT_LENGTH, type_names

CELL_PREFIX = "<cell "
_SHOWN_FRAMES = 8
# An interruption in these files could leave a message half sent, or an answer unread.
_UNINTERRUPTIBLE = [str(Path(__file__).with_name(name)) for name in ("channel.py", "worker.py")]


class _Stop(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it pass."""


class Supervisor:
    """Turns errors, time-outs, floods of output and calls of `input()` into outcomes."""

    def __init__(self, scratch: Path, output_bytes: int) -> None:
        self.stop: Stopped | None = None  # the outcome, even if the code catches `_Stop`
        self.scratch = f"{scratch}{os.sep}"
        self._output_bytes = self._output_left = output_bytes
        self._stdout = self._stdin = io.TextIOWrapper(_Terminal(self))
        self._stdout.close()

    def reset(self) -> None:
        """Forgets the last stop and the output so far."""
        self.stop, self._output_left = None, self._output_bytes

    def begin(self) -> None:
        """Starts a cell or a request, with our streams in place whatever the code did to them."""
        self.reset()
        if not _is_usable(self._stdout) or not _is_usable(self._stdin):
            self._stdout, self._stdin = (
                io.TextIOWrapper(_Terminal(self), "utf-8", "replace", write_through=True)
                for _ in range(2)
            )
        sys.stdout = sys.stderr = self._stdout
        sys.stdin = self._stdin

    def has_threads_or_files(self) -> bool:
        """Whether there may be a second thread, or a file other than the link to `files/`."""
        try:
            threads = stat("/proc/self/task").st_nlink - 2  # noqa: PTH116
            with scandir(self.scratch) as entries:
                return threads > 1 or not all(entry.is_symlink() for entry in entries)
        except OSError:
            return True

    def attempt(self, action: Callable[[], Any]) -> Returned | Raised | Stopped:
        try:
            outcome: Returned | Raised | Stopped = self.stop or Returned(action())
        except BaseException as error:
            outcome = self._describe(error)
        return self.stop or outcome

    def _describe(self, error: BaseException) -> Raised | Stopped:
        if isinstance(error, MemoryError):
            clear_frames(error.__traceback__)  # their variables hold the memory
        where = self._format(walk_tb(error.__traceback__))
        if isinstance(error, MemoryError):
            self.stop = self.stop or Stopped("memory", where)
        if isinstance(error, SystemExit):
            return Stopped("exit", where)
        try:
            message = str(error)[:TEXT_LENGTH].replace(self.scratch, "")
            lack = lack_of(error, self.scratch)
        except Exception:  # the class of the error is the student's, and may be broken
            message, lack = "", None
        if isinstance(error, SyntaxError) and error.text and not where:
            file = str(error.filename).removeprefix(self.scratch)
            where = _frame_text(file, error.lineno or 1, "<module>", error.text)
        return Raised(type_names(error), message, where, lack=lack)

    def on_timeout(self, _signal: int, frame: FrameType | None) -> None:
        """Handles the host's signal that time is up, by interrupting the student's code."""
        self._record("time", frame)
        for caller, _ in walk_stack(frame):
            if self._is_students(caller):
                raise _Stop
            if caller.f_code.co_filename in _UNINTERRUPTIBLE:
                return

    def print(self, *values: Any, **options: Any) -> None:
        """The student's `print`. It skips the slow formatting of arrays that nobody will see."""
        if sys.stdout is self._stdout and options.get("file") in (None, self._stdout):
            values = tuple("." * min(v.size, 1000) if type(v) is ndarray else v for v in values)
        print(*values, **options)

    def count_output(self, size: int) -> None:
        self._output_left -= size
        if self._output_left < 0:
            self.halt("output")

    def halt(self, cause: Any) -> NoReturn:
        self._record(cause, sys._getframe())
        raise _Stop

    def forbid(self, name: str, frame: FrameType) -> None:
        """Records a use of forbidden code as the outcome, without interrupting the code."""
        if self.stop is None:
            self.stop = Stopped("forbidden", self._format(reversed(list(walk_stack(frame)))), name)

    def _record(self, cause: Any, frame: FrameType | None) -> None:
        if self.stop is None or (cause == "time" and self.stop.cause not in ("time", "forbidden")):
            self.stop = Stopped(cause, self._format(reversed(list(walk_stack(frame)))))

    def _is_students(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith((CELL_PREFIX, self.scratch))

    def _format(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        places = (
            (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
            for frame, line in frames
            if self._is_students(frame)
        )
        distinct = [place for place, _ in groupby(places)]  # a recursion shows once
        return "\n".join(
            _frame_text(file.removeprefix(self.scratch), line, name, getline(file, line))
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
