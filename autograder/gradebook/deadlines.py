"""What lateness costs under a schedule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo

from autograder.gradebook.settings import LatePolicy


@dataclass(frozen=True)
class Lateness:
    days: int = 0  # started days after the student's own deadline
    percent: float = 0  # of the score earned
    unknown: bool = False  # late, but a time that the penalty depends on is not known
    slip_days: int = 0  # those of `days` that cost nothing

    def with_slip_days(self, left: int, policy: LatePolicy) -> "Lateness":
        spent = min(left, self.days)
        return replace(self, percent=policy.percent(self.days - spent), slip_days=spent)


ON_TIME = Lateness()


def lateness(
    deadline: datetime,
    policy: LatePolicy | None,
    zone: tzinfo | None,
    *,
    submitted_at: datetime | None,
    flagged: bool,
    seen_at: datetime,
) -> Lateness:
    """How late an attempt is, in days on the clock of `zone`, or else of the deadline's offset.

    `submitted_at` and `flagged` are the LMS's. `seen_at` is when the gradebook first held the
    attempt, which can prove that it was on time but never that it was late.
    """
    # Timestamps, because comparing two times of one zone ignores a change of the clocks.
    time = (submitted_at or seen_at).timestamp() - (60 * policy.grace_minutes if policy else 0)
    if time <= deadline.timestamp():
        return ON_TIME
    if submitted_at is None:
        return Lateness(unknown=flagged and policy is not None)
    local = deadline.astimezone(zone or deadline.tzinfo)
    days = max(1, timedelta(seconds=time - deadline.timestamp()).days)
    while time > (local + timedelta(days=days)).timestamp():
        days += 1
    return Lateness(days, policy.percent(days) if policy else 0)


def entry_for(times: Mapping[str, datetime], names: Sequence[str]) -> datetime | None:
    """The time listed under the first of `names` that has one, in any letter case."""
    listed = {name.strip().casefold(): time for name, time in times.items()}
    return next((listed[name.casefold()] for name in names if name.casefold() in listed), None)
