from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.lms.moodle.times import read_time
from autograder.lms.submissions import read_roster, read_submissions
from tests.lms.lms_sheets import MOODLE
from tests.lms.making import IDS, write

PARIS = ZoneInfo("Europe/Paris")


@pytest.mark.parametrize(
    "cell",
    [
        "Sunday, 1 March 2026, 9:37 PM",
        "Sunday, March 1, 2026, 9:37 PM",
        "Sonntag, 1. März 2026, 21:37",
        "2026年03月1日 星期日 21:37",
        "2026-03-01 21:37",
    ],
)
def test_a_time_is_on_the_courses_clock(cell):
    assert read_time(cell, PARIS) == datetime.fromisoformat("2026-03-01T21:37+01:00")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("01/03/2026 21:37", "which number is the month"),
        ("1 March 2026", "no time of day"),
        ("Sunday, 25 October 2026, 2:30 AM", "clocks change"),
    ],
)
def test_a_time_is_never_guessed(cell, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(cell, PARIS)


@pytest.mark.parametrize(
    ("cell", "zone", "time", "note"),
    [
        ("1 March 2026, 9:30", PARIS, datetime(2026, 3, 1, 9, 30, tzinfo=PARIS), "31 (Submitted"),
        ("1 March 2026, 9:30", None, None, "set timezone"),
        ("1/3/2026 9:30", PARIS, None, "31 ('1/3/2026 9:30' does not say"),
    ],
)
def test_late_work_gets_the_worksheets_time_or_else_a_flag(tmp_path, cell, zone, time, note):
    sheet = MOODLE.replace("1 March 2026, 9:30", cell).replace("Submitted", "Submitted 2 days late")
    write(tmp_path, {"w.csv": sheet, "in/Student One_31_assignsubmission_file/a.pdf": b"%PDF"})
    found = read_submissions(
        tmp_path / "in", IDS, roster=read_roster(tmp_path / "w.csv"), zone=zone
    )
    ((attempt,),) = found
    assert (attempt.submitted_at, attempt.late) == (time, time is None)
    assert note in found.notes[-1]
