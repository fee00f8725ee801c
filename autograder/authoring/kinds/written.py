"""A written answer, which a TA marks on a rubric."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograder.authoring.kinds.base import Question, Submission
from autograder.calls import Returned
from autograder.notebook.cells import PLACEHOLDER, Cell
from autograder.notebook.pictures import LINK, linked_path, set_aside
from autograder.results import QuestionOutline, QuestionResult, RubricItem
from autograder.text import text

_SHORTEST_WHOLE = 80  # bytes; a shorter answer may only point elsewhere, as "See above" does
_MOST_NOTICES = 5
_LONGEST_KEPT = 100_000  # characters


@dataclass(kw_only=True)
class WrittenQuestion(Question):
    rubric: tuple[RubricItem, ...]
    model_answer: str
    plot: bool = False

    kind = "written"
    is_prose = True

    def set_points(self, points: float) -> None:
        """The rubric's items keep their proportions. The largest takes up the rounding."""
        before = self.points
        super().set_points(points)
        if points != before:
            items = [
                replace(it, points=round(it.points * points / before, 2)) for it in self.rubric
            ]
            largest = max(items, key=lambda item: item.points)
            rest = points - sum(item.points for item in items if item is not largest)
            items[items.index(largest)] = replace(largest, points=round(rest, 6))
            self.rubric = tuple(items)

    def ask(self) -> tuple[str, *tuple[Cell, ...]]:
        words = Cell("markdown", PLACEHOLDER)
        if self.plot:
            return "", Cell("code", "import matplotlib.pyplot as plt\n\n..."), words
        return "", words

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
        answer, pictures = set_aside(answer)
        for link in list(LINK.finditer(answer))[:_MOST_NOTICES]:
            notice = text(
                "The picture `{name}` cannot be shown: it was not handed in, or is not a PNG, "
                "JPEG, GIF or WebP file (HEIC is not).",
                name=linked_path(link).name,
            )
            reasons.append(notice)
        if self.plot and not pictures:
            reasons.append(text("No figure was saved with the cells of this question."))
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
    id: str,
    *,
    title: str,
    rubric: Mapping[str, tuple[float, str]],
    model_answer: str,
    plot: bool = False,
) -> WrittenQuestion:
    """A Markdown answer for a TA. `rubric` gives each item's points and description, by id.

    The TA also sees the code cells within the question, with their saved figures and printed
    output. With `plot`, the student gets such a cell, and is told if it has no figure.
    """
    items = tuple(RubricItem(name, *item) for name, item in rubric.items())
    points = sum(item.points for item in items)
    model = model_answer.strip()
    return WrittenQuestion(
        id=id, title=title, points=points, rubric=items, model_answer=model, plot=plot
    )
