"""What lateness costs under a schedule."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from autograder.gradebook.settings import Schedule

_DAY_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Lateness:
    days: int = 0  # started days after the student's own deadline
    percent: float = 0  # of the score earned
    unknown: bool = False  # flagged late, but with no time to compute the penalty from


ON_TIME = Lateness()


def lateness(
    schedule: Schedule,
    names: Sequence[str],
    *,
    submitted_at: datetime | None,
    flagged: bool,
    seen_at: datetime,
) -> Lateness:
    """How late an attempt is, for the student who goes by `names`.

    `submitted_at` and `flagged` are the LMS's. `seen_at` is when the gradebook first held the
    attempt, which can prove that it was on time but never that it was late.
    """
    deadline = entry_for(schedule.extensions, names) or schedule.deadline
    if deadline is None:
        return ON_TIME
    policy = schedule.late
    known = entry_for(schedule.submitted, names) or submitted_at
    # Timestamps, because subtracting two times of one zone ignores a change of the clocks.
    overdue = (known or seen_at).timestamp() - deadline.timestamp()
    overdue -= 60 * policy.grace_minutes if policy else 0
    if overdue <= 0:
        return ON_TIME
    if known is None:
        return Lateness(unknown=flagged and policy is not None)
    days = math.ceil(overdue / _DAY_SECONDS)
    return Lateness(days, min(days * policy.percent_per_day, policy.max_percent) if policy else 0)


def entry_for(times: Mapping[str, datetime], names: Sequence[str]) -> datetime | None:
    """The time listed under the first of `names` that has one, in any letter case."""
    listed = {name.strip().casefold(): time for name, time in times.items()}
    return next((listed[name.casefold()] for name in names if name.casefold() in listed), None)
