"""Printing. What a student wrote is never taken as markup or as a terminal's control code."""

import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

Item = TypeVar("Item")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(line: str = "") -> None:
    print(_CONTROL.sub("�", line))


def warn(line: str) -> None:
    print(_CONTROL.sub("�", line), file=sys.stderr)


def command_line(*arguments: str | Path) -> str:
    """A kernelgrade command to paste. After `make demo`, for one, it is not on the PATH."""
    if shutil.which("kernelgrade"):
        program = ["kernelgrade"]
    elif Path(sys.argv[0]).stem == "kernelgrade":
        program = [sys.argv[0]]
    else:
        program = [sys.executable, "-m", "autograder"]
    return shlex.join([*program, *map(str, arguments)])


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """A progress bar on standard error. In a pipe, only its last state is written."""
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, redirect_stdout=False) as progress:
        yield from progress.track(items, total, description=label)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numbers: range = range(0)
) -> None:
    """The columns in `numbers` are set to the right."""
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        grid.add_column(heading, justify="right" if index in numbers else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(_CONTROL.sub("�", cell) for cell in row))
    width = None if sys.stdout.isatty() else 160
    Console(markup=False, emoji=False, highlight=False, width=width).print(grid)
