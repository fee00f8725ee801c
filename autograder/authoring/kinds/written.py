"""A written answer."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.authoring.kinds.base import Question
from autograder.results import QuestionOutline, RubricItem


@dataclass(kw_only=True)
class WrittenQuestion(Question):
    rubric: tuple[RubricItem, ...]
    model_answer: str

    def outline(self) -> QuestionOutline:
        return QuestionOutline(
            self.id, "written", self.points, self.title, self.rubric, self.model_answer
        )


def written(
    id: str, *, title: str, rubric: Mapping[str, tuple[float, str]], model_answer: str
) -> WrittenQuestion:
    """A Markdown answer for a TA. `rubric` gives each item's points and description, by id."""
    items = tuple(RubricItem(name, *item) for name, item in rubric.items())
    points = sum(item.points for item in items)
    return WrittenQuestion(
        id=id, title=title, points=points, rubric=items, model_answer=model_answer.strip()
    )
