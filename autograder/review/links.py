"""Each TA's own link. The course folder keeps the hash of its token, never the token."""

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from autograder.errors import UserError
from autograder.gradebook.columns import dump, load, now

MAX_NAME = 60  # characters


@dataclass(frozen=True)
class Link:
    name: str
    digest: str | None  # None revokes the TA's link
    at: str


def new_token() -> str:
    return secrets.token_hex(24)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Links:
    """The file of links. It only grows, so two commands at once lose nothing."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "ta-links.jsonl"

    def active(self) -> dict[str, Link]:
        """The links that are not revoked, by name. The last line for a name decides."""
        try:
            lines = self._path.read_bytes().splitlines() if self._path.exists() else []
            latest = {link.name: link for link in (load(Link, line.decode()) for line in lines)}
        except (OSError, UnicodeDecodeError, ValidationError) as error:
            raise UserError(
                f"Cannot read {self._path.name} in the course folder. "
                "Restore it from a backup, or delete it and make new links."
            ) from error
        return {name: link for name, link in latest.items() if link.digest}

    def add(self, name: str) -> str:
        """Make a link, and return its token."""
        if not 0 < len(name) <= MAX_NAME or not name.isprintable():
            raise UserError(f"Give the TA a name of 1 to {MAX_NAME} printable characters.")
        if name in self.active():
            raise UserError(f"{name} has a link already. For a new one, first use --revoke-ta.")
        token = new_token()
        self._append(Link(name, digest(token), now()))
        return token

    def revoke(self, name: str) -> None:
        if name not in self.active():
            raise UserError(f"No TA named {name!r} has a link. --list-tas lists those who do.")
        self._append(Link(name, None, now()))

    def _append(self, link: Link) -> None:
        try:
            self._path.touch(mode=0o600)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{dump(link)}\n")
        except OSError as error:
            raise UserError(f"Cannot write {self._path}: {error.strerror}.") from error
