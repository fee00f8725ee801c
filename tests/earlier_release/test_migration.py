"""The gradebook that release 4a76c9a made moves from format 1 to format 2, and loses nothing."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from autograder.gradebook import Course
from autograder.gradebook.exceptions import Grant
from autograder.lms import Roster, RosterEntry


def contents(folder):
    with closing(sqlite3.connect(folder / "gradebook.sqlite")) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}
        return db.execute("PRAGMA user_version").fetchone()[0], rows


def test_every_row_is_kept_and_takes_groups_and_exceptions(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "4a76c9a/course", tmp_path / "course")
    old_version, old = contents(folder)
    with Course.open(folder, create=False) as course:
        new_version, new = contents(folder)
        assert (old_version, new_version) == (1, 2)
        for table, rows in old.items():
            assert [b[: len(a)] for a, b in zip(rows, new[table], strict=True)] == rows

        marked = course.gradebook.grade("hw1", "student-02")
        assert any(question.mark for question in marked.questions.values())
        pair = (RosterEntry(student, group="G") for student in ("student-02", "student-09"))
        course.students.set_roster(Roster(pair), "hw1")
        course.exceptions.grant("hw1", "student-09", Grant("extra", "A bonus.", "ta-1", 1), 100)
        partner = course.gradebook.grade("hw1", "student-09")
        assert (partner.questions, partner.extra_credit) == (marked.questions, 1)
