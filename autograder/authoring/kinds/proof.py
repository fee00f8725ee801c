"""A proof."""

from dataclasses import dataclass

from autograder.authoring.kinds.base import Question
from autograder.results import QuestionOutline


@dataclass(kw_only=True)
class ProofQuestion(Question):
    goal: str
    model_answer: str

    def outline(self) -> QuestionOutline:
        return QuestionOutline(self.id, "proof", self.points, self.title, (), self.model_answer)


def proof(id: str, *, title: str, points: float, goal: str, model_answer: str) -> ProofQuestion:
    """A string, in the variable `id`, that must prove `goal` in the proof language."""
    return ProofQuestion(id=id, title=title, points=points, goal=goal, model_answer=model_answer)
