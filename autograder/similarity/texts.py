"""An answer's fingerprints: hashes of its passages, which renaming and comments do not change."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal
from zlib import crc32

import numpy as np
from copydetect.utils import filter_code, get_document_fingerprints

from autograder.authoring.kinds.base import KINDS
from autograder.results import QuestionOutline

Form = Literal["code", "proof", "write-up"]

# The length of a passage, in characters of the reduced text: about a line of code, or six words.
PASSAGE: dict[Form, int] = {"code": 15, "proof": 30, "write-up": 30}

_DOCSTRING = re.compile(r"""(?ms)("{3}|'{3}).*?\1|^[ \t]*(["'])[^\n"']*\2(?=[ \t]*(#|$))""")
_IMPORT = re.compile(r"(?m)^[ \t]*(from +\S+ +)?import .*")
_MEMBER = re.compile(r"(?<=\.)(?<!self\.)[A-Za-z_]\w*")
_COMMENT = re.compile(r"#.*")
_VARIABLE = re.compile(r"\b[A-Za-z]\b")


def form_of(question: QuestionOutline) -> Form:
    kind = KINDS[question.kind]
    return "write-up" if kind.is_prose else "proof" if kind.needs_proofcheck else "code"


@dataclass(frozen=True)
class Fingerprinted:
    text: str
    form: Form
    starts: dict[int, list[int]]
    """Where each passage starts in the reduced text, by its hash."""
    positions: list[int]
    """Where each character of the reduced text is in `text`."""

    def lines(self, passages: set[int], given: Collection[str] = ()) -> Iterator[tuple[str, bool]]:
        """The text in runs of lines, and whether most of each line is in these passages.

        `given` has the `bare` lines that are never marked.
        """
        covered = np.zeros(len(self.positions), bool)
        for passage in passages & self.starts.keys():
            for start in self.starts[passage]:
                covered[start : start + PASSAGE[self.form]] = True
        lines = self.text.splitlines(keepends=True)
        cuts = np.searchsorted(self.positions, np.cumsum([len(line) for line in lines]))
        marks = [
            bool(2 * part.sum() > len(part)) and bare(line, self.form) not in given
            for line, part in zip(lines, np.split(covered, cuts), strict=False)
        ]
        for is_marked, run in groupby(zip(lines, marks, strict=False), key=lambda pair: pair[1]):
            yield "".join(line for line, _ in run), is_marked


def bare(line: str, form: Form) -> str:
    """A line without its spaces and its comment."""
    return "".join((line if form == "write-up" else _COMMENT.sub("", line)).split())


def fingerprinted(text: str, form: Form) -> Fingerprinted:
    text = text.strip().replace("\r\n", "\n")
    reduced, positions = _reduced_code(text) if form == "code" else _reduced_words(text, form)
    _, starts = get_document_fingerprints(reduced, PASSAGE[form], window_size=1)
    return Fingerprinted(text, form, starts, positions)


def _reduced_code(text: str) -> tuple[str, list[int]]:
    """Without imports, comments, docstrings and spaces, and with one letter for every name.

    A library's names, such as the `sum` of `np.sum`, cannot be renamed, so each becomes a character
    of its own, picked by its hash from the 20,480 that start at U+4E00.
    """
    reduced, removed = filter_code(_blanked(_IMPORT, _blanked(_DOCSTRING, text)), "", "python")
    # Each row of `removed` is a place in the reduced text, and how much was cut before that place.
    places = np.arange(len(reduced))
    rows = np.minimum(np.searchsorted(removed[1:, 0], places) + 1, len(removed) - 1)
    positions = (places + removed[rows, 1]).tolist()
    signs = {m.start(): chr(0x4E00 + crc32(m[0].encode()) % 0x5000) for m in _MEMBER.finditer(text)}
    return "".join(signs.get(at, c) for at, c in zip(positions, reduced, strict=True)), positions


def _reduced_words(text: str, form: Form) -> tuple[str, list[int]]:
    """Without spaces and capitals, and with one letter for every variable."""
    plain = _VARIABLE.sub("v", _blanked(_COMMENT, text) if form == "proof" else text)
    positions = [index for index, character in enumerate(plain) if not character.isspace()]
    return "".join(plain[index].lower()[0] for index in positions), positions


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)
