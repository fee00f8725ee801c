import shutil
from dataclasses import replace
from string import Formatter

import pytest
from bs4 import BeautifulSoup
from jinja2 import nodes
from playwright.sync_api import sync_playwright

from autograder.errors import UserError
from autograder.feedback.pages import page_paths, page_writer, write_feedback
from autograder.feedback.report import write_report
from autograder.feedback.theme import environment
from autograder.gradebook import Override, assess
from autograder.gradebook.exceptions import Grant
from autograder.lms import Roster, RosterEntry
from autograder.results import Example, Plot, ProofLine, QuestionResult, SubmissionResult
from autograder.text import Text, engine_translations, text
from tests.feedback.classroom import enrol, graded, read, words, wrong
from tests.gradebook.sample import OUTLINE, mark

EXAMPLE = Example("x = -1.5e-07\nprint(code(x))", text("`{v}`", v=3), text("`{v}`", v=2))
PLOT = Plot(Text("The fit"), (0, 1, 2), (0, 2, 4), (0, 1, 2), ((1, 1),))
DIAGNOSED = wrong("It doubles.", hint=Text("Halve $x$."), example=EXAMPLE, plot=PLOT)
TAG = '"></pre></title><img src=x onerror=alert(1)><script>alert(1)</script>'


@pytest.fixture
def pages(course, tmp_path):
    return lambda lang="en": {
        path.stem: read(path) for path in write_feedback(course, "hw", tmp_path, lang)
    }


def test_a_page_leads_with_what_to_do_and_explains_the_mistake(course, pages):
    enrol(course, {"a": graded(DIAGNOSED)})
    page = pages()["a"]
    assert words(page.select_one(".total")) == "4 / 15 so far"
    assert words(page.select_one(".lead")).startswith("Next: paste the code example below")
    card = page.select_one("#code")
    assert words(card.select_one(".headline")) == "It doubles."
    assert card.select_one(".hint .formula")
    assert card.select_one(".snippet").get_text() == EXAMPLE.snippet
    assert [words(value) for value in card.select("dd")] == ["3", "2"]
    assert len(card.select("polyline")) == 2


def test_a_proof_is_shown_line_by_line(course, pages):
    lines = (ProofLine("1. a", "valid"), ProofLine("2. b", "invalid", Text("No.")))
    enrol(course, {"a": graded(wrong("Step 2. No.", proof=lines, first_invalid_step=2))})
    page = pages()["a"]
    assert "repair step 2" in words(page.select_one(".lead"))
    assert [words(line) for line in page.select(".proof li")] == ["✓ 1. a", "✗ 2. b No."]


def test_what_a_ta_said_is_shown(course, pages):
    enrol(course, {"a": graded(DIAGNOSED)})
    mark(course, "a", items=("idea",), comment="Why is $k^m$ pd?")
    mark(course, "a", "code", override=Override(10, "A fair reading."))
    page = pages()["a"]
    assert words(page.select_one(".total")) == "13 / 15"
    assert [item["class"] for item in page.select(".rubric li")] == [["full"], ["none"]]
    assert page.select_one("#essay .comment .formula")
    assert "A fair reading." in words(page.select_one("#code"))
    assert "It doubles." not in words(page)


def test_after_an_override_the_graders_advice_is_put_away(course, pages):
    enrol(course, {"a": graded(DIAGNOSED)})
    mark(course, "a", "code", override=Override(7, "Use n*lam*np.eye(n)\nhere."))
    page = pages()["a"]
    assert words(page.select_one(".lead")) == "Next: read what the TA wrote about code."
    assert page.select_one("#code .typed").get_text() == "Use n*lam*np.eye(n)\nhere."
    assert page.select_one(".hint").find_parent("details", open=False)


def test_a_page_has_nothing_of_the_staff_or_of_others(course, pages):
    faulty = QuestionResult("grader_error", None, 10, fault="secret fault")
    crashed = SubmissionResult("grader_error", text("It failed: {error}", error="secret path"))
    enrol(course, {"a": graded(faulty), "b": crashed, "other": graded(words="Their own words")})
    written = pages()
    for page in (written["a"], written["b"]):
        assert "not your fault" in words(page)
        assert not page.select(".total")
        for secret in ("secret", "def code(): ...", "model", "other", "Their own words"):
            assert secret not in str(page.body)


def test_a_student_who_handed_nothing_in_is_told_so(course, pages):
    enrol(course, {"a": graded()})
    course.students.set_roster(Roster((RosterEntry("a"), RosterEntry("b"))), "hw")
    assert words(pages()["b"].select_one(".lead")) == "No submission was received."


def test_an_excused_student_is_not_asked_to_hand_in(course, pages, tmp_path):
    enrol(course, {"a": graded()})
    course.students.set_roster(Roster((RosterEntry("a"), RosterEntry("b"))), "hw")
    course.exceptions.grant("hw", "b", Grant("excuse", "Ill.", "ta-1"), 15)
    assert words(pages()["b"].select_one(".next")) == "You are excused from this assignment: Ill."
    assert "Handed nothing in" not in words(read(write_report(course, "hw", tmp_path)))


def enrol_hostile(course):
    quoted = text("It gave `{value}` and {value}", value=TAG)
    code = replace(
        DIAGNOSED,
        reasons=(quoted,),
        answer=TAG,
        traceback=TAG,
        behaviour="x",
        example=Example(TAG, quoted, quoted),
    )
    result = graded(code, f"{TAG} $\\text{{{TAG}}}$ $${'x+' * 300}x$$", notes=(quoted,))
    proof = graded(replace(code, proof=(ProofLine(TAG, "invalid", quoted),)))
    faulty = graded(QuestionResult("grader_error", None, 10, fault=TAG))
    enrol(course, {TAG: result, "w" * 200: result, "b": proof, "c": faulty}, name=TAG)
    mark(course, TAG, comment=TAG, override=Override(1, TAG))


def test_what_users_typed_stays_text_on_every_page(course, tmp_path):
    enrol_hostile(course)
    for path in (*write_feedback(course, "hw", tmp_path), write_report(course, "hw", tmp_path)):
        page = read(path)
        assert not page.select("script, img, link, [src], [onerror]")
        assert TAG in page.body.get_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_pages_fit_a_phone_or_paper_and_a_click_selects_the_snippet(course, tmp_path):
    enrol_hostile(course)
    paths = [write_report(course, "hw", tmp_path), *write_feedback(course, "hw", tmp_path)]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 360, "height": 700}, offline=True
        )
        for path in paths:
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name
        page.goto((tmp_path / "students" / "b.html").as_uri())
        page.click(".snippet")
        assert page.evaluate("getSelection().toString()").strip() == TAG
        page.goto(max(paths, key=lambda path: path.name.count("w")).as_uri())
        page.click("#essay summary")
        page.emulate_media(media="print")
        assert page.locator(".display > svg").bounding_box()["width"] < 360


def test_file_names_are_safe_and_distinct_on_any_disk():
    plain = ["student-01", "s@example.org", "学生一"]
    awkward = ["../x", "a/b", "a\\b", "a_b", "Al", "al", "", ".", "nul", "COM1.x", "-rf", "a\0"]
    awkward += ["\u00e9", "e\u0301", "𠀀" * 300, "𠀀" * 301]
    paths = page_paths(plain + awkward)
    assert [paths[student].stem for student in plain] == plain
    assert len({path.name.casefold() for path in paths.values()}) == len(paths)
    for path in paths.values():
        assert path.parts == ("students", path.name)
        assert len(path.name.encode()) < 255
        assert path.name.lower().split(".")[0] not in ("", "nul", "com1")


def test_only_our_own_outdated_pages_are_removed(course, tmp_path):
    enrol(course, {"a": graded(), "b": graded()})
    old, _ = write_feedback(course, "hw", tmp_path)
    shutil.copy(old, old.with_name("copy.html"))
    old.with_name("mine.html").write_text("<p>Mine</p>")
    course.students.set_roster(Roster((RosterEntry("007", aliases=("a",)),)), "hw")
    list(write_feedback(course, "hw", tmp_path))
    assert {path.stem for path in old.parent.iterdir()} == {"007", "b", "copy", "mine"}


def test_a_folder_that_cannot_be_written_is_named(course, tmp_path):
    enrol(course, {"a": graded()})
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=r"Cannot write .*file"):
        list(write_feedback(course, "hw", tmp_path / "file"))


def test_a_page_in_chinese(course, pages):
    enrol(course, {"a": graded(DIAGNOSED)})
    page = pages("zh")["a"]
    assert page.html["lang"] == "zh-Hans"
    assert words(page.select_one(".lead")).startswith("下一步：把下方 code 的示例")
    assert words(page.select_one(".hint")).startswith("提示")


@pytest.mark.parametrize("name", ["feedback.html", "shared.html"])
def test_all_that_a_template_says_to_a_student_is_translated(name):
    def fields(template):
        return {field for _, field, _, _ in Formatter().parse(template) if field}

    jinja = environment()
    tree = jinja.parse(jinja.loader.get_source(jinja, name)[0])
    calls = [call for call in tree.find_all(nodes.Call) if call.node == nodes.Name("_", "load")]
    assert calls
    for english in (call.args[0].value for call in calls):
        assert fields(engine_translations("zh")[english]) == fields(english)
    fixed = "".join(data.data for data in tree.find_all(nodes.TemplateData))
    assert not any(map(str.isalpha, BeautifulSoup(fixed, "html.parser").get_text()))


@pytest.mark.parametrize(
    "fields", [{"items": ()}, {"items": ("idea", "rigour")}, {"override": Override(1, "Thin.")}]
)
def test_a_marked_write_up_still_says_what_became_of_its_pictures(course, pages, fields):
    reasons = (Text("A TA will mark this."), Text("A picture is lost."))
    essay = QuestionResult("needs_review", None, 5, reasons, answer="See [picture dfa785f23be6]")
    enrol(course, {"a": replace(graded(), questions=graded().questions | {"essay": essay})})
    mark(course, "a", **fields)
    said = words(pages()["a"].select_one("#essay"))
    assert "A picture is lost." in said and "See (your picture)" in said and "will" not in said


def test_a_score_for_an_unreadable_file_is_shown_once_with_the_cause():
    result = SubmissionResult("unreadable", message=Text("It is a PDF."))
    grade = assess(OUTLINE, result, exceptions={"score": Grant("score", "By hand.", "ta-1", 7)})
    said = words(BeautifulSoup(page_writer(OUTLINE, "en")(grade), "html.parser").body)
    assert said.replace(" ", "").count("7/15") == 1
    assert "By hand. It is a PDF." in said
