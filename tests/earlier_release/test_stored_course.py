"""A course folder and an assignment that release 4a76c9a made still work, TA marks included."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from autograder.gradebook import Course
from autograder.review import create_app
from tests.cli.running import exported, kernelgrade

STORED = Path(__file__).parent / "4a76c9a"


@pytest.fixture
def folder(tmp_path):
    """A copy, whose gradebook points at the copied downloads and assignment."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "course/gradebook.sqlite")) as db, db:
        for table, column in [("assignments", "origin"), ("sightings", "place")]:
            moved = f"UPDATE {table} SET {column} = replace({column}, '/class', ?)"
            db.execute(moved, [str(tmp_path)])
    return tmp_path


def stored_export(assignment):
    grades = json.loads((STORED / f"exports/{assignment}.json").read_bytes())
    return {grade["student"]: grade for grade in grades}


def keys_of(old, new):
    """`new` without the keys that later releases added."""
    if isinstance(old, dict) and old and isinstance(new, dict):
        return {key: keys_of(old[key], value) for key, value in new.items() if key in old}
    return new


@pytest.mark.parametrize("assignment", ["hw1", "stats"])
def test_the_exports_are_the_same(folder, assignment):
    old = stored_export(assignment)
    assert keys_of(old, exported(assignment, folder)) == old
    kernelgrade("export", assignment, "--format", "csv", "-o", "new.csv", cwd=folder)
    old_csv = (STORED / f"exports/{assignment}.csv").read_text(encoding="utf-8")
    assert (folder / "new.csv").read_text(encoding="utf-8") == old_csv


def test_the_pages_and_the_report_are_written_and_translated(folder):
    kernelgrade("feedback", "hw1", "--lang", "zh", "-o", "pages", cwd=folder)
    pages = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("pages/**/*.html")}
    for part in ("不是一条规则", "The lecture left out the factor n.", "<svg"):
        assert part in pages["student-02"]
    assert "student-04" in pages["report"]


def test_every_page_of_the_review_app_opens(folder):
    with Course.open(folder / "course", create=False) as course:
        client = create_app(course, "token").test_client()
        client.get("/?token=token")
        pages, waiting = {}, {"/"}
        while waiting:
            address = waiting.pop()
            response = client.get(address, follow_redirects=True)
            assert response.status_code == 200, address
            pages[address] = response.text
            links = BeautifulSoup(response.text, "html.parser").select("a[href^='/']")
            waiting |= {link["href"].split("?")[0] for link in links} - pages.keys()
    assert "Why is the limit pd?" in pages["/hw1/rubric/ex72_writeup"]
    assert "Agreed in office hours." in pages["/stats/history"]


def test_show_replays_a_stored_answer(folder):
    shown = kernelgrade("show", "hw1", "student-02", "--question", "ridge_alpha", cwd=folder)
    assert "lam" in shown.stdout


def test_the_assignment_passes_its_audit(folder):
    assert "sample_variance" in kernelgrade("audit", "stats", "--seeds", 2, cwd=folder).stdout


@pytest.mark.parametrize("assignment", ["hw1", "stats"])
def test_a_regrade_adds_no_attempt_and_keeps_every_mark(folder, assignment):
    old = stored_export(assignment)

    def attempts():
        with closing(sqlite3.connect(folder / "course/gradebook.sqlite")) as db:
            return db.execute("SELECT id, sender, digest FROM attempts ORDER BY id").fetchall()

    def marks(grades):
        return {
            (student, name): (answer["score"], *map(answer["details"].get, shown))
            for student, grade in grades.items()
            for name, answer in grade["questions"].items()
            if "automatic_score" in answer["details"] or "mark_outdated" in answer["details"]
        }

    shown = ("rubric", "comment", "override_reason", "mark_outdated")
    before = attempts()
    done = kernelgrade("grade", assignment, f"downloads/{assignment}", "--jobs", 1, cwd=folder)
    new = exported(assignment, folder)
    assert "Graded 0" not in done.stdout
    assert attempts() == before
    assert marks(new) == marks(old) != {}
    assert [grade["status"] for grade in new.values()] == [g["status"] for g in old.values()]
    assert new["student-01"]["score"] == old["student-01"]["score"]
