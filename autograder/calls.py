"""What goes into a call of a student's function, and what can come out of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np


@dataclass(frozen=True)
class Formula:
    """A function to pass as an argument, as source text: `Formula("lambda x, z: x @ z")`.

    Text can cross into the sandbox and into a snippet for the student. It may use `np`.
    """

    source: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return compile_formula(self.source)(*args, **kwargs)


@lru_cache(maxsize=256)
def compile_formula(source: str) -> Callable[..., Any]:
    """The plain function for an author's formula. Never give it text that a student sent."""
    function: Callable[..., Any] = eval(source, {"np": np})
    return function


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, or is too large to send."""

    type_name: str


@dataclass(frozen=True)
class Returned:
    """`value` is None, `...`, a number, a string, an array, a table, an `Opaque`, or nests."""

    value: Any
    changed_arguments: tuple[int, ...] = ()  # positions


@dataclass(frozen=True)
class Lack:
    """Something that code asked for, which the student's machine may have and ours has not."""

    kind: Literal["library", "file", "process", "network", "python"]
    name: str = ""  # the top-level package, or the path as the code gave it


@dataclass(frozen=True)
class Raised:
    types: tuple[str, ...]  # the exception's class, then its bases
    message: str
    traceback: str = ""  # the student's own lines only
    changed_arguments: tuple[int, ...] = ()
    lack: Lack | None = None


@dataclass(frozen=True)
class Stopped:
    """The code passed a limit, ran what is forbidden, or ended its process."""

    cause: Literal["time", "memory", "output", "input", "exit", "crash", "forbidden"]
    traceback: str = ""
    used: str = ""  # the name in the question's `forbid`


@dataclass(frozen=True)
class Undefined:
    """The notebook has nothing of that name."""


Outcome = Returned | Raised | Stopped | Undefined
