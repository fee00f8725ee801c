"""Where tasks run: each pool is a standard `Executor` and the number of tasks it runs at once."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.sharedctypes import Synchronized

from autograder.authoring.requirements import require_installed
from autograder.errors import UserError
from autograder.grading.workers.delivery import delivered
from autograder.grading.workers.performance import tune_worker
from autograder.grading.workers.task import Setup, cool_down

Pool = Callable[[], AbstractContextManager[tuple[Executor, int]]]
"""Opens a pool. A batch opens it again if it breaks."""

_CONNECT_SECONDS = 10


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(workers: int) -> Iterator[tuple[Executor, int]]:
    # Spawned, so that a worker inherits neither the gradebook's connection nor the secret.
    context = multiprocessing.get_context("spawn")
    others = set(multiprocessing.active_children())
    started = context.Value("i", 0)
    with ProcessPoolExecutor(workers, context, _start_worker, (started, workers)) as executor:
        try:
            yield executor, workers
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def cluster_pool(address: str, setup: Setup) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError("--scheduler needs Dask. Install kernelgrade's extra `dask`.") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {address}. Check --scheduler."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise UserError(f"{address} has no workers. Start some with `dask worker`.") from error
        try:
            client.run(require_installed, list(setup.bundle.requirements.values()))
        except UserError as error:
            raise UserError(f"On a worker of {address}: {error}") from error
        with delivered(client, setup.bundle, setup.run):
            yield client.get_executor(pure=False), sum(client.nthreads().values())


def _start_worker(started: "Synchronized[int]", workers: int) -> None:
    with started.get_lock():
        number, started.value = started.value, started.value + 1
    tune_worker(number, workers)
    _follow_parent()


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends this worker when the parent ends, even by kill -9."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)

    def wait_for_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait_for_parent, daemon=True).start()


def _leave(*_: object) -> None:
    try:
        cool_down()
    finally:
        os._exit(1)
