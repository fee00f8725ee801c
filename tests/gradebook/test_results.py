import signal
import subprocess
import sys
from pathlib import Path

from autograder.gradebook import Move, Override, moved_scores
from autograder.results import Example, Plot, ProofLine, QuestionResult, SubmissionResult
from autograder.text import text
from tests.gradebook.sample import FINGERPRINT, attempt, grade, judge, mark, record, totals

NEW_CODE = "b"
FAULT = QuestionResult("grader_error", None, 10)


def save(course, result, fingerprint=FINGERPRINT):
    (job,) = course.results.stale("hw", fingerprint)
    course.results.save(job, result)
    return job


def test_a_result_comes_back_whole(course):
    reason = text("{a} and {b}", a=text("inner {c}", c=1), b=[text("x"), text("y")])
    full = QuestionResult(
        *("wrong", 2.5, 10, (reason,), text("Think."), ("forgot_n",), "def f(): ..."),
        classes={"singular": False},
        example=Example("f()", text("1"), text("2")),
        plot=Plot(text("Fit"), (0.0,), (1.0,), (2.0,), ((0.0, 1.0),)),
        proof=(ProofLine("1. k is pd", "valid"),),
    )
    record(course, attempt("s1"))
    save(course, SubmissionResult("graded", None, {"code": full}, (text("A note."),)))
    found = course.gradebook.grade("hw", "s1")
    assert (found.questions["code"].result, found.notes) == (full, (text("A note."),))


def test_text_that_is_not_unicode_does_not_stop_the_batch(course):
    record(course, attempt("s1"))
    odd = QuestionResult("error", 0, 10, (text("{error}", error="\ud800\0"),), answer="\ud800")
    save(course, SubmissionResult("graded", questions={"code": odd}))
    assert str(course.gradebook.grade("hw", "s1").questions["code"].reasons[0]) == "?\0"


def test_ungraded_work_is_never_a_zero(course):
    record(course, attempt("s1"))
    found = course.gradebook.grade("hw", "s1")
    assert (found.status, found.score, found.unfinished) == ("grader_error", None, ["not graded"])


def test_a_rerun_does_only_what_changed_and_says_who_moved(course):
    everyone = attempt("s1", 10), attempt("s2", 0)
    assert len(grade(course, *everyone)) == 2
    assert grade(course, *everyone) == []
    record(course, fingerprint=NEW_CODE)
    assert course.gradebook.grade("hw", "s1").score is None
    before = course.gradebook.last_graded("hw")
    jobs = grade(course, *everyone, fingerprint=NEW_CODE, factor=0.5)
    assert [job.student for job in jobs] == ["s1", "s2"]
    assert moved_scores(before, course.gradebook.last_graded("hw")) == [Move("s1", 10, 5)]
    latest = course.history.of("hw", "s1")[0]
    assert latest.description == "Regraded: 10/10 (correct) → 5/10 (wrong)."


def test_a_fault_of_the_grader_has_no_score_and_is_tried_again(course):
    sent = attempt("s1")
    record(course, sent)
    save(course, SubmissionResult("grader_error", text("It broke.")))
    assert str(course.gradebook.grade("hw", "s1").message) == "It broke."
    save(course, SubmissionResult("graded", questions=judge(sent.notebook) | {"code": FAULT}))
    found = course.gradebook.grade("hw", "s1")
    assert (found.status, found.score) == ("grader_error", None)
    mark(course, "s1", "code", override=Override(6, "Read it myself."))
    assert course.gradebook.grade("hw", "s1").score == 6
    assert len(grade(course)) == 1


def test_the_wrong_assignment_is_judged_again_only_after_a_change(course):
    record(course, attempt("s1"))
    save(course, SubmissionResult("unreadable", text("The wrong assignment.")))
    assert len(course.results.stale("hw", FINGERPRINT)) == 0
    assert len(course.results.stale("hw", NEW_CODE)) == 1


def test_a_second_run_neither_doubles_nor_spoils_a_result(course):
    (job,) = grade(course, attempt("s1"))
    history = course.history.of("hw", "s1")
    course.results.save(job, SubmissionResult("grader_error", text("It broke.")))
    assert totals(course) == {"s1": 10}
    assert course.history.of("hw", "s1") == history


RUN = """
import os, signal, sys
from pathlib import Path
from autograder.gradebook import Course, database
from tests.gradebook.sample import attempt, grade

run, inserts = database.Database.run, 0
def run_until_killed(self, sql, *values):
    global inserts
    inserts += sql.startswith("INSERT INTO answers")
    if inserts == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    return run(self, sql, *values)
database.Database.run = run_until_killed
grade(Course.open(Path(sys.argv[1])), *(attempt(f"s{n}", n % 11) for n in range(60)))
"""


def test_runs_that_overlap_or_are_killed_lose_and_double_nothing(course):
    def start(die_at):
        command = [sys.executable, "-c", RUN, course.folder, str(die_at)]
        return subprocess.Popen(command, cwd=Path(__file__).parents[2])

    assert start(die_at=22).wait() == -signal.SIGKILL  # half way through the eleventh result
    assert len(course.results.stale("hw", FINGERPRINT)) == 50
    assert [run.wait() for run in [start(-1), start(-1)]] == [0, 0]
    assert totals(course) == {f"s{n}": n % 11 for n in range(60)}
    assert len(course.history.page("hw", 1000, 0)) == 2 * 60  # received and graded, once each


def test_a_first_score_is_not_a_move(course):
    record(course, attempt("s1"))
    before = course.gradebook.last_graded("hw")
    grade(course, attempt("s2"))
    assert totals(course) == {"s1": 10, "s2": 10}
    assert moved_scores(before, course.gradebook.last_graded("hw")) == []
