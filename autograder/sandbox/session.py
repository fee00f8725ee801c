"""A notebook that has run in a sandbox, and stays usable whatever its code does."""

import sys
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from autograder.calls import Outcome, Raised, Stopped
from autograder.sandbox.isolation import SandboxFault, available_isolation
from autograder.sandbox.launch import ForkServer, Process, Spawner
from autograder.sandbox.limits import Limits
from autograder.sandbox.link import Call, Link, unwrap
from autograder.sandbox.preload import modules_for
from autograder.sandbox.usage import thread_count

_FORKS = sys.platform == "linux"
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_DEFAULT_LIMITS = Limits()
_STOPS = 100  # statements that may hang or kill the process before a notebook is given up
_SHORTEST_LIMIT = 0.2  # seconds; several ticks of the clock
_PROBLEMS = 200  # kept for one notebook


@dataclass(frozen=True)
class CellProblem:
    cell: int
    line: int  # where the statement starts, or where the syntax error is
    outcome: Raised | Stopped
    file: str = ""  # the helper file that has the line, if the cell imported or ran one
    kept: tuple[str, ...] = ()  # the names that the lines below were not allowed to replace


class Session:
    """After a crash the cells run again in a new process, without the statements that stopped."""

    def __init__(self, connect: Callable[[], Link], cells: Mapping[int, str], limits: Limits):
        self._connect = connect
        self._cells = list(cells.items())
        self._limits = limits
        self._failed: dict[tuple[int, int], CellProblem] = {}  # by cell and statement
        self._skipped: dict[int, list[int]] = {number: [] for number in cells}
        self._is_given_up = False
        self._load()
        self.problems: Sequence[CellProblem] = [self._failed[key] for key in sorted(self._failed)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.channel.close()

    def read(self, name: str) -> Outcome:
        """The value of a global variable."""
        return self._ready().read(name)

    def call(
        self,
        name: str,
        calls: Sequence[tuple[Any, ...]],
        stand_ins: Mapping[str, Callable[..., Any]] = _NOTHING,
    ) -> list[Outcome]:
        """One outcome for each tuple of arguments, all within one budget of time.

        Meanwhile each global named in `stand_ins` is a proxy for the function given there.
        """
        return self._call(name, [(args, _NOTHING) for args in calls], stand_ins)

    def function(self, name: str) -> Callable[..., Any]:
        """A proxy that returns or raises as the function does, or raises `CallStopped`."""
        return lambda *args, **named: unwrap(self._call(name, [(args, named)], _NOTHING)[0])

    def _call(
        self, name: str, calls: Sequence[Call], stand_ins: Mapping[str, Callable[..., Any]]
    ) -> list[Outcome]:
        link = self._ready()
        outcomes = link.call(name, calls, stand_ins)
        # What ran out of time or memory may have left threads or garbage to slow the next call.
        if any(map(_ran_out, outcomes)):
            link.channel.close()
        return outcomes

    def _ready(self) -> Link:
        channel = self._link.channel
        if (channel.stopped or channel.process.is_lost()) and not self._is_given_up:
            channel.close()
            self._load()
        return self._link

    def _load(self) -> None:
        """Runs the cells. The less time the notebook has left, the less a cell may do.

        With half of it gone, and in the rest of a cell that ran out of time, the limit is a tenth.
        With all of it gone, only definitions run: slow cells never cost the answers below them.
        """
        seconds, budget = self._limits.seconds, self._limits.notebook_seconds
        hurried = min(seconds, max(seconds / 10, _SHORTEST_LIMIT))
        self._link = self._connect()
        position, first, stops, spent = 0, 0, 0, 0.0
        while position < len(self._cells):
            number, source = self._cells[position]
            failures = self._link.run_cell(
                (number, source, first, self._skipped[number], spent > budget),
                hurried if first > 0 or spent > budget / 2 else seconds,
            )
            channel = self._link.channel
            spent += channel.clock.used
            for index, line, outcome in failures:
                if len(self._failed) < _PROBLEMS:
                    self._failed.setdefault((number, index), CellProblem(number, line, outcome))
            if stops == _STOPS or spent > 2 * (budget + seconds):
                self._is_given_up = True
                channel.end(Stopped("time"))
                return
            if not (channel.stopped or (failures and _ran_out(failures[-1][2]))):
                position, first = position + 1, 0
                continue
            index, _, outcome = failures[-1]
            self._skipped[number].append(index)
            stops += 1
            has_threads = thread_count(channel.process.pid) > 1
            if channel.stopped or has_threads or _ran_out(outcome, ["memory"]):
                channel.close()
                self._link, position, first = self._connect(), 0, 0
            else:
                first = index + 1


def _ran_out(outcome: Outcome, causes: Container[str] = ("time", "memory")) -> bool:
    return isinstance(outcome, Stopped) and outcome.cause in causes


class Sandbox:
    """One warm server, for use from one thread. It starts loading at once, in the background.

    `hidden` paths stay unreadable even where they lie among the libraries.
    `inert` modules can be imported and used in any way, to no effect.
    """

    def __init__(
        self, hidden: Sequence[Path] = (), inert: Sequence[str] = ("otter", "proofcheck")
    ) -> None:
        self._isolation = available_isolation()
        self._hidden = [path.resolve() for path in hidden]
        self._inert = list(inert)
        self._launcher = self._new_launcher()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()

    def open(
        self,
        cells: Mapping[int, str],
        files: Mapping[str, bytes] = _NOTHING,
        limits: Limits = _DEFAULT_LIMITS,
    ) -> Session:
        """Runs the cells, given by their numbers, in a scratch folder that holds the files."""
        helpers = [data.decode(errors="replace") for n, data in files.items() if n.endswith(".py")]
        preload = modules_for([*cells.values(), *helpers])
        return Session(
            lambda: Link(self._start(preload), limits, files, self._inert), cells, limits
        )

    def _new_launcher(self) -> ForkServer | Spawner:
        try:
            return ForkServer(self._isolation, self._hidden) if _FORKS else Spawner()
        except OSError as error:
            raise SandboxFault(f"The sandbox's server could not start: {error}") from error

    def _start(self, preload: Sequence[str]) -> Process:
        if self._launcher.is_dead():
            self._launcher.close()
            self._launcher = self._new_launcher()
        try:
            return self._launcher.start(preload)
        except OSError as error:
            raise SandboxFault(f"The sandbox could not start a process: {error}") from error
