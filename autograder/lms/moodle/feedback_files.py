"""The names that Moodle's "Upload multiple feedback files in a zip" takes.

Moodle gives a file to whoever has the number in its folder's name. Participants and groups are
numbered apart, so a number is used only where Moodle itself gave it for that student or group.
"""

from collections.abc import Sequence
from dataclasses import replace

from autograder.errors import UserError
from autograder.lms.moodle.download import folder_number
from autograder.lms.parcels import Parcel, Parcels, Recipient
from autograder.lms.roster import RosterEntry

_WORKSHEET = "grade with this assignment's worksheet as --roster"


def participant_alias(number: str) -> str:
    return f"Participant {number}"


def as_participant(entry: RosterEntry) -> RosterEntry:
    """The entry, with an alias that marks its id as a Moodle participant's number."""
    return replace(entry, aliases=(*entry.aliases, participant_alias(entry.id)))


def address(recipients: Sequence[Recipient], by_group: bool) -> Parcels:
    if by_group:
        return _to_groups(recipients)
    found = Parcels()
    own = {each.student: number for each in recipients if (number := _own_folder(each))}
    listed = {each.student for each in recipients if participant_alias(each.student) in each.names}
    # Each assignment numbers its participants anew, and the roster may be an earlier one's.
    if any(own[student] != student for student in listed & own.keys()):
        listed.clear()
    for student in (each.student for each in recipients):
        if number := own.get(student, student if student in listed else None):
            found.parcels.append(Parcel(_path(number), (student,)))
        else:
            found.leave_out(student, f"Moodle's number for them is not known ({_WORKSHEET})")
    if any(map(_group_folder, recipients)):
        found.notes.append(
            "This is group work, and the files are numbered by participant. Some versions of "
            "Moodle read those numbers as groups'. If its confirmation page puts a file beside the "
            "wrong name, or beside none, cancel and make the zip again with --by-group."
        )
    elif not listed:
        found.notes.append(
            "Each folder's number is taken as a participant's. If this is group work, do not "
            f"upload the zip: {_WORKSHEET}."
        )
    return found


def _to_groups(recipients: Sequence[Recipient]) -> Parcels:
    if not any(map(_group_folder, recipients)):
        raise UserError(f"--by-group is for work that Moodle's groups handed in: {_WORKSHEET}.")
    found, groups = Parcels(), dict[str, list[str]]()
    for recipient in recipients:
        if number := _group_folder(recipient):
            groups.setdefault(number, []).append(recipient.student)
        else:
            found.leave_out(recipient.student, "the download has no numbered group of theirs")
    found.parcels = [Parcel(_path(number), tuple(members)) for number, members in groups.items()]
    return found


def _own_folder(recipient: Recipient) -> str | None:
    own = (each for each in recipient.attempts if each.student == recipient.lms_id)
    is_own = any(not each.group and folder_number(each) == each.student for each in own)
    return recipient.lms_id if is_own else None


def _group_folder(recipient: Recipient) -> str | None:
    return next((folder_number(each) for each in recipient.attempts[:1] if each.group), None)


def _path(number: str) -> str:
    return f"x_{number}_assignsubmission_file_/feedback.html"
