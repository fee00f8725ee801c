"""The real command, server and browser together, behind a proxy."""

import base64
import io
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from matplotlib.image import imread, imsave
from playwright.sync_api import expect, sync_playwright

from autograder.gradebook import Course
from autograder.notebook.pictures import set_aside
from autograder.results import RubricItem, SubmissionResult
from autograder.review.links import Links
from tests.gradebook.sample import FINGERPRINT, OUTLINE, RUBRIC, attempt, judge, record
from tests.review.proxy import Proxy

CHROMIUM = shutil.which("chromium")
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--disable-smooth-scrolling"),
]
STORED = Path(__file__).parents[1] / "earlier_release/4a76c9a/course"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on the PATH")


def pasted(content):
    return f"![](data:image/png;base64,{base64.b64encode(content).decode()})"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A graded hw1, and the sample assignment with a student for each test."""
    photo = io.BytesIO()
    imsave(photo, [[0] * 600] * 200)
    essays = {
        "keys": r"Each $k^m / m!$ is pd. <img src=x onerror=alert(1)>",
        "long": "A line.\n\n" * 60,
        "wide": f"$${'x+' * 70}x$$",
        "photo": pasted(photo.getvalue()) + pasted(b"not a picture"),
        **{name: f"By {name}." for name in ("draft", "input")},
    }
    with Course.open(shutil.copytree(STORED, tmp_path_factory.mktemp("review") / "c")) as course:
        record(course, *(attempt(name, essay=essay) for name, essay in essays.items()))
        code, essay = OUTLINE.questions
        essay = replace(essay, rubric=(*RUBRIC, RubricItem("slip", -1, "Has a slip.")))
        course.assignments.save(replace(OUTLINE, questions=(code, essay)), "hw", FINGERPRINT)
        for job in course.results.stale("hw", FINGERPRINT):
            found = judge(job.notebook)
            found["essay"] = replace(found["essay"], answer=set_aside(found["essay"].answer)[0])
            course.results.save(job, SubmissionResult("graded", questions=found))
        yield course


@contextmanager
def review(course, *flags):
    """Runs the command, and gives the loopback address that it prints."""
    command = [sys.executable, "-m", "autograder", "review", "--course", course.folder, *flags]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def url(course):
    with Proxy() as proxy:
        url = f"http://localhost:{proxy.server_port}/marking"
        with review(course, "--host", "127.0.0.1", "--url", url) as address:
            proxy.upstream = urlsplit(address).port
            threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
            yield url
            proxy.shutdown()


@pytest.fixture(scope="module")
def page(course, url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
        page.on("dialog", lambda leaving: leaving.accept())
        errors, logged = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: logged.append(message.text))
        page.goto(f"{url}/?token={Links(course.folder).add('ta-1')}")
        yield page
        assert errors + [line for line in logged if "Content Security Policy" in line] == []


@pytest.fixture
def open_essay(page, course, url):
    def open_essay(student):
        page.goto(f"{url}/hw/question/essay/{course.seed(student, 'handle')[:6].hex()}")

    return open_essay


def marked(course, student):
    return course.gradebook.grade("hw", student).questions["essay"]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_by_default_the_printed_address_opens_the_app(page, course):
    with review(course) as address:
        page.goto(address)
        expect(page.locator("h1")).to_have_text("Assignments")


def test_marking_by_keyboard(page, course, open_essay):
    open_essay("keys")
    expect(page.locator("#answer .formula")).to_have_count(1)
    expect(page.locator("#answer [onerror]")).to_have_count(0)
    press(page, "3", "a")
    expect(page.locator("output")).to_have_text("5")
    press(page, "2", "c")
    page.keyboard.type("Say 1 more.")
    press(page, "Escape", "r")
    go(page, "Enter")
    found = marked(course, "keys")
    assert (found.score, found.comment, found.mark.author) == (3, "Say 1 more.", "ta-1")
    go(page, "h")
    expect(page.locator("#answer h2")).to_contain_text("Student ")
    go(page, "h")
    press(page, "0", "Shift+Digit1")
    expect(page.locator("output")).to_have_text("0")
    expect(page.locator("#comment")).to_have_value("Say 1 more.")


def test_a_write_up_has_most_of_the_window_and_scrolls_by_keyboard(page, open_essay):
    open_essay("long")
    assert page.locator("#answer .prose").bounding_box()["width"] > 800
    press(page, "End")
    expect(page.locator("#model")).to_be_in_viewport()
    expect(page.locator("output")).to_be_in_viewport()


def test_a_wide_formula_has_a_shadow_until_it_is_scrolled_to_its_end(page, open_essay):
    def right_edge():
        """The colour above the glyphs."""
        picture = page.locator("#answer .display").screenshot()
        return imread(io.BytesIO(picture))[2, -3, :3].min()

    open_essay("wide")
    assert right_edge() < 0.8
    press(page, *["ArrowRight"] * 30)
    assert right_edge() > 0.98


def test_a_write_up_is_shown_with_the_students_checked_proof(page, url):
    page.goto(f"{url}/hw1/question/ex72_writeup")
    expect(page.locator("aside .proof-valid").first).to_be_visible()


def test_a_photo_turns_and_zooms_and_a_broken_one_has_a_notice(page, open_essay):
    def size():
        box = page.locator(".picture :is(img, canvas)").first.bounding_box()
        return round(box["width"]), round(box["height"])

    open_essay("photo")
    expect(page.locator(".picture .notice:visible")).to_have_count(1)
    assert size() == (600, 200)
    press(page, "v")
    assert size() == (200, 600)
    press(page, "z")
    assert size() == (280, 840)
    press(page, "v", "z", "z", "ArrowRight")
    assert page.locator(".picture div").first.evaluate("(frame) => frame.scrollLeft") > 0


def test_a_draft_outlasts_a_cut_network_a_lost_session_and_the_page(page, course, open_essay, url):
    open_essay("draft")
    press(page, "1", "c", "x", "Escape")
    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.locator("#unreachable")).to_be_visible()
    page.context.set_offline(False)
    Links(course.folder).revoke("ta-1")
    press(page, "Enter")
    expect(page.locator("#signed-out")).to_be_visible()
    page.goto(f"{url}/?token={Links(course.folder).add('ta-1')}")
    open_essay("draft")
    expect(page.locator("#restored")).to_be_visible()
    go(page, "Enter")
    assert (marked(course, "draft").score, marked(course, "draft").comment) == (3, "x")

    open_essay("draft")
    with page.expect_navigation():
        page.click("[name=clear]")
    expect(page.locator("#comment")).to_be_empty()  # the saved draft does not come back
    with page.expect_navigation():
        page.click("[name=undo]")
    expect(page.locator("#comment")).to_have_value("x")


def test_the_enter_that_ends_chinese_input_does_not_save(page, course, open_essay):
    open_essay("input")
    page.evaluate("addEventListener('submit', () => (window.submitted = true))")
    press(page, "o", "4", "Tab")
    keyboard = page.context.new_cdp_session(page)
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}
    keyboard.send(
        "Input.imeSetComposition", {"text": "hao", "selectionStart": 3, "selectionEnd": 3}
    )
    keyboard.send("Input.dispatchKeyEvent", enter)
    keyboard.send("Input.insertText", {"text": "好"})
    # Safari's order: the composition has ended by the time its Enter arrives.
    keyboard.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 229})
    assert not page.evaluate("window.submitted")
    go(page, "Enter")
    assert marked(course, "input").override.reason == "好"
