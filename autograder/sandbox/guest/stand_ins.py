"""Putting proxies in place of a student's functions and classes, for the length of a call."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import FunctionType
from typing import Any

from autograder.sandbox.guest.remote import Borrower
from autograder.sandbox.protocol.messages import LENDER

Proxy = Callable[..., Any]


@contextmanager
def standing_in(
    namespaces: Sequence[dict[str, Any]], proxies: Mapping[str, Proxy]
) -> Iterator[None]:
    with ExitStack() as undo:
        for key, proxy in proxies.items():
            name = key.removeprefix(LENDER)
            borrower = Borrower(proxy) if name != key else None
            proxy = partial(borrower.ask, 0, "call") if borrower else proxy
            for namespace in namespaces:
                own: Any = namespace.get(name)
                if borrower and isinstance(own, type) and own.__module__ == namespace["__name__"]:
                    undo.enter_context(borrower.forwarding(own))
                elif not _is_students_plain_function(own, name):
                    undo.enter_context(_rebound(namespace, name, proxy))
                elif own.__code__ is not _forward.__code__:
                    undo.enter_context(_redirected(own, proxy))
        yield


def _is_students_plain_function(value: Any, name: str) -> bool:
    """Whether it is safe to change in place. A library's function has other callers."""
    return type(value) is FunctionType and not value.__closure__ and value.__name__ == name


@contextmanager
def _rebound(namespace: dict[str, Any], name: str, proxy: Proxy) -> Iterator[None]:
    before = {name: namespace[name]} if name in namespace else {}
    namespace[name] = proxy
    yield
    namespace.pop(name, None)
    namespace.update(before)


@contextmanager
def _redirected(function: Any, proxy: Proxy) -> Iterator[None]:
    """Changes the function itself, so that an alias or a default argument leads there too."""
    signature = inspect.signature(function)

    def by_position(*args: Any, **named: Any) -> Any:
        with suppress(TypeError):  # the student may have renamed the parameters
            bound = signature.bind(*args, **named)
            args, named = bound.args, bound.kwargs
        return proxy(*args, **named)

    before = function.__code__, function.__kwdefaults__
    function.__code__, function.__kwdefaults__ = _forward.__code__, {"_target": by_position}
    yield
    function.__code__, function.__kwdefaults__ = before


def _forward(*args: Any, _target: Proxy, **named: Any) -> Any:
    return _target(*args, **named)
