"""The messages between host and guest. Each is its name, then the fields in its comment.

The host sends a request, and the guest replies until it sends `DONE`.
"""

import builtins
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args, get_type_hints

from numpy.linalg import LinAlgError

from autograder.calls import Lack, Outcome, Raised, Returned, Stopped, Undefined
from autograder.sandbox.protocol import wire

TEXT_LENGTH = 4000  # of an error message or a traceback
OUT_OF_MEMORY = 213  # the exit code of a guest with too little memory left to send a reply
CHANNEL = 128  # the socket's descriptor in a forked guest, which cannot close it or any above it
LACK_ATTRIBUTE = "_sandbox_lack"  # carries the lack of an exception from another process
_CAUSES = get_args(get_type_hints(Stopped)["cause"])
_LACKS = get_args(get_type_hints(Lack)["kind"])


class Request:
    SET_UP = "set_up"  # limits, files by name, inert packages, needs
    RUN_CELLS = "run_cells"  # `CellToRun`s, the first one's first statement, only quick ones
    READ = "read"  # a global's name
    CALL = "call"  # a global's name or a loan's number, each call's arguments, stand-ins, manner
    CHECK_SYNTAX = "check_syntax"  # source; returns whether a newer Python accepts it


class Reply:
    DONE = "done"
    FAULT = "fault"  # why the guest could not be set up
    ASK = "ask"  # a lent function's number, its arguments; the host answers with an outcome
    # Outcomes:
    RETURNED = "returned"  # value, changed arguments
    RAISED = "raised"  # types, message, traceback, changed arguments, lack
    STOPPED = "stopped"  # cause, traceback, the forbidden name
    UNDEFINED = "undefined"
    # Progress through a cell or a helper file:
    NEXT_CELL = "next_cell"  # the guest goes on to the request's next cell
    AT = "at"  # cell, helper file or "", statement (from 1; 0 is the parsing), line
    FAILED = "failed"  # the outcome of that statement: its name, then its fields
    UNPARSED = "unparsed"  # the source of that cell or file, which has a syntax error
    KEPT = "kept"  # the names that the statement was not allowed to replace


class Needs(NamedTuple):
    """What an assignment needs of every guest."""

    modules: Sequence[str] = ()  # imported before any time limit starts
    has_tables: bool = False  # if not, a stand-in gets a table or a sparse matrix as an array
    forbids: bool = False  # whether any question does


CellToRun = tuple[int, str, list[tuple[str, int]]]
"""Its number, its source, and the statements to skip, each by its helper file and its number."""


class Manner(NamedTuple):
    """How the calls of one request are made. See `Session.call`."""

    use: str = ""
    forbid: Sequence[str] = ()
    lends: bool = False  # a function or an object in a result is lent, where it would be opaque


def outcome_fields(outcome: Outcome) -> list[Any]:
    """The message for an outcome. The value of a `Returned` must be an encoder's tree."""
    match outcome:
        case Returned(tree, changed):
            return [Reply.RETURNED, tree, changed]
        case Raised(types, message, traceback, changed, lack):
            return [Reply.RAISED, types, message, traceback, changed, lack and vars(lack)]
        case Stopped(cause, traceback, used):
            return [Reply.STOPPED, cause, traceback, used]
        case Undefined():
            return [Reply.UNDEFINED]


def read_outcome(
    fields: list[Any], decoder: wire.Decoder, resolve: Callable[[str, Any], Any] | None = None
) -> Outcome:
    """The inverse of `outcome_fields`. Raises on anything else."""
    match fields:
        case [Reply.RETURNED, tree, [*changed]]:
            return Returned(decoder.value(tree, resolve), tuple(map(read_index, changed)))
        case [Reply.RAISED, [_, *_] as types, message, traceback, [*changed], lack]:
            return Raised(
                tuple(map(read_text, types[:20])),
                read_text(message),
                read_text(traceback),
                tuple(map(read_index, changed)),
                None if lack is None else _read_lack(**lack),
            )
        case [Reply.STOPPED, cause, traceback, used] if cause in _CAUSES:
            return Stopped(cause, read_text(traceback), read_text(used))
        case [Reply.UNDEFINED]:
            return Undefined()
    raise ValueError("not an outcome")


def _read_lack(kind: Any, name: Any) -> Lack:
    if kind not in _LACKS:
        raise ValueError("not a lack")
    return Lack(kind, read_text(name))


def read_text(field: Any) -> str:
    return wire.clean(field[:TEXT_LENGTH])


def read_index(field: Any) -> int:
    if type(field) is not int or not 0 <= field < 2**31:
        raise ValueError("not an index")
    return field


def type_names(error: BaseException) -> tuple[str, ...]:
    return tuple(kind.__name__ for kind in type(error).__mro__[:-1])


def as_exception(raised: Raised) -> Exception:
    """An exception of the nearest class that both processes know."""
    error: Exception = RuntimeError(raised.message)
    for name in raised.types:
        kind = LinAlgError if name == "LinAlgError" else getattr(builtins, name, None)
        if isinstance(kind, type) and issubclass(kind, Exception):
            with suppress(TypeError):  # some need more than a message
                error = kind(raised.message)
                break
    setattr(error, LACK_ATTRIBUTE, raised.lack)
    return error
