"""The host's requests to one guest. A malformed reply counts as a crash of the guest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from autograder.calls import Formula, Outcome, Raised, Returned, Stopped, Undefined
from autograder.sandbox.host.channel import CallStopped, Channel
from autograder.sandbox.host.launchers import START_SECONDS, Process
from autograder.sandbox.host.problems import ProblemLog
from autograder.sandbox.isolation import SandboxFault
from autograder.sandbox.limits import Limits
from autograder.sandbox.protocol import messages, wire
from autograder.sandbox.protocol.loans import Loans
from autograder.sandbox.protocol.messages import CellToRun, Manner, Needs, Reply, Request

Call = tuple[Sequence[Any], Mapping[str, Any]]
_NESTING = 8  # calls between two processes that may be open at once
_MALFORMED = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


class Connection:
    """One guest. Once it has stopped, every request gets the outcome that stopped it."""

    def __init__(
        self,
        process: Process,
        limits: Limits,
        files: Mapping[str, bytes],
        inert: Sequence[str],
        needs: Needs,
        log: ProblemLog,
    ) -> None:
        self.channel = Channel(process, limits, files)
        self._limits = limits
        self._log = log
        self._depth = 0  # of requests that are open
        self._formulas: set[str] = set()
        # The host only relays what a proxy sends, so here a borrowed object is a plain function.
        self._loans = Loans(lambda number: partial(self._call_back, number))
        self._lends = False  # true once a result may hold a loan, which must outlive its request
        self._set_up(files, inert, needs)

    def call(
        self,
        target: str | int,
        calls: Sequence[Call],
        stand_ins: Mapping[str, Callable[..., Any]],
        manner: Manner,
        seconds: float | None = None,
    ) -> list[Outcome]:
        """Calls a global by its name, or a function that the process lent by its number."""
        self._lends |= manner.lends and isinstance(target, str)
        encoder = wire.ArgumentEncoder(self._refer)
        proxies = {name: self._refer(function) for name, function in stand_ins.items()}
        tree = encoder.tree
        trees = [
            ([*map(tree, args)], {name: tree(value) for name, value in named.items()})
            for args, named in calls
        ]
        request = encoder.to_guest(Request.CALL, target, trees, proxies, tuple(manner))
        return self._outcomes(request, [len(args) for args, _ in calls], seconds, manner.lends)

    def read(self, name: str) -> Outcome:
        return self._outcomes(wire.Encoder().to_guest(Request.READ, name), [0])[0]

    def check_syntax(self, source: str) -> Outcome:
        return self._outcomes(wire.Encoder().to_guest(Request.CHECK_SYNTAX, source), [0])[0]

    def run_cells(
        self, cells: list[CellToRun], first: int, only_quick: bool, seconds: float
    ) -> int:
        """Runs one or more of the cells, and gives the index of the last. Failures are logged."""
        request = wire.Encoder().to_guest(Request.RUN_CELLS, cells, first, only_quick)
        last = 0
        self._log.begin(cells[0][0])
        try:
            with self._exchange(request, seconds):
                for reply in self._replies():
                    if reply.fields != [Reply.NEXT_CELL]:
                        raise ValueError("not a progress message")
                    self._log.begin(cells[last + 1][0])
                    last += 1
        except CallStopped as stop:
            self._log.add(stop.outcome)
        return last

    def _outcomes(
        self,
        request: bytes,
        arities: Sequence[int],
        seconds: float | None = None,
        lends: bool = False,
    ) -> list[Outcome]:
        count = len(arities)
        outcomes: list[Outcome] = []
        try:
            with self._exchange(request, seconds or self._limits.seconds):
                for reply in self._replies():
                    outcome = messages.read_outcome(
                        reply.fields, reply, self._resolve if lends else None
                    )
                    changed = getattr(outcome, "changed_arguments", ())
                    if changed and max(changed) >= arities[len(outcomes)]:
                        raise ValueError("no such argument")
                    outcomes.append(outcome)
                if len(outcomes) != count:
                    raise ValueError("not one outcome a call")
        except CallStopped as stop:
            return (outcomes + [stop.outcome] * count)[:count]
        return outcomes

    def _set_up(self, files: Mapping[str, bytes], inert: Sequence[str], needs: Needs) -> None:
        """No student code has run yet, so a failure here is ours."""
        fields = vars(self._limits), dict(files), inert, tuple(needs)
        request = wire.Encoder().to_guest(Request.SET_UP, *fields)
        try:
            with self._exchange(request, START_SECONDS):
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
            self.channel.check_threads_and_files()  # now, while this request can be blamed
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
            if self._depth == 0 and not self._lends:
                self._loans.clear()

    def _replies(self) -> Iterator[wire.Decoder]:
        while True:
            room = self.channel.room
            reply = self.channel.receive()
            if reply.fields[0] == Reply.DONE:
                self.channel.room = room
                return
            if reply.fields[0] == Reply.ASK:
                self._answer(reply)
                self.channel.room = room  # a relayed call takes no memory once it is answered
            elif not self._log.take(reply):
                yield reply

    def _answer(self, ask: wire.Decoder) -> None:
        """Runs a function that the grader lent to the process."""
        _, number, tree = ask.fields
        args, named = ask.value(tree, self._resolve)
        encoder = wire.Encoder(self._refer)
        try:
            answer: Outcome = Returned(encoder.bounded(self._loans.lent[number](*args, **named)))
        except (CallStopped, SandboxFault):
            raise
        except Exception as error:
            lack = getattr(error, messages.LACK_ATTRIBUTE, None)
            answer = Raised(messages.type_names(error), str(error), lack=lack)
        if self.channel.stopped:
            raise CallStopped(self.channel.stopped)
        self.channel.send(encoder.to_guest(*messages.outcome_fields(answer)))

    def _refer(self, function: Callable[..., Any]) -> list[Any]:
        if isinstance(function, Formula):
            self._formulas.add(function.source)
            return ["formula", str(function.source)]  # `rng.choice` gives a subclass
        return self._loans.refer(function)

    def _resolve(self, tag: str, key: Any) -> Any:
        if tag != "formula":
            return self._loans.resolve(tag, key)
        if key not in self._formulas:
            raise ValueError("a formula that the grader never sent")
        return Formula(key)

    def _call_back(self, number: int, /, *args: Any, **named: Any) -> Any:
        return unwrap(self.call(number, [(args, named)], {}, Manner(lends=True))[0])


def unwrap(outcome: Outcome) -> Any:
    """Returns or raises as the function itself did."""
    match outcome:
        case Returned(value):
            return value
        case Raised():
            raise messages.as_exception(outcome)
        case Stopped():
            raise CallStopped(outcome)
        case Undefined():
            raise NameError("The notebook does not define this function.")
