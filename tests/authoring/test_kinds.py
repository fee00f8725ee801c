"""A new kind of question is one class, with no change to the engine."""

from autograder.api import grade
from autograder.audit.run import audit
from autograder.authoring.loading import load_assignment
from tests.lms.making import code, write

NEW_KIND = """
from dataclasses import dataclass
from autograder.authoring.kinds.base import Question
from autograder.calls import Returned
from autograder.notebook.cells import Cell
from autograder.results import QuestionOutline, QuestionResult

@dataclass(kw_only=True)
class Word(Question):
    right: str
    kind = "word"

    def ask(self):
        return "Give one word.", Cell("code", f"{self.id} = ...")

    def model_cells(self):
        return [f"{self.id} = {self.right!r}"]

    def grade(self, submission):
        match submission.read(self.id):
            case Returned(self.right):
                return QuestionResult("correct", self.points, self.points)
            case Returned(str()):
                return QuestionResult("wrong", 0, self.points)
        return None

    def outline(self):
        return QuestionOutline(self.id, self.kind, self.points, self.title)

who = Word(id="who", title="Whose product theorem?", points=2, right="Schur")
"""


def test_a_new_kind_is_asked_audited_and_graded(scaffold, tmp_path):
    with (scaffold / "questions.py").open("a", encoding="utf-8") as questions:
        questions.write(NEW_KIND)
    assignment = load_assignment(scaffold)
    assert "who = ..." in [cell.source for cell in assignment.given["en"]]
    assert not audit(assignment, seeds=1)["who"].problems
    result = grade(scaffold, write(tmp_path / "student-01", {"a.ipynb": code("who = 'Schur'")}))
    assert (result.score, result.questions["who"].status) == (2, "correct")
