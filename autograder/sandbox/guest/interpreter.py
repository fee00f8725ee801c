"""Runs cells and helper files one statement at a time, and goes on after a failure."""

import __future__

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import decode_source
from inspect import CO_COROUTINE
from pathlib import Path
from traceback import walk_stack
from types import ModuleType
from typing import Any

from autograder.calls import Raised, Returned, Stopped
from autograder.notebook.cells import SETUP_CELL
from autograder.notebook.statements import Statement, statements
from autograder.sandbox.guest.protection import Protection
from autograder.sandbox.guest.shell import LazyShell
from autograder.sandbox.guest.supervisor import CELL_PREFIX, Supervisor
from autograder.sandbox.protocol.messages import Reply, outcome_fields

_FUTURE_FLAGS = __future__.annotations.compiler_flag


@dataclass(eq=False)
class _Run:
    """One pass through a cell or a helper file."""

    cell: int
    file: str  # a helper's path in the scratch folder; empty for a cell
    filename: str  # as tracebacks show it
    namespace: dict[str, Any]
    importer: "_Run | None" = None  # the run that imported this file, and shares its failures
    flags: int = 0  # for `compile`
    position: tuple[int, int] = (0, 1)  # the running statement and its line
    protection: Protection | None = None  # from the first failure on
    script_protection: Protection | None = None  # until the end of the running `%run`


class Interpreter:
    """Runs code in the notebook's namespace. `report(*fields)` tells the host its progress."""

    def __init__(self, supervisor: Supervisor, report: Callable[..., None]) -> None:
        self._supervisor = supervisor
        self._report = report
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(main)
        self._shell = LazyShell(main, self._run_script)
        vars(builtins).update(get_ipython=lambda: self._shell, display=lambda *_, **__: None)
        # A copy, so that a student who replaces a builtin does not replace it for us.
        own_builtins = sys.modules["builtins"] = ModuleType("builtins")
        self._builtins = vars(own_builtins)
        self._builtins.update(vars(builtins), print=supervisor.print)
        self.namespace["__builtins__"] = own_builtins
        self._cell = _Run(0, "", "", self.namespace, flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        self._running: list[_Run] = []  # a cell, then the helper files that it has entered
        self._skipped: list[tuple[str, int]] = []  # by file and statement
        self._only_quick = False
        sys.path_hooks.insert(0, self._helper_finder)

    def run_cell(
        self, number: int, source: str, skipped: list[tuple[str, int]], first: int, only_quick: bool
    ) -> None:
        """Runs each statement but the `skipped` ones, until time or memory runs out.

        If `first` is not 0, the last cell is resumed from that statement.
        """
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        if not first:
            name = f"{CELL_PREFIX}{number}>"
            lines = [f"{line}\n" for line in source.split("\n")]
            linecache.cache[name] = (len(source), None, lines, name)
            self._cell = _Run(number, "", name, self.namespace, flags=self._cell.flags)
            if number != SETUP_CELL:  # the set-up is no part of `In` and `Out`
                self._shell.begin_cell(source)
        self._skipped, self._only_quick = skipped, only_quick
        self._run(self._cell, source, first)
        self._skipped, self._only_quick = [], False

    def _helper_finder(self, folder: str) -> FileFinder:
        """A path hook, which sends the imports of the student's own files through `_run`."""
        folder = os.path.abspath(folder)  # noqa: PTH100
        if not f"{folder}{os.sep}".startswith(self._supervisor.scratch) or Path(folder).is_file():
            raise ImportError("not a folder of the student's")
        run_helper, running = self._run_helper, self._running

        class HelperLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                run_helper(self.path, vars(module), running[-1] if running else None)

        return FileFinder(folder, (HelperLoader, [".py"]))

    def _run_script(self, path: str, namespace: dict[str, Any]) -> None:
        """For `%run`, which copies the script's names to the notebook even after an error.

        Only the names that were bound below that error may not replace the notebook's.
        """
        script = self._run_helper(path, namespace, None)
        if script.protection and self._running and namespace is not self.namespace:
            protection = Protection(self.namespace, self._builtins)
            for name, value in script.protection.values.items():
                if name in namespace and namespace[name] is value:
                    protection.values.pop(name, None)
            self._running[-1].script_protection = protection

    def _run_helper(self, path: str, namespace: dict[str, Any], importer: _Run | None) -> _Run:
        file = Path(path.removeprefix(self._supervisor.scratch)).as_posix()
        run = _Run(self._calling_cell(), file, path, namespace, importer)
        self._run(run, decode_source(Path(path).read_bytes()), 0)
        if self._running:
            self._announce(self._running[-1])
        return run

    def _calling_cell(self) -> int:
        """The running cell; during a call, the cell that defines the calling function."""
        names = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
        cells = (int(name[len(CELL_PREFIX) : -1]) for name in names if name.startswith(CELL_PREFIX))
        return self._running[0].cell if self._running else next(cells, self._cell.cell)

    def _run(self, run: _Run, source: str, first: int) -> None:
        if (run.file, 0) in self._skipped:
            return self._protect(run)
        if run.file:
            self._announce(run)
        parsed = self._supervisor.attempt(partial(statements, source, run.filename))
        if not isinstance(parsed, Returned):
            return self._fail(run, parsed)
        if any(isinstance(statement.tree, SyntaxError) for statement in parsed.value):
            self._report(Reply.UNPARSED, source)
            self._protect(run)
        self._running.append(run)
        try:
            for index, statement in enumerate(parsed.value, 1):
                if (run.file, index) in self._skipped:  # it failed before the guest restarted
                    self._protect(run)
                elif index >= first and (statement.is_quick if self._only_quick else True):
                    run.position = index, getattr(statement.tree, "lineno", None) or 1
                    self._step(run, statement, is_last=index == len(parsed.value))
                    if self._supervisor.stop:
                        break
        finally:
            self._running.remove(run)
        if run.file and self._supervisor.stop:
            self._supervisor.halt(self._supervisor.stop.cause)
        return None

    def _step(self, run: _Run, statement: Statement, is_last: bool) -> None:
        self._announce(run)
        kept = run.protection.edited_by(statement) if run.protection else set()
        if not kept:
            outcome = self._supervisor.attempt(partial(self._execute, run, statement, is_last))
            for protection in filter(None, (run.script_protection, run.protection)):
                kept |= protection.restore()
            run.script_protection = None
            if not isinstance(outcome, Returned):
                self._fail(run, outcome)
        if kept:
            self._report(Reply.KEPT, list(map(str, kept)))

    def _execute(self, run: _Run, statement: Statement, is_last: bool) -> None:
        tree = statement.tree
        if isinstance(tree, SyntaxError):
            raise tree
        self._shell.prepare_for(statement)
        # Only the first statement of a file can be its docstring.
        if not isinstance(tree, ast.Expr) or (run.file and run.position[0] == 1):
            self._evaluate(run, ast.Module([tree], []), "exec")
            return
        result = self._evaluate(run, ast.Expression(tree.value), "eval")
        if is_last and not run.file and not run.protection:
            self._shell.end_cell(result)

    def _evaluate(self, run: _Run, tree: ast.Module | ast.Expression, mode: str) -> Any:
        code = compile(tree, run.filename, mode, run.flags, dont_inherit=True)
        run.flags |= code.co_flags & _FUTURE_FLAGS
        result = eval(code, run.namespace)
        if code.co_flags & CO_COROUTINE:
            import asyncio  # slow, and seldom needed

            return asyncio.run(result)
        return result

    def _announce(self, run: _Run) -> None:
        self._report(Reply.AT, run.cell, run.file, *run.position)

    def _fail(self, run: _Run, outcome: Raised | Stopped) -> None:
        """Reports a failure. A stop for time or memory stays set, to end the importing runs too."""
        self._protect(run)
        has_run_out = isinstance(outcome, Stopped) and outcome.cause in ("time", "memory")
        if not (has_run_out and run.file):  # the cell or call that entered the file reports it
            self._report(Reply.FAILED, *outcome_fields(outcome))
        if not has_run_out:
            self._supervisor.reset()

    def _protect(self, run: _Run | None) -> None:
        while run:
            run.protection = run.protection or Protection(run.namespace, self._builtins)
            run = run.importer
