"""The classes that the benchmark grades."""

import base64
import json
import random

from autograder.demo.students import Students

PLOT_BYTES = 150_000  # five of them, in base64, make 1 MB


def write_class(assignment, size, folder, outputs=False):
    """Distinct filled-in templates, in which a quarter of the answers are wrong."""
    folder.mkdir(parents=True)
    students, rng = Students(assignment), random.Random(0)
    for number in range(size):
        answers = students.answers(rng, 0.25)
        # Without this, two cells could be the same text and a cache could skip the second.
        signed = {name: f"{answer}\n# student-{number:04}" for name, answer in answers.items()}
        notebook = students.notebook(signed)
        if outputs:
            notebook = with_plots(notebook, random.Random(number))
        (folder / f"student-{number:04}.ipynb").write_bytes(notebook)
    return folder


def with_plots(content, rng):
    notebook = json.loads(content)
    for cell in [cell for cell in notebook["cells"] if cell["cell_type"] == "code"][1:6]:
        data = {"image/png": base64.b64encode(rng.randbytes(PLOT_BYTES)).decode()}
        cell["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": data}]
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
