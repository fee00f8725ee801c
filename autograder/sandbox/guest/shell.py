"""IPython's own shell, which gives magics, `_` and `Out` their meaning."""

import re
import sys
from collections.abc import Callable
from importlib import invalidate_caches
from pathlib import Path
from time import sleep
from types import ModuleType, SimpleNamespace
from typing import Any

from autograder.notebook.statements import Statement
from autograder.sandbox.guest.inert import Inert

ScriptRunner = Callable[[str, dict[str, Any]], None]
_FILE_TIME_STEP = 0.02  # seconds; two writes within one tick of the kernel get the same time
# These are common and slow, and have no effect until another magic writes a file.
_AUTORELOAD = re.compile(r"(?:re)?load_ext autoreload|autoreload [0-3]")
_HISTORY_NAME = re.compile(r"\b(?:_{1,3}|_i{1,3}|_i?\d+|_[io]h|In|Out)\b")
_IMPORTS_SHELL = re.compile("IPython.*get_ipython")
# These start a process, wait for a person, only measure, or only affect what is displayed.
_IGNORED_MAGICS = frozenset(
    """
    ! bash cmd conda js javascript mamba micromamba perl pip pip3 pypy python python2 python3 ruby
    script sh sx system uv debug edit pdb pinfo pinfo2 psearch timeit config gui matplotlib
    autosave clear connect_info less man more qtconsole
    """.split()  # noqa: SIM905
)


class LazyShell:
    """What `get_ipython()` gives. Most notebooks never need the real shell, which is slow to make.

    Until one does, the cells' sources and results are kept for its history.
    """

    def __init__(self, main: ModuleType, run_script: ScriptRunner) -> None:
        self._main = main
        self._run_script = run_script
        self._shell: Any = None
        self._history: list[tuple[Any, ...]] = []  # a method of the shell, then its arguments

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)

    def system(self, *_: Any) -> Inert:
        return Inert()

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in _IGNORED_MAGICS:
            return Inert()
        if _AUTORELOAD.fullmatch(f"{name} {line}".strip()):
            return self._record("run_line_magic", name, line)
        # The depth is that of the frame whose variables the magic sees.
        return self._real().run_line_magic(name, line, _stack_depth=2)

    def run_cell_magic(self, name: str, line: str, body: str) -> Any:
        return Inert() if name in _IGNORED_MAGICS else self._real().run_cell_magic(name, line, body)

    def begin_cell(self, source: str) -> None:
        if source.strip():
            self._record("store_input", source)

    def end_cell(self, result: Any) -> None:
        """Takes the value of the cell's last expression."""
        if result is not None:
            self._record("store_output", result)

    def prepare_for(self, statement: Statement) -> None:
        """Makes the real shell if the statement reads `_` or the like, or asks IPython for it."""
        mentioned = _HISTORY_NAME.findall(statement.source)
        reads_history = mentioned and not statement.uses.isdisjoint(mentioned)
        if reads_history or _IMPORTS_SHELL.search(statement.source):
            self._real()

    def _record(self, method: str, *arguments: Any) -> None:
        """Calls a method of the shell, now or when it is made."""
        if self._shell:
            getattr(self._shell, method)(*arguments)
        else:
            self._history.append((method, *arguments))

    def _real(self) -> Any:
        if not self._shell:
            own_names = dict(vars(self._main))
            self._shell = _new_shell(self._main, self._run_script, self)
            while self._history:
                self._record(*self._history.pop(0))
            vars(self._main).update(own_names)  # the student may have a `_` or `Out` of their own
        return self._shell


def _new_shell(main: ModuleType, run_script: ScriptRunner, lazy_shell: LazyShell) -> Any:
    from IPython.core.error import UsageError
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    base: Any = InteractiveShell  # it has few annotations

    class Shell(base):  # type: ignore[misc]
        missing_extension: ImportError | None = None
        system = getoutput = lazy_shell.system
        profile_dir = SimpleNamespace(location=str(Path.home() / ".ipython"))  # for `%store`

        def get_ipython(self) -> LazyShell:
            return lazy_shell

        def store_input(self, source: str) -> None:
            count = len(self.history_manager.input_hist_raw)
            self.history_manager.store_inputs(count, source)
            # Versions of IPython differ in how the number in `Out` follows `execution_count`.
            self.execution_count += count - self.displayhook.prompt_count

        def store_output(self, result: Any) -> None:
            if not self.displayhook.quiet():
                self.displayhook.update_user_ns(result)

        def run_line_magic(self, name: str, line: str, _stack_depth: int = 1) -> Any:
            return self._magic(super().run_line_magic, name, line, _stack_depth + 2)

        def run_cell_magic(self, name: str, line: str, body: str) -> Any:
            # Jupyter has `autoreload` look at every module around every cell, which is slow.
            # Here it looks only around a cell magic, since `%%writefile` can change a module.
            reloads = "autoreload" in self.magics_manager.magics["line"]
            if reloads:
                self.events.trigger("post_execute")
                sleep(_FILE_TIME_STEP)
            result = self._magic(super().run_cell_magic, name, line, body)
            invalidate_caches()  # so that a new file can be imported at once
            if reloads:
                self.events.trigger("pre_run_cell", None)
            return result

        def _magic(self, run: Callable[..., Any], name: str, *arguments: Any) -> Any:
            if name in _IGNORED_MAGICS:
                return Inert()
            try:
                return run(name, *arguments)
            except ModuleNotFoundError as error:
                if name.endswith("load_ext"):
                    self.missing_extension = error
                raise
            except UsageError as error:
                is_unknown = not (self.find_line_magic(name) or self.find_cell_magic(name))
                raise error from self.missing_extension if is_unknown else None

        def safe_execfile(self, path: str, namespace: dict[str, Any], *_: Any, **__: Any) -> None:
            script = Path(path).resolve()
            sys.path.insert(0, str(script.parent))
            try:
                run_script(str(script), namespace)
            finally:
                sys.path.remove(str(script.parent))

        def showtraceback(self, *_: Any, **__: Any) -> None:
            raise  # a magic calls this for the error that it has caught

        def ask_yes_no(self, *_: Any, **__: Any) -> bool:
            return True

        def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
            return None, "agg"

        def init_user_ns(self) -> None:
            super().init_user_ns()
            for name in ("exit", "quit", "open", "get_ipython"):  # the builtins do their work
                self.user_ns.pop(name, None)

        def init_profile_dir(self, *_: Any) -> None:
            """A real profile would fill the scratch folder, and `sys.path` is complete already."""

        init_ipython_dir = init_virtualenv = init_profile_dir

    config = Config()
    config.HistoryManager.enabled = False  # no database, and no thread that writes to it
    shell = Shell.instance(config=config, user_module=main)
    shell.magics_manager.register_lazy("store", "storemagic")  # as Jupyter's kernel does
    shell.display_formatter.format = lambda *_, **__: ({}, {})  # nobody sees what is displayed
    return shell
