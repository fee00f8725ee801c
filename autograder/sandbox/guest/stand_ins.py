"""Putting proxies in place of a student's functions and classes, for the length of a call."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from types import FunctionType
from typing import Any

from autograder.sandbox.protocol import loans

Proxy = Callable[..., Any]
_TWIN = "_stand_in"


@contextmanager
def standing_in(
    proxies: Mapping[str, Proxy], notebook: dict[str, Any], caller: Any
) -> Iterator[None]:
    """Replaces the names in the notebook, and in the helper file that defines `caller`, if any."""
    home = caller.__globals__ if type(caller) is FunctionType else notebook
    if isinstance(caller, type) and caller.__module__ in sys.modules:
        home = vars(sys.modules[caller.__module__])
    namespaces = [notebook] if home is notebook else [notebook, home]
    with ExitStack() as undo:
        for name, proxy in proxies.items():
            for namespace in namespaces:
                own: Any = namespace.get(name)
                if isinstance(own, type) and own.__module__ == namespace.get("__name__"):
                    undo.enter_context(_twinned(own, proxy))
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


@contextmanager
def _twinned(own: type, proxy: Proxy) -> Iterator[None]:
    """Changes the class itself, so that its aliases and subclasses lead to the proxy too.

    Each instance made meanwhile has a twin from the proxy, which does the work of its methods.
    """

    def create(instance: Any, /, *args: Any, **named: Any) -> None:
        vars(instance)[_TWIN] = proxy(*args, **named)

    def get(instance: Any, name: str) -> Any:
        if _TWIN not in vars(instance):
            raise AttributeError(name)
        twin = vars(instance)[_TWIN]
        found = getattr(twin, name)

        def send(*args: Any, **named: Any) -> Any:
            result = found(*args, **named)
            return instance if result is twin else result  # as after `return self`

        return loans.Proxy(send) if isinstance(found, loans.Proxy) else found

    def put(instance: Any, name: str, value: Any) -> None:
        if _TWIN in vars(instance):
            setattr(vars(instance)[_TWIN], name, value)
        object.__setattr__(instance, name, value)

    def forwarded(name: str, method: Any) -> Any:
        @wraps(method)
        def forward(instance: Any, /, *args: Any, **named: Any) -> Any:
            try:
                right = get(instance, name)
            except AttributeError:
                return method(instance, *args, **named)
            return right(*args, **named)

        return forward

    before = dict(vars(own))
    changes = {
        name: forwarded(name, method)
        for name, method in before.items()
        if type(method) is FunctionType and (name == "__call__" or not name.startswith("_"))
    }
    for name in loans.OPERATORS:
        changes[name] = forwarded(name, getattr(own, name, lambda *_: NotImplemented))
    # scikit-learn reads an estimator's parameters from the signature of `__init__`.
    changes["__init__"] = wraps(inspect.getattr_static(own, "__init__"))(create)
    changes |= {"__getattr__": get, "__setattr__": put}
    for name, method in changes.items():
        setattr(own, name, method)
    yield
    for name in changes:
        if name in before:
            setattr(own, name, before[name])
        else:
            delattr(own, name)


def _forward(*args: Any, _target: Proxy, **named: Any) -> Any:
    return _target(*args, **named)
