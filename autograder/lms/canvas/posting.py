"""Posting grades and feedback: what would change, and making each change exactly once.

A repeated request would add its comment twice, so the submission is read before each write.
Canvas's bulk update is not used: it runs in the background, so a read could miss its writes.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.lms.canvas.connection import Refused, with_retries
from autograder.lms.canvas.remote import Remote, Submission
from autograder.lms.canvas.reupload import current_upload
from autograder.lms.parcels import Recipient
from autograder.lms.sheets import Scale

_STAMP = re.compile(r"kernelgrade ([0-9a-f]{10})\b")


@dataclass(frozen=True)
class Outcome:
    """What one student should have in Canvas."""

    recipient: Recipient
    score: float | None
    excused: bool
    comment: str
    """Empty where there is no feedback."""
    details: str
    """The text of their page. It is not sent, but a change to it changes the stamp."""


@dataclass(frozen=True)
class Change:
    student: str
    before: Submission
    score: float | None
    """On Canvas's scale. None leaves the score as it is."""
    excuse: bool
    comment: str
    """It ends in a stamp, by which a later run knows it. Empty for no feedback."""

    def grade_due(self, now: Submission) -> dict[str, object]:
        if self.excuse and not now.excused:
            return {"excuse": True}
        if self.score is None or now.excused or now.entered_score == self.score:
            return {}
        return {"posted_grade": str(self.score)}

    def is_comment_due(self, now: Submission) -> bool:
        """Only the last stamp counts: feedback that was changed and changed back is sent again."""
        comments = sorted(now.submission_comments, key=lambda each: each.id)
        stamps = _STAMP.findall(" ".join(each.comment or "" for each in comments))
        return bool(self.comment) and stamps[-1:] != _STAMP.findall(self.comment)[-1:]

    def is_due(self, now: Submission) -> bool:
        return bool(self.grade_due(now)) or self.is_comment_due(now)


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The students whom nothing is posted for, by the reason."""
    notes: list[str] = field(default_factory=list)


def plan(remote: Remote, outcomes: Iterable[Outcome], max_score: float) -> Plan:
    settings = remote.settings
    if settings.grading_type in ("pass_fail", "not_graded"):
        raise UserError(f"{settings.name} takes no points in Canvas. Display its grade as points.")
    roster, submissions = remote.read_class()
    scale = Scale(max_score, str(settings.points_possible or ""))
    found = Plan(notes=scale.notes())
    wanted: dict[str, Change] = {}
    for outcome in outcomes:
        student = outcome.recipient.student
        entry = roster.find(student, outcome.recipient.names)
        if reason := _obstacle(outcome, submissions[entry.id] if entry else None):
            found.left_out.setdefault(reason, []).append(student)
        elif entry:
            change = _change(outcome, submissions[entry.id], scale)
            if (other := wanted.setdefault(entry.id, change)) is not change:
                raise UserError(
                    f"{other.student} and {student} are one student in Canvas ({entry.id}). Run "
                    "`kernelgrade fetch`, so that one attempt counts."
                )
    uneven = _uneven_groups(submissions, wanted)
    for change in wanted.values():
        if change.before.group.id in uneven and not settings.grade_group_students_individually:
            why = "Canvas gives a group one score, and theirs differ. Have it grade each member"
            found.left_out.setdefault(why, []).append(change.student)
        elif change.is_due(change.before):
            found.changes.append(change)
    if late := [each.student for each in wanted.values() if each.before.points_deducted]:
        found.notes.append(f"Canvas's own late policy also takes points from: {', '.join(late)}.")
    return found


def post(remote: Remote, change: Change, page: Callable[[], bytes]) -> None:
    """Make the change, unless Canvas has it already, and check that Canvas has it afterwards."""
    user, connection = change.before.user_id, remote.connection

    def send() -> Submission:
        now = remote.submission(user)
        if now.attempt != change.before.attempt:
            raise Refused("They have just handed in again.")
        if not change.is_due(now):
            return now
        body: dict[str, object] = {"prefer_points_over_scheme": True}
        if grade := change.grade_due(now):
            body["submission"] = grade
        if change.is_comment_due(now):
            file = connection.upload(
                f"{remote.path}/{user}/comments/files", "feedback.html", page()
            )
            attempt = {"attempt": now.attempt} if now.attempt else {}
            body["comment"] = {"text_comment": change.comment, "file_ids": [file], **attempt}
        connection.call("PUT", f"{remote.path}/{user}", json=body)
        return remote.submission(user)

    if change.is_due(with_retries(send)):
        raise Refused("Canvas took the request, but does not show the change.")


def _obstacle(outcome: Outcome, submission: Submission | None) -> str:
    """Why nothing can be posted for the student. Empty if it can."""
    if not (outcome.comment or outcome.excused or outcome.score is not None):
        return "they have no grade here"
    if submission is None:
        return "Canvas has no such student in this assignment"
    if submission.excused and not outcome.excused:
        return "they are excused in Canvas, and stay so"
    graded = current_upload(outcome.recipient)
    current = [each.id for each in submission.attachments]
    if graded and current and graded.order not in current:
        return "their upload in Canvas is not the one that was read. Run `kernelgrade fetch`"
    return ""


def _change(outcome: Outcome, before: Submission, scale: Scale) -> Change:
    score = None if outcome.score is None else float(scale.format(outcome.score))
    digest = hashlib.sha256(ascii((before.attempt, outcome.comment, outcome.details)).encode())
    comment = outcome.comment and f"{outcome.comment}\n(kernelgrade {digest.hexdigest()[:10]})"
    return Change(outcome.recipient.student, before, score, outcome.excused, comment)


def _uneven_groups(submissions: Mapping[str, Submission], wanted: Mapping[str, Change]) -> set[int]:
    """The groups whose members should not all get one score. Canvas passes over the excused."""
    scores: dict[int, set[float | None]] = {}
    for user, submission in submissions.items():
        change = wanted.get(user)
        if submission.group.id and not (submission.excused or (change and change.excuse)):
            scores.setdefault(submission.group.id, set()).add(change.score if change else None)
    return {group for group, found in scores.items() if len(found) > 1}
