"""Telling a student's words from the template's, in cells that may hold both."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

_SHORTEST_TELLING = 12  # characters: a shorter line, such as `$$`, could be anyone's
_MOST_COMPARED = 200  # lines of one cell
_LIKENESS = 0.8


class GivenProse:
    """The template's Markdown cells."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._cells = set(cells)
        self._holding = defaultdict(list)
        for cell in sorted(self._cells):
            for line in _telling_lines(cell):
                self._holding[line].append(cell)

    def __contains__(self, source: str) -> bool:
        return source in self._cells

    def origin(self, source: str) -> str | None:
        """The given cell that this one was made from: it still has half of that one's lines."""
        if source in self._cells:
            return source
        lines = sorted(_telling_lines(source))
        shared = Counter(cell for line in lines for cell in self._holding.get(line, ()))
        kept = (cell for cell, n in shared.most_common() if 2 * n >= len(_telling_lines(cell)))
        return next(kept, None)

    def own_words(self, source: str) -> str:
        """The cell less its given lines, also where the master was reworded after its release."""
        lines = source.split("\n")
        missing = []
        for given in filter(None, (self.origin(source) or "").split("\n")):
            if given in lines:
                lines.remove(given)
            else:
                missing.append(given)
        for given in missing:
            # A line that goes on after the given words holds an answer.
            others = [line for line in lines[:_MOST_COMPARED] if not line.startswith(given)]
            for reworded in get_close_matches(given, others, 1, _LIKENESS):
                lines.remove(reworded)
        return "\n".join(lines).strip()


def _telling_lines(source: str) -> set[str]:
    lines = source.split("\n")
    return {line for line in lines if len(line) >= _SHORTEST_TELLING or line.startswith("#")}
