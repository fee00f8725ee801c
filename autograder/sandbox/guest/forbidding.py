"""Notices when a student's code runs library code that the question forbids.

It watches what runs, so the name that the code was reached by does not matter. Like the
supervisor, it is no defence against code that sets out to defeat it.
"""

import inspect
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from traceback import walk_stack
from types import CodeType, FrameType, MethodType, ModuleType
from typing import Any

_HOPS = 5  # from an argument to a part of it, such as a search's pipeline's step's estimator
_WIDTH = 50  # items of one container that are looked at


class Ban:
    """One name in `forbid`: a module or package, a class, or a function."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.target: Any = resolve_name(name)
        self.prefix = f"{self.target.__name__}." if isinstance(self.target, ModuleType) else None
        members = [self.target]
        if isinstance(self.target, type):
            members = [it for base in self.target.__mro__ for it in vars(base).values()]
        self._codes = set() if self.prefix else set(filter(None, map(_code_of, members)))

    def is_running_in(self, frame: FrameType) -> bool:
        code = frame.f_code
        if self.prefix:
            return self._holds(frame.f_globals.get("__name__"))
        if code not in self._codes:
            return False
        if not isinstance(self.target, type):
            return True
        # Other classes inherit some of the same methods.
        is_own = code.co_qualname.startswith(f"{self.target.__qualname__}.")
        return is_own or any(self.covers(frame.f_locals.get(it)) for it in code.co_varnames[:1])

    def covers(self, value: Any) -> bool:
        """Whether the value is forbidden, or is an instance or a subclass of what is."""
        if inspect.isroutine(value):
            is_target = value is self.target or _code_of(value) in self._codes
            return self._holds(getattr(value, "__module__", None)) or (
                is_target and not isinstance(self.target, type)
            )
        classes = (value if isinstance(value, type) else type(value)).__mro__
        return any(it is self.target or self._holds(it.__module__) for it in classes)

    def _holds(self, module: Any) -> bool:
        return self.prefix is not None and f"{module}.".startswith(self.prefix)


class Watch:
    """Calls `report(name, frame)` when student code runs something forbidden, in any thread."""

    def __init__(self, scratch: str, report: Callable[[str, FrameType], None]) -> None:
        self._scratch = scratch
        self._report = report
        self._bans: list[Ban] = []

    def follow_threads(self) -> None:
        """Traces every thread that starts from now on. A running one cannot be traced later."""
        threading.settrace(self._on_call)

    @contextmanager
    def forbidding(self, names: Sequence[str]) -> Iterator[None]:
        self._bans = list(map(Ban, names))
        before = sys.gettrace(), sys.getprofile(), threading.gettrace(), threading.getprofile()
        self.follow_threads()
        sys.settrace(self._on_call)
        if any(_is_compiled(ban.target) for ban in self._bans):  # only a profiler sees those
            sys.setprofile(self._on_compiled_call)
            threading.setprofile(self._on_compiled_call)
        try:
            yield
        finally:
            self._bans = []
            sys.settrace(before[0])
            sys.setprofile(before[1])
            threading.settrace(before[2])
            threading.setprofile(before[3])

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> None:
        for ban in self._bans:
            if ban.is_running_in(frame) and self._was_asked_for(ban, frame):
                self._report(ban.name, frame)

    def _on_compiled_call(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and self._is_students(frame):
            for ban in self._bans:
                if ban.covers(function):
                    self._report(ban.name, frame)

    def _was_asked_for(self, ban: Ban, frame: FrameType) -> bool:
        """Whether the student's code called it, or handed it to the library code that did."""
        entry = None  # the outermost library frame since the student's own
        for caller, _ in walk_stack(frame):
            package = str(caller.f_globals.get("__name__")).partition(".")[0]
            if self._is_students(caller) or package == "autograder":
                break
            if caller.f_code.co_name == "<module>":  # importing it is not using it
                return False
            if caller is frame or package not in sys.stdlib_module_names:
                entry = caller
        if entry is None:
            return False
        code, variables = entry.f_code, entry.f_locals
        spec = inspect.getargs(code)
        names = [*spec.args, spec.varargs, spec.varkw, *code.co_freevars]
        given = [variables[name] for name in names if name in variables]
        return ban.is_running_in(entry) or any(map(ban.covers, _parts(given)))

    def _is_students(self, frame: FrameType) -> bool:
        module = frame.f_globals.get("__name__", "__main__")
        return module == "__main__" or frame.f_code.co_filename.startswith(self._scratch)


def _code_of(member: Any) -> CodeType | None:
    """The code of a function or a method, beneath any decorators."""
    if isinstance(member, property):
        member = member.fget
    if not inspect.isroutine(member):
        return None
    return getattr(inspect.unwrap(member), "__code__", None)


def _is_compiled(target: Any) -> bool:
    if isinstance(target, ModuleType):
        return any(map(inspect.isbuiltin, vars(target).values()))
    return inspect.isbuiltin(target)


def _parts(values: list[Any]) -> Iterator[Any]:
    """The values and what they were built from.

    By scikit-learn's convention, what an object made for itself has a `_` at one end of its name.
    """
    for _ in range(_HOPS + 1):
        yield from values
        inner: list[Any] = []
        for value in values:
            if type(value) in (list, tuple, dict):
                inner += [*(value.values() if type(value) is dict else value)][:_WIDTH]
            elif isinstance(value, MethodType):
                inner.append(value.__self__)
            elif not isinstance(value, type | ModuleType):
                attributes = getattr(value, "__dict__", {}).items()
                inner += [it for name, it in attributes if name == name.strip("_")]
        values = inner
