"""Whether a notebook is an attempt at this assignment, told without running it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.notebook.cells import GivenCell, Notebook, python_sources
from autograder.notebook.definitions import Definitions
from autograder.text import Text, text

Editions = Mapping[str, Sequence[GivenCell]]  # a template's cells, by language


@dataclass(frozen=True)
class Questions:
    """The ids of the assignment being graded, and those of others that may be sent by mistake."""

    ids: Collection[str]
    other_assignments: Mapping[str, Collection[str]] = field(default_factory=dict)
    given: Editions = field(default_factory=dict)
    """The template's cells, where the caller has them."""

    @cached_property
    def _roles(self) -> dict[str, str]:
        cells = (cell for edition in self.given.values() for cell in edition)
        return {cell.source.strip(): cell.role for cell in cells if cell.source.strip()}

    def answered(self, notebook: Notebook) -> set[str]:
        """The questions that have more than a stub, or the template's starter, in code."""
        own = tuple(cell for cell in notebook.cells if cell.source.strip() not in self._roles)
        return set(filter(Definitions.of(replace(notebook, cells=own)).is_written, self.ids))

    def why_not_ours(self, notebook: Notebook, name: str) -> Text | None:
        """Why the notebook is not for this assignment, if it is not."""
        # A written question may not show its id anywhere, but it has a prompt.
        if any(self._roles.get(cell.source.strip()) == "prompt" for cell in notebook.cells):
            return None
        code = "\n".join([*notebook.code.values(), *python_sources(notebook.files).values()])
        for other, ids in self.other_assignments.items():
            theirs = set(ids).difference(self.ids)
            # Searching the text first saves parsing nearly every notebook.
            if mentioned(theirs, code) and self._is_theirs(notebook, theirs):
                return text(
                    "{file} is for the wrong assignment: it has the questions of {other}.",
                    file=name,
                    other=other,
                )
        if mentioned(self.ids, "\n".join([code, *(cell.source for cell in notebook.cells)])):
            return None
        return text(
            "{file} has none of the questions of this assignment ({ids}).",
            file=name,
            ids=", ".join(self.ids),
        )

    def _is_theirs(self, notebook: Notebook, theirs: set[str]) -> bool:
        """Whether it defines all of `theirs` but not all of ours, or some and none of ours."""
        defined = Definitions.of(notebook).last.keys()
        if defined.isdisjoint(self.ids):
            return not defined.isdisjoint(theirs)
        return theirs <= defined and not set(self.ids) <= defined


def mentioned(ids: Collection[str], content: str) -> set[str]:
    """The ids that are in the text as whole words."""
    # Boundaries are ASCII, since Chinese prose has no spaces around a name. The name comes first
    # in the pattern because `re` finds a literal start much faster than a boundary.
    patterns = {name: rf"{re.escape(name)}\b(?<!\w{re.escape(name)})" for name in ids}
    return {name for name, pattern in patterns.items() if re.search(pattern, content, re.ASCII)}
