"""One student's files, read into an attempt."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.errors import Unreadable
from autograder.lms.attempt import Attempt, AttemptStatus
from autograder.lms.files import MAX_UPLOAD_BYTES, Entry, File, Unpacked, listed
from autograder.lms.relevance import Questions
from autograder.lms.search import Search
from autograder.notebook.cells import Notebook
from autograder.text import Text, text


@dataclass(frozen=True)
class Upload:
    """The files that a student handed in together, and what the download says about them."""

    student: str
    entries: Mapping[str, Entry]
    """By the names that the student gave them."""
    source: str
    name: str = ""
    email: str = ""
    submitted_at: datetime | None = None
    late: bool = False
    order: int | None = None
    group: str = ""
    doubt: Text | None = None
    """Why these files may not be one student's."""
    withheld: tuple[str, ...] = ()
    """The names of files beside the notebook that it is not given."""

    def read(self, questions: Questions) -> Attempt:
        try:
            search = Search(Unpacked(self.entries), questions)
        except Unreadable as error:
            return self._without_notebook("unreadable", error.message, [])
        found, not_graded = search.found, search.not_graded()
        if self.doubt:
            attempt = self._without_notebook("ambiguous", self.doubt, search.files())
            paths = [*not_graded, *(str(each.file.path) for each in found)]
            not_graded = dict.fromkeys(paths, "It is not clear whose it is.")
        elif len(found) == 1:
            notebook, source = found[0].notebook, str(found[0].file.path)
            notebook = replace(notebook, left_out=notebook.left_out + self.withheld)
            attempt = self._attempt("readable", notebook.digest, source, notebook)
        elif found:
            message = text(
                "More than one notebook could be the submission: {files}. Submit only one.",
                files=listed(each.path for each in found),
            )
            attempt = self._without_notebook("ambiguous", message, [each.file for each in found])
        else:
            attempt = self._without_notebook("unreadable", search.why_none(), search.files())
            attempt = replace(attempt, wrong_assignment=search.is_wrong_assignment())
        return replace(attempt, not_graded=not_graded)

    def _without_notebook(self, status: AttemptStatus, why: Text, files: list[File]) -> Attempt:
        return replace(self._attempt(status, _digest(why, files), self.source), message=why)

    def _attempt(
        self, status: AttemptStatus, digest: str, source: str, notebook: Notebook | None = None
    ) -> Attempt:
        return Attempt(
            *(self.student, source, status, digest, notebook),
            name=self.name,
            email=self.email,
            submitted_at=self.submitted_at,
            late=self.late,
            order=self.order,
            group=self.group,
        )


def _digest(message: Text, files: list[File]) -> str:
    """A digest that changes with the files' readable bytes, and with the kind of error."""
    digest = hashlib.sha256(message.template.encode())
    room = MAX_UPLOAD_BYTES
    for file in files:
        part = str(file.size).encode()
        if (room := room - file.size) >= 0:
            with suppress(Unreadable):
                part = hashlib.sha256(file.read()).digest()
        digest.update(part)
    return digest.hexdigest()
