"""What reading a proof gives: a passage for each line, and a step for each of its claims."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..language.statements import Statement
from ..text import Text


class Form(NamedTuple):
    """One way to understand a claim. `shown` is the claim typeset."""

    statement: Statement
    names: tuple[str, ...]
    shown: Text | str


@dataclass
class Step:
    """`forms` has several members where the first index was left open: 0, 1 or 2."""

    forms: tuple[Form, ...]
    rules: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    arguments: str = ""
    weights: tuple[str, ...] = ()  # to try, where a counter-example has points and no weights
    unread_reason: Text | None = None  # it names no rule, and its reason may be in unread text
    is_strict: bool = False  # written wholly in the strict language
    is_guessed: bool = False  # its subject is a word such as "it", which we may have misread
    is_unsure: bool = False  # it may be misread for another reason, so its failure refutes nothing
    is_supposed: bool = False  # after "if": it must hold too, but its failure refutes nothing


@dataclass
class Passage:
    """A line, with any lines that it wraps onto, and what in it was not understood.

    A `problem` could deny a claim or be a false reason, so a person must read it. An `aside` is
    harmless beside a proof that is whole without it.
    """

    source: str
    label: str | None
    steps: list[Step] = field(default_factory=list)
    problem: Text | None = None
    aside: Text | None = None
    is_promise: bool = False  # its claims may be proved further down: "it suffices to show"
    may_wait: bool = False  # so may these, but if they never are, nothing was left to a reader
    conclusion: Step | None = None  # the goal, where the last line leaves it unsaid
    has_fallacy: bool = False  # a false reason stands by itself, with no claim of being pd
    recalled: list[str] = field(default_factory=list)  # as in "sums of pd kernels are pd"
