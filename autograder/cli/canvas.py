"""`kernelgrade fetch` and `kernelgrade post`, which talk to Canvas."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.cli.assignments import load_for_course
from autograder.cli.grade import run_grade
from autograder.cli.terminal import say, table, track, warn
from autograder.errors import UserError
from autograder.feedback.as_text import catalogue_for, grade_text, points, summary
from autograder.feedback.exports import require_final
from autograder.feedback.formulas import without_repeated_glyphs
from autograder.feedback.pages import page_writer
from autograder.feedback.returning import recipients
from autograder.gradebook import Course
from autograder.gradebook.origins import assignment_name
from autograder.lms import Roster
from autograder.lms.canvas.connection import Refused
from autograder.lms.canvas.fetching import Fetch
from autograder.lms.canvas.posting import Change, Outcome, Plan, plan, post
from autograder.lms.canvas.remote import Remote
from autograder.results import Outline

_TOKEN = "CANVAS_TOKEN"


def run_fetch(
    assignment: str, url: str, folder: Path, jobs: int | None, allow_unsandboxed: bool
) -> None:
    token = _take_token()
    loaded = load_for_course(assignment, folder)
    download = folder / "fetched" / loaded.name
    with closing(Remote(url, token, (loaded.name, loaded.title))) as remote:
        with Course.open(folder) as course:
            known = Roster(course.students.entries(loaded.name))
        fetch = Fetch(remote, download)
        count = sum(1 for _ in track(fetch.download(), "Fetching", len(fetch.roster.entries)))
    say(f"{remote.settings.name}: fetched the work of {len(fetch.records)} of {count} student(s).")
    for note in fetch.notes:
        warn(note)
    if fetch.records:
        has_groups = remote.settings.group_category_id is not None
        roster = fetch.roster if has_groups else _with_groups_of(known, fetch.roster)
        run_grade(assignment, download, folder, roster, jobs, allow_unsandboxed=allow_unsandboxed)


def run_post(
    assignment: str, url: str, folder: Path, lang: str, allow_unmarked: bool, yes: bool
) -> None:
    token, name = _take_token(), assignment_name(assignment)
    with Course.open(folder, create=False) as course:
        course.freeze()  # what is posted is what was shown, though TAs go on marking
        outline = course.assignments.outline(name)
        notes = [*course.gradebook.warnings(name), *require_final(course, name, allow_unmarked)]
        write = page_writer(outline, lang)

        def page(student: str) -> bytes:
            written = write(course.gradebook.grade(name, student))
            return without_repeated_glyphs(written).encode(errors="replace")

        with closing(Remote(url, token, (name, outline.title))) as remote:
            maximum = outline.max_score
            found = plan(remote, _outcomes(course, outline, lang), maximum)
            _show(found, notes)
            if not found.changes:
                say(f"Nothing to post to {remote.settings.name}.")
                return
            when = "once you post them there" if remote.settings.post_manually else "at once"
            say(
                f"{len(found.changes)} change(s) to {remote.settings.name}. "
                f"Students see them {when}."
            )
            if not (yes or _is_confirmed()):
                raise UserError("Nothing was posted. To post without the question, add --yes.")
            failed = 0
            for change in track(found.changes, "Posting"):
                try:
                    post(remote, change, partial(page, change.student))
                except Refused as error:
                    failed += 1
                    warn(f"Not posted for {change.student}: {error}")
    say(f"Posted for {len(found.changes) - failed} student(s).")
    if failed:
        raise UserError(f"{failed} change(s) were not posted. The same command tries them again.")


def _take_token() -> str:
    """The token, which is removed from the environment so that no worker inherits it."""
    if token := os.environ.pop(_TOKEN, "").strip():
        return token
    raise UserError(f"Set {_TOKEN} to an access token from Account, Settings in Canvas.")


def _with_groups_of(known: Roster, fetched: Roster) -> Roster:
    """The fetched roster with the groups of the known one, where Canvas has no groups."""
    found = ((each, known.find(each.id, (each.email, *each.aliases))) for each in fetched.entries)
    return Roster(replace(each, group=old.group) if old else each for each, old in found)


def _outcomes(course: Course, outline: Outline, lang: str) -> Iterator[Outcome]:
    catalogue = catalogue_for(outline, lang)
    grades = course.gradebook.grades(outline.name)
    for recipient, grade in zip(recipients(course, outline.name), grades, strict=True):
        has_feedback = grade.status != "missing" or grade.exceptions
        comment = "\n".join(map(catalogue.render, summary(grade))) if has_feedback else ""
        yield Outcome(recipient, grade.score, grade.excused, comment, grade_text(grade, catalogue))


def _show(found: Plan, notes: list[str]) -> None:
    if found.changes:
        headings = ("Student", "In Canvas", "Will be", "Feedback")
        table(headings, map(_row, found.changes), numbers=range(1, 3))
    for reason, students in found.left_out.items():
        warn(f"Left as it is, as {reason}: {', '.join(students)}.")
    for note in (*notes, *found.notes):
        warn(note)


def _row(change: Change) -> tuple[str, ...]:
    def shown(score: float | None, excused: bool | None) -> str:
        return "excused" if excused else "–" if score is None else points(score)

    before = change.before
    old = shown(before.entered_score, before.excused)
    new = shown(change.score, change.excuse) if change.grade_due(before) else old
    return change.student, old, new, "new" if change.is_comment_due(before) else "–"


def _is_confirmed() -> bool:
    with suppress(EOFError):
        return input("Post them? [y/N] ").strip().lower() in ("y", "yes")
    return False
