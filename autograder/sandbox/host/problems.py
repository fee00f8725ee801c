"""The statements of a notebook that failed, collected from a guest's progress messages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from autograder.calls import Lack, Raised, Stopped
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import Reply, read_index, read_outcome, read_text

_MOST_PROBLEMS = 200  # recorded for one notebook


@dataclass(frozen=True)
class CellProblem:
    cell: int
    line: int  # where the statement starts, or where the syntax error is
    outcome: Raised | Stopped
    file: str = ""  # the helper file that has the line, if the cell imported or ran one
    kept: tuple[str, ...] = ()  # the names that the lines below were not allowed to replace


class Place(NamedTuple):
    cell: int
    file: str = ""
    statement: int = 0  # counted from 1; 0 is the parsing
    line: int = 1


class ProblemLog:
    """The failures of one notebook. One that repeats after a restart is recorded once."""

    def __init__(self) -> None:
        self._failures: dict[Place, Raised | Stopped] = {}
        self._kept: defaultdict[int, set[str]] = defaultdict(set)
        self._unparsed: dict[tuple[int, str], str] = {}  # sources, by cell and file
        self._is_newer: dict[str, bool] = {}  # by source
        self.begin(0)

    def begin(self, cell: int) -> None:
        self.place = Place(cell)
        self.cell_statement = 0  # the cell's own statement, while `place` is in a helper file
        self.last_failure: Raised | Stopped | None = None

    def take(self, reply: wire.Decoder) -> bool:
        """Records the reply if it is a progress message, and says whether it was."""
        match reply.fields:
            case [Reply.AT, int(cell), file, statement, line]:
                self.place = Place(cell, read_text(file), read_index(statement), read_index(line))
                if not file:
                    self.cell_statement = statement
            case [Reply.FAILED, *fields]:
                if isinstance(outcome := read_outcome(fields, reply), Raised | Stopped):
                    self.add(outcome)
            case [Reply.UNPARSED, source]:
                if len(self._unparsed) < _MOST_PROBLEMS:
                    self._unparsed[self.place[:2]] = wire.clean(source)
            case [Reply.KEPT, [*names]]:
                self._kept[self.place.cell].update(map(read_text, names))
            case _:
                return False
        return True

    def add(self, outcome: Raised | Stopped) -> None:
        self.last_failure = outcome
        if len(self._failures) < _MOST_PROBLEMS:
            self._failures.setdefault(self.place, outcome)

    def problems(self, are_newer: Callable[[Sequence[str]], list[bool]]) -> list[CellProblem]:
        """In the order of the cells. `are_newer` says which sources a newer Python accepts."""
        if unchecked := sorted({*self._unparsed.values()} - self._is_newer.keys()):
            self._is_newer.update(zip(unchecked, are_newer(unchecked), strict=True))
        kept, found = dict(self._kept), []
        for place, outcome in sorted(self._failures.items(), key=lambda item: item[0].cell):
            is_newer = self._is_newer.get(self._unparsed.get(place[:2], ""))
            if is_newer and isinstance(outcome, Raised) and "SyntaxError" in outcome.types:
                outcome = replace(outcome, lack=Lack("python"))
            names = tuple(sorted(kept.pop(place.cell, ())))
            found.append(CellProblem(place.cell, place.line, outcome, place.file, names))
        return found
