"""An instructor follows the authoring guide, on a topic other than kernels."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from tests.cli.running import exported, kernelgrade, write_notebook

pytestmark = pytest.mark.slow

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
VARIANCE = "def sample_variance(x):\n    return x.var(ddof=1)"
AVERAGE = "def moving_average(x, w):\n    return [x[i:i + w].mean() for i in range(len(x) - w{})]"


def append(path, code):
    path.write_text(f"{path.read_text(encoding='utf-8')}\n\n{code}", encoding="utf-8")


def test_add_a_question_then_audit_release_grade_and_regrade(tmp_path):
    kernelgrade("new", "stats", cwd=tmp_path)
    solution, question = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1:3]
    assert len((solution + question).splitlines()) < 22
    append(tmp_path / "stats/solutions.py", solution)
    append(tmp_path / "stats/questions.py", question)

    audited = kernelgrade("audit", "stats", "--seeds", 3, cwd=tmp_path).stdout
    assert "moving_average" in audited

    kernelgrade("release", "stats", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "release/stats-student.zip") as bundle:
        template = bundle.read("stats/stats.ipynb").decode()
    assert "def moving_average(x, window):" in template
    assert "convolve" not in template
    assert json.loads(template)["nbformat"] == 4

    write_notebook(tmp_path / "class/right.ipynb", VARIANCE, AVERAGE.format(" + 1"))
    write_notebook(tmp_path / "class/short.ipynb", VARIANCE, AVERAGE.format(""))
    (tmp_path / "class/blank.ipynb").write_text(template, encoding="utf-8")
    kernelgrade("grade", "stats", "class", cwd=tmp_path)
    grades = exported("stats", tmp_path)
    assert {key: grade["score"] for key, grade in grades.items()} == {
        "blank": 0,
        "right": 20,
        "short": 15,
    }
    assert grades["short"]["questions"]["moving_average"]["mistakes"] == ["misses_last_window"]

    questions = tmp_path / "stats/questions.py"
    # From another working directory, the name still means the folder that the course graded.
    again = kernelgrade("grade", "stats", ".", "--course", "../course", cwd=tmp_path / "class")
    assert "Graded 0 of 3" in again.stdout
    source = questions.read_text(encoding="utf-8")
    stricter = source.replace("average.mistake(credit=0.5", "average.mistake(credit=0.2")
    questions.write_text(stricter, encoding="utf-8")
    moved = kernelgrade("grade", "stats", "class", cwd=tmp_path).stdout
    assert re.search(r"1 score\(s\) moved:.*short +15 +12", moved, re.DOTALL)
