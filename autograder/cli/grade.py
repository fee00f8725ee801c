"""`kernelgrade grade`."""

import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from autograder.cli.assignments import load_for_course
from autograder.cli.terminal import command_line, say, table, track, warn
from autograder.feedback.as_text import points
from autograder.gradebook import Course, StudentGrade, moved_scores
from autograder.gradebook.folder import SETTINGS
from autograder.gradebook.run import Run
from autograder.gradebook.settings import read_settings
from autograder.gradebook.staff_files import find_submissions
from autograder.grading.grader import require_isolation
from autograder.grading.workers.pools import cores
from autograder.lms import Roster
from autograder.lms.submissions import read_roster
from autograder.release.versions import changes_since_release
from autograder.sandbox import available_isolation

# Past both of these, the screen gets only counts, and the rows go to a file.
_SMALL_CLASS = 50
_MOST_ROWS = 20

_Row = tuple[str, str, str]


def run_grade(
    name_or_folder: str,
    download: Path,
    folder: Path,
    class_list: Path | Roster | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    allow_unsandboxed: bool = False,
    layout: str | None = None,
) -> None:
    start = time.perf_counter()
    if not scheduler:  # each worker of a cluster checks its own machine
        require_isolation(allow_unsandboxed)
        if available_isolation() == "none":
            warn("Student code is not sandboxed on this machine: only time limits apply.")
    assignment = load_for_course(name_or_folder, folder)
    roster = read_roster(class_list) if isinstance(class_list, Path) else class_list
    zone = read_settings(folder / SETTINGS).timezone if (folder / SETTINGS).exists() else None
    submissions = find_submissions(download, assignment, folder, roster, layout, zone)
    with Course.open(folder) as course:
        before = course.gradebook.last_graded(assignment.name)
        run = Run(course, assignment, download)
        due = run.record(track(submissions, "Reading"), roster)
        try:
            graded = run.grade(jobs or cores(), scheduler, allow_unsandboxed)
            count = sum(1 for _ in track(graded, "Grading", due)) if due else 0
        except KeyboardInterrupt:
            warn("Stopped. What was graded is saved: run the same command to go on.")
            raise
        seconds = time.perf_counter() - start
        grades = course.gradebook.grades(assignment.name, feedback=False)
        after = {grade.student.id: grade for grade in grades}
        unchanged = "" if count or after != before else " Nothing has changed."
        say(f"Graded {count} of {len(submissions)} submission(s) in {seconds:.1f} s.{unchanged}")
        _summarise(folder, assignment.name, before, after, submissions.not_graded)
        changes = changes_since_release(folder, assignment.name)
        warnings = course.gradebook.warnings(assignment.name)
        for warning in (*submissions.notes, *changes, *run.warnings, *warnings):
            warn(warning)


def _summarise(
    folder: Path,
    assignment: str,
    before: dict[str, StudentGrade],
    after: dict[str, StudentGrade],
    not_graded: dict[str, str],
) -> None:
    statuses, trouble, unmarked = Counter[str](), list[_Row](), 0
    for grade in after.values():
        statuses[grade.status] += 1
        if grade.status == "graded":
            unmarked += len(grade.pending) if grade.student.id == grade.student.lead else 0
        elif not grade.in_place_of_work:
            trouble.append((grade.student.id, grade.status, str(grade.message)))
    say(f"The class: {', '.join(f'{n} {status}' for status, n in statuses.most_common())}.")
    if groups := Counter(each.student.group for each in after.values() if each.student.group):
        largest = max(groups.values())
        say(f"Group work: {len(groups)} group(s) of up to {largest}, each with one grade.")
    moves = [(m.student, _total(m.before), _total(m.after)) for m in moved_scores(before, after)]
    log = folder / f"{assignment}-grade.log"
    log.unlink(missing_ok=True)  # an earlier run's lists are out of date
    if len(after) > _SMALL_CLASS and len(trouble) + len(moves) + len(not_graded) > _MOST_ROWS:
        log.touch(0o600)
        with (
            log.open("w", encoding="utf-8", errors="replace") as file,
            redirect_stdout(file),
            redirect_stderr(file),
        ):
            _print_rows(trouble, moves, not_graded)
        _print_counts(trouble, moves, not_graded)
        say(f"Each student and file is named in {log}")
    else:
        _print_rows(trouble, moves, not_graded)
    if unmarked:
        say(f"{unmarked} answer(s) wait for a TA: {command_line('review', '--course', folder)}")


def _print_rows(trouble: list[_Row], moves: list[_Row], not_graded: dict[str, str]) -> None:
    if trouble:
        table(("Student", "Status", "Cause"), trouble)
    if moves:
        say(f"{len(moves)} score(s) moved:")
        table(("Student", "Before", "After"), moves, numbers=range(1, 3))
    for path, reason in not_graded.items():
        warn(f"Not graded: {path}. {reason}")


def _print_counts(trouble: list[_Row], moves: list[_Row], not_graded: dict[str, str]) -> None:
    """What `_print_rows` prints, as numbers, with one student's cause for each status."""
    if trouble:
        examples = {status: f"{student}: {cause}" for student, status, cause in reversed(trouble)}
        statuses = Counter(status for _, status, _ in trouble).most_common()
        rows = ((str(count), status, examples[status]) for status, count in statuses)
        table(("Students", "Status", "For example"), rows, numbers=range(1))
    if moves:
        say(f"{len(moves)} score(s) moved.")
    if not_graded:
        warn(f"Not graded: {len(not_graded)} file(s).")


def _total(score: float | None) -> str:
    return "–" if score is None else points(score)
