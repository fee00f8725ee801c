import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

from autograder.grading.workers import batch
from autograder.results import SubmissionResult


@contextmanager
def threads():
    with ThreadPoolExecutor(2) as executor:
        yield executor, 2


def run(monkeypatch, grade_task, tasks):
    monkeypatch.setattr(batch, "grade_task", lambda _, task: grade_task(task))
    return batch.grade_batch(SimpleNamespace(run="run"), ((task, task) for task in tasks), threads)


def test_a_slow_task_holds_up_no_other_and_tasks_are_taken_lazily(monkeypatch):
    released, taken = threading.Event(), []

    def grade_task(task):
        if task == 0:
            assert released.wait(30)
        return SubmissionResult("graded")

    results = run(monkeypatch, grade_task, (taken.append(n) or n for n in range(50)))
    assert next(results)[0] != 0
    assert len(taken) < 10
    assert 0 not in [next(results)[0] for _ in range(48)]
    released.set()
    assert list(results) == [(0, SubmissionResult("graded"))]


def test_tasks_lost_with_a_pool_run_again_once_each(monkeypatch):
    deaths = [7, 20]

    def grade_task(task):
        if task in deaths:
            deaths.remove(task)
            raise BrokenExecutor
        return SubmissionResult("graded")

    results = list(run(monkeypatch, grade_task, range(30)))
    assert sorted(key for key, _ in results) == list(range(30))
    assert {result.status for _, result in results} == {"graded"}


def test_a_pool_that_keeps_breaking_gives_grader_errors_not_zeros(monkeypatch):
    def grade_task(task):
        raise BrokenExecutor

    results = dict(run(monkeypatch, grade_task, range(30)))
    assert results.keys() == set(range(30))
    assert {result.status for result in results.values()} == {"grader_error"}
