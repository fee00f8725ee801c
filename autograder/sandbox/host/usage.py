"""Measures a student's process from outside, where its code cannot interfere."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, thread_time

TICK = 0.04  # seconds between two looks at a process
_PATIENCE = 30  # however busy the machine, a budget ends after this many times its length


class Clock:
    """Counts CPU time plus sleep, so that waiting for a core or for the disk costs nothing.

    Sleep is sampled once a tick. Work that ends within the first tick never reads /proc.
    Where there is no /proc, the count is plain elapsed time.
    """

    def __init__(self, pid: int, seconds: float) -> None:
        self.seconds = seconds
        self._pid = pid
        self._started = self._sampled = monotonic()
        self._cpu: float | None = None
        self._used = 0.0

    @property
    def used(self) -> float:
        return self._used or min(monotonic() - self._started, TICK)

    def is_due(self) -> bool:
        return monotonic() - self._sampled >= TICK

    def sample(self, waits_for_us: Callable[[], bool]) -> None:
        now = monotonic()
        # A long gap means that the host was not running, so it is not counted as sleep.
        elapsed, self._sampled = min(now - self._sampled, 3 * TICK), now
        try:
            status = _stat(Path(f"/proc/{self._pid}"))
        except OSError:
            self._used += elapsed
            return
        cpu = (int(status[11]) + int(status[12])) / os.sysconf("SC_CLK_TCK")
        cpu += thread_time()  # what the process makes the grader do counts as well
        worked = TICK / 2 if self._cpu is None else cpu - self._cpu
        self._cpu = cpu
        is_asleep = self._is_asleep() and not waits_for_us()
        self._used += max(worked, elapsed if is_asleep else 0)
        if now - self._started > _PATIENCE * max(self.seconds, 1):
            self._used = max(self._used, self.seconds) + elapsed

    def _is_asleep(self) -> bool:
        with suppress(OSError):  # a thread has just ended
            threads = Path(f"/proc/{self._pid}/task").iterdir()
            return all(_stat(thread)[0] not in b"RD" for thread in threads)
        return False


def _stat(process: Path) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the third, the state, onwards."""
    return (process / "stat").read_bytes().rpartition(b")")[2].split()


def thread_count(pid: int) -> int:
    try:
        return os.stat(f"/proc/{pid}/task").st_nlink - 2  # noqa: PTH116
    except OSError:
        return 1


def holds_more_than(folder: Path, files: int, size: int) -> bool:
    """Whether the folder passes either bound. One that cannot be looked into counts as full."""
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    files -= 1
                    size -= entry.stat(follow_symlinks=False).st_size
                    if files < 0 or size < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False
