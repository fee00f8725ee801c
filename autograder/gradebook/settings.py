"""The course's settings file. A mistake in it is named, and never silently ignored."""

import math
import re
import tomllib
from collections.abc import Iterable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from autograder.errors import UserError
from autograder.sandbox import Limits

TEMPLATE = Path(__file__).with_suffix(".toml")


def _with_time_of_day(value: object) -> object:
    """Refuse a bare date, which could mean either end of that day."""
    if isinstance(value, datetime):
        return value
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", value):
        return value
    raise ValueError("give a date and a time of day, such as 2027-03-01 23:59:59")


def _in_zone(time: datetime, info: ValidationInfo) -> datetime:
    if time.tzinfo:
        return time
    if info.context is None:
        raise ValueError('add a line such as timezone = "Asia/Shanghai" at the top of the file')
    return on_the_clock(time, info.context)


def on_the_clock(time: datetime, zone: tzinfo) -> datetime:
    """A local time with its zone. Raises ValueError if a change of the clocks makes it unclear."""
    first, second = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if first.utcoffset() != second.utcoffset():
        raise ValueError("the clocks change at that time, so add an offset such as +01:00")
    return first


Time = Annotated[datetime, BeforeValidator(_with_time_of_day), AfterValidator(_in_zone)]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class LatePolicy(_Table):
    percent_per_day: Percent
    max_percent: Percent = 100
    grace_minutes: Annotated[float, Field(ge=0, strict=True)] = 0

    def percent(self, days: int) -> float:
        return min(days * self.percent_per_day, self.max_percent)


class Schedule(_Table):
    """When one assignment is due. Students are named by id or e-mail address."""

    deadline: Time | None = None
    late: LatePolicy | None = None
    extensions: dict[str, Time] = {}
    submitted: dict[str, Time] = {}

    @model_validator(mode="after")
    def _has_deadline(self) -> Self:
        if self.deadline is None and (self.late or self.extensions):
            raise ValueError("a late policy or an extension needs a deadline")
        return self


def _time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    # A region alone, such as "Asia", is a folder. Pydantic 2.9 lets that OSError through.
    except (KeyError, OSError, TypeError, ValueError):
        raise ValueError(f'{name!r} is not a time zone such as "Asia/Shanghai"') from None


class _Zone(BaseModel):
    timezone: Annotated[ZoneInfo, BeforeValidator(_time_zone)] | None = None


class Settings(_Zone, _Table):
    slip_days: Annotated[int, Field(ge=0, strict=True)] = 0
    limits: Limits = Limits()
    assignments: dict[str, Schedule] = {}

    def schedule(self, assignment: str) -> Schedule:
        return self.assignments.get(assignment) or Schedule()

    def in_order(self, assignments: Iterable[str]) -> list[str]:
        """By deadline, and then by name. Those without a deadline come last."""
        deadlines = {name: self.schedule(name).deadline for name in sorted(assignments)}
        return sorted(deadlines, key=lambda n: d.timestamp() if (d := deadlines[n]) else math.inf)

    def zone(self, assignment: str) -> tzinfo | None:
        """The course's time zone, or else the offset of the assignment's deadline."""
        deadline = self.schedule(assignment).deadline
        return self.timezone or (deadline.tzinfo if deadline else None)


def read_settings(path: Path) -> Settings:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Settings.model_validate(table, context=_Zone.model_validate(table).timezone)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise UserError(f"{path}: {_describe(error)}.") from error


def _describe(error: ValidationError) -> str:
    problems = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            problems.append(f"{key} is not a setting (check its spelling and the [table] above it)")
        else:
            problems.append(f"{key}: {problem['msg'].removeprefix('Value error, ')}")
    return "; ".join(problems)
