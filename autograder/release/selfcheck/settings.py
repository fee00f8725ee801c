"""What `release` tells this package about the assignment."""

import json
from functools import cache
from pathlib import Path
from typing import Any

SETTINGS = Path(__file__).with_name("settings.json")


@cache
def _read() -> Any:
    return json.loads(SETTINGS.read_bytes())


def setting(name: str) -> Any:
    return _read()[name]


def text(english: str, /, **values: object) -> str:
    """A message in the language of the bundle."""
    return str(setting("translations").get(english, english)).format_map(values)
