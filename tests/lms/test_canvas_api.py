import io
import os
from contextlib import closing
from datetime import UTC, datetime

import pytest
import requests

from autograder.errors import UserError
from autograder.gradebook.exceptions import Grant
from autograder.lms import Roster, RosterEntry
from autograder.lms.canvas import connection
from autograder.lms.canvas.connection import Connection
from autograder.lms.canvas.fetching import Fetch
from autograder.lms.canvas.remote import Remote
from autograder.notebook.cells import Cell
from tests.feedback.returned import run, take_in, work
from tests.gradebook.sample import configure, mark
from tests.lms.canvas_server import TEST_STUDENT, TOKEN, serving
from tests.lms.making import ipynb

LATE = "2026-03-02T21:00:00Z"


@pytest.fixture(scope="module")
def server():
    with serving() as canvas:
        yield canvas


@pytest.fixture
def canvas(server, course, monkeypatch, capsys):
    """After each test: the token went only to Canvas, and was neither printed nor stored."""
    server.reset("HW: the first")
    monkeypatch.setattr(connection, "sleep", lambda _: None)
    monkeypatch.setenv("CANVAS_URL", f"{server.url}/courses/1")
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    yield server
    assert not any(is_store and has_token for is_store, _, _, has_token in server.log)
    assert TOKEN not in "".join(capsys.readouterr())
    stored = (path.read_bytes() for path in course.folder.rglob("*") if path.is_file())
    assert not any(TOKEN.encode() in content for content in stored)


def fetch(canvas, course):
    """As the command does, but graded by a stand-in."""
    with closing(Remote(f"{canvas.url}/courses/1/assignments/2?x=1", TOKEN, ["hw"])) as remote:
        fetched = Fetch(remote, course.folder / "fetched")
        list(fetched.download())
    take_in(course, course.folder / "fetched", fetched.roster)
    return fetched.notes


def post(course, *flags):
    os.environ["CANVAS_TOKEN"] = TOKEN
    run(course, "post", "hw", *flags)


def writes(canvas):
    return [path for _, method, path, _ in canvas.log if method != "GET"]


@pytest.fixture
def graded(canvas, course):
    """Three students with 6, 7 and 8 of 15 points, and one who handed nothing in."""
    for number in 1, 2, 3:
        canvas.hand_in([500 + number], {"hw.ipynb": work(number)})
    canvas.enrol(504)
    fetch(canvas, course)
    return course


def test_fetch_grades_the_class_with_true_times_and_keeps_the_rosters_groups(
    canvas, course, scaffold, capsys
):
    right = ipynb([Cell("code", "def sample_variance(x):\n    return np.var(x, ddof=1)")])
    canvas.assignment["name"] = "Stats"
    canvas.hand_in([501], {"stats.ipynb": right})
    canvas.hand_in([502], {"../../作业 1.ipynb": right}, at=LATE)
    canvas.hand_in([TEST_STUDENT], {"stats.ipynb": right})
    canvas.enrol(503, cached_due_date=LATE)
    canvas.enrol(504)
    pair = Roster([RosterEntry("S501", group="A"), RosterEntry("S504", group="A")])
    course.students.set_roster(pair, "stats")
    configure(
        course,
        "[assignments.stats]\ndeadline = 2026-03-01T20:00:00Z\nlate.percent_per_day = 10",
    )
    run(course, "fetch", scaffold, "--jobs", 1)
    scores = {grade.student.id: grade.score for grade in course.gradebook.grades("stats")}
    assert scores == {"501": 10, "502": 8, "503": None, "504": 10}
    assert course.attempts.counting("stats", "502").submitted_at == datetime(
        2026, 3, 2, 21, tzinfo=UTC
    )
    printed = "".join(capsys.readouterr())
    assert "grant it here: 503" in printed and TOKEN not in printed
    assert "CANVAS_TOKEN" not in os.environ


def test_fetching_survives_faults_and_downloads_no_file_twice(canvas, course):
    for user in range(501, 506):
        canvas.hand_in([user], {"hw.ipynb": work(user - 500), "helper.py": b"x = 1"})
    canvas.enrol(506, submitted_at=LATE)
    canvas.faults = [("GET", "/9009/", "forbidden")] + [
        ("GET", where, kind)
        for where in ("submissions", "download")
        for kind in ("429", "403", "drop before", "cut off", "504 after")
    ]
    notes = " ".join(fetch(canvas, course))
    assert not canvas.faults and TOKEN not in notes
    assert "the work of 505" in notes and "506 handed in no file" in notes
    canvas.log.clear()
    canvas.hand_in([501], {"hw.ipynb": work(9)}, at=LATE)
    fetch(canvas, course)
    assert [grade.score for grade in course.gradebook.grades("hw")] == [14, 7, 8, 9, 10, None]
    assert len([path for is_store, _, path, _ in canvas.log if is_store]) == 3


@pytest.mark.parametrize("answer", ["", "n\n"])
def test_posting_shows_the_changes_and_waits_for_a_yes(canvas, graded, monkeypatch, capsys, answer):
    canvas.rows[501]["entered_score"] = 3
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    with pytest.raises(UserError, match="Nothing was posted"):
        post(graded)
    shown = " ".join("".join(capsys.readouterr()).split())
    assert "501 3 12 new 502 – 14 new" in shown and "at once" in shown and "here: 504." in shown
    assert not writes(canvas)


def test_a_rerun_posts_only_what_has_changed(canvas, graded, monkeypatch):
    canvas.rows[503]["points_deducted"] = 2
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    post(graded)
    assert canvas.scores() == {501: 12, 502: 14, 503: 16, 504: None}
    for number in 1, 2, 3:
        ((page,),) = (comment["files"] for comment in canvas.comments(500 + number))
        assert [n for n in (1, 2, 3) if f"Reason{n}" in page or f"Name-50{n}" in page] == [number]
    canvas.log.clear()
    post(graded, "--yes")
    assert not writes(canvas)
    for comment in "See me.", "":
        mark(graded, "502", comment=comment)
        post(graded, "--yes")
    assert [len(canvas.comments(user)) for user in (501, 502, 503, 504)] == [1, 3, 1, 0]


@pytest.mark.parametrize("kind", ["429", "403", "drop before", "drop after", "504 after"])
def test_a_fault_at_any_step_posts_nothing_twice(canvas, graded, kind):
    steps = ("GET", "ns/501"), ("POST", "/files"), ("POST", "bucket"), ("GET", "success")
    canvas.faults = [(*step, kind) for step in (*steps, ("PUT", "501"), ("PUT", "503"))]
    post(graded, "--yes")
    assert not canvas.faults
    assert canvas.scores() == {501: 12, 502: 14, 503: 16, 504: None}
    assert [len(canvas.comments(user)) for user in (501, 502, 503)] == [1, 1, 1]


def test_a_run_that_gave_up_half_way_goes_on(canvas, graded):
    canvas.faults = [("PUT", "502", "drop before")] * 6 + [("PUT", "502", "drop after")]
    with pytest.raises(UserError, match="Gave up"):
        post(graded, "--yes")
    assert [len(canvas.comments(user)) for user in (501, 502, 503)] == [1, 1, 0]
    post(graded, "--yes")
    assert [len(canvas.comments(user)) for user in (501, 502, 503)] == [1, 1, 1]


def test_a_refusal_or_a_lost_write_is_reported_and_the_rest_are_posted(canvas, graded, capsys):
    canvas.faults = [("PUT", "501", "forbidden"), ("PUT", "502", "ignored")]
    with pytest.raises(UserError, match=r"2 change\(s\) were not posted"):
        post(graded, "--yes")
    assert canvas.scores() == {501: None, 502: None, 503: 16, 504: None}
    errors = capsys.readouterr().err
    assert "Not posted for 501" in errors and "Not posted for 502" in errors and TOKEN not in errors


def test_excuses_and_newer_work_are_respected(canvas, graded, capsys):
    canvas.rows[501]["excused"] = True
    canvas.hand_in([502], {"hw.ipynb": work(9)})
    graded.exceptions.grant("hw", "504", Grant("excuse", "Ill.", "ta-1"), 15)
    post(graded, "--yes")
    assert canvas.scores() == {501: None, 502: None, 503: 16, 504: None}
    assert [user for user, row in canvas.rows.items() if row["excused"]] == [501, 504]
    assert "fetch`: 502." in capsys.readouterr().err


def test_a_group_is_graded_once_and_never_given_one_members_score(canvas, course, capsys):
    canvas.assignment["group_category_id"] = 1
    canvas.hand_in([501, 502], {"hw.ipynb": work(1)}, group=1)
    canvas.hand_in([503, 504], {"hw.ipynb": work(2)}, group=2)
    fetch(canvas, course)
    assert len(course.results.stale("hw", "another")) == 2
    course.exceptions.grant("hw", "504", Grant("extra", "Found a typo.", "ta-1", 1), 15)
    post(course, "--yes")
    assert canvas.scores() == {501: 12, 502: 12, 503: None, 504: None}
    assert "grade each member: 503, 504." in capsys.readouterr().err
    canvas.assignment["grade_group_students_individually"] = True
    post(course, "--yes")
    assert canvas.scores() == {501: 12, 502: 12, 503: 14, 504: 16}
    assert [len(canvas.comments(user)) for user in range(501, 505)] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "HW 2"}, r"0 assignments called hw.*HW 2 \(assignments/2\)"),
        ({"anonymize_students": True}, "anonymously"),
        ({"grading_type": "pass_fail"}, "takes no points"),
        ({"points_possible": "many"}, "points_possible"),
    ],
)
def test_assignments_that_cannot_be_posted_to(canvas, graded, settings, message):
    canvas.assignment |= settings
    with pytest.raises(UserError, match=message):
        post(graded, "--yes")
    assert not writes(canvas)


def test_the_token_does_not_follow_a_link_to_another_address(canvas, graded):
    canvas.next_page_at = canvas.store
    with pytest.raises(UserError, match="list goes on"):
        post(graded, "--yes")


@pytest.mark.parametrize(
    ("token", "path", "message"),
    [
        ("wrong-secret", "/courses/1", "does not accept the token"),
        ("two-secret\nlines", "/courses/1", "Copy it again"),
        (TOKEN, "/courses/5", "404.*Check the address"),
        (TOKEN, "/?access_token=secret", "Give the course's address"),
    ],
)
def test_a_bad_token_or_address_is_not_quoted(canvas, token, path, message):
    with pytest.raises(UserError, match=message) as raised:
        Remote(canvas.url + path, token, ["hw"])
    assert "secret" not in str(raised.value)


def test_plain_http_is_only_for_loopback(monkeypatch):
    monkeypatch.setattr(requests.Session, "request", lambda *_, **__: pytest.fail("It was sent."))
    with pytest.raises(UserError, match="https"):
        Remote("http://canvas.invalid/courses/1", TOKEN, ["hw"])
    for url in "http://canvas.invalid/files/1", "http://127.0.0.1/files/1":
        with pytest.raises(UserError, match="https"):
            Connection("https://canvas.invalid", TOKEN).download(url, 1)
