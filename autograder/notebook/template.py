"""Tells a student's own cells from those that the template gave them."""

import re
from collections.abc import Mapping, Sequence

from autograder.notebook.cells import BEGIN_MARK, END_MARK, SETUP_CELL, GivenCell, Notebook
from autograder.notebook.definitions import Definition, Definitions
from autograder.notebook.prose import GivenProse
from autograder.notebook.statements import statements

_OTTER_COMMENT = re.compile(f"{re.escape(BEGIN_MARK)}|{re.escape(END_MARK)}")


def normalised(source: str) -> str:
    """A cell without Otter's comments and without the blank space that editors change."""
    lines = _OTTER_COMMENT.sub("", source).strip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


class Template:
    """The cells that students were given, which are recognised by their text.

    `given` has them in each language.
    `earlier_prose` is Markdown cells that students may still have from an earlier release.
    """

    def __init__(
        self, given: Mapping[str, Sequence[GivenCell]], earlier_prose: Sequence[str] = ()
    ) -> None:
        self.editions = list(given.values())
        cells = [cell for edition in self.editions for cell in edition]
        self.question_ids = {cell.question for cell in cells if cell.question}
        prose = [cell.source for cell in cells if cell.kind == "markdown"]
        self.prose = GivenProse(map(normalised, (*prose, *earlier_prose)))
        self.prompts = {normalised(cell.source) for cell in cells if cell.role == "prompt"}
        self._setup = "\n".join(
            c.source for c in given["en"] if c.role == "setup" and c.kind == "code"
        )
        self._code = {_code_key(cell.source): cell for cell in cells if cell.kind == "code"}

    def unchanged(self, source: str) -> GivenCell | None:
        """The template's code cell with this source, if there is one."""
        return self._code.get(_code_key(source))

    def is_stub(self, definition: Definition, among: Definitions) -> bool:
        """Whether it does nothing, or is still the template's."""
        place = definition.place
        is_given = isinstance(place, int) and self.unchanged(among.cells[place]) is not None
        return is_given or definition.statement.is_stub

    def skipped_cells(self, notebook: Notebook) -> dict[int, str]:
        """The cells that the master tags as not needed and the student left unchanged."""
        given = {number: self.unchanged(source) for number, source in notebook.code.items()}
        return {n: cell.source for n, cell in given.items() if cell and not cell.is_needed}

    def cells_to_run(self, notebook: Notebook) -> dict[int, str]:
        """The code cells that are not skipped, by number, with two differences from Jupyter.

        The set-up runs first, in case they deleted it. An unchanged stub is left out if they wrote
        that answer in another cell.
        """
        skipped = self.skipped_cells(notebook)
        cells = {n: source for n, source in notebook.code.items() if n not in skipped}
        given = {number: self.unchanged(source) for number, source in cells.items()}
        stubs = {n: cell.question for n, cell in given.items() if cell and cell.role == "answer"}
        if stubs:
            own = Definitions({n: cells[n] for n in cells if not given[n]}, notebook.files)
            for number, name in stubs.items():
                if name and own.is_written(name):
                    cells[number] = _without_definition(name, cells[number])
        return {SETUP_CELL: self._setup} | cells

    def own_prose(self, notebook: Notebook) -> dict[int, str]:
        """The Markdown and raw cells that the student wrote or changed, by number."""
        cells = enumerate(notebook.cells, start=1)
        prose = {number: normalised(cell.source) for number, cell in cells if cell.kind != "code"}
        return {n: source for n, source in prose.items() if source and source not in self.prose}


def _code_key(source: str) -> str:
    """The text by which a code cell is compared. A blank string may be raw or not."""
    return normalised(source).replace('= r"""\n"""', '= """\n"""')


def _without_definition(name: str, source: str) -> str:
    """The cell with blank lines in place of the name's definition."""
    removed = {line for each in statements(source) if name in each.binds for line in each.lines}
    lines = enumerate(source.split("\n"), start=1)
    return "\n".join("" if number in removed else line for number, line in lines)
