"""What students get: the notebook, the proof checker, and how to start."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat

from autograder.authoring.assignment import Assignment
from autograder.authoring.handouts import FILES
from autograder.feedback.as_text import catalogue_for, points
from autograder.lms.files import MAX_FILE_BYTES, MB
from autograder.release import versions
from autograder.release.student_tools import export_cell, selfcheck_files, with_our_grader
from autograder.release.template import build_template, read_files
from autograder.release.wheel import PACKAGE
from autograder.results import Outline
from autograder.text import Catalogue, Text, text

_JUPYTER = "jupyterlab>=4,<5"
_CHECK = "check_versions.py"
# The grader runs this cell too. It binds no name, and does nothing where the file is absent.
_CHECK_CELL = f"""if __import__("os").path.isfile("{_CHECK}"):
    __import__("runpy").run_path("{_CHECK}")"""


def student_files(assignment: Assignment, lang: str) -> dict[str, bytes | Path]:
    outline, notebook = assignment.outline(), assignment.master.name
    files = build_template(assignment.master, lang, assignment.appendix)
    libraries = [*versions.FOR_NOTEBOOKS]
    if any(question.needs_proofcheck for question in assignment.questions):
        files |= {f"proofcheck/{name}": it for name, it in read_files(PACKAGE / "proof").items()}
        libraries += versions.FOR_PROOFS
    own_requirements = assignment.bundle.requirements
    libraries += [name for name in own_requirements if name not in libraries]
    catalogue = catalogue_for(outline, lang)
    files[notebook] = _with_our_cells(files[notebook], catalogue)
    files[_CHECK] = _version_check(libraries, catalogue).encode()
    requirements = [f"# Python {versions.PYTHON}", _JUPYTER, *versions.pins(libraries), ""]
    files["requirements.txt"] = "\n".join(requirements).encode()
    files["README.md"] = _readme(outline, notebook, libraries, own_requirements, catalogue).encode()
    files |= selfcheck_files(assignment, lang, files[notebook], files.keys())
    return {**files, **{f"{FILES}/{name}": path for name, path in assignment.handouts.items()}}


def _with_our_cells(template: bytes, catalogue: Catalogue) -> bytes:
    v4: Any = nbformat.v4
    notebook = v4.reads(template.decode())
    comment = catalogue.render(text("Says so if your Python or a library is not the grader's."))
    cell = v4.new_code_cell(f"# {comment}\n{_CHECK_CELL}", id="check-versions")
    for other in notebook.cells:
        other.source = with_our_grader(other.source)
    notebook.cells.insert(0, cell)
    if export := export_cell([it.source for it in notebook.cells if it.cell_type == "code"]):
        comment = catalogue.render(text("Save the notebook, then run this to make the zip."))
        source, metadata = f"# {comment}\n{export}", {"tags": ["otter_ignore"]}
        notebook.cells.append(v4.new_code_cell(source, id="export", metadata=metadata))
    if notebook.nbformat_minor < 5:  # cells have ids from format 4.5
        for each in notebook.cells:
            each.pop("id", None)
    return f"{v4.writes(notebook)}\n".encode()


def _version_check(libraries: list[str], catalogue: Catalogue) -> str:
    """The source of check_versions.py, and a call of it with the grader's versions."""
    grader = {"Python": versions.PYTHON} | versions.installed(libraries)
    heading = text(
        "These versions differ from the grader's, so code that works here may fail there. "
        "README.md says how to install the same ones."
    )
    row = text(
        "{name}: you have {yours}, the grader has {ours}",
        name="{name}",
        yours="{yours}",
        ours="{ours}",
    )
    arguments = [grader, catalogue.render(heading), catalogue.render(row)]
    source = Path(__file__).with_name(_CHECK).read_text(encoding="utf-8")
    return f"{source}\n\nreport(\n" + "".join(f"    {it!r},\n" for it in arguments) + ")\n"


def _readme(
    outline: Outline,
    notebook: str,
    libraries: list[str],
    own_requirements: Mapping[str, str],
    catalogue: Catalogue,
) -> str:
    allowed = {**versions.dependencies(), **own_requirements}
    ranges = [f'"{line}"' for name, line in allowed.items() if name in libraries]
    rows = [f"| `{question.id}` | {points(question.points)} |" for question in outline.questions]
    colab = [
        "from google.colab import files",
        "[bundle] = files.upload()",
        '!unzip -oq "{bundle}"',
        f'%cd "{outline.name}"',
        "%pip install -q " + " ".join(versions.pins(libraries)),
    ]
    paragraphs: list[Text | str] = [
        f"# {catalogue.translate(outline.title)}",
        text(
            "With Python {version}, which the grader has, run these in this folder, "
            "best in a virtual environment:",
            version=versions.PYTHON,
        ),
        f'```sh\npython -m pip install -r requirements.txt\njupyter lab "{notebook}"\n```',
        text(
            "Keep the notebook in this folder. Its last cell makes the zip to hand in, with the "
            "helpers, data and pictures that it names. That may be {limit} MB at most. Pictures "
            "must be PNG, JPEG, GIF or WebP, not HEIC.",
            limit=MAX_FILE_BYTES // MB,
        ),
        text("On Colab, open the notebook, run this in a new first cell, and choose the zip file:"),
        "\n".join(["```python", *colab, "```"]),
        text(
            "If pip cannot install those versions for your Python, use Python {version}. Or take "
            "the nearest ones with this line (on Colab, write `%pip` for `python -m pip`). "
            "The notebook's first cell then lists what differs.",
            version=versions.PYTHON,
        ),
        f'```sh\npython -m pip install "{_JUPYTER}" {" ".join(ranges)}\n```',
        "\n".join([catalogue.render(text("| Question | Points |")), "| --- | --: |", *rows]),
    ]
    return "\n\n".join(map(catalogue.render, paragraphs)) + "\n"
