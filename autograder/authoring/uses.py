"""The source of a question's `use` function, which runs in the sandbox and shows in examples."""

import ast
import builtins
import inspect
import symtable
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from autograder.authoring.definition_errors import DefinitionError

_PRIVATE = ("assignments", "autograder", "solutions")


def use_source(question_id: str, use: Callable[..., Any]) -> str:
    """The imports that `use` needs, then its definition. Any other outside name is an error."""
    if not inspect.isfunction(use) or not use.__name__.isidentifier():
        raise DefinitionError(question_id, "its `use` must be a function written with def")
    if not inspect.signature(use).parameters:
        raise DefinitionError(question_id, "its `use` must take the student's object first")
    tree = ast.parse(textwrap.dedent(inspect.getsource(use)))
    for node in ast.walk(tree):  # type hints name things that the sandbox does not have
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    source = ast.unparse(tree)
    imports = _library_imports(use)
    names = set(_global_names(symtable.symtable(source, "<use>", "exec"))) - {use.__name__}
    for name in sorted(names - imports.keys()):
        if name in use.__globals__ or not hasattr(builtins, name):
            raise DefinitionError(
                question_id,
                f"{use.__name__} names `{name}`, but runs beside the student's code, where it has "
                "only its arguments and the libraries imported at the top of its file. Define it "
                "inside the function, or pass it in each Case",
            )
    return "\n".join([*(imports[name] for name in sorted(names & imports.keys())), source])


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced())
    for inner in scope.get_children():
        yield from _global_names(inner)


def _library_imports(use: Callable[..., Any]) -> dict[str, str]:
    """The line that imports each name in the function's file, unless it is the assignment's own."""
    file = Path(inspect.getfile(use))
    own = {*_PRIVATE, *(path.stem for path in file.parent.glob("*.py"))}
    own |= {path.parent.name for path in file.parent.glob("*/__init__.py")}
    lines: dict[str, list[str]] = {}
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level):
            module = getattr(node, "module", None)
            for alias in node.names:
                if (module or alias.name).partition(".")[0] not in own:
                    line = f"{f'from {module} ' if module else ''}import {ast.unparse(alias)}"
                    lines.setdefault(alias.asname or alias.name.partition(".")[0], []).append(line)
    return {name: "\n".join(each) for name, each in lines.items()}
