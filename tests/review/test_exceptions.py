import json
from datetime import UTC, datetime

import pytest

from autograder.errors import UserError
from autograder.feedback.exports import export
from autograder.feedback.pages import write_feedback
from autograder.feedback.report import write_report
from autograder.lms import Roster, RosterEntry
from autograder.review import create_app
from tests.gradebook.sample import attempt, configure, grade, mark, totals
from tests.lms.lms_sheets import MOODLE

LATE = datetime(2020, 3, 3, tzinfo=UTC)


@pytest.fixture
def client(course):
    """31 has full marks and is two days late, and 32 handed nothing in."""
    grade(course, attempt("31", submitted_at=LATE))
    course.students.set_roster(Roster([RosterEntry("31"), RosterEntry("32")]), "hw")
    mark(course, "31", items=("idea", "rigour"))
    settings = "deadline = 2020-03-01 20:00:00\nlate.percent_per_day = 10"
    configure(course, f'timezone = "Asia/Shanghai"\n[assignments.hw]\n{settings}')
    client = create_app(course, "token").test_client()
    client.get("/?token=token")
    return client


@pytest.fixture
def post(course, client):
    def send(student, kind, **fields):
        address = f"/hw/exceptions/{course.seed(student, 'handle')[:6].hex()}"
        work = course.gradebook.grade("hw", student).work
        data = {"kind": kind, "reason": "A <b>reason", "work": work, **fields}
        own = {"Origin": "http://localhost"}
        return client.post(address, data=data, headers=own, follow_redirects=True)

    return send


def test_each_kind_changes_the_total_and_can_be_withdrawn(course, post):
    assert totals(course) == {"31": 12, "32": None}
    steps = [
        ("extension", {"until": "2020-03-03T08:00"}, 15),
        ("extra", {"points": "2.5"}, 17.5),
        ("score", {"points": "4"}, 6.5),
        ("excuse", {}, None),
        ("excuse", {"withdraw": ""}, 17.5),
        ("extension", {"withdraw": ""}, 14.5),
    ]
    for kind, fields, total in steps:
        assert post("31", kind, **fields).status_code == 200
        assert totals(course)["31"] == total
    changes = [change.description for change in course.history.of("hw", "31")]
    assert changes[0] == "Withdrew the extension."
    assert changes[6] == "Extension until 2020-03-03 08:00 CST, because “A <b>reason”."
    assert course.history.of("hw", "32") == []


def test_bad_input_is_refused_and_what_was_typed_is_kept(course, post):
    for kind, fields in [
        *(("score", {"points": points}) for points in ("16", "-1", "nan", "many")),
        *(("extra", {"points": points}) for points in ("inf", "0")),
        *(("extension", {"until": until}) for until in ("2020-03-03", "2020-02-01T00:00")),
        ("excuse", {"work": "earlier"}),
    ]:
        page = post("31", kind, **fields)
        assert (page.status_code, "A &lt;b&gt;reason" in page.text) == (400, True)
    assert post("31", "excuse", reason=" ").status_code == 400
    assert course.exceptions.of("hw") == {}


def test_work_that_arrives_after_a_score_needs_a_person(course, client, post):
    post("32", "score", points="3")
    grade(course, attempt("32", submitted_at=LATE))
    assert totals(course)["32"] == 3
    assert "new work since" in client.get("/hw/exceptions").text
    with pytest.raises(UserError, match="Keep or withdraw"):
        export(course, "hw", "canvas")
    post("32", "score", points="3")
    assert export(course, "hw", "canvas").text.endswith("32,32,,,,3\r\n")


def test_exceptions_are_in_every_export_and_on_the_pages(course, post, tmp_path):
    post("31", "extra", points="6")
    post("32", "excuse")
    assert export(course, "hw", "canvas").text.split()[-2:] == ["31,31,,,,18", "32,32,,,,EX"]
    assert export(course, "hw", "csv").text.endswith(",Excuse: A <b>reason\r\n")
    records = json.loads(export(course, "hw", "json").text)
    assert [(r["extra_credit"], r["excused"]) for r in records] == [(6, False), (0, True)]
    (tmp_path / "sheet.csv").write_text(MOODLE)
    moodle = export(course, "hw", "moodle", sheet=tmp_path / "sheet.csv")
    assert "Submitted,100,100.00" in moodle.text
    for note in ("left out for: 31 (120).", "Excluded for: 32."):
        assert note in "".join(moodle.notes)
    extra, excused = (page.read_text() for page in write_feedback(course, "hw", tmp_path))
    assert "Extra credit of 6 is included: A &lt;b&gt;reason" in extra
    assert "You are excused" in excused
    assert "Nothing has been graded" not in excused


def test_an_exception_follows_its_student_to_a_new_id(course, post):
    post("32", "score", points="3")
    course.students.set_roster(
        Roster(RosterEntry(f"s{n}", aliases=(n,)) for n in ("31", "32")), "hw"
    )
    assert totals(course) == {"s31": 12, "s32": 3}


def test_a_group_is_one_answer_to_mark_and_one_in_the_report(course, client, tmp_path):
    grade(course, attempt("33"))
    roster = [RosterEntry("31"), *(RosterEntry(each, group="G") for each in ("32", "33"))]
    course.students.set_roster(Roster(roster), "hw")
    assert "Answers to mark: 1" in client.get("/hw/questions").text
    assert "Answers to mark</dt><dd><b>1<" in write_report(course, "hw", tmp_path).read_text()
    lead, partner = (course.seed(each, "handle")[:6].hex() for each in ("32", "33"))
    assert f"/hw/question/essay/{lead}" in client.get(f"/hw/student/{partner}").text
    assert client.get(f"/hw/question/essay/{partner}").status_code == 404
