"""An assignment's files as bytes, for a machine that does not share our disk."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Bundle:
    """What a worker needs to load the assignment. It holds the solutions, so keep it private."""

    name: str
    files: Mapping[str, bytes]  # by POSIX path; the assignment's own are in assignments/<name>/
    handouts: Path  # `files/` on the loading machine; it may be large, so it is sent separately
    handouts_digest: str  # empty if there are none
    requirements: Mapping[str, str]  # by package

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(
            repr((sorted(self.files.items()), self.handouts_digest)).encode()
        ).hexdigest()

    def write(self, root: Path) -> Path:
        """Write the files under `root`, and return the folder to load the assignment from."""
        for relative, content in self.files.items():
            path = root / relative
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return root / "assignments" / self.name
