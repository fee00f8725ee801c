"""The arguments and options that several commands share."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option

Assignment = Annotated[
    str, Argument(metavar="ASSIGNMENT", help="A shipped name, such as hw1, or a folder.")
]
Course = Annotated[
    Path, Option("--course", metavar="DIR", help="The folder of the gradebook and its settings.")
]
Lang = Annotated[Literal["en", "zh"], Option(help="The language that students read.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="Workers; by default one for each core.")
]
CanvasUrl = Annotated[
    str,
    Option(
        "--url", metavar="URL", envvar="CANVAS_URL", help="The course or the assignment in Canvas."
    ),
]
OutputFile = Annotated[
    Path | None, Option("-o", "--output", metavar="FILE", help="By default, standard output.")
]
Unsandboxed = Annotated[
    bool, Option("--allow-unsandboxed", help="Run student code even where it cannot be sandboxed.")
]
Unmarked = Annotated[
    bool, Option("--allow-unmarked", help="Hand grades to an LMS though some work is unmarked.")
]


def one_of(flag: str, choices: Collection[str], help: str | None = None) -> Any:
    """An option whose choices come from a registry, so that no `Literal` can list them."""

    def check(value: str) -> str:
        if value not in choices:
            raise BadParameter(f"{value!r} is not one of {', '.join(map(repr, choices))}.")
        return value

    return Option(flag, parser=check, metavar=f"[{'|'.join(choices)}]", help=help)
