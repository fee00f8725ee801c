"""Gradescope's export: a folder for each submission, and a YAML file that says whose it is."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import yaml

from autograder.errors import UserError
from autograder.lms.files import MB, ZIP_ERRORS, Entry, File, by_name
from autograder.lms.names import contents
from autograder.lms.protocol import Download, Layout, Lms
from autograder.lms.uploads import Upload

MAX_METADATA_BYTES = 500 * MB

_METADATA = "submission_metadata.yml"
# A base loader leaves every scalar a string, so the id 007 does not become an octal number.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Gradescope(Lms):
    def read_download(self, download: Download) -> Layout | None:
        unclaimed = by_name(download.entries)
        metadata = unclaimed.pop(_METADATA, None)
        return _layout(metadata, unclaimed) if isinstance(metadata, File) else None


LMS = Gradescope()


def _layout(metadata: File, unclaimed: dict[str, Entry]) -> Layout:
    if metadata.size > MAX_METADATA_BYTES:
        raise UserError(f"{_METADATA} is larger than the limit of {MAX_METADATA_BYTES // MB} MB.")
    try:
        with metadata.open() as stream:
            uploads = _uploads(yaml.load(stream, _LOADER), unclaimed)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, OSError, *ZIP_ERRORS):
        raise UserError(
            f"{metadata.path} is damaged, so it does not say whose submissions these are. "
            "Export them from Gradescope again."
        ) from None
    layout = Layout(strays=dict.fromkeys(unclaimed.values(), f"{_METADATA} gives it to nobody."))
    never = datetime.min.replace(tzinfo=UTC)
    for upload in sorted(uploads, key=lambda each: (each.submitted_at or never, each.order or 0)):
        layout.students.setdefault(upload.student, []).append(upload)
    return layout


def _uploads(records: dict[str, Any], unclaimed: dict[str, Entry]) -> list[Upload]:
    """An upload for each member of each group. Takes the folders that it uses from `unclaimed`."""
    emails = defaultdict(set)
    for record in records.values():
        for person in record[":submitters"]:
            emails[_field(person, ":sid")].add(_field(person, ":email").casefold())
    uploads = []
    for key, record in records.items():
        if not record[":submitters"]:
            continue
        files = contents([unclaimed.pop(key)]) if key in unclaimed else {}
        number = re.search(r"\d+", key)
        for person in record[":submitters"]:
            sid, email = _field(person, ":sid"), _field(person, ":email")
            # Two people with one id, by a typing error or a placeholder, are still two people.
            student = sid if sid and len(emails[sid]) == 1 else email or key
            uploads.append(
                Upload(
                    student,
                    files,
                    key,
                    name=_field(person, ":name"),
                    email=email,
                    submitted_at=_time(_field(record, ":created_at")),
                    order=int(number[0]) if number else None,
                    group=key if len(record[":submitters"]) > 1 else "",
                )
            )
    return uploads


def _field(record: dict[str, str], key: str) -> str:
    value = record.get(key, "").strip()
    return "" if value in ("~", "null") else value


def _time(stamp: str) -> datetime | None:
    """Ruby writes `2026-01-31 23:59:00.000000000 Z`. In YAML a time with no zone is in UTC."""
    if not stamp:
        return None
    time = datetime.fromisoformat(re.sub(r" +(?=[Z+-])", "", stamp))
    return time if time.tzinfo else time.replace(tzinfo=UTC)
