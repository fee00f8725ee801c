"""The gradebook's file: its tables, its version and its transactions."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.errors import UserError

LOCK_SECONDS = 30

# Entry n takes a gradebook from version n to n + 1. Append; never edit one that was released.
MIGRATIONS = (
    """
    CREATE TABLE assignments (
        name TEXT PRIMARY KEY, origin TEXT NOT NULL, outline TEXT NOT NULL,
        fingerprints TEXT NOT NULL
    );
    CREATE TABLE rubric_points (
        assignment TEXT NOT NULL REFERENCES assignments, question TEXT NOT NULL,
        item TEXT NOT NULL, points REAL NOT NULL,
        PRIMARY KEY (assignment, question, item)
    );
    -- Each assignment's own. The latest one given is also kept under the empty name.
    CREATE TABLE roster (
        assignment TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
        aliases TEXT NOT NULL,
        PRIMARY KEY (assignment, id)
    );
    -- A sender is whoever a download names. All work hangs on senders, so a new roster only
    -- changes `student`.
    CREATE TABLE senders (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL REFERENCES assignments,
        lms_id TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
        has_namesake INTEGER NOT NULL, student TEXT NOT NULL,
        UNIQUE (assignment, lms_id)
    );
    CREATE INDEX senders_by_student ON senders (assignment, student);
    -- Of a student's attempts, the one with the highest rank counts. A notebook of another
    -- assignment starts below zero, and any other attempt at zero.
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, sender INTEGER NOT NULL REFERENCES senders,
        rank INTEGER NOT NULL, digest TEXT NOT NULL, status TEXT NOT NULL, lms_order INTEGER,
        submitted_at TEXT, late INTEGER NOT NULL, source TEXT NOT NULL, message TEXT NOT NULL,
        seen_at TEXT NOT NULL, wrong_assignment INTEGER NOT NULL
    );
    CREATE INDEX attempts_by_sender ON attempts (sender);
    CREATE INDEX attempts_by_rank ON attempts (rank);
    CREATE TABLE notebooks (digest TEXT PRIMARY KEY, packed BLOB NOT NULL);
    -- The attempt that each download path held for each sender when it was last read.
    CREATE TABLE sightings (
        sender INTEGER NOT NULL REFERENCES senders, place TEXT NOT NULL,
        attempt INTEGER NOT NULL REFERENCES attempts,
        PRIMARY KEY (sender, place)
    );
    CREATE TABLE results (
        attempt INTEGER PRIMARY KEY REFERENCES attempts, fingerprints TEXT NOT NULL,
        summary TEXT NOT NULL
    );
    CREATE TABLE answers (
        attempt INTEGER NOT NULL REFERENCES results, question TEXT NOT NULL,
        status TEXT NOT NULL, score REAL, max_score REAL NOT NULL, answer TEXT NOT NULL,
        result TEXT NOT NULL,
        PRIMARY KEY (attempt, question)
    );
    -- Rows are only added. The last for a student and question stands, and its id is its version.
    CREATE TABLE marks (
        id INTEGER PRIMARY KEY, sender INTEGER NOT NULL REFERENCES senders,
        question TEXT NOT NULL, mark TEXT NOT NULL
    );
    CREATE INDEX marks_by_sender ON marks (sender, question);
    CREATE TABLE comments (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL REFERENCES assignments,
        question TEXT NOT NULL, comment TEXT NOT NULL,
        UNIQUE (assignment, question, comment)
    );
    CREATE TABLE history (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL REFERENCES assignments,
        sender INTEGER REFERENCES senders, question TEXT, at TEXT NOT NULL,
        author TEXT NOT NULL, change TEXT NOT NULL
    );
    CREATE INDEX history_by_sender ON history (sender)
    """,
    """
    -- A team is a group of students, as GROUP is a word of SQL.
    ALTER TABLE roster ADD COLUMN team TEXT NOT NULL DEFAULT '';
    -- The group whose work the download said that this is.
    ALTER TABLE attempts ADD COLUMN team TEXT NOT NULL DEFAULT '';
    -- Whether the staff gave it its rank.
    ALTER TABLE attempts ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;
    -- Derived in shares.py. `rivals` names the members whose work differs, until the staff choose.
    CREATE TABLE shares (
        assignment TEXT NOT NULL REFERENCES assignments, student TEXT NOT NULL,
        attempt INTEGER NOT NULL, counts INTEGER NOT NULL, team TEXT NOT NULL,
        rivals TEXT NOT NULL,
        PRIMARY KEY (assignment, student, attempt)
    ) WITHOUT ROWID;
    INSERT INTO shares
        SELECT assignment, student, attempts.id, 1 = row_number() OVER (
            PARTITION BY assignment, student ORDER BY rank DESC, attempts.id DESC
        ), '', '' FROM senders JOIN attempts ON sender = senders.id;
    -- A mark holds for everyone with a share in its attempt.
    ALTER TABLE marks ADD COLUMN attempt INTEGER REFERENCES attempts;
    UPDATE marks SET attempt = (
        SELECT id FROM attempts WHERE sender = marks.sender ORDER BY rank DESC LIMIT 1
    );
    CREATE INDEX marks_by_attempt ON marks (attempt, question);
    -- Exceptions hang on students, as one who handed in nothing is no sender.
    CREATE TABLE exceptions (
        assignment TEXT NOT NULL REFERENCES assignments, student TEXT NOT NULL,
        kind TEXT NOT NULL, reason TEXT NOT NULL, author TEXT NOT NULL, points REAL NOT NULL,
        until TEXT, work TEXT NOT NULL,
        PRIMARY KEY (assignment, student, kind)
    );
    ALTER TABLE history ADD COLUMN student TEXT
    """,
)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch(mode=0o600)
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
        self._connection.row_factory = sqlite3.Row

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """All the rows at once: a cursor left open would pin an old snapshot under later writes."""
        # A file name that is not valid Unicode reaches us with surrogates, which SQLite refuses.
        storable = [
            value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
            for value in values
        ]
        try:
            return self._connection.execute(sql, storable).fetchall()
        except sqlite3.DatabaseError:
            with self._explained():  # entered only on failure, as a page runs a thousand queries
                raise

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Take the write lock first, so that what is read inside is still true at the commit."""
        self.run("BEGIN IMMEDIATE")
        with self._explained(), self._connection:
            yield

    def version(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise UserError(
                f"{self.path} has format version {version}, and this kernelgrade reads up to "
                f"version {len(MIGRATIONS)}. Upgrade kernelgrade."
            )
        return version

    def prepare(self) -> None:
        """Bring the file up to the current version, in one transaction."""
        outdated = self.version() < len(MIGRATIONS)
        with self._explained():
            self._use_write_ahead_log()
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA foreign_keys = ON")
        if outdated:
            with self.transaction():
                for migration in MIGRATIONS[self.version() :]:
                    for statement in migration.split(";"):
                        self.run(statement)
                self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _use_write_ahead_log(self) -> None:
        # When two processes switch at once, SQLite turns one away without waiting for the lock.
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # The low byte of an extended code is its kind.
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if advice is None:
                raise
            raise UserError(f"Cannot use the gradebook {self.path}: {error}. {advice}") from error


_ADVICE = {
    sqlite3.SQLITE_BUSY: "Close the other program that has it open, and try again.",
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), "Restore it from a backup."),
    **dict.fromkeys(
        (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY), "Check that you may write to it."
    ),
    **dict.fromkeys(
        (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR), "Check the disk's free space, and try again."
    ),
}
