"""The host's end of the socket to one guest. Every wait on it enforces the guest's limits."""

import os
import selectors
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress

from autograder.calls import Stopped
from autograder.sandbox.host.launchers import Process
from autograder.sandbox.host.usage import TICK, Clock, holds_more_than, thread_count
from autograder.sandbox.isolation import SandboxFault
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import OUT_OF_MEMORY

_GRACE = 0.25  # seconds for an interrupted process to report where it was, before it is killed
_REPLY_BYTES = 96 * MB  # all the replies to one request, as they weigh once decoded
_UNREAD_BYTES = MB  # more than a socket holds
_TREE_WEIGHT = 16  # bytes of objects for each byte of JSON


class CallStopped(Exception):
    """The function behind a proxy passed a limit, or ended its process."""

    def __init__(self, outcome: Stopped) -> None:
        super().__init__(outcome)
        self.outcome = outcome


class Channel:
    """Sends and receives whole messages, and raises `CallStopped` when a limit is passed."""

    def __init__(self, process: Process, limits: Limits, files: Mapping[str, bytes]) -> None:
        self.process = process
        self.stopped: Stopped | None = None  # set once the process is gone
        self._limits = limits
        self._scratch_files = limits.files + sum(name.count("/") + 1 for name in files)
        self._scratch_bytes = limits.scratch_mb * MB + sum(map(len, files.values()))
        self._received = bytearray()
        process.channel.settimeout(TICK)
        self.begin(limits.seconds)

    def begin(self, seconds: float) -> None:
        """Starts the limits on time and on the size of the replies afresh."""
        self.clock = Clock(self.process.pid, seconds)
        self.room = _REPLY_BYTES

    def close(self) -> None:
        with suppress(SandboxFault):  # the process went down with its server
            self.end(Stopped("exit"))

    def send(self, message: bytes) -> None:
        unsent = memoryview(message)
        while unsent:
            self._watch(sending=True)
            with suppress(TimeoutError):
                unsent = unsent[self.process.channel.send(unsent) :]

    def receive(self) -> wire.Decoder:
        self._fill(wire.HEADER.size)
        tree_size, data_size = wire.HEADER.unpack_from(self._received)
        self.room -= _TREE_WEIGHT * tree_size + data_size
        if self.room < 0:
            raise CallStopped(Stopped("output"))
        end = wire.HEADER.size + tree_size + data_size
        self._fill(end)
        body = bytes(self._received[wire.HEADER.size : end])
        del self._received[:end]
        return wire.Decoder(body, tree_size)

    def _fill(self, size: int) -> None:
        """What a process sent before it passed a limit is still read, as it says how far it got."""
        while len(self._received) < size:
            if self.stopped:
                raise CallStopped(self.stopped)
            try:
                self._watch(sending=False)
                chunk = self.process.channel.recv(1 << 16)
            except TimeoutError:
                continue
            except CallStopped as stop:
                self.end(stop.outcome)
                continue
            if not chunk:
                raise EOFError
            self._received += chunk

    def check_threads_and_files(self) -> None:
        if self.stopped:
            raise CallStopped(self.stopped)
        if thread_count(self.process.pid) > self._limits.threads:
            raise CallStopped(Stopped("memory"))
        if holds_more_than(self.process.scratch, self._scratch_files, self._scratch_bytes):
            raise CallStopped(Stopped("output"))

    def _watch(self, *, sending: bool) -> None:
        """Enforces the limits that the kernel cannot."""
        clock = self.clock
        if not clock.is_due():
            return
        clock.sample(lambda: _is_ready(self.process, sending))
        self.check_threads_and_files()
        if clock.used > clock.seconds + _GRACE:
            raise CallStopped(Stopped("time"))
        if clock.used > clock.seconds and sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, signal.SIGUSR1)

    def end(self, outcome: Stopped | None) -> CallStopped:
        """Ends the process. Without an outcome, the exit code gives the cause."""
        if self.stopped is None:
            self.stopped = outcome or Stopped("crash")
            try:
                code = self.process.end()
                with suppress(OSError):
                    self.process.channel.setblocking(False)
                    self._received += self.process.channel.recv(_UNREAD_BYTES)
            finally:
                self.process.channel.close()
            if outcome is None and code >= 0:
                self.stopped = Stopped("memory" if code == OUT_OF_MEMORY else "exit")
        return CallStopped(self.stopped)


def _is_ready(process: Process, sending: bool) -> bool:
    with selectors.DefaultSelector() as selector:
        event = selectors.EVENT_WRITE if sending else selectors.EVENT_READ
        selector.register(process.channel, event)
        return bool(selector.select(0))
