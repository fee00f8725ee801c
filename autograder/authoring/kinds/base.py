"""What every kind of question has."""

from dataclasses import dataclass

import numpy as np

from autograder.authoring.definition_errors import DefinitionError
from autograder.results import QuestionOutline


@dataclass(kw_only=True)
class Question:
    id: str
    title: str
    points: float

    def __post_init__(self) -> None:
        if not self.id.isidentifier():
            raise DefinitionError(self.id, "its id must be a Python name")
        if not (isinstance(self.points, int | float) and 0 < self.points < np.inf):
            raise DefinitionError(self.id, f"points must be a positive number, not {self.points!r}")

    def outline(self) -> QuestionOutline:
        raise NotImplementedError
