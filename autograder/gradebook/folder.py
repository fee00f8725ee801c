"""Opening a course folder, and making it on first use."""

import hmac
import json
import os
import secrets
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Self

from autograder.errors import UserError
from autograder.gradebook.assignments import Assignments
from autograder.gradebook.attempts import Attempts
from autograder.gradebook.database import Database
from autograder.gradebook.enrolment import enrolment
from autograder.gradebook.exceptions import Exceptions
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.history import History
from autograder.gradebook.marks import Marks
from autograder.gradebook.results import Results
from autograder.gradebook.settings import TEMPLATE, Settings, read_settings
from autograder.gradebook.students import Students

GRADEBOOK = "gradebook.sqlite"
SECRET = "secret"
SETTINGS = "settings.toml"


class Course:
    """An open course folder. Each part of the gradebook is an attribute."""

    def __init__(self, folder: Path, secret: bytes, database: Database) -> None:
        self.folder = folder
        self.secret = secret
        self._db = database
        self.history = History(database)
        self.assignments = Assignments(database, self.history)
        self.students = Students(database, self.history)
        self.attempts = Attempts(database, self.history, self.students)
        self.results = Results(database, self.history, self.attempts)
        self.marks = Marks(database, self.history, self.assignments, self.attempts, self.results)
        self.exceptions = Exceptions(database, self.history)
        self.gradebook = Gradebook(
            database,
            self.assignments,
            self.students,
            self.results,
            self.marks,
            partial(enrolment, database, self.students, self.exceptions),
            lambda: self.settings,
        )

    @classmethod
    def open(cls, folder: Path, create: bool = True) -> Self:
        try:
            if not create and not (folder / GRADEBOOK).exists():
                raise UserError(f"{folder} holds no gradebook. Grade first, or check --course.")
            _make_private_folder(folder)
            with ExitStack() as on_failure:
                database = Database(folder / GRADEBOOK)
                on_failure.callback(database.close)
                if database.version() == 0:
                    _make_secret(folder, database)
                database.prepare()
                if not (folder / SETTINGS).exists():
                    _write_whole(folder / SETTINGS, TEMPLATE.read_bytes())
                course = cls(folder, _read_secret(folder), database)
                read_settings(folder / SETTINGS)  # so that an error in it comes before any work
                on_failure.pop_all()
                return course
        except OSError as error:
            raise UserError(
                f"Cannot use {folder} as the course folder: {error.strerror}. Check --course."
            ) from error

    @property
    def settings(self) -> Settings:
        """As the file is now."""
        return read_settings(self.folder / SETTINGS)

    def seed(self, student: str, digest: str) -> bytes:
        """32 bytes that repeat for the same work and that no student can predict."""
        return hmac.digest(self.secret, json.dumps([student, digest]).encode(), "sha256")

    def freeze(self) -> None:
        """Until it is closed, read the gradebook as it is now, and faster. Write nothing."""
        self._db.run("BEGIN")
        self.gradebook = replace(self.gradebook, enrolment=cache(self.gradebook.enrolment))

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that holds other things keeps its mode. Our files in it are private all the same.
    if not any(folder.iterdir()):
        folder.chmod(0o700)


def _make_secret(folder: Path, database: Database) -> None:
    # The gradebook's write lock decides between two runs that start at once.
    with database.transaction():
        if database.version() == 0 and not (folder / SECRET).exists():
            _write_whole(folder / SECRET, secrets.token_bytes(32))


def _read_secret(folder: Path) -> bytes:
    path = folder / SECRET
    if path.exists() and (secret := path.read_bytes()):
        return secret
    raise UserError(
        f"The course secret {path} is missing or empty, and no grade can be repeated without it. "
        "Restore it from a backup, or start a new course folder."
    )


def _write_whole(path: Path, content: bytes) -> None:
    """Write a file with mode 600 that nobody ever sees half written."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
