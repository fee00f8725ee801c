"""An assignment with files/, data/, requirements.txt, a table and a ban."""

import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from importlib import metadata

import nbformat
import pytest

from autograder.authoring import handouts, question
from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.loading import load_assignment
from autograder.cli.grade import run_grade
from autograder.errors import UserError
from autograder.gradebook import Course
from autograder.grading.workers import delivery
from autograder.release.build import release
from tests.authoring.scaffolded import own_assignment

SOLUTIONS = """
import pandas as pd
PRICES = pd.read_csv("files/prices.csv", index_col="item")["price"]
def bill(order):
    return order.assign(cost=order["count"] * PRICES)
"""
QUESTIONS = """
import pandas as pd
@question(solutions.bill, points=4, forbid=["numpy.average"], seconds=20)
def bill(rng):
    for _ in range(3):
        yield Case("orders", order=pd.DataFrame({"count": rng.integers(1, 9, 2)}, ["tea", "jam"]))
"""


@pytest.fixture
def folder(tmp_path):
    folder = own_assignment(tmp_path, SOLUTIONS, QUESTIONS)
    for name, content in {
        "files/prices.csv": "item,price\ntea,2.5\njam,4\n",
        "data/private.csv": "secret",
        "requirements.txt": "# for the estimators\nScikit_Learn>=1\nabsent; python_version<'3'\n",
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    return folder


def test_a_class_is_graded_with_the_assignments_own_files(folder, tmp_path):
    (folder / "requirements.txt").write_text("pandas")
    answers = {
        "student-01": SOLUTIONS.replace("PRICES)", "PRICES).iloc[::-1, ::-1]"),
        "student-02": SOLUTIONS.replace("* PRICES", "+ PRICES"),
        "student-03": SOLUTIONS.replace("return", "import numpy; numpy.average([1]); return"),
    }
    for student, source in answers.items():
        (own := tmp_path / "class" / student / "files").mkdir(parents=True)
        (own / "prices.csv").write_text("item,price\ntea,0\njam,0\n")
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        nbformat.write(notebook, own.with_name("own.ipynb"))
    run_grade(str(folder), tmp_path / "class", tmp_path / "course", jobs=1, allow_unsandboxed=True)
    with Course.open(tmp_path / "course") as course:
        right, wrong, banned = (
            course.gradebook.grade("own", student).questions["bill"].result for student in answers
        )
        assert not course.attempts.counting("own", "student-01").notebook.files
    assert [(it.status, it.score) for it in (right, wrong, banned)] == [
        ("correct", 4),
        ("wrong", 0),
        ("wrong", 0),
    ]
    assert "Column `cost`" in str(wrong.reasons[0])
    assert "import pandas as pd" in wrong.example.snippet
    assert "`numpy.average`" in str(banned.reasons[0])


@pytest.mark.slow
def test_a_release_has_the_files_and_pins_and_keeps_data_private(folder, course, tmp_path):
    _, *zips = release(load_assignment(folder), course, "en", tmp_path / "out")
    pin = f"scikit-learn=={metadata.version('scikit-learn')}".encode()
    with zipfile.ZipFile(zips[0]) as students, zipfile.ZipFile(zips[1]) as staff:
        prices = (folder / "files/prices.csv").read_bytes()
        assert students.read("own/files/prices.csv") == prices
        assert staff.read("assignments/own/files/prices.csv") == prices
        assert not [name for name in students.namelist() if "private" in name]
        assert pin in students.read("own/requirements.txt") and pin in students.read(
            "own/README.md"
        )
        assert pin in staff.read("requirements.txt")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("no-such-package", "not installed"),
        ("numpy<1", "numpy<1 .* is installed"),
        ("-r more.txt", "names one package"),
    ],
)
def test_an_unmet_requirement_stops_everything(folder, line, message):
    (folder / "requirements.txt").write_text(line)
    with pytest.raises(UserError, match=message):
        load_assignment(folder)


@pytest.mark.parametrize("forbid", [["numpy.linalg.pinw"], ["nunpy"], ["numpy.exp"], "numpy"])
def test_a_ban_that_would_catch_nothing_is_an_error(forbid):
    def draw(rng):
        yield

    with pytest.raises(DefinitionError, match="forbid"):
        question(draw, points=1, forbid=forbid)(draw)


@pytest.mark.parametrize("is_large", [False, True])
def test_the_digest_follows_the_files(folder, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(handouts, "_HASHED_BYTES", 1)
    before = load_assignment(folder).bundle.digest
    assert load_assignment(folder).bundle.digest == before
    (folder / "files/prices.csv").write_text("item,price\ntea,2.5\njam,5\n")
    os.utime(folder / "files/prices.csv", (1, 1))
    assert load_assignment(folder).bundle.digest != before


def test_a_worker_without_our_disk_is_sent_the_files(folder, tmp_path, monkeypatch):
    class Client:
        def run(self, function, *args, **_):
            is_question = function is delivery._is_on_this_disk
            return {"worker": False if is_question else function(*args)}

    monkeypatch.setattr(delivery, "_PIECE_BYTES", 7)
    bundle = load_assignment(folder).bundle
    elsewhere, run = replace(bundle, handouts=tmp_path / "absent"), os.urandom(8).hex()
    with delivery.delivered(Client(), bundle, run):
        copy = delivery.handouts_here(elsewhere, run) / "prices.csv"
        assert copy.read_bytes() == (folder / "files/prices.csv").read_bytes()
    with pytest.raises(UserError, match="Grade again"):
        delivery.handouts_here(elsewhere, run)


def test_an_assignment_without_tables_does_not_import_pandas():
    source = (
        "import sys, autograder.api as api, autograder.sandbox.needs as needs\n"
        "assert not needs.needs_of(api.load_assignment('hw1')).modules\n"
        "assert 'pandas' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", source]).returncode == 0
