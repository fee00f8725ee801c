"""One assignment on a Canvas, and the parts of the API's answers that we read."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from autograder.errors import UserError
from autograder.lms.canvas.connection import Connection, Refused
from autograder.lms.canvas.gradebook import matching_titles
from autograder.lms.roster import Roster, RosterEntry

Model = TypeVar("Model", bound=BaseModel)

_ADDRESS = re.compile(
    r"(https?://(?:[\w.-]+|\[::1\])(?::\d+)?)(?:/api/v1)?/courses/(\d+)(?:/assignments/(\d+))?"
    r"(?:[/?#].*)?"
)


class Settings(BaseModel):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    due_at: datetime | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None
    post_manually: bool | None = None
    anonymize_students: bool | None = None


class User(BaseModel):
    id: int
    name: str
    email: str | None = None
    sis_user_id: str | None = None
    login_id: str | None = None


class Attachment(BaseModel):
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


class Group(BaseModel):
    id: int | None = None
    name: str | None = None


class Comment(BaseModel):
    id: int
    comment: str | None = None


class Submission(BaseModel):
    """`seconds_late` is not read: it counts up to now for work that was never handed in."""

    user_id: int
    attempt: int | None = None
    submitted_at: datetime | None = None
    cached_due_date: datetime | None = None
    late: bool | None = None
    excused: bool | None = None
    entered_score: float | None = None  # before Canvas's own late policy, unlike `score`
    points_deducted: float | None = None
    attachments: list[Attachment] = []
    group: Group = Group()
    submission_comments: list[Comment] = []


class Remote:
    """`url` is an assignment's, or that of a course with an assignment of one of the `names`."""

    def __init__(self, url: str, token: str, names: Sequence[str]) -> None:
        address = _ADDRESS.fullmatch(url.strip())
        if not address:
            raise UserError(
                "Give the course's address, as in https://canvas.example.edu/courses/7."
            )
        self.connection = Connection(address[1].lower(), token)
        self._course = f"courses/{address[2]}"
        try:
            self.settings = self._find(address[3], names)
        except Refused as error:
            raise UserError(f"{error} Check the address, and that the token is yours.") from None
        if self.settings.anonymize_students:
            raise UserError(
                f"{self.settings.name} is marked anonymously, and Canvas's API would name the "
                "students. Use Canvas's download, and `kernelgrade feedback --format canvas`."
            )
        self.path = f"{self._course}/assignments/{self.settings.id}/submissions"

    def close(self) -> None:
        self.connection.close()

    def read_class(self) -> tuple[Roster, dict[str, Submission]]:
        """The students who have this assignment, and the submission of each, by Canvas's id.

        A student must be in both of Canvas's lists. That of submissions also has the Test Student
        and inactive students, and that of users also has those who were not given the assignment.
        """
        includes = {"include[]": ["group", "submission_comments"]}
        rows = [_parsed(Submission, each) for each in self.connection.pages(self.path, includes)]
        query = {"enrollment_type[]": "student", "include[]": "email"}
        users = [_parsed(User, u) for u in self.connection.pages(f"{self._course}/users", query)]
        enrolled = {user.id: user for user in users}
        submissions = {str(row.user_id): row for row in rows if row.user_id in enrolled}
        entries = (_entry(enrolled[row.user_id], row) for row in submissions.values())
        return Roster(entries), submissions

    def submission(self, user: int) -> Submission:
        query = {"include[]": "submission_comments"}
        return _parsed(Submission, self.connection.call("GET", f"{self.path}/{user}", params=query))

    def _find(self, number: str | None, names: Sequence[str]) -> Settings:
        path, query = f"{self._course}/assignments", {"override_assignment_dates": "false"}
        if number:
            return _parsed(Settings, self.connection.get(f"{path}/{number}", query))
        every = {item["id"]: _parsed(Settings, item) for item in self.connection.pages(path, query)}
        found = matching_titles({key: each.name for key, each in every.items()}, names)
        if len(found) != 1:
            choices = "; ".join(f"{every[key].name} (assignments/{key})" for key in found or every)
            raise UserError(
                f"Canvas has {len(found)} assignments called {names[0]}. Give the address of the "
                f"one you mean as --url: {choices or 'the course has none'}."
            )
        return every[found[0]]


def _entry(user: User, submission: Submission) -> RosterEntry:
    aliases = tuple(filter(None, (user.sis_user_id, user.login_id)))
    group = submission.group.name or ""
    return RosterEntry(str(user.id), user.name, user.email or "", aliases, group)


def _parsed(model: type[Model], answer: Any) -> Model:
    try:
        return model.model_validate(answer)
    except ValidationError as error:
        fields = ", ".join(".".join(map(str, each["loc"])) for each in error.errors())
        raise UserError(f"Canvas's answer is not as its API's docs say, in: {fields}.") from None
