"""A digest of all that a question's definition reaches, so that a regrade can skip the rest."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

_PLAIN = (str, bytes, int, float, NoneType)


def fingerprint(definition: object, own_modules: Collection[str]) -> str:
    """Follows code, constants and the globals that they name, within the assignment's modules.

    Comments and line numbers do not count. An object that this cannot see into goes by its repr,
    which at worst causes a needless regrade.
    """
    parts = "\0".join(_Walk(own_modules).parts(definition))
    return hashlib.sha256(parts.encode(errors="backslashreplace")).hexdigest()


class _Walk:
    def __init__(self, own_modules: Collection[str]) -> None:
        self.own_modules = own_modules
        self.entered: list[object] = []

    def parts(self, root: Any) -> Iterator[str]:
        waiting = [root]
        while waiting:
            value = waiting.pop()
            yield type(value).__name__
            if isinstance(value, _PLAIN):
                yield repr(value)
            elif isinstance(value, list | tuple):
                yield str(len(value))
                waiting += value
            elif isinstance(value, np.ndarray):
                yield repr(value.tolist())
            elif isinstance(value, set | frozenset):
                yield from sorted("".join(self.parts(item)) for item in value)
            elif (inside := self._inside(value)) is not None:
                waiting.append(inside)
            elif isinstance(value, ModuleType):
                yield value.__name__
            else:
                yield getattr(value, "__qualname__", None) or repr(value)

    def _inside(self, value: Any) -> list[Any] | None:
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, FunctionType | type):
            if value.__module__ not in self.own_modules or value in self.entered:
                return None
            self.entered.append(value)
            return _class_parts(value) if isinstance(value, type) else self._function_parts(value)
        if is_dataclass(value):
            return [type(value), *(getattr(value, field.name) for field in fields(value))]
        if type(value).__module__ in self.own_modules:
            return [type(value), getattr(value, "__dict__", None)]
        return [value.__wrapped__] if hasattr(value, "__wrapped__") else None

    def _function_parts(self, function: FunctionType) -> list[Any]:
        names = list(_names(function.__code__))
        used = [function.__globals__[name] for name in names if name in function.__globals__]
        modules = [m for m in used if isinstance(m, ModuleType) and m.__name__ in self.own_modules]
        used += [vars(module)[name] for module in modules for name in names if name in vars(module)]
        closure = [cell.cell_contents for cell in function.__closure__ or ()]
        return [function.__code__, function.__defaults__, function.__kwdefaults__, closure, used]


def _class_parts(cls: type) -> list[Any]:
    plain = (FunctionType, property, staticmethod, classmethod)
    members = vars(cls).items()
    return [cls.__bases__, *(m for m in members if isinstance(m[1], plain) or m[0][:2] != "__")]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
