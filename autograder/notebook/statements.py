"""Student code as a list of top-level statements, and the names that each one touches.

The sandbox runs these statements one at a time, and the grader reasons about the same ones.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

ANY_NAME = "*"  # what `from module import *` binds

_CELL_MAGIC = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_TRANSPARENT_MAGICS = ("capture", "prun", "time")  # their body is the notebook's own code
_IPYTHON_SYNTAX = re.compile(r"[%!?]|>>>|\A\s*[ \t]")
# Jupyter takes a cell of one line for a magic even without the `%`.
_BARE_MAGIC = re.compile(
    r"^(?=(?:pip3?|conda) +install )|\A(?=(?:cd|load_ext|ls|matplotlib|run) +[^\s=].*\s*\Z)",
    re.MULTILINE,
)
_BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("was never closed|unterminated triple|unexpected EOF")
_DEFINED = re.compile(r"^(?:(?:async +)?(?:def|class|type) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
_REREADS = 100  # of a broken cell, in all: without a bound, unclosed brackets take cubic time
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement.

    For a block that does not parse, `tree` is the error, and the names are found in the text.
    """

    tree: ast.stmt | SyntaxError
    line: int  # the first, counted from 1
    source: str

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.source.count("\n") + 1)

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it gives a value."""
        if isinstance(self.tree, SyntaxError):
            return frozenset(match[1] or match[2] for match in _DEFINED.finditer(self.source))
        names = set()
        for node in self._own_nodes:
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    names.add(name)
                case ast.Name(name, ast.Store()):
                    names.add(name)
                case ast.alias(name, other_name):
                    names.add(other_name or name.partition(".")[0])
        return frozenset(names)

    @cached_property
    def changes(self) -> frozenset[str]:
        """The globals whose value it may edit in place: `a[0] = 1`, `a += b` or `a.sort()`."""
        return self.edits | {
            name
            for node in self._own_nodes
            if isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
            and (name := _root_name(node.value.func))
        }

    @cached_property
    def edits(self) -> frozenset[str]:
        """The part of `changes` that is certain: assignments and deletions, but no method call."""
        edited: list[ast.expr] = []
        for node in self._own_nodes:
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    edited.append(node)
                case ast.Subscript(ctx=ast.Store() | ast.Del()):
                    edited.append(node)
                case ast.AugAssign(target):
                    edited.append(target)
        return frozenset(filter(None, map(_root_name, edited)))

    @cached_property
    def _own_nodes(self) -> list[ast.AST]:
        return [] if isinstance(self.tree, SyntaxError) else list(_outside_functions(self.tree))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, now or when the function that it defines is called."""
        if isinstance(self.tree, SyntaxError):
            return frozenset(re.findall(r"\w+", self.source))
        loaded, local = set[str](), set[str]()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name):
                (loaded if isinstance(node.ctx, ast.Load) else local).add(node.id)
            elif isinstance(node, ast.arg):
                local.add(node.arg)
        return frozenset(loaded - (local - self.binds))

    @cached_property
    def imports(self) -> dict[str, str]:
        """The top-level package of each name that it imports, also under `try` or `if`."""
        found = {}
        for node in self._own_nodes:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                package = (getattr(node, "module", None) or alias.name).partition(".")[0]
                found[alias.asname or alias.name.partition(".")[0]] = package
        return found

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, ast.Import | ast.ImportFrom)

    @property
    def is_stub(self) -> bool:
        """A function or class that does nothing, or a name set to `...`, `None` or blank text."""
        match self.tree:
            case ast.FunctionDef() | ast.ClassDef():
                return _does_nothing(self.tree)
            case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
                return not value.strip() if isinstance(value, str) else value in (None, ...)
        return False

    @property
    def is_quick(self) -> bool:
        """Whether it only binds names, and so ends at once."""
        if isinstance(self.tree, ast.Assign | ast.AnnAssign):
            return isinstance(self.tree.value, ast.Lambda) or not any(
                isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(self.tree)
            )
        return isinstance(self.tree, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def statements(source: str, filename: str = "<cell>") -> list[Statement]:
    """The statements of a cell, with IPython's syntax turned into Python.

    In a cell that does not parse, each block is read alone.
    """
    source = _without_transparent_magics(source)
    if magic := _CELL_MAGIC.match(source):
        arguments = (
            magic[1],
            magic[2].strip(),
            source[magic.end() + 1 :].removesuffix("\n") + "\n",
        )
        call = ast.parse(f"get_ipython().run_cell_magic{arguments!r}")
        return [Statement(call.body[0], 1, source)]
    lines = source.split("\n")
    try:
        return _parse(lines, 0, len(lines), filename)
    except SyntaxError as error:
        found = _parse_each_block(lines, filename)
        if any(isinstance(statement.tree, SyntaxError) for statement in found):
            return found
        # The blocks parse, but do not fit together.
        return [Statement(error.with_traceback(None), error.lineno or 1, ""), *found]


def as_python(source: str) -> str:
    """The cell with IPython's syntax written as Python, on the same lines."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    code = re.sub(r"\A(?:[ \t]*\n)+", "", _without_transparent_magics(source))
    python: str = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
    return "\n" * (source.count("\n") - code.count("\n")) + python


def _without_transparent_magics(source: str) -> str:
    while (magic := _CELL_MAGIC.match(source)) and magic[1] in _TRANSPARENT_MAGICS:
        source = "\n" * magic[0].count("\n") + source[magic.end() :]
        if magic[1] == "capture" and (name := re.search(r" (\w+) *$", magic[2])):
            source += f"\n{name[1]} = get_ipython().getoutput('')"  # stands for what was captured
    return source


def _parse(lines: list[str], start: int, end: int, filename: str) -> list[Statement]:
    found = []
    for tree in _trees("\n".join(lines[start:end]), start, filename):
        first = min(node.lineno for node in (tree, *getattr(tree, "decorator_list", ())))
        source = "\n".join(lines[first - 1 : tree.end_lineno])
        parts = [tree]
        if isinstance(tree, ast.Import):  # `import seaborn, math` keeps math without seaborn
            parts = [ast.copy_location(ast.Import([name]), tree) for name in tree.names]
        found += [Statement(part, first, source) for part in parts]
    return found


def _trees(source: str, lines_before: int, filename: str) -> list[ast.stmt]:
    def parse(python: str) -> list[ast.stmt]:
        # Blank lines in front keep the line numbers right, in syntax errors too.
        return ast.parse("\n" * lines_before + python, filename).body

    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                return parse(source)
            except SyntaxError:
                source = _BARE_MAGIC.sub("%", source)
                if not _IPYTHON_SYNTAX.search(source):
                    raise
            return parse(as_python(source))
    except SyntaxError:
        raise
    except Exception as error:  # such as a null byte, or nesting too deep for the parser
        raise SyntaxError(str(error), (filename, lines_before + 1, 0, "")) from None


def _parse_each_block(lines: list[str], filename: str) -> list[Statement]:
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    decorated = {after for before, after in pairwise(starts) if lines[before].startswith("@")}
    bounds = sorted({0, *starts, len(lines)} - decorated)
    found: list[Statement] = []
    block = 0
    budget = _REREADS * len(lines)
    while block < len(bounds) - 1:
        start, first_error = bounds[block], None
        block += 1
        # A string or a bracket may run on over lines that look like the start of a block.
        for last in range(block, len(bounds)):
            try:
                found += _parse(lines, start, bounds[last], filename)
            except SyntaxError as error:
                first_error = first_error or error
                budget -= bounds[last] - start
                if budget > 0 and _UNFINISHED.search(error.msg):
                    continue
            else:
                block, first_error = last, None
            break
        if first_error:
            first_error.filename = filename
            source = "\n".join(lines[start : bounds[block]]).rstrip()
            found.append(Statement(first_error.with_traceback(None), start + 1, source))
    return found


def _outside_functions(tree: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run in the notebook's own scope."""
    nodes = [tree]
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            nodes.append(node.iter)
        elif not isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.Lambda)):
            nodes += ast.iter_child_nodes(node)


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _without_blanks(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A function's body, less a template's `K = ...` and the `return K` that goes with it."""
    blanks = set()
    for statement in body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(value)) if value is ...:
                blanks.add(name)
            case ast.Return(ast.Name(name)) if name in blanks:
                pass
            case _:
                yield statement


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=body):
            return all(map(_does_nothing, _without_blanks(body)))
        case ast.ClassDef(bases=bases, body=body):
            only_inherits = bases and not any(isinstance(each, ast.FunctionDef) for each in body)
            return not only_inherits and all(map(_does_nothing, body))
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
