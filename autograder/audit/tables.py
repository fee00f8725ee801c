"""The audit's optional TOML files, which have a table for each question."""

import tomllib
from pathlib import Path
from typing import Any

from autograder.errors import UserError


def read_tables(path: Path) -> dict[str, Any]:
    """The tables of a TOML file. Empty if there is no such file."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML in UTF-8: {error}.") from error
