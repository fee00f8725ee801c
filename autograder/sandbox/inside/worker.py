"""The student's process: it runs cells and calls, as the grader asks, and replies with data."""

import errno
import os
import random
import signal
import site
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing.context import BaseContext
from os import _exit
from pathlib import Path
from threading import Lock
from typing import Any, NoReturn

from numpy import ndarray
from numpy.random import bit_generator
from numpy.random import seed as seed_numpy

from autograder.calls import compile_formula
from autograder.sandbox import wire
from autograder.sandbox.inside.line import Line
from autograder.sandbox.inside.notebook import InertModules, Notebook
from autograder.sandbox.inside.stand_ins import standing_in
from autograder.sandbox.inside.supervisor import Supervisor
from autograder.sandbox.limits import MB, Limits

_DONE = wire.Encoder().message("done")
_ABSENT = object()
_DEPTH = 20  # of folders, and of containers


def prepare() -> None:
    """What all submissions share, done once before any fork."""
    site.setquit()
    site.sethelper()
    sys.argv[:] = [""]
    # A regrade repeats, even where a student's generator is given no seed.
    vars(bit_generator)["randbits"] = random.Random(0).getrandbits
    seed_numpy(0)
    # multiprocessing's ThreadPool wants a lock in /dev/shm, which is out of reach.
    BaseContext.Lock = lambda _: Lock()  # type: ignore[assignment,method-assign,return-value]


def serve(
    channel: socket.socket, scratch: Path, confine: Callable[[Path, Limits], None]
) -> NoReturn:
    try:
        line = Line(channel)
        setup = line.receive()
        settings, sizes, inert = setup.fields
        limits = Limits(**settings)
        try:
            _move_into(scratch, {name: setup.raw(size) for name, size in sizes.items()})
            confine(scratch, limits)
        except Exception as error:
            line.send(wire.Encoder().message("fault", str(error)) + _DONE)
            raise
        sys.path.append(str(scratch))  # last, so that a helper file never replaces a library
        sys.meta_path.insert(0, InertModules(inert))
        _Worker(line, Supervisor(scratch, limits.output_mb * MB)).run()
    except MemoryError:
        _exit(wire.OUT_OF_MEMORY)
    finally:
        _exit(1)


def _move_into(scratch: Path, files: dict[str, bytes]) -> None:
    os.chdir(scratch)
    os.environ.pop("MPLCONFIGDIR", None)
    os.environ.update(HOME=str(scratch), TMPDIR=str(scratch), USER="student")
    tempfile.tempdir = None
    sys.dont_write_bytecode = True
    for name, content in files.items():
        try:
            path = (scratch / name).resolve()
            if path.is_relative_to(scratch) and name.count("/") < _DEPTH:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except (OSError, ValueError) as error:
            # A name that no file can have is the student's matter. A full disk is ours.
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise


class _Worker:
    def __init__(self, line: Line, supervisor: Supervisor) -> None:
        self._line = line
        self._supervisor = supervisor
        self._notebook = Notebook()
        self._notebook.builtins["print"] = supervisor.print
        self._formulas: dict[int, tuple[Any, str]] = {}  # by the id of the function
        self._lent: list[Callable[..., Any]] = []

    def run(self) -> NoReturn:
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._supervisor.on_timeout)
        random.seed(0)
        self._line.send(_DONE)
        while True:
            request = self._line.receive()
            self._lent.clear()
            self._supervisor.reset()
            self._supervisor.restore_streams()
            self._handle(request)

    def _handle(self, request: wire.Decoder) -> None:
        match request.fields:
            case ["cell", *fields]:
                self._run_cell(*fields)
            case ["read", name]:
                value = self._notebook.user_ns.get(name, _ABSENT)
                self._reply(None if value is _ABSENT else lambda: value, [])
            case ["call", target, calls, stand_ins]:
                self._call(request, target, calls, stand_ins)
        self._line.send(_DONE)

    def _run_cell(
        self, number: int, source: str, first: int, skipped: list[int], only_definitions: bool
    ) -> None:
        """Statements count from 1, and 0 is the parsing. Ends early only on time or memory."""
        if 0 in skipped:
            return
        reply = self._supervisor.attempt(partial(self._notebook.parse, number, source))
        if reply[0] != "returned":
            self._send_outcome(wire.Encoder(), reply, [])
            return
        for index, statement in enumerate(reply[1], 1):
            if index < first or index in skipped:
                continue
            if only_definitions and not statement.is_quick:
                continue
            self._line.send(
                wire.Encoder().message("at", index, getattr(statement.tree, "lineno", None) or 1)
            )
            reply = self._supervisor.attempt(partial(self._notebook.execute, statement))
            if reply[0] != "returned":
                self._send_outcome(wire.Encoder(), reply, [])
                if reply[1] in ("time", "memory"):
                    return
                self._supervisor.reset()

    def _call(
        self, request: wire.Decoder, target: str | int, calls: list[Any], stand_ins: dict[str, Any]
    ) -> None:
        namespace = self._notebook.user_ns
        function = self._lent[target] if isinstance(target, int) else namespace.get(target, _ABSENT)
        proxies = {name: self._resolve(*tree) for name, tree in stand_ins.items()}
        # A function imported from a helper file finds its neighbours there.
        home = function.__globals__ if type(function) is type(prepare) else namespace
        with standing_in([namespace] if home is namespace else [namespace, home], proxies):
            for trees, named_trees in calls:
                args = [request.value(tree, self._resolve) for tree in trees]
                named = {k: request.value(tree, self._resolve) for k, tree in named_trees.items()}
                action = None if function is _ABSENT else partial(_apply, function, args, named)
                self._reply(action, args)

    def _reply(self, action: Callable[[], Any] | None, args: list[Any]) -> None:
        encoder = wire.Encoder()
        if action is None:
            self._line.send(encoder.message("undefined"))
            return
        before = list(map(_fingerprint, args))
        reply = self._supervisor.attempt(lambda: encoder.bounded(action()))
        changed = [i for i, arg in enumerate(args) if _fingerprint(arg) != before[i]]
        self._send_outcome(encoder, reply, changed)

    def _send_outcome(self, encoder: wire.Encoder, reply: list[Any], changed: list[int]) -> None:
        self._line.send(encoder.message(*reply, *([] if reply[0] == "stopped" else [changed])))

    def _resolve(self, tag: str, key: Any) -> Callable[..., Any]:
        if tag == "function":
            return lambda *args, **named: self._ask(key, args, named)
        function = compile_formula(key)
        self._formulas[id(function)] = function, key
        return function

    def _refer(self, function: Callable[..., Any]) -> list[Any]:
        if id(function) in self._formulas:
            return ["formula", self._formulas[id(function)][1]]
        self._lent.append(function)
        return ["function", len(self._lent) - 1]

    def _ask(self, number: int, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """Calls a function of the grader's, which may call ours before it answers."""
        if self._supervisor.stop:
            self._supervisor.halt(self._supervisor.stop[1])
        with self._line.lock:
            encoder = wire.Encoder(self._refer)
            tree = ["tuple", encoder.bounded(args), encoder.bounded(named)]
            self._line.send(encoder.message("ask", number, tree))
            while (answer := self._line.receive()).fields[0] == "call":
                self._handle(answer)
        if answer.fields[0] == "raised":
            raise wire.rebuild(*answer.fields[1:])
        return answer.value(answer.fields[1])


def _apply(function: Any, args: list[Any], named: dict[str, Any]) -> Any:
    return function(*args, **named)


def _fingerprint(value: Any, depth: int = 0) -> Any:
    """Equal before and after a call exactly when the argument was left alone."""
    kind = type(value)
    if kind is ndarray:
        return value.shape, value.dtype, value.tobytes()
    if kind in (list, tuple, dict) and depth < _DEPTH:
        items = value.items() if kind is dict else value
        return [_fingerprint(item, depth + 1) for item in items]
    if isinstance(value, float):
        return float.hex(value)  # a NaN equals itself
    return value if kind in (int, str) else id(value)
