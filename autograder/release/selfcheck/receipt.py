"""What the grader will find in a saved notebook. It is read as the grader reads it."""

from collections.abc import Iterator

from autograder.notebook.cells import GivenCell, Notebook
from autograder.notebook.definitions import Definitions
from autograder.notebook.template import Template
from autograder.notebook.write_ups import WriteUps

from .settings import setting, text


def receipt(notebook: Notebook) -> Iterator[str]:
    template = Template({"en": [GivenCell(**cell) for cell in setting("given")]})
    definitions = Definitions(template.cells_to_run(notebook), notebook.files)
    write_ups = WriteUps(template, notebook, setting("prose"))
    yield text("The grader will find these. Cells are counted from the top, text cells too.")
    for name in setting("questions"):
        last = definitions.last.get(name)
        if name in setting("prose") and (words := write_ups.below_question(name)):
            start = " ".join(words[:200].split())[:50]
            yield f"  ✓ {name}: " + text("a write-up that starts “{start}”", start=start)
        elif last is None or template.is_stub(last, definitions):
            where = text("no answer in code")
            if name in setting("prose"):
                where = text("nothing below the question")
            yield f"  ✗ {name}: {where}"
        elif isinstance(last.statement.tree, SyntaxError):
            yield f"  ✗ {name}: " + text("a syntax error in cell {cell}", cell=last.place)
        else:
            where = text("cell {cell}", cell=last.place) if last.is_in_cell else str(last.place)
            yield f"  ✓ {name}: {where}"
        for used in (name, *definitions.reached_from(name, setting("questions"))):
            if rebinding := definitions.rebinding(used):
                yield "    ! " + text(
                    "Cell {cell} defines `{name}` again, and the last definition counts.",
                    cell=rebinding.place,
                    name=used,
                )
