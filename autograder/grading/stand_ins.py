"""Right answers in place of a student's wrong ones, so that one mistake costs points once."""

import ast
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from autograder.authoring.kinds.base import as_plain_data
from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Outcome
from autograder.notebook.statements import Statement
from autograder.sandbox import Limits, Sandbox, Session

StandIns = Mapping[str, Callable[..., Any]]
AS_PLAIN_DATA = "from typing import Any\n" + inspect.getsource(as_plain_data)  # as a `use`


@contextmanager
def references(
    sandbox: Sandbox,
    limits: Limits,
    questions: Sequence[CodeQuestion],
    seconds: float | None = None,
) -> Iterator[StandIns]:
    """The questions' references, in a sandbox of their own so that no student gets their code.

    A call may take the longest of the usual limit, these questions' and the caller's `seconds`.
    """
    if not questions:
        yield {}
        return
    modules = dict.fromkeys(question.reference_module for question in questions)
    longest = max(limits.seconds, seconds or 0, *(each.seconds or 0 for each in questions))
    with sandbox.open(dict(enumerate(modules)), {}, replace(limits, seconds=longest)) as session:
        yield {each.id: session.function(each.reference.__name__) for each in questions}


def recomputed(
    session: Session,
    name: str,
    statements: Sequence[Statement],
    values: Mapping[str, Any],
    stand_ins: StandIns,
) -> Outcome:
    """The variable after its statements have run again, with these values and stand-ins."""
    sources = [ast.unparse(each.tree) for each in statements if isinstance(each.tree, ast.stmt)]
    use = "\n".join(
        ["import sys", "from contextlib import suppress", AS_PLAIN_DATA, inspect.getsource(_again)]
    )
    # A call needs a global that exists, and the variable may not.
    return session.call("__name__", [(name, sources, dict(values))], stand_ins, use=use)[0]


def _again(_: str, name: str, sources: list[str], values: dict[str, Any]) -> Any:
    """Runs in the sandbox, on a copy of the notebook's globals."""
    namespace = vars(sys.modules["__main__"]) | values
    for source in sources:
        with suppress(Exception):
            exec(source, namespace)
        namespace |= values  # one statement may set several answers
    return as_plain_data(namespace.get(name))
