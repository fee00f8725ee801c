"""What the name of a handed-in file says, in any layout."""

import re
from collections.abc import Iterable
from contextlib import suppress

from autograder.errors import Unreadable
from autograder.lms.files import MAX_DEPTH, Entry, File, Folder, by_name, is_zip
from autograder.lms.notebook_files import is_notebook

OTTER_EXPORT = re.compile(r".*_(\d{4}_\d\d_\d\dT\d\d_\d\d_\d\d_\d+)\.zip")
_ENDINGS = re.compile(
    r"(\.(ipynb|json|txt|py|zip|pdf|html?|docx?|odt|rtf|tex|png|jpe?g|rar|7z|tar|t?gz))+\s*$",
    re.IGNORECASE,
)


def bare_name(entry: Entry) -> str:
    """A folder's name, or a file's without endings such as `.ipynb.txt`."""
    name = entry.path.name
    return (_ENDINGS.sub("", name) if isinstance(entry, File) else name).strip()


def is_work(entry: Entry) -> bool:
    """Whether a student may have handed it in, even by mistake, unlike a roster or a README."""
    if isinstance(entry, Folder):
        return True
    endings = _ENDINGS.search(entry.path.name)
    return bool(endings and endings[0].lower() not in (".txt", ".json")) or is_notebook(entry)


def notebooks_in(entries: Iterable[Entry]) -> list[File]:
    """The notebooks among the entries and in their folders. A zip is counted as one."""
    found = []
    for entry in entries:
        if isinstance(entry, File):
            found += [entry] if is_zip(entry.path.name) or is_notebook(entry) else []
        elif len(entry.path.parts) <= MAX_DEPTH:
            with suppress(Unreadable):
                found += notebooks_in(entry.entries())
    return found


def contents(entries: list[Entry]) -> dict[str, Entry]:
    """A student's files, out of their folder if that is all there is."""
    match entries:
        case [Folder() as folder]:
            # The error comes up again when the upload is read, and is reported then.
            with suppress(Unreadable):
                return by_name(folder.entries())
    return by_name(entries)


def otter_versions(files: dict[str, Entry]) -> list[dict[str, Entry]]:
    """The files of each attempt: one for each Otter export, by the time in its name."""
    times = {name: match[1] for name in files if (match := OTTER_EXPORT.fullmatch(name))}
    if len(times) < 2:
        return [files]
    *earlier, _ = sorted(times, key=times.__getitem__)
    latest = {name: entry for name, entry in files.items() if name not in earlier}
    return [*({name: files[name]} for name in earlier), latest]
