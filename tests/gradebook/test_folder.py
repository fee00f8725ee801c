import re
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from autograder.errors import UserError
from autograder.gradebook import Course, database
from autograder.gradebook.settings import TEMPLATE
from tests.gradebook.sample import attempt, configure, grade, totals


def test_a_new_course_is_private(course):
    grade(course, attempt("s1"))
    assert stat.S_IMODE(course.folder.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in course.folder.iterdir()} == {0o600}


def test_a_folder_with_other_things_keeps_its_mode(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    Course.open(tmp_path).close()
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755


def test_runs_that_start_at_once_share_one_secret(tmp_path):
    start = Barrier(6)

    def secret(folder):
        start.wait()
        with Course.open(folder) as course:
            return course.secret

    with ThreadPoolExecutor(6) as pool:
        for number in range(5):
            assert len(set(pool.map(secret, [tmp_path / str(number)] * 6))) == 1


def test_a_seed_repeats_and_depends_on_everything(course, tmp_path):
    with Course.open(course.folder) as again, Course.open(tmp_path / "other") as other:
        assert again.seed("a", "bc") == course.seed("a", "bc")
        seeds = [course.seed(*pair) for pair in [("a", "bc"), ("ab", "c"), ("b", "bc"), ("a", "b")]]
        assert len({*seeds, other.seed("a", "bc")}) == 5


def test_a_frozen_reader_neither_sees_nor_blocks_a_run(course):
    grade(course, attempt("s1", 1))
    with Course.open(course.folder) as reader:
        reader.freeze()
        assert totals(reader) == {"s1": 1}
        grade(course, attempt("s1", 2))
        assert totals(reader) == {"s1": 1}


def test_a_lost_secret_is_not_remade(course):
    (course.folder / "secret").unlink()
    with pytest.raises(UserError, match="Restore it"):
        Course.open(course.folder)
    assert not (course.folder / "secret").exists()


def test_reading_makes_no_course(tmp_path):
    with pytest.raises(UserError, match="holds no gradebook"):
        Course.open(tmp_path / "typo", create=False)
    assert not (tmp_path / "typo").exists()


def test_a_file_is_not_a_course(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="--course"):
        Course.open(tmp_path / "file")


def test_a_damaged_gradebook_is_named_and_left_alone(tmp_path):
    (tmp_path / "gradebook.sqlite").write_text("not a database " * 20)
    with pytest.raises(UserError, match="backup"):
        Course.open(tmp_path)
    assert (tmp_path / "gradebook.sqlite").read_text() == "not a database " * 20


def test_a_newer_gradebook_is_refused(course):
    with closing(sqlite3.connect(course.folder / "gradebook.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match=r"version 99.*Upgrade"):
        Course.open(course.folder)


def test_an_older_gradebook_is_migrated_once(course, monkeypatch):
    grade(course, attempt("s1", 7))
    monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, "CREATE TABLE later (x)"))
    for _ in range(2):
        with Course.open(course.folder) as migrated:
            assert totals(migrated) == {"s1": 7}
    with closing(sqlite3.connect(course.folder / "gradebook.sqlite")) as connection:
        assert connection.execute("SELECT * FROM later").fetchall() == []


def test_every_example_in_the_new_settings_works(course):
    configure(course, re.sub(r"(?m)^# (\[|\S+ = )", r"\1", TEMPLATE.read_text()))
    schedule = course.settings.schedule("hw1")
    assert schedule.deadline.isoformat() == "2027-03-01T23:59:59+08:00"
    assert schedule.late.max_percent == 50


def test_settings_from_notepad(course):
    (course.folder / "settings.toml").write_bytes(b"\xef\xbb\xbf[limits]\r\nseconds = 9\r\n")
    assert course.settings.limits.seconds == 9


HW = 'timezone = "Europe/Paris"\n[assignments.hw]\n'


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("[limits]\nsecnds = 3", "limits.secnds is not a setting"),
        ("[limits]\nseconds = -1", "limits"),
        ("[limits", "not valid TOML"),
        ('timezone = "Beijing"', "timezone"),
        ('timezone = "Asia"', "timezone"),
        (HW + "dedline = 2027-03-01 10:00:00", "assignments.hw.dedline is not a setting"),
        (HW + "deadline = 2027-03-01", "time of day"),
        (HW + 'deadline = "03/04/2027 10:00"', "time of day"),
        (HW + "deadline = 2027-10-31 02:30:00", "clocks change"),
        (HW + "late.percent_per_day = 10", "needs a deadline"),
        (HW + "deadline = 2027-03-01 10:00:00\nlate.percent_per_day = 200", "percent_per_day"),
        ("[assignments.hw]\ndeadline = 2027-03-01 10:00:00", "timezone ="),
    ],
)
def test_a_mistake_in_the_settings_is_named(course, settings, named):
    configure(course, settings)
    with pytest.raises(UserError, match=named) as error:
        Course.open(course.folder)
    assert "\n" not in str(error.value)
