"""What students get: the notebook, the proof checker, and how to start."""

import json
import re
from importlib import metadata

from autograder.authoring.assignment import Assignment
from autograder.feedback.as_text import catalogue_for, points
from autograder.release.template import build_template, read_files
from autograder.release.wheel import PACKAGE
from autograder.results import Outline
from autograder.text import Text, text

_FOR_NOTEBOOKS = {"matplotlib", "numpy", "otter-grader", "scipy"}
_FOR_PROOFS = {"lark", "mpmath", "sympy"}
_JUPYTER = "jupyterlab>=4,<5"
_COLAB_TESTS = "colab_tests"


def student_files(assignment: Assignment, lang: str) -> dict[str, bytes]:
    outline, notebook = assignment.outline(), assignment.master.name
    files = build_template(assignment.master, lang, assignment.appendix)
    files |= _colab_tests(files[notebook])
    packages = set(_FOR_NOTEBOOKS)
    if any(question.kind == "proof" for question in outline.questions):
        files |= {f"proofcheck/{name}": it for name, it in read_files(PACKAGE / "proof").items()}
        packages |= _FOR_PROOFS
    # The grader's own bounds, so that a student's checks agree with the marking.
    ours = metadata.requires("kernelgrade") or []
    requirements = [line for line in ours if re.split(r"[^\w-]", line)[0] in packages]
    files["requirements.txt"] = "\n".join([_JUPYTER, *requirements, ""]).encode()
    files["README.md"] = _readme(outline, notebook, requirements, lang).encode()
    return files


def _colab_tests(notebook: bytes) -> dict[str, bytes]:
    """The public checks as files, the only form that Otter takes on Colab.

    They are not in `tests/`, as Otter would then prefer them everywhere, and on Windows it reads
    them in the wrong encoding.
    """
    files = {}
    for name, test in json.loads(notebook)["metadata"].get("otter", {}).get("tests", {}).items():
        source = test if isinstance(test, str) else f"OK_FORMAT = True\ntest = {test!r}\n"
        files[f"{_COLAB_TESTS}/{name}.py"] = source.encode()
    return files


def _readme(outline: Outline, notebook: str, requirements: list[str], lang: str) -> str:
    catalogue = catalogue_for(outline, lang)
    rows = [f"| `{question.id}` | {points(question.points)} |" for question in outline.questions]
    colab = [
        "from google.colab import files",
        "[bundle] = files.upload()",
        '!unzip -oq "{bundle}"',
        f'%cd "{outline.name}"',
        f"!mkdir -p tests && cp {_COLAB_TESTS}/* tests",
        "%pip install -q " + " ".join(f'"{line}"' for line in requirements),
    ]
    paragraphs: list[Text | str] = [
        f"# {catalogue.translate(outline.title)}",
        text("With Python 3.11 or later, run these in this folder, best in a virtual environment:"),
        f'```sh\npython -m pip install -r requirements.txt\njupyter lab "{notebook}"\n```',
        text("Keep the notebook in this folder and under its name, or the checks cannot run."),
        text("On Colab, open the notebook, run this in a new first cell, and choose the zip file:"),
        "\n".join(["```python", *colab, "```"]),
        "\n".join([catalogue.render(text("| Question | Points |")), "| --- | --: |", *rows]),
    ]
    return "\n\n".join(map(catalogue.render, paragraphs)) + "\n"
