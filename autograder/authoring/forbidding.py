"""Checks the names in a question's `forbid`, as a misspelt one would silently forbid nothing."""

import inspect
from collections.abc import Sequence
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from autograder.authoring.definition_errors import DefinitionError


def forbidden_names(question_id: str, names: Sequence[str]) -> tuple[str, ...]:
    if isinstance(names, str):
        raise DefinitionError(question_id, f"forbid takes a list: write forbid=[{names!r}]")
    for name in names:
        try:
            found = resolve_name(name)
        except (ImportError, AttributeError, ValueError, TypeError):
            found = None
        if not (callable(found) or isinstance(found, ModuleType)):
            problem = f"it forbids {name!r}, which is no installed module, class or function"
            raise DefinitionError(question_id, problem)
        if not _can_be_watched(found):
            problem = f"it forbids {name!r}, which is compiled code whose calls cannot be seen"
            raise DefinitionError(question_id, problem)
    return tuple(names)


def _can_be_watched(found: Any) -> bool:
    """Python reports calls of its own code and of built-in functions, but not of a ufunc."""
    if isinstance(found, type):
        return any(inspect.isfunction(it) for base in found.__mro__ for it in vars(base).values())
    is_python = callable(found) and hasattr(inspect.unwrap(found), "__code__")
    return is_python or inspect.isbuiltin(found) or isinstance(found, ModuleType)
