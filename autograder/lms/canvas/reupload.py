"""The names that Canvas's "Re-Upload Submissions" takes: `<x>_<user id>_<attachment id>_<x>`.

The attachment must belong to the user's current submission. The user, and their Canvas group, see
the file under that attachment's name, so it must be of the same type.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath

from autograder.lms.attempt import Attempt
from autograder.lms.canvas.download import attachment_of
from autograder.lms.parcels import Parcel, Parcels, Recipient


def address(recipients: Sequence[Recipient]) -> Parcels:
    found, files = Parcels(), dict[int, Parcel]()
    partners = []
    for recipient in recipients:
        upload = current_upload(recipient)
        attachment = attachment_of(upload) if upload else None
        if upload and attachment:
            number, name = attachment
            user = upload.student
            start = user if user.startswith("anon_") else f"feedback_{user}"
            path = f"{start}_{number}_graded{PurePosixPath(name).suffix.lower()}"
            # Members of a Canvas group have the same attachment, and one comment reaches them all.
            known = files.get(number, Parcel(path, ()))
            readers = tuple(dict.fromkeys((*known.readers, *recipient.members)))
            files[number] = Parcel(known.path, readers)
            if not recipient.lms_id:
                partners.append(recipient.student)
        else:
            found.leave_out(recipient.student, "no file of theirs came from Canvas")
    found.parcels = list(files.values())
    if partners:
        found.notes.append(
            "These get their partner's file only if Canvas has them in one group: "
            f"{', '.join(partners)}."
        )
    return found


def current_upload(recipient: Recipient) -> Attempt | None:
    """The latest upload from the student, or else from a partner. It may not be the one graded.

    A group's uploads have the group's name, whichever member each download puts them under.
    """
    numbered = [each for each in recipient.attempts if each.order]
    names = {each.name for each in numbered if each.student == recipient.lms_id}
    own = [each for each in numbered if each.name in names]
    return max(own or numbered, key=lambda each: each.order or 0, default=None)
