"""The examples of the authoring guide make an assignment that is fair, and grades."""

import re
from pathlib import Path

from autograder.api import grade
from autograder.audit.run import audit
from autograder.authoring.loading import load_assignment
from tests.lms.making import code, write

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
ANSWERS = r"""
import pandas as pd
class Scaler:
    def fit(self, X):
        return self
    def transform(self, Z):
        return (Z - Z.mean(0)) / Z.std(0)
mean_rain = 16.67
by_town = pd.read_csv("files/rain.csv").groupby("town").mm.sum().sort_values()
robust = ["a", "c"]
square = "1. k is pd by hypothesis\n2. k*k is pd by product from 1"
"""


def test_the_examples(scaffold, tmp_path):
    for name, example in re.findall(r"(?s)```python\n# (\w+\.py)\n(.*?)```", GUIDE):
        with (scaffold / name).open("a", encoding="utf-8") as file:
            file.write(example)
    write(scaffold, {"files/rain.csv": re.search(r"(?s)```csv\n(.*?)```", GUIDE)[1].encode()})
    (scaffold / "zh").mkdir()
    (scaffold / "zh/words.toml").write_text('"The median" = "中位数"', encoding="utf-8")

    assignment = load_assignment(scaffold)
    english, chinese = ("\n".join(c.source for c in cells) for cells in assignment.given.values())
    assert "class Scaler:" in english and "**a**: The median" in english
    assert "**a**: 中位数" in chinese and "16.6" not in english
    assert [found.problems for found in audit(assignment, seeds=1).values() if found.problems] == []
    result = grade(scaffold, write(tmp_path / "student-01", {"a.ipynb": code(ANSWERS)}))
    scores = {name: each.score for name, each in result.questions.items() if each.score}
    assert scores == {"Scaler": 3, "mean_rain": 3, "by_town": 4, "robust": 2, "square": 5}
