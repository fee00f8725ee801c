"""The `selfcheck` package of the student's bundle, and the cell that starts it."""

import json
import re
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.lms.files import MAX_FILE_BYTES, MB
from autograder.release.template import read_files
from autograder.release.wheel import PACKAGE
from autograder.text import engine_translations

_NAME = "selfcheck"
# The modules of `autograder.notebook` that `selfcheck` imports, directly or not.
_NOTEBOOK_MODULES = (
    "cells",
    "definitions",
    "outputs",
    "pictures",
    "prose",
    "statements",
    "template",
    "write_ups",
)
_OUR_START = f"import {_NAME}\ngrader = {_NAME}.Notebook()"
_OTTER_START = re.compile(r"import otter\ngrader = otter\.Notebook\(.*\)")


def export_cell(sources: Collection[str]) -> str | None:
    """The cell that makes the zip, or None if one of the notebook's code cells does so already."""
    if any("grader.export(" in source for source in sources):
        return None
    start = "" if any(_OUR_START in source for source in sources) else f"{_OUR_START}\n"
    return f"{start}grader.export(pdf=False, force_save=True, ignore_log=True)"


def with_our_grader(source: str) -> str:
    """A cell's source, with `selfcheck.Notebook()` in place of any `otter.Notebook(...)`."""
    ours = _OTTER_START.sub(_OUR_START, source)
    return source if ours == source else ours.removeprefix("# Initialize Otter\n")


def selfcheck_files(
    assignment: Assignment, lang: str, template: bytes, handed_out: Collection[str]
) -> dict[str, bytes]:
    """The package's files. `handed_out` lists the bundle's others, which the export leaves out."""
    modules = read_files(Path(__file__).with_name(_NAME))
    modules |= {
        f"{name}.py": (PACKAGE / f"notebook/{name}.py").read_bytes() for name in _NOTEBOOK_MODULES
    }
    files = {
        f"{_NAME}/{name}": source.replace(b"from autograder.notebook.", b"from .")
        for name, source in modules.items()
    }
    settings = {
        "questions": assignment.question_ids,
        "prose": [question.id for question in assignment.questions if question.is_prose],
        "given": [asdict(cell) for cell in assignment.given[lang]],
        "tests": json.loads(template)["metadata"].get("otter", {}).get("tests", {}),
        "handed_out": [_NAME, "files", *handed_out],
        "most_mb": MAX_FILE_BYTES // MB,
        "translations": engine_translations(lang),
    }
    return files | {f"{_NAME}/settings.json": json.dumps(settings, indent=1).encode()}
