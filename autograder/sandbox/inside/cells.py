"""A cell's source as a list of statements, each of which can fail alone."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

Statement = ast.stmt | SyntaxError
_CELL_MAGIC = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_TRANSPARENT_MAGICS = ("capture", "prun", "time")  # their body is the notebook's own code
_BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("was never closed|unterminated triple|unexpected EOF")
_BARE_INSTALL = re.compile(r"^(?=(?:pip3?|conda) +install )", re.MULTILINE)


def statements(source: str, filename: str) -> list[Statement]:
    """In a cell that does not parse, each top-level block that does is kept."""
    while magic := _CELL_MAGIC.match(source):
        body = source[magic.end() :]
        if magic[1] not in _TRANSPARENT_MAGICS:
            call = f"get_ipython().run_cell_magic{(magic[1], magic[2].strip(), body[1:])!r}"
            return list(ast.parse(call).body)
        source = "\n" * magic[0].count("\n") + body
    try:
        found: list[Statement] = list(_parse(source, filename, 0))
    except SyntaxError:
        found = _salvage(source.split("\n"), filename)
    return [part for statement in found for part in _one_name_each(statement)]


def _one_name_each(statement: Statement) -> Iterator[Statement]:
    """So that `import seaborn, math` does not lose `math` where seaborn is missing."""
    if not isinstance(statement, ast.Import):
        yield statement
        return
    for name in statement.names:
        yield ast.copy_location(ast.Import([name]), statement)


def is_definition(statement: ast.AST) -> bool:
    """Whether it only binds names, and so ends at once."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return isinstance(statement.value, ast.Lambda) or not any(
            isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(statement)
        )
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _parse(source: str, filename: str, lines_before: int) -> list[ast.stmt]:
    # Blank lines in front keep the numbers right, in syntax errors too.
    try:
        return ast.parse("\n" * lines_before + source, filename).body
    except ValueError as error:  # a null byte or a lone surrogate
        raise SyntaxError(str(error), (filename, lines_before + 1, 0, "")) from None
    except SyntaxError:
        source = _BARE_INSTALL.sub("%", source)
        if not re.search(r"[%!?]|>>>|\A\s*[ \t]", source):
            raise
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    code = re.sub(r"\A(?:[ \t]*\n)+", "", source)
    lines_before += source.count("\n") - code.count("\n")
    try:
        python = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
        return ast.parse("\n" * lines_before + python, filename).body
    except SyntaxError:
        raise
    except Exception as error:
        raise SyntaxError(str(error), (filename, lines_before + 1, 0, "")) from None


def _salvage(lines: list[str], filename: str) -> list[Statement]:
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    decorated = {after for before, after in pairwise(starts) if lines[before].startswith("@")}
    bounds = sorted({0, *starts, len(lines)} - decorated)
    found: list[Statement] = []
    block = 0
    while block < len(bounds) - 1:
        start, first_error = bounds[block], None
        block += 1
        # A string or a bracket may run on over lines that look like the start of a block.
        for last in range(block, len(bounds)):
            try:
                found += _parse("\n".join(lines[start : bounds[last]]), filename, start)
            except SyntaxError as error:
                first_error = first_error or error
                if _UNFINISHED.search(error.msg):
                    continue
            else:
                block, first_error = last, None
            break
        if first_error:
            first_error.filename = filename
            found.append(first_error.with_traceback(None))
    return found
