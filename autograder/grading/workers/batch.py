"""Grading many notebooks on a pool, with results in the order they finish."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import islice
from typing import TypeVar

from autograder.grading.grader import grader_error
from autograder.grading.workers.pools import Pool
from autograder.grading.workers.task import Setup, Task, grade_if_ready, grade_task
from autograder.results import SubmissionResult

Key = TypeVar("Key")

# Enough to keep every worker busy, and few enough that a class is never in memory at once.
_TASKS_A_WORKER = 3
_MOST_RESTARTS = 3


def grade_batch(
    setup: Setup, tasks: Iterable[tuple[Key, Task]], pool: Pool
) -> Iterator[tuple[Key, SubmissionResult]]:
    """Every task gets a result. If a worker's death breaks the pool, its tasks run again."""
    waiting = iter(tasks)
    unfinished: list[tuple[Key, Task]] = []
    for _ in range(_MOST_RESTARTS + 1):
        try:
            with pool() as (executor, workers):
                yield from _run(executor, workers * _TASKS_A_WORKER, setup, unfinished, waiting)
            return
        except BrokenExecutor as error:
            failure = grader_error(error)
    yield from ((key, failure) for tasks in (unfinished, waiting) for key, _ in tasks)


def _run(
    executor: Executor,
    window: int,
    setup: Setup,
    unfinished: list[tuple[Key, Task]],
    waiting: Iterator[tuple[Key, Task]],
) -> Iterator[tuple[Key, SubmissionResult]]:
    """Keeps in `unfinished` the tasks that were taken from `waiting` and have no result yet.

    The setup holds the whole assignment, so a task carries it only after a worker lacked it.
    """
    running: dict[Future[SubmissionResult | None], tuple[Key, Task]] = {}
    while True:
        unfinished += islice(waiting, max(0, window - len(unfinished)))
        if not unfinished:
            return
        for item in unfinished[len(running) :]:
            running[executor.submit(grade_if_ready, setup.run, item[1])] = item
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            try:
                result = future.result()
            except BrokenExecutor:
                raise
            except Exception as error:
                result = grader_error(error)
            item = running.pop(future)
            if result is None:
                running[executor.submit(grade_task, setup, item[1])] = item
                continue
            unfinished[:] = [other for other in unfinished if other is not item]
            yield item[0], result
