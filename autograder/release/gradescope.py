"""What `run_autograder` runs on Gradescope: one upload in, `results.json` out."""

import json
import sys
import traceback
from pathlib import Path
from typing import Any

from autograder.feedback.as_text import points, question_text, summary
from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.gradebook.grades import NOT_GRADED
from autograder.release.autograder_zip import grade_upload
from autograder.text import Catalogue, Text, text


def main(folder: str, visibility: str) -> int:
    """After a fault of ours there is no score, and the exit code marks the run as failed."""
    root = Path(folder)
    try:
        for name in ("submission", "results", "submission_metadata.json"):
            (root / name).chmod((root / name).stat().st_mode & 0o700)
        student = _student(json.loads((root / "submission_metadata.json").read_bytes()))
        grade, catalogue = grade_upload(root / "source", root / "submission", student)
        for name, question in grade.questions.items():
            if question.result.fault:
                print(f"{name}: {question.result.fault}", file=sys.stderr)
        results = _results(grade, catalogue, visibility)
    except Exception:
        traceback.print_exc()
        results = {"output": str(NOT_GRADED)}
    results |= {"output_format": "text", "test_output_format": "text"}
    results |= {"visibility": "visible", "stdout_visibility": "hidden"}
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1))
    return 0 if "score" in results else 1


def _student(metadata: dict[str, Any]) -> str:
    """The id that the intake gives the same student in Gradescope's export."""
    user = (metadata.get("users") or [{}])[0]
    return str(user.get("sid") or user.get("email") or "")


def _results(grade: StudentGrade, catalogue: Catalogue, visibility: str) -> dict[str, Any]:
    def lines(*messages: Text) -> str:
        return "\n".join(map(catalogue.render, messages))

    if grade.status == "grader_error":
        print(grade.message, file=sys.stderr)
        return {"output": lines(*summary(grade))}
    if grade.score is None:
        # Gradescope has no "unreadable", and needs a score to show the message.
        again = text("Nothing was graded. Put this right and submit again.")
        return {"score": 0, "output": lines(*summary(grade), again)}
    tests = [
        {"name": name, **_marks(it), "output": question_text(it, catalogue)}
        | {"visibility": visibility}
        for name, it in grade.questions.items()
    ]
    return {"score": grade.score, "output": lines(*_receipt(grade)), "tests": tests}


def _marks(question: QuestionGrade) -> dict[str, float]:
    """Unmarked work has neither number, so that it cannot be taken for a zero."""
    if question.score is None:
        return {}
    return {"score": question.score, "max_score": question.outline.points}


def _receipt(grade: StudentGrade) -> list[Text]:
    """What a student should know at once, while there is time to resubmit. It gives no score."""
    receipt = [text("Your notebook was read.")]
    for question in grade.questions.values():
        if question.status == "missing":
            receipt += question.reasons[:1]
        elif question.score is None:
            receipt.append(
                text(
                    "`{name}` waits for a TA. Its {points} points are not in the score yet.",
                    name=question.outline.id,
                    points=points(question.outline.points),
                )
            )
    return [*receipt, *grade.notes]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
