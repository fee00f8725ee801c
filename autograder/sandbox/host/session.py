"""A notebook that has run in a sandbox, and stays usable whatever its code does."""

import sys
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from autograder.calls import Outcome, Returned, Stopped
from autograder.notebook.cells import python_sources
from autograder.sandbox.host.connection import Call, Connection, unwrap
from autograder.sandbox.host.launchers import ForkServer, Launcher, Process, Spawner
from autograder.sandbox.host.problems import CellProblem, ProblemLog
from autograder.sandbox.host.usage import thread_count
from autograder.sandbox.isolation import SandboxFault, available_isolation
from autograder.sandbox.limits import Limits
from autograder.sandbox.preload import SYNTAX_MODULES, modules_for
from autograder.sandbox.protocol.messages import CellToRun, Manner, Needs

_FORKS = sys.platform == "linux"
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_DEFAULT_LIMITS = Limits()
_NO_NEEDS = Needs()
_CELLS_AT_ONCE = 30
_STOPS = 100  # statements that may hang or kill the process before a notebook is given up
_SHORTEST_LIMIT = 0.2  # seconds; several ticks of the clock


class Session:
    """Reads a notebook's variables and calls its functions.

    After a crash the cells run again in a new process, without the statements that stopped.
    """

    def __init__(
        self,
        connect: Callable[[ProblemLog], Connection],
        are_newer: Callable[[Sequence[str]], list[bool]],
        cells: Mapping[int, str],
        limits: Limits,
    ) -> None:
        self._connect = connect
        self._are_newer = are_newer
        self._cells: list[CellToRun] = [(number, source, []) for number, source in cells.items()]
        self._limits = limits
        self._log = ProblemLog()
        self._is_given_up = False
        self._load()
        # The list grows later if a call imports a helper file that has a failing statement.
        self.problems: list[CellProblem] = self._log.problems(are_newer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.channel.close()

    def read(self, name: str) -> Outcome:
        """The value of a global variable."""
        return self._ready().read(name)

    def call(
        self,
        name: str,
        calls: Sequence[tuple[Any, ...]],
        stand_ins: Mapping[str, Callable[..., Any]] = _NOTHING,
        *,
        use: str = "",
        forbid: Sequence[str] = (),
        seconds: float | None = None,
    ) -> list[Outcome]:
        """One outcome for each tuple of arguments, all within `seconds` or the usual limit.

        Meanwhile each global named in `stand_ins` is a proxy for the function given there.
        `use` is source whose last statement defines a function: it is called in place of the
        global, with the global as its first argument. `forbid` has dotted names of library code.
        """
        manner = Manner(use, forbid)
        return self._call(name, [(args, _NOTHING) for args in calls], stand_ins, manner, seconds)

    def function(self, name: str) -> Callable[..., Any]:
        """A proxy that returns or raises as the function does, or raises `CallStopped`.

        A function or an object that it returns stays in this session, and another may use it.
        """
        return lambda *args, **named: unwrap(
            self._call(name, [(args, named)], _NOTHING, Manner(lends=True))[0]
        )

    def _call(
        self,
        name: str,
        calls: Sequence[Call],
        stand_ins: Mapping[str, Callable[..., Any]],
        manner: Manner,
        seconds: float | None = None,
    ) -> list[Outcome]:
        connection = self._ready()
        outcomes = connection.call(name, calls, stand_ins, manner, seconds)
        # What ran out of time or memory may have left threads or garbage to slow the next call.
        if any(map(_ran_out, outcomes)):
            connection.channel.close()
        self.problems[:] = self._log.problems(self._are_newer)
        return outcomes

    def _ready(self) -> Connection:
        channel = self._connection.channel
        if (channel.stopped or channel.process.is_lost()) and not self._is_given_up:
            channel.close()
            self._load()
        return self._connection

    def _load(self) -> None:
        """Runs the cells, under limits that shrink so that slow cells leave time for the answers.

        A cell gets a tenth of its time once half of the notebook's is spent, or once it has itself
        run out. When all of the notebook's time is spent, only definitions run.
        """
        seconds, budget = self._limits.seconds, self._limits.notebook_seconds
        hurried = min(seconds, max(seconds / 10, _SHORTEST_LIMIT))
        self._connection = self._connect(self._log)
        position, first, stops, spent = 0, 0, 0, 0.0
        while position < len(self._cells):
            cells = self._cells[position : position + (1 if first else _CELLS_AT_ONCE)]
            limit = hurried if first > 0 or spent > budget / 2 else seconds
            position += self._connection.run_cells(cells, first, spent > budget, limit)
            channel, failure = self._connection.channel, self._log.last_failure
            spent += channel.clock.used
            if stops == _STOPS or spent > 2 * (budget + seconds):
                self._is_given_up = True
                channel.end(Stopped("time"))
                return
            if not (channel.stopped or _ran_out(failure)):
                position, first = position + 1, 0
                continue
            _, _, skipped = self._cells[position]
            skipped.append((self._log.place.file, self._log.place.statement))
            stops += 1
            has_threads = thread_count(channel.process.pid) > 1
            if channel.stopped or has_threads or _ran_out(failure, ["memory"]):
                channel.close()
                self._connection, position, first = self._connect(self._log), 0, 0
            else:  # a statement that stopped inside a helper file runs again, without that part
                first = max(self._log.cell_statement, 1)


def _ran_out(outcome: Outcome | None, causes: Container[str] = ("time", "memory")) -> bool:
    return isinstance(outcome, Stopped) and outcome.cause in causes


class Sandbox:
    """Opens notebooks, for one thread. Its first server starts loading at once, in the background.

    `hidden` paths stay unreadable even where they lie among the libraries.
    `inert` modules can be imported and used in any way, to no effect.
    `handouts` are there to read, by their names, in the folder `files` beside every notebook.
    """

    def __init__(
        self,
        hidden: Sequence[Path] = (),
        inert: Sequence[str] = ("otter", "proofcheck", "selfcheck"),
        handouts: Mapping[str, Path] = _NOTHING,
        needs: Needs = _NO_NEEDS,
    ) -> None:
        self._isolation = available_isolation()
        self._hidden = [path.resolve() for path in hidden]
        self._inert = list(inert)
        self._handouts = handouts
        self._needs = needs
        self._unused = [self._new_launcher()]
        self._launchers: dict[bool, Launcher] = {}  # by whether it has more libraries than NumPy

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for launcher in (*self._unused, *self._launchers.values()):
            launcher.close()

    def open(
        self,
        cells: Mapping[int, str],
        files: Mapping[str, bytes] = _NOTHING,
        limits: Limits = _DEFAULT_LIMITS,
    ) -> Session:
        """Runs the cells, given by their numbers, in a scratch folder that holds the files."""
        preload = modules_for([*cells.values(), *python_sources(files).values()])

        def connect(log: ProblemLog) -> Connection:
            return Connection(self._start(preload), limits, files, self._inert, self._needs, log)

        return Session(connect, self._are_newer, cells, limits)

    def _are_newer(self, sources: Sequence[str]) -> list[bool]:
        """Whether a newer Python may accept each source.

        A guest of its own decides, so that the parser's time and crashes are not the student's.
        """
        guest = Connection(
            self._start(SYNTAX_MODULES), _DEFAULT_LIMITS, {}, [], _NO_NEEDS, ProblemLog()
        )
        with closing(guest.channel):
            return [guest.check_syntax(source) != Returned(False) for source in sources]

    def _new_launcher(self) -> Launcher:
        try:
            if _FORKS:
                return ForkServer(
                    self._isolation, self._hidden, self._handouts, self._needs.modules
                )
            return Spawner(self._handouts, self._needs.modules)
        except OSError as error:
            raise SandboxFault(f"The sandbox's server could not start: {error}") from error

    def _launcher_for(self, *, is_heavy: bool) -> Launcher:
        """Notebooks that need only NumPy have their own server, as libraries slow each fork."""
        if is_heavy not in self._launchers:
            self._launchers[is_heavy] = self._unused.pop() if self._unused else self._new_launcher()
        if self._launchers[is_heavy].is_dead():
            self._launchers[is_heavy].close()
            self._launchers[is_heavy] = self._new_launcher()
        return self._launchers[is_heavy]

    def _start(self, preload: Sequence[str]) -> Process:
        launcher = self._launcher_for(is_heavy=bool(preload or self._needs.modules))
        try:
            return launcher.start(preload)
        except OSError as error:
            raise SandboxFault(f"The sandbox could not start a process: {error}") from error
