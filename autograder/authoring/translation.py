"""Which parts of a notebook's cells are words for the student, and their keys in a catalogue."""

import ast
import hashlib
import inspect
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterator

Translate = Callable[[str], str]
_Edit = tuple[int, int, str]  # a range of the cell's UTF-8 bytes, and what replaces it

_MAGIC = re.compile(r"^([ \t]*)[%!](?![ =]).*", re.MULTILINE)
_OTTER_MARKER = re.compile(r"(BEGIN|END) TEST CONFIG|HIDDEN")


def cell_key(markdown: str) -> str:
    """A Markdown cell's first words and a digest, such as `hand-in-save-the-3fa9c1`.

    Editing the English changes the digest, so a stale translation shows up as a missing one.
    """
    words = re.findall(r"[a-z0-9]+", markdown.lower())[:4]
    digest = hashlib.sha256(" ".join(markdown.split()).encode()).hexdigest()[:6]
    return "-".join([*words, digest])


def translate_code(source: str, translate: Translate, lang: str) -> str:
    """Translate comments, docstrings, `assert` and `print` messages, and set `lang="en"` to `lang`.

    A cell that is not Python, such as one under a cell magic, stays as it is.
    """
    python = _MAGIC.sub(lambda magic: (magic[1] + "0").ljust(len(magic[0].encode())), source)
    try:
        tree = ast.parse(python)
    except SyntaxError:
        return source
    starts = [0, *(newline.end() for newline in re.finditer(b"\n", python.encode()))]
    edits = list(_comments(python, starts, translate))
    for node, replacement in _literals(tree, translate, lang):
        assert node.end_lineno and node.end_col_offset
        end = starts[node.end_lineno - 1] + node.end_col_offset
        edits.append((starts[node.lineno - 1] + node.col_offset, end, replacement))
    data = source.encode()
    for start, end, replacement in sorted(edits, reverse=True):
        data = data[:start] + replacement.encode() + data[end:]
    return data.decode()


def _comments(python: str, starts: list[int], translate: Translate) -> Iterator[_Edit]:
    for token in tokenize.generate_tokens(io.StringIO(python).readline):
        words = token.string.lstrip("#").strip()
        if token.type == tokenize.COMMENT and words and not _OTTER_MARKER.match(words):
            row, column = token.start
            start = starts[row - 1] + len(token.line[:column].encode())
            yield start, start + len(token.string.encode()), f"# {translate(words)}"


def _literals(tree: ast.AST, translate: Translate, lang: str) -> Iterator[tuple[ast.expr, str]]:
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(body=[ast.Expr(ast.Constant(str(words)) as docstring), *_]):
                lines = translate(inspect.cleandoc(words)).replace("\\", "\\\\")
                indented = re.sub(r"\n(?=.)", "\n" + " " * docstring.col_offset, lines)
                yield docstring, '"""' + re.sub(r'"(?="|\Z)', r'\\"', indented) + '"""'
            case ast.keyword("lang", ast.Constant("en") as english):
                yield english, json.dumps(lang)
            case ast.Assert(msg=ast.expr() as message) | ast.Call(ast.Name("print"), [message, *_]):
                if isinstance(message, ast.Constant) and isinstance(message.value, str):
                    yield message, json.dumps(translate(message.value), ensure_ascii=False)
                elif isinstance(message, ast.JoinedStr):
                    template = "".join(map(_f_string_part, message.values))
                    yield message, "f" + json.dumps(translate(template), ensure_ascii=False)


def _f_string_part(part: ast.expr) -> str:
    if isinstance(part, ast.Constant):
        return str(part.value).replace("{", "{{").replace("}", "}}")
    return ast.unparse(part)
