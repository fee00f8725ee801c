"""What a notebook has to do with an assignment, told without running it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from autograder.notebook.cells import Notebook
from autograder.text import Text, text

_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_MAX_PARSED_CHARACTERS = 200_000


@dataclass(frozen=True)
class Questions:
    """The ids of the assignment being graded, and those of others that may be sent by mistake."""

    ids: Collection[str]
    other_assignments: Mapping[str, Collection[str]] = field(default_factory=dict)

    def misfit(self, notebook: Notebook, name: str) -> Text | None:
        """Why the notebook is not for this assignment, if it is not."""
        content = "\n".join([*(cell.source for cell in notebook.cells), *_helpers(notebook)])
        ours = _share_mentioned(self.ids, content)
        theirs, other = max(
            (
                (_share_mentioned(set(ids) - set(self.ids), content), other)
                for other, ids in self.other_assignments.items()
            ),
            default=(0.0, ""),
        )
        # A short id such as `gram` also turns up in other assignments, as a word or a helper.
        if theirs >= max(0.5, 2 * ours) or (theirs and not ours):
            return text(
                "{file} looks like the wrong assignment: it has the questions of {other}.",
                file=name,
                other=other,
            )
        if not ours:
            return text(
                "{file} looks like the wrong assignment: it has none of the questions ({ids}).",
                file=name,
                ids=", ".join(self.ids),
            )
        return None

    def answered(self, notebook: Notebook) -> set[str]:
        """The questions for which the notebook has code that is more than a template's stub."""
        sources = [cell.source for cell in notebook.cells if cell.kind == "code"]
        names = {name for code in [*sources, *_helpers(notebook)] for name in _worked_on(code)}
        return names.intersection(self.ids)


def _helpers(notebook: Notebook) -> list[str]:
    return [data.decode(errors="replace") for data in notebook.files.values()]


def _share_mentioned(ids: Collection[str], content: str) -> float:
    # Boundaries are ASCII, since Chinese prose has no spaces around a name. The name comes first
    # in the pattern because `re` finds a literal start much faster than a boundary.
    patterns = (rf"{name}\b(?<!\w{name})" for name in map(re.escape, ids))
    found = sum(bool(re.search(pattern, content, re.ASCII)) for pattern in patterns)
    return found / len(ids) if ids else 0.0


def _worked_on(code: str) -> Iterator[str]:
    code = code[:_MAX_PARSED_CHARACTERS]
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(_MAGIC.sub(r"\1pass", code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # A template parses, so this is the student's own work.
        yield from re.findall(r"^[ \t]*def (\w+)", code, re.MULTILINE)
        return
    for statement in statements:
        match statement:
            case ast.FunctionDef(name=name, body=body) if not all(map(_is_placeholder, body)):
                yield name
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=value)
            ) if not _is_blank(value):
                yield name


def _is_blank(value: ast.expr | None) -> bool:
    """Such as `...`, `None` or empty quotes. A string with words in it, as a proof is, is not."""
    if isinstance(value, ast.Constant):
        return not (isinstance(value.value, str) and value.value.strip())
    return value is None


def _is_placeholder(statement: ast.stmt) -> bool:
    """Such as a docstring, `...`, `K = ...`, `return K` or `raise NotImplementedError`."""
    match statement:
        case ast.Pass() | ast.Raise() | ast.Return(value=None | ast.Constant() | ast.Name()):
            return True
        case ast.Expr(value=ast.Constant()) | ast.Assign(value=ast.Constant()):
            return True
    return False
