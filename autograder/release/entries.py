"""What Gradescope's and Otter's results say about a question, to the student and to the staff."""

from autograder.feedback.as_text import points, question_text
from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.text import Catalogue, Text, text


def entry_text(question: QuestionGrade, catalogue: Catalogue) -> str:
    lines = [*map(catalogue.render, waiting_notice(question)), question_text(question, catalogue)]
    return "\n".join(lines).strip()


def waiting_notice(question: QuestionGrade) -> list[Text]:
    """A sentence if the answer waits for a person, and nothing otherwise."""
    if question.score is not None:
        return []
    return [
        text(
            "`{name}` waits for a TA. Its {points} points are not in the score yet.",
            name=question.outline.id,
            points=points(question.outline.points),
        )
    ]


def for_staff(grade: StudentGrade) -> list[str]:
    """What failed or was lacking on our side. It may quote the grader's code and paths."""
    faults = [
        f"{name}: {it.result.fault}" for name, it in grade.questions.items() if it.result.fault
    ]
    return [str(grade.message), *faults] if grade.status == "grader_error" else faults
