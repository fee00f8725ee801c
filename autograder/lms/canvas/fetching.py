"""Downloading each student's current submission. A file that is there already is kept."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from autograder.lms.canvas.connection import Refused
from autograder.lms.canvas.fetched import MANIFEST, RECORDS, Fetched
from autograder.lms.canvas.remote import Attachment, Remote, Submission
from autograder.lms.files import MAX_UPLOAD_BYTES, MB


class Fetch:
    def __init__(self, remote: Remote, folder: Path) -> None:
        self._remote, self._folder = remote, folder
        self.roster, self._submissions = remote.read_class()
        self.notes = _other_due_dates(remote, self._submissions)
        self.records: list[Fetched] = []

    def download(self) -> Iterator[str]:
        """Yield each student in turn. The manifest goes last, so that it names only whole files."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for student in self.roster.entries:
            submission = self._submissions[student.id]
            try:
                if files := self._files(submission):
                    record = Fetched(
                        user=student.id,
                        name=student.name,
                        group=student.group,
                        submitted_at=submission.submitted_at,
                        late=bool(submission.late),
                        last_attachment=max(each.id for each in submission.attachments),
                        files=files,
                    )
                    self.records.append(record)
                elif submission.submitted_at:
                    self.notes.append(
                        f"Not fetched: {student.id} handed in no file, but text or a link."
                    )
            except Refused as error:
                self.notes.append(f"Not fetched: the work of {student.id}. {error}")
            yield student.id
        _write_whole(self._folder / MANIFEST, RECORDS.dump_json(self.records, indent=1))

    def _files(self, submission: Submission) -> dict[str, str]:
        files = {}
        for attachment in sorted(submission.attachments, key=lambda each: each.id):
            # The student chose this name, so it must not be able to name a path.
            name = re.sub(r"[/\\\0-\x1f]", "_", attachment.display_name).lstrip(".") or "file"
            safe = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[-100:]
            stored = f"student_{submission.user_id}_{attachment.id}_{safe}"
            if not (self._folder / stored).exists():
                _write_whole(self._folder / stored, self._content(attachment))
            files[stored if name in files else name] = stored
        return files

    def _content(self, attachment: Attachment) -> bytes:
        if not attachment.url or attachment.size is None:
            raise Refused("Canvas does not offer its file yet.")
        if attachment.size > MAX_UPLOAD_BYTES:
            raise Refused(f"A file is over the limit of {MAX_UPLOAD_BYTES // MB} MB.")
        return self._remote.connection.download(attachment.url, attachment.size)


def _other_due_dates(remote: Remote, submissions: Mapping[str, Submission]) -> list[str]:
    own = [
        f"{user} ({due.isoformat()})"
        for user, each in submissions.items()
        if (due := each.cached_due_date) and due != remote.settings.due_at
    ]
    heading = "Canvas gives these a due date of their own, which counts only if you grant it here"
    return [f"{heading}: {', '.join(own)}."] if own else []


def _write_whole(path: Path, content: bytes) -> None:
    unfinished = path.with_name(f".{path.name}")
    unfinished.write_bytes(content)
    unfinished.replace(path)
