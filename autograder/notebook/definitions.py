"""What a notebook defines, read from its text. Nothing here runs it, or decides a right answer."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

_MAGIC = re.compile(r"^([ \t]*)(?:%|![^=]).*", re.MULTILINE)
_DEFINED = re.compile(r"^(?:(?:async +)?def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
_LONGEST_PARSED = 100_000
_LONGEST_SHOWN = 20_000


@dataclass(frozen=True)
class Definition:
    cell: int
    source: str
    uses: frozenset[str]
    is_stub: bool = False
    is_function: bool = False  # a `def` that is no stub


class Definitions:
    def __init__(self, cells: Mapping[int, str], files: Mapping[str, bytes]) -> None:
        self.cells = cells
        in_files = _in_helper_files(cells, files)
        self.last = dict(in_files)
        self.replaced: set[str] = set()  # functions whose name a later cell gave to something else
        for number, source in cells.items():
            for name, definition in _definitions(number, source):
                if name in self.last and self.last[name].is_function and name not in in_files:
                    self.replaced.add(name)
                self.last[name] = _with_files(name, definition, in_files)
        self.replaced -= {name for name, last in self.last.items() if last.is_function}

    def reached_from(self, name: str, stop_at: Collection[str] = ()) -> list[str]:
        """The names that the definition uses, directly or through others, nearest first."""
        reached = {name: None}
        waiting = [name]
        for current in waiting:
            if current in self.last and (current == name or current not in stop_at):
                new = sorted(self.last[current].uses.difference(reached))
                reached |= dict.fromkeys(new)
                waiting += new
        return waiting[1:]

    def source_of(self, name: str, other_answers: Collection[str]) -> str:
        """The definition with the helpers that it uses, for a TA to read."""
        helpers = [n for n in self.reached_from(name, other_answers) if n not in other_answers]
        parts = [self.last[each].source for each in (*helpers[::-1], name) if each in self.last]
        return "\n\n".join(dict.fromkeys(parts))[-_LONGEST_SHOWN:]


def bound_names(source: str) -> set[str]:
    return {name for name, _ in _definitions(0, source)}


def _in_helper_files(cells: Mapping[int, str], files: Mapping[str, bytes]) -> dict[str, Definition]:
    """What the `.py` files define, if the notebook mentions any of them."""
    paths = [PurePosixPath(path) for path in files]
    if not any(path.stem in source for path in paths for source in cells.values()):
        return {}
    return {
        name: replace(definition, source=f"# {path}\n{definition.source}")
        for path, data in files.items()
        for name, definition in _definitions(0, data.decode("utf-8-sig", "replace"))
    }


def _with_files(name: str, own: Definition, in_files: Mapping[str, Definition]) -> Definition:
    """However it is imported, a name in a helper file is taken to be used if it is mentioned."""
    if not in_files:
        return own
    # One line may import several answers, which do not call each other for that.
    mentioned = (
        set() if name in in_files and not own.is_function else re.findall(r"\w+", own.source)
    )
    own = replace(own, uses=own.uses | (in_files.keys() & mentioned))
    if name not in in_files:
        return own
    theirs = in_files[name]
    return replace(own, source=f"{theirs.source}\n\n{own.source}", uses=own.uses | theirs.uses)


def _definitions(cell: int, source: str) -> Iterator[tuple[str, Definition]]:
    tree = _parse(source) or _parse(_MAGIC.sub(r"\1pass", source))
    if tree is None:
        whole = Definition(cell, source, frozenset(re.findall(r"\w+", source)))
        yield from ((match[1] or match[2], whole) for match in _DEFINED.finditer(source))
        return
    lines = source.split("\n")
    for statement in tree.body:
        decorators = getattr(statement, "decorator_list", ())
        start = min(node.lineno for node in (statement, *decorators))
        definition = Definition(
            cell,
            "\n".join(lines[start - 1 : statement.end_lineno]),
            _uses(statement),
            is_stub := _is_stub(statement),
            isinstance(statement, ast.FunctionDef) and not is_stub,
        )
        yield from ((name, definition) for name in _binds(statement))


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source) if len(source) <= _LONGEST_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _uses(statement: ast.stmt) -> frozenset[str]:
    loaded, local = set[str](), set[str]()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            (loaded if isinstance(node.ctx, ast.Load) else local).add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
    return frozenset(loaded - local)


def _binds(statement: ast.stmt) -> Iterator[str]:
    nodes: list[ast.AST] = [statement]
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.Name(name, ast.Store()):
                yield name
            case ast.alias(name, other_name):
                yield other_name or name.partition(".")[0]
            case _:
                nodes += ast.iter_child_nodes(node)


def _is_stub(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and all(map(_does_nothing, statement.body))


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
