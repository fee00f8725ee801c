"""Stand-ins for a class, or for a function that returns a function or an object.

The reference's objects stay in a sandbox of their own, where a `Lender` knows each by a number.
The student's sandbox has a `Borrower`, whose proxies send every call and attribute there.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import CodeType, FrameType, ModuleType
from typing import Any

from autograder.sandbox.protocol import wire

# ("data", a value), ("several", packed values), or ("lent" or "students", an object's number)
Packed = tuple[str, Any]
_TWIN = "_stand_in_number"


class Lender:
    """Serves the reference as number 0, and each object that comes from it."""

    def __init__(self, reference: Any) -> None:
        self._objects = [reference]

    def __call__(
        self, call_back: Any, number: int, action: str, args: list[Packed], named: dict[str, Packed]
    ) -> Packed:
        # A function that crosses between sandboxes lasts for one request, so each brings its own.
        self._call_back = call_back
        if action in ("method", "get", "set"):
            # Such names as `__globals__` would lead to the code of every solution.
            name = self._unpack(args[0])
            if name.startswith("__") and name not in _methods(type(self._objects[number])):
                raise AttributeError(name)
        result = _ACTIONS[action](
            self._objects[number],
            *map(self._unpack, args),
            **{name: self._unpack(packed) for name, packed in named.items()},
        )
        return self._pack(result)

    def _unpack(self, packed: Packed) -> Any:
        tag, key = packed
        if tag == "students":
            return lambda *args, **named: self._call_back(key, *args, **named)
        return self._objects[key] if tag == "lent" else key

    def _pack(self, value: Any) -> Packed:
        if type(value) in (tuple, list) and any(map(callable, value)):
            return "several", type(value)(map(self._pack, value))
        tree = wire.Encoder().bounded(value)
        if not (isinstance(tree, list) and tree[0] == "opaque"):
            return "data", value
        if isinstance(value, FrameType | CodeType | ModuleType):
            raise TypeError(f"a {type(value).__name__} cannot leave the sandbox")
        if not any(value is known for known in self._objects):
            self._objects.append(value)
        return "lent", [value is known for known in self._objects].index(True)


def _methods(reference: Any) -> list[str]:
    """The methods that the solutions' own code gives a class."""
    classes = [cls for cls in getattr(reference, "__mro__", ()) if cls.__module__ == "__main__"]
    return [name for cls in classes for name, it in vars(cls).items() if inspect.isfunction(it)]


_ACTIONS: dict[str, Callable[..., Any]] = {
    "call": lambda function, /, *args, **named: function(*args, **named),
    "method": lambda instance, name, /, *args, **named: getattr(instance, name)(*args, **named),
    "get": getattr,
    "set": setattr,
    "methods": _methods,
}


class Borrower:
    def __init__(self, lender: Callable[..., Packed]) -> None:
        self._lender = lender
        self._functions: list[Callable[..., Any]] = []  # the student's, which the lender may call

    def ask(self, number: int, action: str, /, *args: Any, **named: Any) -> Any:
        packed = list(map(self._pack, args)), {name: self._pack(it) for name, it in named.items()}
        return self._unpack(self._lender(self._call_back, number, action, *packed))

    def _call_back(self, number: int, /, *args: Any, **named: Any) -> Any:
        return self._functions[number](*args, **named)

    def _pack(self, value: Any) -> Packed:
        if isinstance(value, _Proxy) and value._borrower is self:
            return "lent", value._number
        if callable(value):
            self._functions.append(value)
            return "students", len(self._functions) - 1
        return "data", value

    def _unpack(self, packed: Packed) -> Any:
        tag, key = packed
        if tag == "several":
            return type(key)(map(self._unpack, key))
        return _Proxy(self, key) if tag == "lent" else key

    @contextmanager
    def forwarding(self, own: type) -> Iterator[None]:
        """Changes the student's class itself, so that its aliases and subclasses lead there too.

        Each instance made meanwhile has a twin of the reference's class, which does its work.
        """

        def create(instance: Any, /, *args: Any, **named: Any) -> None:
            vars(instance)[_TWIN] = self.ask(0, "call", *args, **named)._number

        def forward(name: str, instance: Any, /, *args: Any, **named: Any) -> Any:
            if _TWIN not in vars(instance):
                return before[name](instance, *args, **named)
            twin = vars(instance)[_TWIN]
            result = self.ask(twin, "method", name, *args, **named)
            return instance if isinstance(result, _Proxy) and result._number == twin else result

        def get(instance: Any, name: str) -> Any:
            if _TWIN not in vars(instance) or name.startswith("__"):
                raise AttributeError(name)
            return self.ask(vars(instance)[_TWIN], "get", name)

        def put(instance: Any, name: str, value: Any) -> None:
            if _TWIN in vars(instance):
                self.ask(vars(instance)[_TWIN], "set", name, value)
            vars(instance)[name] = value

        def method(name: str, body: Callable[..., Any]) -> Any:
            # scikit-learn reads an estimator's parameters from the signature of `__init__`.
            return wraps(getattr(own, name, body))(lambda *args, **named: body(*args, **named))

        before = dict(vars(own))
        bodies: dict[str, Any] = {name: partial(forward, name) for name in self.ask(0, "methods")}
        bodies |= {"__init__": create, "__getattr__": get, "__setattr__": put}
        for name, body in bodies.items():
            setattr(own, name, method(name, body))
        yield
        for name in bodies:
            if name in before:
                setattr(own, name, before[name])
            else:
                delattr(own, name)


class _Proxy:
    _borrower: Borrower
    _number: int

    def __init__(self, borrower: Borrower, number: int) -> None:
        vars(self).update(_borrower=borrower, _number=number)

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        return self._borrower.ask(self._number, "call", *args, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._borrower.ask(self._number, "get", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._borrower.ask(self._number, "set", name, value)

    def __deepcopy__(self, _: object) -> "_Proxy":
        return self
