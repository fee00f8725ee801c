"""The guest's main loop: it runs cells and calls as the host asks, and replies with data."""

import ast
import errno
import os
import random
import signal
import site
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from multiprocessing.context import BaseContext
from os import _exit
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, NoReturn

import numpy as np
from numpy.random import bit_generator
from numpy.random import seed as seed_numpy

from autograder.calls import Outcome, Raised, Returned, Stopped, Undefined, compile_formula
from autograder.sandbox.guest.channel import Channel
from autograder.sandbox.guest.forbidding import Watch
from autograder.sandbox.guest.inert import InertModules
from autograder.sandbox.guest.interpreter import Interpreter
from autograder.sandbox.guest.newer_syntax import is_newer_syntax
from autograder.sandbox.guest.protection import ABSENT, snapshot
from autograder.sandbox.guest.stand_ins import standing_in
from autograder.sandbox.guest.supervisor import Supervisor
from autograder.sandbox.limits import MB, Limits
from autograder.sandbox.protocol import messages, wire
from autograder.sandbox.protocol.loans import Loans, Proxy, serve_call
from autograder.sandbox.protocol.messages import CellToRun, Manner, Needs, Reply, Request

_DONE = wire.Encoder().to_host(Reply.DONE)
_DEPTH = 20  # of folders
_SHARED_SECONDS = 0.01  # the most of a cell's time limit that the cells before it may use


def prepare() -> None:
    """Sets up the interpreter, once for all the submissions that are forked from it."""
    site.setquit()
    site.sethelper()
    sys.argv[:] = [""]
    # A regrade repeats, even where a student's generator is given no seed.
    vars(bit_generator)["randbits"] = random.Random(0).getrandbits
    seed_numpy(0)
    # multiprocessing's ThreadPool wants a lock in /dev/shm, which is out of reach.
    BaseContext.Lock = lambda _: Lock()  # type: ignore[assignment,method-assign,return-value]


def serve(
    to_host: socket.socket, scratch: Path, confine: Callable[[Path, Limits], None]
) -> NoReturn:
    """Writes a submission's files, confines this process, and answers the host until killed."""
    try:
        channel = Channel(to_host)
        _, settings, files, inert, needs = channel.receive().fields
        limits = Limits(**settings)
        try:
            _move_into(scratch, files)
            confine(scratch, limits)
        except Exception as error:
            channel.send(wire.Encoder().to_host(Reply.FAULT, str(error)) + _DONE)
            raise
        # Last, so that a helper file never replaces a library. "" follows the working folder.
        sys.path += ["", str(scratch)]
        sys.meta_path.insert(0, InertModules(inert))
        _Worker(channel, Supervisor(scratch, limits.output_mb * MB), Needs(*needs)).run()
    except MemoryError:
        _exit(messages.OUT_OF_MEMORY)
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
            path = (scratch / name).resolve()  # a copy of the shared `files` leads outside
            if path.is_relative_to(scratch) and name.count("/") < _DEPTH:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except (OSError, ValueError) as error:
            # A file with an impossible name is left out, but a full disk is our fault.
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise


class _Worker:
    """Answers each request of the host."""

    def __init__(self, channel: Channel, supervisor: Supervisor, needs: Needs) -> None:
        self._needs = needs
        self._channel = channel
        self._supervisor = supervisor
        self._interpreter = Interpreter(supervisor, self._send)
        self._formulas: dict[int, tuple[Any, str]] = {}  # by the id of the function
        self._loans = Loans(lambda n: Proxy(lambda *args, **named: self._ask(n, args, named)))
        self._lends = False  # true once a result may hold a loan, which must outlive its request
        self._watch = Watch(supervisor.scratch, supervisor.forbid)
        if needs.forbids:
            self._watch.follow_threads()

    def run(self) -> NoReturn:
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._supervisor.on_timeout)
        random.seed(0)
        self._channel.send(_DONE)
        while True:
            request = self._channel.receive()
            if not self._lends:
                self._loans.clear()
            self._supervisor.begin()
            self._handle(request)

    def _handle(self, request: wire.Decoder) -> None:
        match request.fields:
            case [Request.RUN_CELLS, cells, first, only_quick]:
                self._run_cells(cells, first, only_quick)
            case [Request.READ, name]:
                value = self._interpreter.namespace.get(name, ABSENT)
                self._reply(None if value is ABSENT else lambda: value, [])
            case [Request.CALL, target, calls, stand_ins, manner]:
                self._call(request, target, calls, stand_ins, Manner(*manner))
            case [Request.CHECK_SYNTAX, source]:
                self._reply(partial(is_newer_syntax, source), [])
        self._channel.send(_DONE)

    def _run_cells(self, cells: list[CellToRun], first: int, only_quick: bool) -> None:
        """Runs the first cell, and then as many more as it safely can, to save round trips.

        The host holds a passed limit against the last cell that ran. So a cell that is slow, or
        leaves a thread or a file, must be the last of its request.
        """
        supervisor, deadline = self._supervisor, monotonic() + _SHARED_SECONDS
        for index, cell in enumerate(cells):
            if index:
                if supervisor.stop or monotonic() > deadline or supervisor.has_threads_or_files():
                    return
                supervisor.begin()
                self._send(Reply.NEXT_CELL)
            self._interpreter.run_cell(*cell, first, only_quick)

    def _send(self, *fields: Any) -> None:
        self._channel.send(wire.Encoder().to_host(*fields))

    def _call(
        self,
        request: wire.Decoder,
        target: str | int,
        calls: list[Any],
        stand_ins: dict[str, Any],
        manner: Manner,
    ) -> None:
        namespace = self._interpreter.namespace
        is_loan = isinstance(target, int)
        function = self._loans.lent[int(target)] if is_loan else namespace.get(str(target), ABSENT)
        self._lends |= manner.lends and not is_loan
        use = None

        def apply(args: list[Any], named: dict[str, Any]) -> Any:
            nonlocal use
            if manner.use and use is None:
                use = partial(_last_defined(manner.use), function)
            target = use or function
            if not manner.forbid:
                return serve_call(target, args, named)
            with self._watch.forbidding(manner.forbid):
                return serve_call(target, args, named)

        proxies = {name: self._resolve(*tree) for name, tree in stand_ins.items()}
        with standing_in(proxies, namespace, function) if proxies else nullcontext():
            for trees, named_trees in calls:
                args = [request.value(tree, self._resolve) for tree in trees]
                named = named_trees and {
                    name: request.value(tree, self._resolve) for name, tree in named_trees.items()
                }
                action = None if function is ABSENT else partial(apply, args, named)
                self._reply(action, args, lends=manner.lends)

    def _reply(
        self, action: Callable[[], Any] | None, args: list[Any], *, lends: bool = False
    ) -> None:
        encoder = wire.Encoder(self._refer if lends else None)
        outcome: Outcome = Undefined()
        if action is not None:
            before = list(map(snapshot, args))
            outcome = self._supervisor.attempt(lambda: encoder.bounded(action()))
            after = list(map(snapshot, args))
            if after != before and not isinstance(outcome, Stopped):
                changed = tuple(i for i in range(len(args)) if after[i] != before[i])
                outcome = replace(outcome, changed_arguments=changed)
        self._channel.send(encoder.to_host(*messages.outcome_fields(outcome)))

    def _resolve(self, tag: str, key: Any) -> Any:
        if tag != "formula":
            return self._loans.resolve(tag, key)
        function = compile_formula(key)
        self._formulas[id(function)] = function, key
        return function

    def _refer(self, function: Callable[..., Any]) -> list[Any]:
        if id(function) in self._formulas:
            return ["formula", self._formulas[id(function)][1]]
        return self._loans.refer(function)

    def _ask(self, number: int, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """Calls a function of the grader's, which may call ours before it answers."""
        if self._supervisor.stop:
            self._supervisor.halt(self._supervisor.stop.cause)
        with self._channel.lock:
            encoder = wire.Encoder(self._refer, as_arrays=not self._needs.has_tables)
            tree = ["tuple", encoder.bounded(args), encoder.bounded(named)]
            self._channel.send(encoder.to_host(Reply.ASK, number, tree))
            while (answer := self._channel.receive()).fields[0] == Request.CALL:
                self._handle(answer)
        outcome = messages.read_outcome(answer.fields, answer, self._resolve)
        if isinstance(outcome, Raised):
            raise messages.as_exception(outcome)
        assert isinstance(outcome, Returned)
        return outcome.value


def _last_defined(source: str) -> Any:
    """Runs an author's source, and gives the function that its last statement defines."""
    tree: Any = ast.parse(source)
    namespace: dict[str, Any] = {"np": np}
    exec(compile(tree, "<use>", "exec"), namespace)
    return namespace[tree.body[-1].name]
