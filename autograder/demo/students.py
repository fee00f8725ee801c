"""Templates filled in from an assignment's `sample_answers.toml`."""

import json
import random
import tomllib
from collections.abc import Mapping
from typing import Any

from autograder.authoring.assignment import Assignment
from autograder.authoring.shipped import SHIPPED_ROOT


class Students:
    def __init__(self, assignment: Assignment) -> None:
        samples = (assignment.folder / "sample_answers.toml").read_text(encoding="utf-8")
        self.samples: dict[str, Any] = tomllib.loads(samples)
        self._assignment = assignment
        template = SHIPPED_ROOT / "student_templates" / assignment.name / assignment.master.name
        self._template = template.read_bytes()

    def answers(self, rng: random.Random, share_wrong: float) -> dict[str, str]:
        """An answer to each question that has samples. The n-th is 1/n as likely as the first."""
        chosen = {}
        for name in filter(self.samples.__contains__, self._assignment.question_ids):
            options = self.samples[name]["wrong" if rng.random() < share_wrong else "right"]
            weights = [1 / rank for rank in range(1, len(options) + 1)]
            chosen[name] = rng.choices(options, weights)[0].strip("\n")
        return chosen

    def notebook(self, answers: Mapping[str, str]) -> bytes:
        """The template as a student would save it, with the given answers in their cells."""
        notebook = json.loads(self._template)
        stubs = iter(cell for cell in self._assignment.given["en"] if cell.role == "answer")
        stub = next(stubs, None)
        for cell in notebook["cells"]:
            if stub and "".join(cell["source"]) == stub.source:
                cell["source"] = answers.get(stub.question or "", stub.source).splitlines(True)
                stub = next(stubs, None)
        return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
