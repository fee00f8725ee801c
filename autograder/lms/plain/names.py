"""What a name in a plain folder says: `hw1.ipynb` names nobody, and `s1.ipynb` may be a student."""

import re

from autograder.lms.files import Entry, Folder, inside, is_zip
from autograder.lms.names import bare_name, notebooks_in
from autograder.lms.tables import squashed

# `student` is in the name of the bundle that students get, but `student-01` is an id.
_WORDS_FOR_WORK = (
    r"untitled|未命名|scratch|draft|template|blank|copy|backup|old|new|final|version|v|my|mine|of|"
    r"solutions?|answers?|notebooks?|work|homework|hw|assignment|submission|main|src|code|"
    r"student(?![\W_]*\d)"
)
_COPY_OR_TIME = re.compile(r"\(\d+\)|_\d{4}_\d\d_\d\dT[\d_]+$")  # by a browser, or by Otter


def personal_part(entry: Entry, *known: str) -> str:
    """What is left of a name without the `known` names and the words for work.

    With `hw1` known, it is empty for `HW1 (2)` or `my_solution`, and `s1` for `s1_hw1_final`.
    """
    word = "|".join([*map(re.escape, filter(None, known)), rf"({_WORDS_FOR_WORK})(\d\d?|[ _-]\d)?"])
    name = _COPY_OR_TIME.sub("", bare_name(entry))
    return squashed(re.sub(rf"(?<![^\W_])({word})(?![^\W_])", "", name, flags=re.IGNORECASE))


def personal_entries(holder: Entry, assignment: str) -> dict[Entry, str]:
    """The notebooks, and folders of them, in a folder or zip that may name another student.

    Each has its personal part. Folders that only wrap the rest, and name nobody, are looked into.
    """
    known, entries = (assignment, bare_name(holder)), inside(holder)
    while [*map(type, entries)] == [Folder] and not personal_part(entries[0], *known):
        entries = inside(entries[0])
    parts = {each: personal_part(each, *known) for each in entries}
    return {each: part for each, part in parts.items() if part and notebooks_in([each])}


def is_named_as_assignment(entry: Entry, assignment: str) -> bool:
    """`hw1`, `HW1 (2)` or `hw1-Copy1`."""
    pattern = rf"{re.escape(assignment)}( ?\(\d+\)|[ -]+copy ?\d*)?"
    return bool(re.fullmatch(pattern, bare_name(entry), re.IGNORECASE))


def is_named_as_class(entry: Entry, assignment: str) -> bool:
    """A folder or zip such as `submissions` or `hw1_submissions (2).zip`."""
    name = bare_name(entry).casefold().removeprefix(assignment.casefold())
    holds_files = isinstance(entry, Folder) or is_zip(entry.path.name)
    return holds_files and bool(re.fullmatch(r"[\W_]*submissions[\W_\d]*", name))
