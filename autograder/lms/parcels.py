"""The files of feedback that an LMS takes back in one zip, and whom each is for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.lms.attempt import Attempt


@dataclass(frozen=True)
class Recipient:
    """A student who is to get feedback."""

    student: str
    names: Sequence[str]
    """Every id and email of theirs."""
    lms_id: str
    """As the download had it. Empty if they sent nothing themselves."""
    members: tuple[str, ...]
    """Their whole group, or just themselves."""
    attempts: Sequence[Attempt]
    """Those of the whole group, without their notebooks. The first counts."""


@dataclass(frozen=True)
class Parcel:
    """One file of feedback."""

    path: str
    """In the zip. Its ending is the type that the file must have."""
    readers: tuple[str, ...]
    """Every student whom the LMS may show it."""


@dataclass
class Parcels:
    parcels: list[Parcel] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The students who get no file, by the reason."""
    notes: list[str] = field(default_factory=list)

    def leave_out(self, student: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(student)
