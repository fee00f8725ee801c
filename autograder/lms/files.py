"""Folders and zips as one tree of files, read within limits and never unpacked to disk."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.errors import Unreadable
from autograder.lms.decoding import decode
from autograder.text import Text, text

MB = 1_000_000
MAX_FILE_BYTES = 150 * MB
MAX_UPLOAD_BYTES = 400 * MB
MAX_UPLOAD_ENTRIES = 2_000
MAX_ZIP_ENTRIES = 50_000  # with those that are skipped
MAX_DEPTH = 32
MAX_NESTED_ZIPS = 3
_MOST_LISTED = 5

ENVIRONMENT_FILE = "pyvenv.cfg"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DIRECTORY_RECORD = b"PK\x01\x02"
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
ENVIRONMENT_FOLDERS = {"bin", "etc", "include", "lib", "lib64", "man", "scripts", "share"}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    """Relative to the download; a zip on the way counts as a folder."""
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            raise Unreadable(
                text(
                    "{file} is larger than the limit of {limit} MB. Clear the outputs, leave out "
                    "any data, and submit again.",
                    file=self.path.name,
                    limit=MAX_FILE_BYTES // MB,
                )
            )
        # The read is bounded, because a zip may understate the size of what it holds.
        return self.head(self.size + 1)

    def head(self, length: int) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(length)
        except ZIP_ERRORS:
            raise _bad_zip(self.path) from None
        except OSError as error:
            raise _cannot_open(self.path, error) from None


@dataclass(frozen=True)
class Folder:
    path: PurePosixPath
    entries: Callable[[], list["Entry"]]
    """Lists what is inside, without hidden files, clutter and a virtual environment."""


Entry = File | Folder


def by_name(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.path.name: entry for entry in entries}


def listed(paths: Iterable[PurePosixPath]) -> str:
    """The first few paths, for a message."""
    names = list(map(str, paths))
    return ", ".join([*names[:_MOST_LISTED], "…"] if len(names) > _MOST_LISTED else names)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def on_disk(location: Path, path: PurePosixPath) -> Entry:
    """The file or folder at `location`, to be known as `path`. No link is followed."""
    status = location.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Folder(path, partial(_list_disk, location, path))
    if stat.S_ISREG(status.st_mode):
        return File(path, status.st_size, lambda: location.open("rb"))
    return File(path, 0, partial(_refuse_link, path))


def disk_name(location: Path) -> str:
    name = location.name
    return name if name.isascii() else unicodedata.normalize("NFC", decode(os.fsencode(name)))


def _list_disk(location: Path, path: PurePosixPath) -> list[Entry]:
    try:
        children = sorted(child for child in location.iterdir() if not _is_clutter(child.name))
        return _without_environment([on_disk(each, path / disk_name(each)) for each in children])
    except OSError as error:
        raise _cannot_open(path, error) from None


def in_zip(archive: zipfile.ZipFile, path: PurePosixPath) -> Folder:
    """The top of an archive. A name that would climb out of it loses its `..` and leading `/`."""
    children: dict[tuple[str, ...], dict[str, Entry]] = defaultdict(dict)

    def listing(parts: tuple[str, ...]) -> list[Entry]:
        return _without_environment([entry for _, entry in sorted(children[parts].items())])

    for member, name in zip(archive.infolist(), _member_names(archive), strict=True):
        steps = name.replace("\\", "/").split("/")
        parts = tuple(step for step in steps if step not in ("", ".", ".."))[: MAX_DEPTH + 1]
        for depth, part in enumerate(parts, 1):
            if _is_clutter(part):
                break
            siblings, here = children[parts[: depth - 1]], parts[:depth]
            if depth == len(parts) and steps[-1]:
                inner = path.joinpath(*here)
                opener = partial(_open_member, archive, member, inner)
                siblings[part] = File(inner, member.file_size, opener)
            elif part not in siblings:
                siblings[part] = Folder(path.joinpath(*here), partial(listing, here))
    return Folder(path, partial(listing, ()))


def _member_names(archive: zipfile.ZipFile) -> list[str]:
    """The true names. macOS and Windows declare no encoding, and zipfile then assumes cp437."""
    members = archive.infolist()
    undeclared = [m for m in members if not m.flag_bits & _UTF8_NAME and not m.filename.isascii()]
    # They are decoded together, since a single name is too short to tell its encoding by.
    joined = "\n".join(m.filename.replace("\n", " ") for m in undeclared)
    decoded = decode(joined.encode("cp437", "replace")).split("\n") if joined else []
    names = dict(zip(undeclared, decoded, strict=False))
    return [unicodedata.normalize("NFC", names.get(m, m.filename)) for m in members]


def _open_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: PurePosixPath
) -> IO[bytes]:
    if stat.S_ISLNK(member.external_attr >> 16):
        return _refuse_link(path)
    # zipfile puts no bound on what the other methods inflate to.
    is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & _ENCRYPTED or not is_bounded:
        raise Unreadable(
            text(
                "{file} is in a zip with a password or unusual compression. Submit a plain zip.",
                file=path.name,
            )
        )
    return archive.open(member)


class Unpacked:
    """Every file of one upload, zips opened in memory, by its path as the student had it."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.files: dict[PurePosixPath, File] = {}
        self.zips: dict[PurePosixPath, File] = {}
        self.unreadable: dict[File, Text] = {}
        """The zips that could not be opened."""
        self._entries = self._bytes = 0
        self._add(entries, PurePosixPath(), zips=0)

    def beside(self, notebook: PurePosixPath) -> dict[PurePosixPath, File]:
        """Every file and zip, but for the zips that the notebook is in."""
        zips = {path: file for path, file in self.zips.items() if path not in notebook.parents}
        return self.files | zips

    def count(self, size: int) -> None:
        """Add to the bytes that are to be read. Data that is never read counts for nothing."""
        self._bytes += size
        if self._bytes > MAX_UPLOAD_BYTES:
            raise Unreadable(
                text(
                    "The submission unpacks to more than the limit of {limit} MB. Submit only "
                    "the notebook and its helper files.",
                    limit=MAX_UPLOAD_BYTES // MB,
                )
            )

    def _add(self, entries: Mapping[str, Entry], parent: PurePosixPath, zips: int) -> None:
        self._entries += len(entries)
        if self._entries > MAX_UPLOAD_ENTRIES:
            raise _too_many_entries(MAX_UPLOAD_ENTRIES)
        if zips > MAX_NESTED_ZIPS or len(parent.parts) >= MAX_DEPTH:
            raise Unreadable(
                text("The submission's folders or zips are nested too deeply. Submit the notebook.")
            )
        for name, entry in entries.items():
            if isinstance(entry, Folder):
                self._add(by_name(entry.entries()), parent / name, zips)
            elif not is_zip(name):
                self.files[parent / name] = entry
            else:
                self.zips[parent / name] = entry
                self.count(entry.size if entry.size <= MAX_FILE_BYTES else 0)
                try:
                    folder = _open_zip(entry)
                except Unreadable as error:
                    self.unreadable[entry] = error.message
                else:
                    self._add(by_name(folder.entries()), parent / name, zips + 1)


def inside(entry: Entry) -> list[Entry]:
    """What a folder or a zip holds. An error is reported later, when the upload is read."""
    with suppress(Unreadable):
        if isinstance(entry, Folder):
            return entry.entries()
        if is_zip(entry.path.name):
            return _open_zip(entry).entries()
    return []


def _open_zip(file: File) -> Folder:
    data = file.read()
    # Counted first, because zipfile takes seconds to list a million entries.
    if data.count(_DIRECTORY_RECORD) > MAX_ZIP_ENTRIES:
        raise _too_many_entries(MAX_ZIP_ENTRIES)
    try:
        return in_zip(zipfile.ZipFile(io.BytesIO(data)), file.path)
    except ZIP_ERRORS:
        raise _bad_zip(file.path) from None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _without_environment(entries: list[Entry]) -> list[Entry]:
    """The entries of a folder, less its packages if the folder is a virtual environment."""
    if all(entry.path.name != ENVIRONMENT_FILE for entry in entries):
        return entries
    return [entry for entry in entries if entry.path.name.lower() not in ENVIRONMENT_FOLDERS]


def _refuse_link(path: PurePosixPath) -> IO[bytes]:
    raise Unreadable(text("{file} is a link, not a file. Submit the file itself.", file=path.name))


def _bad_zip(path: PurePosixPath) -> Unreadable:
    return Unreadable(
        text("{file} cannot be unpacked: the zip is damaged or cut off.", file=path.name)
    )


def _cannot_open(path: PurePosixPath, error: OSError) -> Unreadable:
    return Unreadable(
        text("{file} cannot be opened: {reason}.", file=path.name, reason=error.strerror)
    )


def _too_many_entries(limit: int) -> Unreadable:
    return Unreadable(
        text(
            "The submission has more than the limit of {limit} files. Submit only the notebook "
            "and its helper files.",
            limit=limit,
        )
    )
