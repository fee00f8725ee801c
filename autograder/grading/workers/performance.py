"""Settings for the command's process and its workers. None changes a result."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def tune_process() -> None:
    # Before NumPy loads. The matrices are small, and each core has a worker of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage while the libraries load, and again at exit, finds next to nothing.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # Once a block this large has been freed, glibc keeps smaller ones for reuse. Otherwise the
    # memory for each large notebook comes fresh from the kernel, which slows reading by half.
    bytes(16 * 2**20)


def tune_worker(number: int, workers: int) -> None:
    """`number` counts the pool's workers from 0. The worker's sandbox inherits these settings."""
    tune_process()
    if sys.platform == "linux":
        with suppress(OSError):
            # A worker and its sandbox take turns, which is cheapest on one core. With cores to
            # spare, the kernel knows better which of them are free.
            if len(cores := sorted(os.sched_getaffinity(0))) == workers:
                os.sched_setaffinity(0, [cores[number % workers]])
            # SCHED_BATCH stops this worker from pre-empting the sandbox on every reply.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
