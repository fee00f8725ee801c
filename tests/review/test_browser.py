"""The real command line, server and browser together."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from solutions import hw1

CHROMIUM = shutil.which("chromium")
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
KERNELGRADE = Path(sys.executable).with_name("kernelgrade")
TEMPLATE = Path(__file__).parents[2] / "student_templates/hw1/hw1.ipynb"
WRITEUP = r"Each $k^m / m!$ is pd. <img src=x onerror=alert(1)> So is the limit."

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on the PATH")


def hand_in(folder, student, writeup):
    notebook = json.loads(TEMPLATE.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        if "Type your answer here" in "".join(cell["source"]):
            cell["source"] = writeup
        elif 'ex72_proof = """' in "".join(cell["source"]):
            cell["source"] = f"ex72_proof = {hw1.ex72_proof!r}"
    (folder / f"{student}.ipynb").write_text(json.dumps(notebook))


def kernelgrade(*arguments):
    done = subprocess.run([KERNELGRADE, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def review_page(course):
    command = [KERNELGRADE, "review", "--course", course, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/\S*", server.stdout.readline())[0]
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
                complaints = []  # a script's error, or anything that the page's policy blocked
                page.on("console", lambda message: complaints.append(message.text))
                page.on("pageerror", complaints.append)
                page.goto(address)
                yield page
                assert complaints == []
        finally:
            server.terminate()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_mark_made_by_keyboard_is_in_the_export_after_a_regrade(tmp_path):
    course, submissions = tmp_path / "course", tmp_path / "submissions"
    submissions.mkdir()
    hand_in(submissions, "student-01", WRITEUP)
    hand_in(submissions, "student-02", "It follows from the series.")
    grade = ("grade", "hw1", submissions, "--course", course, "--jobs", "1")
    kernelgrade(*grade)

    with review_page(course) as page:
        page.focus("#open-ex72_writeup")
        go(page, "Enter")
        expect(page.locator("#answer .formula")).to_be_visible()
        expect(page.locator("#answer .prose")).to_contain_text("<img src=x")
        expect(page.locator("aside .proof-valid")).to_have_count(6)
        press(page, "a", "5", "c")
        page.keyboard.type("Say 1 thing about the flaw.")
        press(page, "Escape", "r")
        expect(page.locator("output")).to_have_text("8")
        go(page, "Enter")
        expect(page.locator("#answer")).to_contain_text("student-02")
        go(page, "h")
        expect(page.locator("body")).not_to_contain_text("student-0")
        press(page, "0", "1", "Shift+Digit1")
        go(page, "Enter")
        expect(page.locator("main")).to_contain_text("Nothing is left to mark")

    # New limits make every result stale. One student also rewrites the answer that was marked.
    (course / "settings.toml").write_text("[limits]\nseconds = 6\n")
    before = json.loads(kernelgrade("export", "hw1", "--course", course, "--format", "json"))
    hand_in(submissions, "student-02", "A new argument.")
    kernelgrade(*grade)
    after = json.loads(kernelgrade("export", "hw1", "--course", course, "--format", "json"))

    def writeups(export):
        found = (student["questions"]["ex72_writeup"] for student in export)
        return [(each["status"], each["score"], each["details"].get("comment")) for each in found]

    comment = "Say 1 thing about the flaw."
    assert writeups(before) == [("reviewed", 8, comment), ("reviewed", 3, comment)]
    assert writeups(after) == [("reviewed", 8, comment), ("needs_review", None, None)]
    assert after[0]["score"] == 15 + 8
