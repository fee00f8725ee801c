"""Which statement gives each name its value, and which other names that one needs.

This is read from the text of the cells and helper files. It explains a result, and finds the
code to show beside it, but never decides whether an answer is right.
"""

import builtins
import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from autograder.notebook.cells import Notebook, python_sources
from autograder.notebook.statements import Statement, statements

Place = int | str  # a cell's number, or a helper file's path

_MOST_PARSED = 500_000  # characters of one notebook's cells, and as many of its files
_LONGEST_SHOWN = 20_000
_LONGEST_CACHED = 5_000
_cached_statements = lru_cache(maxsize=256)(statements)  # a class shares most of its cells


@dataclass(frozen=True, eq=False)
class Definition:
    """A statement, and where it stands."""

    statement: Statement
    place: Place
    position: int  # among all statements: those of helper files first, then the cells' in order
    source: str  # to show: the statement, or all of a cell that does not parse
    has_failed: bool

    @property
    def is_in_cell(self) -> bool:
        return isinstance(self.place, int)


class Definitions:
    """The definitions in a notebook's cells and helper files.

    `failures` are the places and lines that failed when the code ran, if it has run. As in
    the sandbox, a statement at or below a failure may add a name but not replace one.
    """

    def __init__(
        self,
        cells: Mapping[int, str],
        files: Mapping[str, bytes],
        failures: Collection[tuple[Place, int]] = (),
    ) -> None:
        self.cells = cells
        self._room = _MOST_PARSED
        self.last: dict[str, Definition] = {}
        self._history: dict[str, list[Definition]] = defaultdict(list)
        self._in_files: dict[str, Definition] = {}
        self._all: list[Definition] = []
        for path, source in python_sources(files).items():
            self._read(path, source, failures)
        self._in_files, self._room = dict(self.last), _MOST_PARSED
        for number, source in cells.items():
            self._read(number, source, failures)

    @classmethod
    def of(cls, notebook: Notebook) -> Self:
        return cls(notebook.code, notebook.files)

    def is_written(self, name: str) -> bool:
        """Whether some statement makes the name more than a stub."""
        return any(not each.statement.is_stub for each in self._history.get(name, ()))

    def places_of(self, name: str) -> set[Place]:
        return {each.place for each in self._history.get(name, ())}

    def at(self, place: Place, line: int) -> list[Definition]:
        return [each for each in self._all if each.place == place and line in each.statement.lines]

    def reached_from(self, name: str, stop_at: Collection[str] = ()) -> list[str]:
        """The names that the definition uses, directly or through others, nearest first."""
        reached = [name]
        seen = {name}
        for current in reached:
            if current == name or current not in stop_at:
                new = sorted(self._uses(current) - seen)
                seen.update(new)
                reached += new
        return reached[1:]

    def making(self, name: str, stop_at: Collection[str]) -> tuple[list[Statement], set[str]]:
        """The cells' statements that set or edit the name or what it needs, and all those names.

        What the names in `stop_at` are made from is left out.
        """
        needed, found = {name}, set[Definition]()
        candidates = [each for each in self._all if each.is_in_cell]
        while new := [
            each
            for each in candidates
            if each not in found
            and (each.statement.binds | each.statement.changes) & (needed - set(stop_at))
        ]:
            found.update(new)
            needed.update(*(each.statement.uses for each in new))
        return [each.statement for each in candidates if each in found], needed

    def rebinding(self, name: str) -> Definition | None:
        """The statement that took a name from a builtin, or from other code of the student's."""
        last = self.last.get(name)
        if last is None or not last.is_in_cell:
            return None
        earlier = [each for each in self._history[name] if each.position < last.position]
        # Repeating an import, or importing what a helper file defines, replaces nothing.
        if last.statement.is_import:
            earlier = [each for each in earlier if each.is_in_cell and not each.statement.is_import]
        lost = any(each.source != last.source and not each.statement.is_stub for each in earlier)
        return last if lost or hasattr(builtins, name) else None

    def source_of(self, name: str, other_answers: Collection[str]) -> str:
        """The definition after the helpers that it uses, for a person to read."""
        helpers = [n for n in self.reached_from(name, other_answers) if n not in other_answers]
        parts = ["\n\n".join(d.source for d in self._parts(n)) for n in (*helpers[::-1], name)]
        return "\n\n".join(dict.fromkeys(filter(None, parts)))[-_LONGEST_SHOWN:]

    def _read(self, place: Place, source: str, failures: Collection[tuple[Place, int]]) -> None:
        source = source[: max(self._room, 0)]
        self._room -= len(source)
        found = _cached_statements(source) if len(source) < _LONGEST_CACHED else statements(source)
        lines = [line for where, line in failures if where == place]
        is_broken = any(isinstance(each.tree, SyntaxError) for each in found)
        first_failure = 0 if is_broken else min(lines, default=math.inf)
        protected: set[str] | None = None
        for statement in found:
            has_failed = isinstance(statement.tree, SyntaxError) or any(
                line in statement.lines for line in lines
            )
            shown = source if is_broken else statement.source
            shown = shown if isinstance(place, int) else f"# {place}\n{shown}"
            definition = Definition(statement, place, len(self._all), shown, has_failed)
            self._all.append(definition)
            if protected is None and statement.lines.stop > first_failure:
                protected = {name for name, last in self.last.items() if not last.has_failed}
            for name in statement.binds:
                self._history[name].append(definition)
                if name not in (protected or ()):
                    self.last[name] = definition

    def _parts(self, name: str) -> list[Definition]:
        """The name's definition in a helper file, then the one in a cell, as far as they exist."""
        both = (self._in_files.get(name), self.last.get(name))
        return list(dict.fromkeys(filter(None, both)))

    def _uses(self, name: str) -> set[str]:
        uses = {used for part in self._parts(name) for used in part.statement.uses}
        last = self.last.get(name)
        # `helper.f` uses a file's `f`. But in `from helper import f, g`, `f` does not use `g`.
        if last and self._in_files and not (name in self._in_files and last.statement.is_import):
            uses |= self._in_files.keys() & re.findall(r"\w+", last.statement.source)
        return uses
