"""Telling a student's own cells from those that the template gave them."""

import re
from collections.abc import Mapping, Sequence

from autograder.notebook.cells import GivenCell, Notebook
from autograder.notebook.definitions import bound_names
from autograder.notebook.prose import GivenProse

# Otter adds these, and in the sandbox they do nothing.
_OTTER_CALL = re.compile(r"""grader\.(check\(["']\w+["']\)|export\([\w=, ]*\))""")
_OTTER_START = re.compile(r"""# Initialize Otter\nimport otter\ngrader = otter\.Notebook\(".*"\)""")
_OTTER_COMMENT = re.compile(r"<!-- (BEGIN|END) QUESTION -->")


def plain(source: str) -> str:
    """A cell without Otter's comments and without the blank space that editors change."""
    lines = _OTTER_COMMENT.sub("", source).strip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


class Template:
    def __init__(self, given: Mapping[str, Sequence[GivenCell]]) -> None:
        self.editions = list(given.values())
        cells = [cell for edition in self.editions for cell in edition]
        self.question_ids = {cell.question for cell in cells if cell.question}
        self.prose = GivenProse(plain(cell.source) for cell in cells if cell.kind == "markdown")
        self.asks = {plain(cell.source) for cell in cells if cell.role == "prompt"}
        code = [cell for cell in cells if cell.kind == "code"]
        self._setup = "\n".join(cell.source for cell in given["en"] if cell.role == "setup")
        self._binds = {plain(cell.source): bound_names(cell.source) for cell in code}
        self._answers = {
            plain(cell.source): cell.question for cell in code if cell.role == "answer"
        }

    def cells_to_run(self, notebook: Notebook) -> dict[int, str]:
        """Code cells by number, after the set-up as cell 0, in case the student deleted it.

        An untouched cell runs only if another needs a name from it. That saves the time of plots
        and checks, and keeps a stray copy of a stub from replacing the answer above it.
        """
        code = {n: c.source for n, c in enumerate(notebook.cells, start=1) if c.kind == "code"}
        kept = {0: self._setup}
        untouched: dict[int, set[str]] = {}
        for number, source in code.items():
            clean = plain(source)
            if clean in self._binds:
                untouched[number] = self._binds[clean] - {self._answers.get(clean)}
            elif _OTTER_START.fullmatch(clean):
                untouched[number] = {"otter", "grader"}
            elif clean and not _OTTER_CALL.fullmatch(clean):
                kept[number] = source
        added = list(kept.values())[1:]
        while added:
            words = set(re.findall(r"\w+", "\n".join(added)))
            needed = [number for number, names in untouched.items() if names & words]
            added = [kept.setdefault(number, code[number]) for number in needed]
            untouched = {n: names for n, names in untouched.items() if n not in kept}
        return dict(sorted(kept.items()))

    def is_given_code(self, source: str) -> bool:
        return plain(source) in self._binds

    def own_prose(self, notebook: Notebook) -> dict[int, str]:
        """The Markdown and raw cells that the student wrote or changed, by number."""
        cells = enumerate(notebook.cells, start=1)
        prose = {number: plain(cell.source) for number, cell in cells if cell.kind != "code"}
        return {n: source for n, source in prose.items() if source and source not in self.prose}
