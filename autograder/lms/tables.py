"""A CSV file as Excel or an LMS saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.decoding import decode

MAX_TABLE_BYTES = 20_000_000

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_SPREADSHEET_TEXT = re.compile(r"""="(.*)"|'(.*)|(\d+)\.0""")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    """Those below the header that are not blank, each as long as the header."""
    delimiter: str = ","

    def column(self, *titles: str) -> int | None:
        """The first column with one of these titles, whatever its case and punctuation."""
        found = self.columns(*titles)
        return found[0] if found else None

    def columns(self, *titles: str) -> list[int]:
        own = [squashed(title) for title in self.header]
        return [i for title in titles for i, each in enumerate(own) if each == squashed(title)]

    def to_csv(self) -> str:
        stream = io.StringIO()
        csv.writer(stream, delimiter=self.delimiter).writerows([self.header, *self.rows])
        return stream.getvalue()


def cell_text(cell: str) -> str:
    """The text that was meant, where a spreadsheet has `="007"`, `'007` or `12.0`."""
    value = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", cell)).strip(" \n\u200b\ufeff")
    return "".join(match.groups("")) if (match := _SPREADSHEET_TEXT.fullmatch(value)) else value


def number(cell: str) -> float | None:
    """The last point or comma is the decimal mark, as when Canvas reads a sheet."""
    digits = "".join(unicodedata.normalize("NFKC", cell).split())
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", digits)
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label).casefold())


def squashed(label: str) -> str:
    return "".join(words(label))


def read_table(path: Path, tests: Sequence[Callable[[list[str]], bool]], expected: str) -> Table:
    """The table below the first row that passes the first test, or else the next test.

    `expected` completes the message "has no header row ...".
    """
    content = _read(path)
    csv.field_size_limit(MAX_TABLE_BYTES)
    starts = [
        (row, delimiter, above)
        for delimiter in _DELIMITERS
        for above, row in enumerate(islice(_reader(content, delimiter), _HEADER_WITHIN_ROWS))
    ]
    # Row by row, and within a row the delimiter that splits it into most cells.
    starts.sort(key=lambda start: (start[2], -len(start[0])))
    found = next((start for test in tests for start in starts if test(start[0])), None)
    if found is None:
        raise UserError(f"{path} has no header row {expected}.")
    header, delimiter, above = found
    spaced = len(header) > 1 and all(title.startswith(" ") for title in header[1:])
    header, *below = list(_reader(content, delimiter, spaced))[above:]
    rows = []
    for row_number, row in enumerate(below, above + 2):
        if any(cell.strip() for cell in row[len(header) :]):
            raise UserError(
                f"{path}, row {row_number}, has more cells than the header. "
                f"Put quotes around a value that contains {delimiter!r}."
            )
        if any(cell.strip() for cell in row) and row != header:
            rows.append((row + [""] * len(header))[: len(header)])
    return Table(header, rows, delimiter)


def _reader(content: str, delimiter: str, spaced: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(content, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_TABLE_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_TABLE_BYTES / 1e6:g} MB.")
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise UserError(f"{path} is a workbook or a zip, not a CSV file. Save it as CSV UTF-8.")
    return decode(data)
