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


def tune_worker() -> None:
    tune_process()
    if sys.platform == "linux":
        # SCHED_BATCH stops this worker from pre-empting the sandbox on every reply.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
