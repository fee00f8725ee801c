"""The folder that `kernelgrade fetch` fills: Canvas's files, and a list of what it said of them."""

from datetime import datetime

from pydantic import BaseModel, TypeAdapter, ValidationError

from autograder.errors import UserError
from autograder.lms.files import File, by_name
from autograder.lms.protocol import Download, Layout
from autograder.lms.uploads import Upload

MANIFEST = "fetched-from-canvas.json"


class Fetched(BaseModel):
    """One student's current submission."""

    user: str
    name: str
    group: str
    submitted_at: datetime | None
    late: bool
    last_attachment: int
    files: dict[str, str]
    """Each file's name in the folder, by the name that the student gave it."""


RECORDS = TypeAdapter(list[Fetched])


def read_fetched(download: Download) -> Layout | None:
    entries = by_name(download.entries)
    manifest = entries.get(MANIFEST)
    if not isinstance(manifest, File):
        return None
    layout = Layout()
    try:
        for each in RECORDS.validate_json(manifest.read()):
            files = {name: entries[stored] for name, stored in each.files.items()}
            upload = Upload(
                each.user,
                files,
                str([*files.values()][-1].path),
                name=each.name,
                submitted_at=each.submitted_at,
                late=each.late,
                order=each.last_attachment,
                group=each.group,
            )
            layout.students[each.user] = [upload]
    except (ValidationError, LookupError):
        raise UserError(f"{MANIFEST} does not fit its folder. Fetch again.") from None
    return layout
