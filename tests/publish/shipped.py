"""The shipped assignments' masters and committed templates."""

import json
from pathlib import Path

import pytest

from autograder.publish.template import templates

ROOT = Path(__file__).parents[2]

each_template = pytest.mark.parametrize(
    ("master", "lang", "template"),
    [
        pytest.param(
            master, lang, ROOT / "student_templates" / folder / master.name, id=str(folder)
        )
        for master, lang, folder in templates(ROOT / "assignments")
    ],
)


def read_notebook(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook
