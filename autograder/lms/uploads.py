"""One student's files, read into an attempt."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.errors import Unreadable
from autograder.lms.attempt import Attempt, AttemptStatus
from autograder.lms.files import MAX_UPLOAD_BYTES, Entry, File, Unpacked
from autograder.lms.relevance import Questions
from autograder.lms.search import Search, listed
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
            return self._attempt("unreadable", _digest(error.message, []), message=error.message)
        if self.doubt:
            digest = _digest(self.doubt, search.files())
            attempt = self._attempt("ambiguous", digest, message=self.doubt)
            paths = [*search.not_graded(), *(str(each.file.path) for each in search.found)]
            return replace(attempt, not_graded=dict.fromkeys(paths, "It is not clear whose it is."))
        return replace(self._outcome(search), not_graded=search.not_graded())

    def _outcome(self, search: Search) -> Attempt:
        found = search.found
        if len(found) == 1:
            notebook, source = found[0].notebook, str(found[0].file.path)
            notebook = replace(notebook, left_out=notebook.left_out + self.withheld)
            return self._attempt("readable", notebook.digest, source, notebook)
        if found:
            message = text(
                "More than one notebook could be the submission: {files}. Submit only one.",
                files=listed([candidate.path for candidate in found]),
            )
            digest = _digest(message, [candidate.file for candidate in found])
            return self._attempt("ambiguous", digest, message=message)
        message = search.why_none()
        attempt = self._attempt("unreadable", _digest(message, search.files()), message=message)
        return replace(attempt, wrong_assignment=search.is_wrong_assignment())

    def _attempt(
        self,
        status: AttemptStatus,
        digest: str,
        source: str = "",
        notebook: Notebook | None = None,
        message: Text | None = None,
    ) -> Attempt:
        return Attempt(
            student=self.student,
            source=source or self.source,
            status=status,
            digest=digest,
            notebook=notebook,
            message=message,
            name=self.name,
            email=self.email,
            submitted_at=self.submitted_at,
            late=self.late,
            order=self.order,
            group=self.group,
        )


def _digest(message: Text, files: list[File]) -> str:
    """Changes with the files' bytes, as far as they can be read, and with the kind of error."""
    digest = hashlib.sha256(message.template.encode())
    room = MAX_UPLOAD_BYTES
    for file in files:
        part = str(file.size).encode()
        if (room := room - file.size) >= 0:
            with suppress(Unreadable):
                part = hashlib.sha256(file.read()).digest()
        digest.update(part)
    return digest.hexdigest()
