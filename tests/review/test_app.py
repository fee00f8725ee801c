import html
import re
import socket
from dataclasses import replace

import pytest

from autograder.errors import UserError
from autograder.gradebook import Course, Override
from autograder.lms import Roster, RosterEntry
from autograder.notebook.pictures import set_aside
from autograder.review import create_app, serve
from tests.feedback.classroom import graded
from tests.gradebook.sample import FINGERPRINT, OUTLINE, attempt, grade, mark, record

TOKEN = "the-token"
OWN = {"Origin": "http://localhost"}
ESSAY = "/hw/question/essay"


@pytest.fixture
def course(tmp_path):
    with Course.open(tmp_path / "course") as course:
        essays = {"s1": "Copied.", "s2": "Its *own* words.", "s3": "Copied.", "s4": "The last."}
        grade(course, *(attempt(s, essay=e, name=f"Name-{s}") for s, e in essays.items()))
        yield course


@pytest.fixture
def app(course):
    return create_app(course, TOKEN)


class Ta:
    """A browser that holds one page, and posts the hidden fields that the page gave it."""

    def __init__(self, app, name="ta-1"):
        self.client = app.test_client()
        self.client.get(f"/?token={TOKEN}")
        self.post("/preferences", ta=name)

    def open(self, address):
        self.page = self.client.get(address, follow_redirects=True)
        return self

    def follow(self, caption):
        link = re.search(rf'href="([^"]*)"[^>]*>{re.escape(caption)}', self.page.text)
        return self.open(html.unescape(link[1]))

    def post(self, address, **fields):
        self.page = self.client.post(address, data=fields, headers=OWN, follow_redirects=True)
        return self

    def save(self, **fields):
        found = re.findall(r"""type="hidden" name="(\w+)" value=(["'])(.*?)\2>""", self.page.text)
        return self.post(self.page.request.url, **{n: v for n, _, v in found} | fields)

    @property
    def text(self):
        return html.unescape(self.page.text)


def answer_of(app, student, question="essay", ta="ta-1"):
    return Ta(app, ta).open("/hw/students").follow(f"Name-{student}").follow(question)


def scores(course, question="essay"):
    return [each.questions[question].score for each in course.gradebook.grades("hw")]


def test_the_token_is_traded_for_a_cookie(app):
    client = app.test_client()
    for address in ("/hw/questions", "/hw/questions?token=wrong", "/?token=é", "/nowhere"):
        assert client.get(address).status_code == 403
    admitted = client.get(f"/hw/questions?token={TOKEN}")
    assert TOKEN not in admitted.location + admitted.headers["Set-Cookie"]
    assert "HttpOnly" in admitted.headers["Set-Cookie"]
    page = client.get(admitted.location)
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {**OWN, "Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_post_from_another_site_is_refused(app, course, headers):
    sent = Ta(app).client.post("/hw/rubric/essay", data={"comment": "Hello."}, headers=headers)
    assert (sent.status_code, course.marks.comments("hw", "essay")) == (403, [])


def test_another_host_name_is_refused_even_with_the_token(app):
    sent = app.test_client().get(f"/?token={TOKEN}", headers={"Host": "other.example"})
    assert sent.status_code == 400
    assert "Set-Cookie" not in sent.headers


def test_a_port_in_use_is_named(course):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="--port"):
        serve(course, taken.getsockname()[1])


def test_saving_walks_the_class_and_one_mark_covers_identical_answers(app, course):
    ta = Ta(app).open(ESSAY)
    assert "<small>Name-s3 (s3)</small>" in ta.text
    assert not re.search('name="group"[^>]*checked', ta.text)
    ta.save(item=["idea", "rigour"], group="on")
    assert "Saved: Name-s1 (s1), Name-s3 (s3)." in ta.text
    assert "<em>own</em>" in ta.text
    assert "2 left to mark" in ta.text
    ta.save(no_item="on", comment="Why?\r\nSay more.", keep_comment="on")
    assert 'data-comment="Why?\nSay more."' in ta.text
    ta.save(item="rigour")
    assert "Every answer to essay is marked." in ta.text
    assert scores(course) == [5, 0, 5, 2]


@pytest.mark.parametrize("theirs", [{"items": ("idea",)}, {"comment": "See me."}])
def test_sharing_never_replaces_a_mark_made_before_or_after_the_page_opened(app, course, theirs):
    early = Ta(app).open(ESSAY)
    mark(course, "s3", **theirs)
    before = course.marks.of("hw", "s3")
    early.save(item="rigour", group="on")
    assert "Saved: Name-s1 (s1)." in early.text
    late = answer_of(app, "s1")
    assert 'name="group"' not in late.text
    late.save(no_item="on", group="on")
    assert (scores(course)[0], course.marks.of("hw", "s3")) == (0, before)


def test_a_mark_can_be_shared_after_it_was_saved(app, course):
    mark(course, "s1", items=("idea",))
    answer_of(app, "s1").save(item="idea", group="on")
    assert scores(course) == [3, None, 3, None]


def test_an_override_and_clear_are_for_one_student(app, course):
    answer_of(app, "s1", "code").save(score="0", reason="Copied.", comment="See me.", group="on")
    assert scores(course, "code") == [0, 10, 10, 10]
    assert course.marks.of("hw", "s2") == {}
    Ta(app).open(ESSAY).save(item="idea", group="on")
    answer_of(app, "s1").save(clear="", item="idea", group="on")
    assert scores(course) == [None, None, 3, None]


def test_confirming_an_old_override_moves_nobody_else(app, course):
    grade(course, attempt("s1", 4))
    mark(course, "s1", "code", override=Override(7, "Nearly."))
    grade(course, attempt("s1", 10, essay="Again."))
    answer_of(app, "s1", "code").save(score="7", reason="Nearly.", group="on")
    assert scores(course, "code") == [7, 10, 10, 10]


def test_the_page_names_the_partners_who_get_a_groups_mark(app, course):
    roster = [RosterEntry("s1"), *(RosterEntry(each, group="G") for each in ("s3", "s9"))]
    course.students.set_roster(Roster(roster), "hw")
    assert "<small>Name-s3 (s3) + s9</small>" in answer_of(app, "s1").text
    assert "</a> + s9" in answer_of(app, "s3").text


def test_a_questions_answers_have_their_latest_marks_and_none_is_stale(course):
    mark(course, "s1", items=("idea",))
    mark(course, "s1", items=("rigour",))
    mark(course, "s2", items=())
    grade(course, attempt("s2", essay="Rewritten."))
    record(course, attempt("s3", essay="Not graded yet."))
    found = {s.id: (g.score, g.result.answer) for s, g in course.gradebook.answers("hw", "essay")}
    assert found == {"s1": (2, "Copied."), "s2": (None, "Rewritten."), "s4": (None, "The last.")}
    course.assignments.save(OUTLINE, "hw", "edited since")
    assert course.gradebook.answers("hw", "essay") == []


def test_blank_answers_are_not_the_same_answer(app, course):
    grade(course, attempt("s1", essay=""), attempt("s3", essay=" "))
    answer_of(app, "s1").save(item="idea", group="on")
    assert scores(course) == [3, None, None, None]


def test_an_empty_form_is_not_a_zero(app, course):
    assert "Nothing to save" in Ta(app).open(ESSAY).save().text
    assert scores(course) == [None] * 4


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"score": "7"}, "Give a reason"),
        ({"score": "11", "reason": "Why not."}, "from 0 to 10"),
        ({"score": "7,5", "reason": "Why not."}, "as a number"),
        ({"reason": "Why not."}, "a score"),
    ],
)
def test_a_refused_override_keeps_what_was_typed(app, course, fields, said):
    ta = Ta(app).open("/hw/question/code").save(comment="A long comment.", **fields)
    assert said in ta.text
    assert ">A long comment.</textarea>" in ta.text
    assert scores(course, "code") == [10] * 4


def test_an_override_can_be_given_and_cleared(app, course):
    ta = Ta(app).open("/hw/question/code").save(score="7.5", reason="Hard-coded.")
    assert scores(course, "code") == [7.5, 10, 10, 10]
    ta.follow("Previous").save(clear="")
    assert scores(course, "code") == [10] * 4
    assert "Override: 7.5, because “Hard-coded.”" in ta.text


def test_two_tas_are_sent_apart_and_get_a_notice_if_they_meet(app, course):
    first, second = Ta(app).open(ESSAY), Ta(app, "ta-2").open(ESSAY)
    assert "Name-s2" in second.text
    assert "ta-1 has this answer open too" in second.follow("Previous").text
    first.save(item="idea")
    second.save(item="rigour", comment="Mine.")
    assert second.page.status_code == 409
    assert "ta-1 saved a mark" in second.text
    assert ">Mine.</textarea>" in second.text
    assert scores(course)[0] == 3
    second.save(item="rigour")
    assert scores(course)[0] == 2


@pytest.mark.parametrize("view", ["person", "all"])
def test_after_a_conflict_a_save_never_leads_to_a_colleagues_mark(app, course, view):
    ta = Ta(app, "ta-2").open(f"{ESSAY}?view={view}")
    for student in ("s1", "s2", "s3"):
        mark(course, student, items=("idea",))
    assert ta.save(item="rigour").page.status_code == 409
    assert "Name-s4" in ta.save(item="rigour").text
    assert "ta-1 has marked this" in ta.follow("Previous").text


@pytest.mark.parametrize("change", [{"clear": ""}, {"item": "rigour"}])
def test_a_cleared_or_replaced_mark_comes_back_whole(app, course, change):
    mark(course, "s1", items=("idea",), comment="Good.", override=Override(4, "Nearly."))
    before = course.marks.of("hw", "s1")
    assert 'name="undo"' not in answer_of(app, "s1").text
    answer_of(app, "s1", ta="ta-2").save(**change)
    assert course.marks.of("hw", "s1") != before
    ta = answer_of(app, "s1", ta="ta-2")
    assert 'name="undo"' in ta.text
    ta.save(undo="")
    assert course.marks.of("hw", "s1") == before


def test_an_answer_that_changes_under_a_mark_or_an_open_page(app, course):
    mark(course, "s1", items=("idea",))
    ta = Ta(app).open(ESSAY).follow("Previous")
    grade(course, attempt("s1", essay="Rewritten."))
    assert "The answer changed after you opened it" in ta.save(item="rigour").text
    assert "Rewritten." in ta.text
    assert "The answer when it was marked" in ta.text
    assert scores(course)[0] is None


def test_rubric_points_and_comments_are_edited(app, course):
    mark(course, "s1", items=("idea",))
    ta = Ta(app).post("/hw/rubric/essay", item="idea", was="3.0", points="2.5")
    assert scores(course)[0] == 2.5
    assert "add up to 4.5" in ta.text
    assert "idea: 3 → 2.5 points" in ta.open("/hw/history").text
    ta.post("/hw/rubric/essay", comment="One.").post("/hw/rubric/essay", comment="Two.")
    ta.post("/hw/rubric/essay", comment="One.", drop="")
    assert course.marks.comments("hw", "essay") == ["Two."]


def test_the_rubric_page_saves_every_edit_or_keeps_them_all_on_the_page(app, course):
    def points():
        return [item.points for item in course.assignments.question("hw", "essay").rubric]

    course.marks.keep_comment("hw", "essay", "Old.")
    page = {"item": ["idea", "rigour"], "was": ["3", "2"], "comment": "New."}
    ta = Ta(app).post("/hw/rubric/essay", points=["1.5", "99"], **page)
    assert all(f'value="{typed}"' in ta.text for typed in ("1.5", "99", "New."))
    assert points() == [3, 2]
    ta.post("/hw/rubric/essay", points=["1.5", "3.5"], drop="Old.", **page)
    assert (points(), course.marks.comments("hw", "essay")) == ([1.5, 3.5], ["New."])


def test_an_earlier_attempt_is_chosen_by_its_number_for_that_student(app, course):
    grade(course, attempt("s4", 2))
    ta = Ta(app).open("/hw/students").follow("Name-s4")
    ta.save(attempt=re.search(r'name="attempt" value="(\d+)"', ta.text)[1])
    assert scores(course, "code")[3] == 10 and "Attempt 1 now counts" in ta.text
    assert re.findall(r"<td>(\d+) ", ta.text) == ["1", "2"]
    for page in (ta.text, ta.open("/hw/history").text):
        assert set(re.findall(r"[Aa]ttempt (\d+)", page)) == {"1", "2"}
    hidden = ta.post("/preferences", hide_names="on").open("/hw/history").text
    assert "Chose attempt 1" in hidden
    assert "was received" not in hidden


def every_page(ta):
    seen, waiting = {}, ["/"]
    while waiting:
        address = waiting.pop()
        if address not in seen:
            page = seen[address] = ta.open(address).page
            assert page.status_code == 200, address
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"]*)"', page.text))
    return [page.text for page in seen.values()]


def test_hidden_names_are_on_no_page_and_in_no_address(app, course):
    unreadable = replace(attempt("Name-s5"), status="unreadable", notebook=None)
    grade(course, unreadable, attempt("Name-s6"))
    ta = Ta(app).post("/preferences", hide_names="on")
    pages = every_page(ta)
    assert len(pages) > 20
    assert not any("Name-" in page for page in pages)


def test_what_people_type_stays_text_on_every_page(app, course):
    tag = "\"'><script>alert(1)</script>"
    essay = f"{tag} $\\text{{{tag}}}$ [a](javascript:alert(1))"
    grade(course, attempt(f"a/{tag}", essay=essay, name=tag))
    mark(course, f"a/{tag}", items=(), comment=tag)
    course.marks.keep_comment("hw", "essay", tag)
    pages = every_page(Ta(app, tag))
    assert not any("<script>" in page or 'href="javascript' in page for page in pages)
    assert all("&lt;script&gt;" in page for page in pages)


@pytest.mark.parametrize(
    "address", ["/hw9/questions", "/hw/question/none", f"{ESSAY}/abc", "/hw/student/abc"]
)
def test_a_wrong_address_gets_a_page_that_says_so(app, address):
    page = Ta(app).open(address).page
    assert page.status_code in (400, 404)
    assert 'role="alert"' in page.text


def test_a_pasted_picture_is_shown_with_its_answer(course, app):
    address = "data:image/png;base64,AAAA"
    record(course, attempt("s5", essay=f"![]({address})"))
    [job] = course.results.stale("hw", FINGERPRINT)
    course.results.save(job, graded(words=set_aside(f"![]({address})")[0]))
    ta = Ta(app).open(ESSAY)
    assert "<img" not in ta.text
    assert f'<img src="{address}"' in ta.follow("Previous").text
    assert f'<img src="{address}"' in ta.follow("s5").text
