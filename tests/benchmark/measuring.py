"""Wall time and peak memory of whole commands."""

import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

MB = 2**20
SAMPLE_SECONDS = 0.5


@dataclass
class Usage:
    seconds: float = 0
    parent_mb: float = 0  # resident, in the command's own process
    total_mb: float = 0  # proportional set size of all its processes: a shared page counts once


def measure(*commands, cwd):
    """Run the commands side by side."""
    usage, done = Usage(), threading.Event()
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        running = [
            subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=log, stderr=log)
            for command in commands
        ]
        watcher = threading.Thread(target=watch, args=([p.pid for p in running], usage, done))
        watcher.start()
        codes = [process.wait() for process in running]
        usage.seconds = time.perf_counter() - start
        done.set()
        watcher.join()
        if any(codes):
            log.seek(0)
            raise RuntimeError(f"{commands[0]} failed:\n{log.read()[-3000:]}")
    return usage


def watch(pids, usage, done):
    while not done.wait(SAMPLE_SECONDS):
        total = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
                if process.pid in pids:
                    usage.parent_mb = max(usage.parent_mb, memory.rss / MB)
        usage.total_mb = max(usage.total_mb, total / MB)
