"""A written answer, which a TA marks on a rubric."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.authoring.kinds.base import Question, Submission
from autograder.calls import Returned
from autograder.notebook.cells import PLACEHOLDER, Cell
from autograder.notebook.pictures import set_aside
from autograder.results import QuestionOutline, QuestionResult, RubricItem
from autograder.text import text

_SHORTEST_WHOLE = 80  # bytes; a shorter answer may only point elsewhere, as "See above" does
_LONGEST_KEPT = 100_000  # characters


@dataclass(kw_only=True)
class WrittenQuestion(Question):
    rubric: tuple[RubricItem, ...]
    model_answer: str

    kind = "written"
    is_prose = True

    def ask(self) -> tuple[str, Cell]:
        return "", Cell("markdown", PLACEHOLDER)

    def model_cells(self) -> list[str]:
        return [f"{self.id} = {self.model_answer!r}"]

    def grade(self, submission: Submission) -> QuestionResult:
        answer = submission.write_ups.below_question(self.id)
        match submission.read(self.id):
            case Returned(str(words)):
                answer = f"{answer}\n\n{words.strip()}".strip()
        reasons = [text("A TA will mark this answer.")]
        is_short = len(answer.encode()) < _SHORTEST_WHOLE
        if is_short and (notes := submission.write_ups.elsewhere(self.id)):
            answer = f"{answer}\n\n{notes}".strip()
            reasons.append(
                text("Its place is empty or nearly, so the TA sees your other notes too.")
            )
        if not answer:
            reason = text("There is no answer in the Markdown cell below the question.")
            return QuestionResult("missing", 0, self.points, (reason,))
        answer = set_aside(answer)[0]
        if len(answer) > _LONGEST_KEPT:
            reasons.append(text("Only the first {count} characters are kept.", count=_LONGEST_KEPT))
        return QuestionResult(
            "needs_review", None, self.points, tuple(reasons), answer=answer[:_LONGEST_KEPT]
        )

    def outline(self) -> QuestionOutline:
        return QuestionOutline(
            self.id, self.kind, self.points, self.title, self.rubric, self.model_answer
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
