"""The student's namespace, and as much of IPython as a notebook's definitions depend on."""

import __future__

import ast
import builtins
import linecache
import shlex
import sys
from collections.abc import Iterator, Sequence
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from inspect import CO_COROUTINE
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from autograder.notebook.statements import Statement, statements
from autograder.sandbox.inside.supervisor import CELL_PREFIX

_FUTURE_FLAGS = __future__.annotations.compiler_flag


class Inert:
    """Absorbs any use."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *_: Any, **__: Any) -> "Inert":
        return Inert()

    __getitem__ = __call__

    def __setitem__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


class InertModules:
    """An import hook, for packages that belong on the student's own machine."""

    def __init__(self, packages: Sequence[str]) -> None:
        self._packages = packages

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name.partition(".")[0] not in self._packages:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = Inert().__getattr__


class Notebook(Inert):
    """Also what `get_ipython()` gives. Shell commands and most magics do nothing."""

    def __init__(self) -> None:
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.user_ns = vars(main)
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._filename = ""
        vars(builtins).update(get_ipython=lambda: self, display=lambda *_, **__: None)
        # A copy, so that a student who replaces a builtin does not replace it for us.
        own_builtins = sys.modules["builtins"] = ModuleType("builtins")
        self.builtins = vars(own_builtins)
        self.builtins.update(vars(builtins))
        self.user_ns["__builtins__"] = own_builtins

    def parse(self, number: int, source: str) -> list[Statement]:
        self._filename = name = f"{CELL_PREFIX}{number}>"
        source = source.replace("\r\n", "\n").replace("\r", "\n")
        linecache.cache[name] = (len(source), None, [f"{x}\n" for x in source.split("\n")], name)
        return statements(source, name)

    def execute(self, statement: Statement) -> None:
        if isinstance(statement.tree, SyntaxError):
            raise statement.tree
        module = ast.Module([statement.tree], [])
        code = compile(module, self._filename, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & _FUTURE_FLAGS
        result = eval(code, self.user_ns)
        if code.co_flags & CO_COROUTINE:
            import asyncio  # slow, and seldom needed

            asyncio.run(result)

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            try:
                expression = compile(line, "<timed>", "eval")
            except SyntaxError:
                return exec(line, self.user_ns)
            return eval(expression, self.user_ns)
        if name == "pylab":
            return exec("import numpy, matplotlib\nfrom matplotlib.pylab import *", self.user_ns)
        if name == "run":
            script = next(word for word in shlex.split(line) if not word.startswith("-"))
            path = Path(script if Path(script).suffix else f"{script}.py").absolute()
            return exec(compile(path.read_bytes(), path, "exec"), self.user_ns)
        return Inert()

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            *options, target = shlex.split(line)
            with Path(target).open("a" if {"-a", "--append"} & {*options} else "w") as file:
                file.write(body if body.endswith("\n") else f"{body}\n")
            invalidate_caches()
