"""The times in Moodle's worksheet, which are in the reader's language and have no zone."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import cache

_ENGLISH = "%A, %d %B %Y, %I:%M %p"
_MINUTES = re.compile(r"(?<=\d:)[0-5]\d")


def read_time(cell: str, zone: tzinfo) -> datetime:
    """The cell's time. Without exactly one reading, a ValueError says what is wrong with it."""
    time = _parse(cell)
    first, second = (time.replace(tzinfo=time.tzinfo or zone, fold=fold) for fold in (0, 1))
    if first.utcoffset() != second.utcoffset():
        raise ValueError("is in the hour in which the clocks change")
    return first


def _parse(cell: str) -> datetime:
    with suppress(ValueError):
        return datetime.strptime(cell, _ENGLISH)
    minutes = _MINUTES.search(cell)
    if minutes is None:
        raise ValueError("has no time of day")
    # dateparser is slow, so the minutes are taken out: most of a class then hits the cache.
    readings = _readings(_MINUTES.sub("00", cell, count=1))
    if not readings:
        raise ValueError("is not a whole date")
    if len(readings) > 1:
        raise ValueError("does not say which number is the month")
    return min(readings).replace(minute=int(minutes[0]))


@cache
def _readings(cell: str) -> set[datetime]:
    import dateparser  # slow to import, and not needed for English

    orders = ["YMD"] if re.match(r"\d{4}", cell) else ["DMY", "MDY"]
    found = (
        dateparser.parse(
            cell,
            settings={"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
        )
        for order in orders
    )
    return set(filter(None, found))
