"""Functions and objects that stay in one process, while another uses them through a proxy."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from autograder.sandbox.protocol.messages import read_index

# A call with this named argument, which no function can have, acts on an attribute instead.
_ATTRIBUTE = "."
OPERATORS = [
    *(f"__{r}{name}__" for name in ("add", "sub", "mul", "matmul", "truediv") for r in ("", "r")),
    *("__pow__", "__neg__", "__getitem__"),
]


class Loans:
    """One end's record of what it has lent and borrowed. `borrow(number)` makes a proxy."""

    def __init__(self, borrow: Callable[[int], Any]) -> None:
        self._borrow = borrow
        self.clear()

    def clear(self) -> None:
        self.lent: list[Any] = []
        self._proxies: dict[int, Any] = {}
        self._trees: dict[int, list[Any]] = {}  # by the id of what is lent, or of a proxy

    def refer(self, value: Any) -> list[Any]:
        if id(value) not in self._trees:
            self._trees[id(value)] = ["mine", len(self.lent)]
            self.lent.append(value)
        return self._trees[id(value)]

    def resolve(self, tag: str, key: Any) -> Any:
        number = read_index(key)
        if tag == "yours":
            return self.lent[number]
        if number not in self._proxies:
            proxy = self._proxies[number] = self._borrow(number)
            self._trees[id(proxy)] = ["yours", number]
        return self._proxies[number]


class Proxy:
    """Stands for an object in another process: calls, copies and public attributes go there."""

    def __init__(self, send: Callable[..., Any]) -> None:
        self._send = send

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        return self._send(*args, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._send(**{_ATTRIBUTE: name})

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            vars(self)[name] = value
        else:
            self._send(value, **{_ATTRIBUTE: name})

    def __deepcopy__(self, _memo: Any) -> Any:
        return self._send(**{_ATTRIBUTE: "__deepcopy__"})


def _operator(name: str) -> Callable[..., Any]:
    return lambda self, *others: self._send(*others, **{_ATTRIBUTE: name})


for _name in OPERATORS:
    setattr(Proxy, _name, _operator(_name))


def serve_call(target: Any, args: list[Any], named: dict[str, Any]) -> Any:
    """Does to the target what was done to its proxy."""
    if (name := named.get(_ATTRIBUTE)) is None:
        return target(*args, **named)
    if name == "__deepcopy__":
        return deepcopy(target)
    if name in OPERATORS:
        return getattr(target, name)(*args)
    if name.startswith("_"):  # `__globals__` would lead to the other solutions
        raise AttributeError(name)
    return setattr(target, name, *args) if args else getattr(target, name)
