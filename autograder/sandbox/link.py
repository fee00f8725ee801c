"""The grader's side of the conversation with one process, which it never trusts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any, get_args, get_type_hints

from autograder.calls import Formula, Outcome, Raised, Returned, Stopped, Undefined
from autograder.sandbox import wire
from autograder.sandbox.channel import CallStopped, Channel
from autograder.sandbox.isolation import SandboxFault
from autograder.sandbox.launch import START_SECONDS, Process
from autograder.sandbox.limits import Limits

Call = tuple[Sequence[Any], Mapping[str, Any]]
_NESTING = 8  # calls between two processes that may be open at once
_CAUSES = get_args(get_type_hints(Stopped)["cause"])
_MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


class Link:
    """Once the channel has stopped, every request gets the outcome that stopped it."""

    def __init__(
        self, process: Process, limits: Limits, files: Mapping[str, bytes], inert: Sequence[str]
    ) -> None:
        self.channel = Channel(process, limits, files)
        self._limits = limits
        self._depth = 0
        self._formulas: set[str] = set()
        self._lent: list[Callable[..., Any]] = []
        self._set_up(files, inert)

    def call(
        self,
        target: str | int,
        calls: Sequence[Call],
        stand_ins: Mapping[str, Callable[..., Any]],
    ) -> list[Outcome]:
        """Calls a global by its name, or a function that the process lent by its number."""
        encoder = wire.ArgumentEncoder(self._refer)
        proxies = {name: self._refer(function) for name, function in stand_ins.items()}
        trees = [
            [[encoder.tree(arg) for arg in args], {k: encoder.tree(v) for k, v in named.items()}]
            for args, named in calls
        ]
        request = encoder.message("call", target, trees, proxies)
        return self._outcomes(request, [len(args) for args, _ in calls])

    def read(self, name: str) -> Outcome:
        return self._outcomes(wire.Encoder().message("read", name), [0])[0]

    def run_cell(
        self, request: Sequence[Any], seconds: float
    ) -> list[tuple[int, int, Raised | Stopped]]:
        """The index, line and outcome of each statement that failed. Index 0 is the parsing."""
        failures: list[tuple[int, int, Raised | Stopped]] = []
        index, line = 0, 1
        try:
            with self._exchange(wire.Encoder().message("cell", *request), seconds):
                for reply in self._replies():
                    if reply.fields[0] == "at":
                        index, line = map(_index, reply.fields[1:])
                    elif isinstance(outcome := _outcome(reply), Raised | Stopped):
                        failures.append((index, line, outcome))
        except CallStopped as stop:
            failures.append((index, line, stop.outcome))
        return failures

    def _outcomes(self, request: bytes, arities: Sequence[int]) -> list[Outcome]:
        count = len(arities)
        outcomes: list[Outcome] = []
        try:
            with self._exchange(request, self._limits.seconds):
                for reply in self._replies():
                    outcome = _outcome(reply)
                    changed = getattr(outcome, "changed_arguments", ())
                    if changed and max(changed) >= arities[len(outcomes)]:
                        raise ValueError("no such argument")
                    outcomes.append(outcome)
                if len(outcomes) != count:
                    raise ValueError("not one outcome a call")
        except CallStopped as stop:
            return (outcomes + [stop.outcome] * count)[:count]
        return outcomes

    def _set_up(self, files: Mapping[str, bytes], inert: Sequence[str]) -> None:
        """No student code has run yet, so a failure here is ours."""
        encoder = wire.Encoder()
        sizes = {name: encoder.raw(content) for name, content in files.items()}
        try:
            with self._exchange(encoder.message(asdict(self._limits), sizes, inert), START_SECONDS):
                causes = [reply.fields[1] for reply in self._replies()]
        except CallStopped:
            causes = ["its process ended before it was ready"]
        if causes:
            self.channel.close()
            raise SandboxFault(f"The sandbox could not start: {causes[0]}")

    @contextmanager
    def _exchange(self, request: bytes, seconds: float) -> Iterator[None]:
        """Sends a request. One made while another is open shares that one's budget."""
        if self.channel.stopped:
            raise CallStopped(self.channel.stopped)
        if self._depth == 0:
            self.channel.begin(seconds)
        self._depth += 1
        try:
            if self._depth > _NESTING:
                raise RecursionError
            self.channel.send(request)
            yield
            self.channel.check_holdings()  # now, or a later request would take the blame
        except CallStopped as stop:
            raise self.channel.end(stop.outcome) from None
        except (EOFError, ConnectionError):
            raise self.channel.end(None) from None
        except _MALFORMED:
            raise self.channel.end(Stopped("crash")) from None
        except BaseException:
            self.channel.close()
            raise
        finally:
            self._depth -= 1
            if self._depth == 0:
                self._lent.clear()

    def _replies(self) -> Iterator[wire.Decoder]:
        while True:
            room = self.channel.room
            reply = self.channel.receive()
            if reply.fields[0] == "done":
                self.channel.room = room
                return
            if reply.fields[0] == "ask":
                self._answer(reply)
                self.channel.room = room  # nothing of a relayed call is kept
            else:
                yield reply

    def _answer(self, ask: wire.Decoder) -> None:
        """Runs a function that the grader lent to the process."""
        _, number, tree = ask.fields
        args, named = ask.value(tree, self._resolve)
        encoder = wire.Encoder()
        try:
            answer = ["returned", encoder.bounded(self._lent[number](*args, **named))]
        except (CallStopped, SandboxFault):
            raise
        except Exception as error:
            answer = ["raised", wire.type_names(error), str(error)]
        if self.channel.stopped:
            raise CallStopped(self.channel.stopped)
        self.channel.send(encoder.message(*answer))

    def _refer(self, function: Callable[..., Any]) -> list[Any]:
        if isinstance(function, Formula):
            self._formulas.add(function.source)
            return ["formula", function.source]
        self._lent.append(function)
        return ["function", len(self._lent) - 1]

    def _resolve(self, tag: str, key: Any) -> Callable[..., Any]:
        if tag == "function":
            return partial(self._call_back, _index(key))
        if key not in self._formulas:
            raise ValueError("a formula that the grader never sent")
        return Formula(key)

    def _call_back(self, number: int, /, *args: Any, **named: Any) -> Any:
        return unwrap(self.call(number, [(args, named)], {})[0])


def unwrap(outcome: Outcome) -> Any:
    """Returns or raises as the function itself did."""
    match outcome:
        case Returned(value):
            return value
        case Raised(types, message):
            raise wire.rebuild(types, message)
        case Stopped():
            raise CallStopped(outcome)
        case Undefined():
            raise NameError("The notebook does not define this function.")


def _outcome(reply: wire.Decoder) -> Outcome:
    match reply.fields:
        case ["returned", tree, [*changed]]:
            return Returned(reply.value(tree), tuple(map(_index, changed)))
        case ["raised", [_, *_] as types, message, traceback, [*changed]]:
            names = tuple(map(_text, types[:20]))
            return Raised(names, _text(message), _text(traceback), tuple(map(_index, changed)))
        case ["stopped", cause, traceback] if cause in _CAUSES:
            return Stopped(cause, _text(traceback))
        case ["undefined"]:
            return Undefined()
    raise ValueError("not an outcome")


def _text(field: Any) -> str:
    return wire.clean(field[: wire.TEXT_LENGTH])


def _index(field: Any) -> int:
    if type(field) is not int or not 0 <= field < 2**31:
        raise ValueError("not an index")
    return field
