"""Checks the names in a question's `forbid`, so that a misspelt one cannot forbid nothing."""

from collections.abc import Sequence
from pkgutil import resolve_name
from types import ModuleType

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
    return tuple(names)
